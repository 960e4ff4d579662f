//! Runs rustc on one file, with the judge's edition, flags, cfgs and crates.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::Diagnostic;

use super::judge_crates::JudgeCrates;
use super::{Speculation, Toolchain, Verdict, Wanted, diagnostics};
use crate::problem::JudgeProfile;
use crate::support::Edition;
use crate::support::store::{Cache, Stamp};
use crate::workspace::Workspace;

const CFGS: &str = "cfgs";

/// Without it, rustc shortens the path of whatever has no namesake.
const WHOLE_PATHS: &str = "-Ztrim-diagnostic-paths=no";
const PRINT_MIR: &str = "-Zunpretty=mir";

/// Even the lowest level of optimisation would drop a branch that the judge may take. These passes
/// only even out the reborrows, which depend on how early inference found a type.
const PLAIN_MIR: &[&str] = &[
    "-Zmir-opt-level=0",
    "-Zmir-enable-passes=+RemoveStorageMarkers,+InstSimplify-before-inline,\
     +InstSimplify-after-simplifycfg,+CopyProp,+SimplifyLocals-final",
];

/// The compiler that stands for the judge's, with the judge's flags, cfgs and crates.
#[derive(Clone, Debug, Default)]
pub struct Compiler {
    pub(in crate::bundle) toolchain: Toolchain,
    /// Change them through [`Self::with_cfgs`].
    pub(in crate::bundle) cfgs: Vec<String>,
    /// Those that some judge sets, while none is named.
    pub(in crate::bundle) possible_cfgs: Vec<String>,
    /// The edition, and the cfgs.
    language: Vec<String>,
    flags: Vec<String>,
    crates: Arc<JudgeCrates>,
    /// The project's own toolchain, with the judge's crates as that builds them.
    projects: Option<(Toolchain, Arc<JudgeCrates>)>,
    pub(super) cache: Cache,
    pub(in crate::bundle) speculation: Speculation,
}

/// What a bundle is to be compiled with.
pub struct Wish<'a> {
    pub judge: Option<&'a JudgeProfile>,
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
            (Some(rustc), _) => Toolchain::at(rustc, &workspace.results)
                .context("`rustc` must be the path of a compiler")?,
            (None, Some(version)) if !project.is(version) => {
                Toolchain::installed(version, &workspace.results).unwrap_or_else(|| project.clone())
            }
            (None, _) => project.clone(),
        };
        let flags = judge
            .map(|judge| judge.flags.clone())
            .filter(|flags| !flags.is_empty())
            .unwrap_or_else(|| vec!["-O".to_owned()]);
        let crates_for = |toolchain| {
            let (results, offline) = (workspace.results.clone(), workspace.cargo.offline);
            Arc::new(JudgeCrates::new(
                crates.clone(),
                toolchain,
                results,
                offline,
            ))
        };
        let compiler = Self {
            cache: workspace.results.cache.clone(),
            speculation: Speculation::default(),
            cfgs: Vec::new(),
            possible_cfgs: Vec::new(),
            language: vec![format!("--edition={edition}")],
            flags,
            crates: crates_for(&toolchain),
            projects: Some((project.clone(), crates_for(project))),
            toolchain,
        };
        Ok(compiler.with_cfgs(judge.map(|judge| judge.cfgs.clone()).unwrap_or_default()))
    }

    /// The same compiler with `cfgs` in the place of the judge's.
    pub(in crate::bundle) fn with_cfgs(&self, cfgs: Vec<String>) -> Self {
        let mut language = self.language.clone();
        language.retain(|flag| !flag.starts_with("--cfg="));
        language.extend(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        Self {
            cfgs,
            language,
            ..self.clone()
        }
    }

    /// The cfgs that some judge sets, and that `source` may have code for.
    pub(in crate::bundle) fn possible_cfgs_in(
        &self,
        source: &str,
    ) -> impl Iterator<Item = &String> {
        self.possible_cfgs
            .iter()
            .filter(|cfg| source.contains(cfg.as_str()))
    }

    /// This compiler with each of those.
    pub(in crate::bundle) fn of_possible_judges(&self, source: &str) -> Vec<Self> {
        let named = self.possible_cfgs_in(source);
        named.map(|cfg| self.with_cfgs(vec![cfg.clone()])).collect()
    }

    /// What `ask` learns from this compiler, and then from each of those.
    pub(in crate::bundle) fn ask_all<T>(
        &self,
        source: &str,
        ask: impl Fn(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        std::iter::once(self)
            .chain(&self.of_possible_judges(source))
            .map(ask)
            .collect()
    }

    /// The errors of this number that any of them finds in `source`.
    pub(in crate::bundle) fn errors_of_all(
        &self,
        source: &str,
        number: &str,
    ) -> Result<Vec<Diagnostic>> {
        let verdicts = self.ask_all(source, |each| each.examine(source, &["--emit=metadata"]))?;
        let errors = verdicts.iter().flat_map(Verdict::errors);
        Ok(errors
            .filter(|error| super::code(error) == number)
            .cloned()
            .collect())
    }

    /// This compiler if it is 1.`minor` or later, and else the project's.
    pub(in crate::bundle) fn at_least(&self, minor: u32) -> Self {
        let mut compiler = self.clone();
        if let Some((toolchain, crates)) = &self.projects
            && self.toolchain.minor_version() < minor
        {
            (compiler.toolchain, compiler.crates) = (toolchain.clone(), crates.clone());
        }
        compiler
    }

    /// The same for a source without `main`. It still generates the code that nothing calls.
    pub(in crate::bundle) fn for_library(&self) -> Self {
        let mut compiler = self.clone();
        compiler
            .flags
            .extend(["--crate-type=lib", "-Clink-dead-code"].map(String::from));
        compiler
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
                Stamp::of(&self.toolchain.rustc),
                &self.toolchain.version,
                &self.language,
                &self.flags,
                self.crates.arguments().ok()
            )
        )
    }

    /// The same on any machine that has this release, wherever it is installed.
    pub fn identity(&self) -> impl std::fmt::Debug {
        (&self.toolchain.version, &self.language, &self.flags)
    }

    /// Compiles `source` as `main.rs`, in a folder that then holds whatever comes out.
    fn run(&self, folder: &Path, source: &str, flags: &[String], extra: &[&str]) -> Result<Output> {
        ensure!(!self.speculation.is_lost(), "the project has changed");
        fs::write(folder.join("main.rs"), source).context("cannot write a temporary file")?;
        let mut rustc = Command::new(&self.toolchain.rustc);
        rustc.current_dir(folder).stdin(Stdio::null());
        // Where Clippy takes its settings from, when it stands in for rustc.
        rustc.env("CLIPPY_CONF_DIR", ".");
        if extra.contains(&WHOLE_PATHS) {
            rustc.env("RUSTC_BOOTSTRAP", "1");
        }
        rustc
            .args(&self.language)
            .args(flags)
            .args(self.crates.arguments()?);
        rustc
            .args(["main.rs", "-Awarnings"])
            .args(extra)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let started = rustc.spawn().inspect(|child| {
            if extra.contains(&PRINT_MIR) {
                give_way(child)
            }
        });
        let output = started
            .and_then(Child::wait_with_output)
            .with_context(|| format!("cannot run {}", self.toolchain.rustc.display()))?;
        // The likeliest cause of a failure is a mistake that Cargo is about to report.
        ensure!(
            output.status.success() || self.speculation.is_won(),
            "the project has changed"
        );
        Ok(output)
    }

    /// Builds `source` as the judge does. Returns the executable, or else the compiler's errors.
    pub(super) fn build_in(
        &self,
        folder: &Path,
        source: &str,
        extra: &[&str],
    ) -> Result<Result<Vec<u8>, String>> {
        // std's debug information is nine tenths of the file, and slow to link and to copy.
        let extra = [&["-Cstrip=debuginfo"], extra].concat();
        let output = self.run(folder, source, &self.flags, &extra)?;
        if !output.status.success() {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Ok(Err(errors.trim_end().to_owned()));
        }
        let image = fs::read(folder.join(format!("main{EXE_SUFFIX}")));
        image.map(Ok).context("cannot read the compiled bundle")
    }

    /// Compiles `source` with `extra` flags, which say what to emit. Optimising would only take time.
    pub(in crate::bundle) fn examine(&self, source: &str, extra: &[&str]) -> Result<Verdict> {
        self.examine_in(self.cache.scratch()?.path(), source, extra)
    }

    pub(super) fn examine_in(
        &self,
        folder: &Path,
        source: &str,
        extra: &[&str],
    ) -> Result<Verdict> {
        let extra = [&["--error-format=json", "-Cdebug-assertions=off"], extra].concat();
        let output = self.run(folder, source, &without_optimisation(&self.flags), &extra)?;
        Ok(Verdict {
            is_accepted: output.status.success(),
            diagnostics: diagnostics(&output.stderr),
            stderr: output.stderr,
        })
    }

    /// The MIR of every function and constant in `source`, if that compiles. It needs no `main`.
    pub(in crate::bundle) fn mir(&self, source: &str, extra: &[&str]) -> Result<Option<String>> {
        let printing = [PRINT_MIR, WHOLE_PATHS, "--crate-type=lib"];
        let quick = ["--cap-lints=allow", "-Cdebug-assertions=off"];
        let (extra, scratch) = (
            [&printing[..], PLAIN_MIR, &quick, extra].concat(),
            self.cache.scratch()?,
        );
        let flags = without_optimisation(&self.flags);
        let output = self.run(scratch.path(), source, &flags, &extra)?;
        let text = || String::from_utf8_lossy(&output.stdout).into_owned();
        Ok(output.status.success().then(text))
    }

    /// The same with each statement's place, and with `!` for the types that only diverging code decides.
    pub(in crate::bundle) fn mir_with_never(&self, source: &str) -> Result<Option<String>> {
        let flags = [
            "-Zmir-include-spans=on",
            "-Zcrate-attr=feature(rustc_attrs)",
            "-Zcrate-attr=rustc_never_type_options(fallback=\"never\")",
        ];
        self.mir(source, &flags)
    }

    /// Each function that `main` leads to, with its generic arguments, one a line.
    pub(in crate::bundle) fn instances(&self, source: &str) -> Result<String> {
        let extra = [
            "-Zprint-mono-items=yes",
            WHOLE_PATHS,
            "--emit=obj",
            "-Cdebug-assertions=off",
        ];
        let (flags, scratch) = (without_optimisation(&self.flags), self.cache.scratch()?);
        let output = self.run(scratch.path(), source, &flags, &extra)?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// rustc's own cfgs for a release build on this machine.
    pub(in crate::bundle) fn builtin_cfgs(&self) -> Result<Vec<String>> {
        let Toolchain { version, host, .. } = &self.toolchain;
        if let Some(known) = self.cache.get(CFGS, version, "") {
            return Ok(String::from_utf8(known)?.lines().map(From::from).collect());
        }
        let cfgs = self.toolchain.cfgs(host)?;
        (self.cache).put(CFGS, version, "", cfgs.join("\n").as_bytes());
        Ok(cfgs)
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

/// A proof's compiles are the short ones. Where cores are few, all end soonest if the long ones go first.
#[cfg(unix)]
fn give_way(child: &Child) {
    const NICENESS: libc::c_int = 6;
    // SAFETY: this takes no pointer, and the child has not been waited for, so the id is still its own.
    unsafe { libc::setpriority(libc::PRIO_PROCESS, child.id(), NICENESS) };
}

#[cfg(not(unix))]
fn give_way(_: &Child) {}
