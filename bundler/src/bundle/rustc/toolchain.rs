//! Finds installed compilers. Nothing here downloads one.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::support::store::{Fingerprint, ResultCache, Stamp};
use crate::workspace::Workspace;
use crate::workspace::cargo::home;

const KIND: &str = "toolchains";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
pub(super) fn tool(sysroot: &Path, name: &str) -> Option<PathBuf> {
    Some(sysroot.join("bin").join(format!("{name}{EXE_SUFFIX}"))).filter(|path| path.is_file())
}

/// The file that running `program` starts. Each place that is tried joins the fingerprint.
fn locate(program: &Path, fingerprint: &mut Fingerprint) -> Option<PathBuf> {
    if program.is_absolute() {
        fingerprint.file(program);
        return Some(program.to_owned());
    }
    let name = format!("{}{EXE_SUFFIX}", program.display());
    let folders = env::var_os("PATH")?;
    let mut places = env::split_paths(&folders).map(|folder| folder.join(&name));
    places.find(|place| {
        fingerprint.file(place);
        place.is_file()
    })
}

/// Changes when rustup adds, links or removes a toolchain.
fn installed_toolchains() -> Fingerprint {
    let mut fingerprint = Fingerprint::begin();
    if let Some(home) = home("RUSTUP_HOME", ".rustup") {
        fingerprint.file(&home.join("toolchains"));
    }
    fingerprint
}

impl Toolchain {
    /// The compiler that Cargo uses here.
    pub fn of_project(workspace: &Workspace) -> Result<Self> {
        match workspace.config.rustc() {
            Some(rustc) => Self::at(&rustc, &workspace.results),
            None => Self::remembered(Path::new("rustc"), true, &workspace.results),
        }
    }

    /// The compiler that `rustc` runs.
    pub fn at(rustc: &Path, results: &ResultCache) -> Result<Self> {
        match rustc.components().count() {
            1 => Self::remembered(rustc, false, results),
            _ => Self::remembered(&std::path::absolute(rustc)?, false, results),
        }
    }

    fn remembered(rustc: &Path, skips_proxy: bool, results: &ResultCache) -> Result<Self> {
        let slot = format!("{} {skips_proxy}", rustc.display());
        if let Some(known) = results.recall(KIND, &slot, "") {
            return Ok(known);
        }
        let mut fingerprint = Fingerprint::begin();
        let toolchain = Self::describe(rustc, skips_proxy)?;
        // A script or another tool's shim may choose its compiler by anything at all.
        if let Some(started) = locate(rustc, &mut fingerprint)
            && let Some(real) = tool(&toolchain.sysroot, "rustc")
            && let rustup = started.with_file_name(format!("rustup{EXE_SUFFIX}"))
            && [Stamp::of(&real), Stamp::of(&rustup)].contains(&Stamp::of(&started))
        {
            fingerprint.file(&real);
            fingerprint.extend(&installed_toolchains());
            results.remember(KIND, &slot, "", &fingerprint, &toolchain);
        }
        Ok(toolchain)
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
    pub fn installed(version: &str, results: &ResultCache) -> Option<Self> {
        let candidates = results.recall(KIND, version, "").unwrap_or_else(|| {
            let mut fingerprint = installed_toolchains();
            locate(Path::new("rustup"), &mut fingerprint);
            let candidates = Self::named_after(version);
            results.remember(KIND, version, "", &fingerprint, &candidates);
            candidates
        });
        let mut toolchains = (candidates.iter()).filter_map(|rustc| Self::at(rustc, results).ok());
        toolchains.find(|toolchain| toolchain.is(version))
    }

    /// The compilers of the toolchains whose names start with the minor version of `version`.
    fn named_after(version: &str) -> Vec<PathBuf> {
        let rustup = Path::new("rustup");
        let listed = output_of(rustup, &["toolchain", "list"]).unwrap_or_default();
        let minor = version.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
        let names = listed.lines().filter_map(|line| line.split(' ').next());
        names
            .filter(|name| name.starts_with(&minor))
            .filter_map(|name| output_of(rustup, &["which", "--toolchain", name, "rustc"]).ok())
            .map(PathBuf::from)
            .collect()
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
