//! Runs rustc on one file, with the judge's edition, flags, cfgs and crates.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::judge_crates::JudgeCrates;
use super::{Cache, Toolchain, Verdict, Wanted, diagnostics};
use crate::project::{Edition, Judge, Workspace};

/// The compiler that stands for the judge's, with the judge's flags, cfgs and crates.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub(in crate::bundle) toolchain: Toolchain,
    pub(in crate::bundle) cfgs: Vec<String>,
    edition: Edition,
    flags: Vec<String>,
    crates: Arc<JudgeCrates>,
}

/// What a bundle is to be compiled with.
pub struct Wish<'a> {
    pub judge: Option<&'a Judge>,
    /// The user's choice of compiler, which wins over the judge's version.
    pub rustc: Option<&'a Path>,
    pub edition: Edition,
    pub crates: Vec<Wanted>,
}

impl Compiler {
    pub(in crate::bundle) fn select(
        workspace: &Workspace,
        project: &Toolchain,
        wish: Wish<'_>,
    ) -> Result<Self> {
        let Wish {
            judge,
            rustc,
            edition,
            crates,
        } = wish;
        let wanted = judge.and_then(|judge| judge.rustc.as_deref());
        let toolchain = match (rustc, wanted) {
            (Some(rustc), _) => {
                Toolchain::at(rustc).context("`rustc` must be the path of a compiler")?
            }
            (None, Some(version)) if !project.is(version) => {
                Toolchain::installed(version).unwrap_or_else(|| project.clone())
            }
            (None, _) => project.clone(),
        };
        let flags = judge
            .map(|judge| judge.flags.clone())
            .filter(|flags| !flags.is_empty())
            .unwrap_or_else(|| vec!["-O".to_owned()]);
        let crates = Arc::new(JudgeCrates::new(
            crates,
            &toolchain,
            Cache::new(&workspace.target_dir),
            workspace.cargo.offline,
        ));
        Ok(Self {
            cfgs: judge.map(|judge| judge.cfgs.clone()).unwrap_or_default(),
            toolchain,
            edition,
            flags,
            crates,
        })
    }

    /// Where its crates differ from the judge's.
    pub(in crate::bundle) fn notes(&self) -> Vec<String> {
        self.crates.note().into_iter().collect()
    }

    /// Its version, such as `1.89.0`.
    pub fn release(&self) -> &str {
        &self.toolchain.release
    }

    /// Differs whenever the same source could build to a different program.
    pub fn fingerprint(&self) -> String {
        format!(
            "{:?}",
            (
                &self.toolchain.rustc,
                &self.toolchain.version,
                self.edition,
                &self.flags,
                &self.cfgs,
                self.crates.arguments().ok()
            )
        )
    }

    fn rustc(&self, flags: &[String]) -> Result<Command> {
        let mut rustc = Command::new(&self.toolchain.rustc);
        rustc
            .arg(format!("--edition={}", self.edition))
            .args(flags)
            .args(self.crates.arguments()?);
        rustc.args(self.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        Ok(rustc)
    }

    fn output(&self, mut rustc: Command) -> Result<Output> {
        rustc
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {}", self.toolchain.rustc.display()))
    }

    /// Builds `source` as the judge does.
    pub fn build(&self, source: &Path, executable: &Path) -> Result<()> {
        let mut rustc = self.rustc(&self.flags)?;
        rustc
            .args(["--crate-name=main", "-Awarnings"])
            .arg(source)
            .arg("-o")
            .arg(executable);
        // A panic should name `main.rs`, as on the judge, and not a folder that is about to go.
        rustc.args(
            source
                .parent()
                .map(|folder| format!("--remap-path-prefix={}=", folder.display())),
        );
        let built = self.output(rustc)?;
        ensure!(
            built.status.success(),
            "the submission does not compile\n{}",
            String::from_utf8_lossy(&built.stderr).trim_end()
        );
        Ok(())
    }

    /// Compiles `source` with `extra` flags, which say what to emit. Optimising would only take time.
    pub(in crate::bundle) fn examine(&self, source: &str, extra: &[&str]) -> Result<Verdict> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        std::fs::write(scratch.path().join("main.rs"), source)
            .context("cannot write a temporary file")?;
        let mut rustc = self.rustc(&without_optimisation(&self.flags))?;
        rustc
            .current_dir(scratch.path())
            .args([
                "main.rs",
                "--error-format=json",
                "-Awarnings",
                "-Cdebug-assertions=off",
            ])
            .args(extra);
        let output = self.output(rustc)?;
        let ir = std::fs::read_to_string(scratch.path().join("main.ll")).unwrap_or_default();
        Ok(Verdict {
            is_accepted: output.status.success(),
            diagnostics: diagnostics(&output.stderr),
            ir,
            stderr: output.stderr,
        })
    }

    /// Whether the bundle links to crates of the judge's, which are built for this machine only.
    pub(in crate::bundle) fn has_crates(&self) -> bool {
        self.crates
            .arguments()
            .is_ok_and(|arguments| !arguments.is_empty())
    }
}

fn without_optimisation(flags: &[String]) -> Vec<String> {
    let optimises = |flag: &str| {
        flag == "-O"
            || flag.contains("opt-level")
            || flag.trim_start_matches("-C").trim().starts_with("lto")
    };
    let is_kept = |&(at, flag): &(usize, &String)| {
        !(optimises(flag)
            || (flag == "-C" && flags.get(at + 1).is_some_and(|value| optimises(value))))
    };
    flags
        .iter()
        .enumerate()
        .filter(is_kept)
        .map(|(_, flag)| flag.clone())
        .collect()
}
