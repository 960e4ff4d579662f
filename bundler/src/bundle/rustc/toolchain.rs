//! Finds installed compilers. Nothing here downloads one.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub rustc: PathBuf,
    pub sysroot: PathBuf,
    pub host: String,
    /// Such as `1.89.0`.
    pub release: String,
    /// Everything that `rustc -vV` says.
    pub version: String,
}

fn output_of(program: &Path, arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(program);
    let output = command
        .args(arguments)
        .env("RUSTUP_AUTO_INSTALL", "0")
        .stdin(Stdio::null())
        .output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(
        output.status.success(),
        "{} failed\n{}",
        program.display(),
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(String::from_utf8_lossy(&output.stdout)
        .trim_end()
        .to_owned())
}

/// One of the programs of the toolchain in `sysroot`, if it has its own.
fn tool(sysroot: &Path, name: &str) -> Option<PathBuf> {
    Some(
        sysroot
            .join("bin")
            .join(format!("{name}{}", std::env::consts::EXE_SUFFIX)),
    )
    .filter(|path| path.is_file())
}

impl Toolchain {
    /// The compiler that Cargo uses here.
    pub fn of_project() -> Result<Self> {
        match std::env::var_os("RUSTC") {
            Some(rustc) => Self::at(Path::new(&rustc)),
            None => Self::describe(Path::new("rustc"), true),
        }
    }

    /// The compiler that `rustc` runs.
    pub fn at(rustc: &Path) -> Result<Self> {
        let has_folder = rustc.components().count() > 1;
        Self::describe(
            &if has_folder {
                std::path::absolute(rustc)?
            } else {
                rustc.to_owned()
            },
            false,
        )
    }

    /// With `skips_proxy`, later calls go straight to the toolchain that rustup chose here.
    fn describe(rustc: &Path, skips_proxy: bool) -> Result<Self> {
        let sysroot = PathBuf::from(output_of(rustc, &["--print=sysroot"])?);
        let rustc = tool(&sysroot, "rustc")
            .filter(|_| skips_proxy)
            .unwrap_or_else(|| rustc.to_owned());
        let version = output_of(&rustc, &["-vV"])?;
        let field = |name: &str| {
            let value = version.lines().find_map(|line| line.strip_prefix(name));
            value
                .map(str::to_owned)
                .with_context(|| format!("{} does not answer as rustc does", rustc.display()))
        };
        Ok(Self {
            host: field("host: ")?,
            release: field("release: ")?,
            rustc,
            sysroot,
            version,
        })
    }

    /// rustup's toolchain for a version such as `1.85` or `1.89.0`, if it is installed.
    pub fn installed(version: &str) -> Option<Self> {
        let rustup = Path::new("rustup");
        let listed = output_of(rustup, &["toolchain", "list"]).ok()?;
        let minor = version.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
        let names = listed.lines().filter_map(|line| line.split(' ').next());
        names
            .filter(|name| name.starts_with(&minor))
            .find_map(|name| {
                let rustc = output_of(rustup, &["which", "--toolchain", name, "rustc"]).ok()?;
                Self::at(Path::new(&rustc))
                    .ok()
                    .filter(|toolchain| toolchain.is(version))
            })
    }

    pub fn cargo(&self) -> PathBuf {
        tool(&self.sysroot, "cargo").unwrap_or_else(|| "cargo".into())
    }

    pub fn minor_version(&self) -> u32 {
        self.release
            .split('.')
            .nth(1)
            .and_then(|minor| minor.parse().ok())
            .unwrap_or(0)
    }

    pub fn is(&self, version: &str) -> bool {
        self.release
            .strip_prefix(version)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn has_target(&self, target: &str) -> bool {
        self.sysroot
            .join("lib/rustlib")
            .join(target)
            .join("lib")
            .is_dir()
    }

    /// The cfgs of a release build for `target`, as `name` or `name="value"`.
    pub fn cfgs(&self, target: &str) -> Result<Vec<String>> {
        let listed = output_of(&self.rustc, &["--print=cfg", "-O", "--target", target])?;
        Ok(listed.lines().map(str::to_owned).collect())
    }
}
