//! The checked build: the user's own files as Cargo builds them, optimised, with overflow checks
//! and with `--cfg solo_checked`. The engine then also checks the declared shapes, traces what it
//! reads, and can draw an input instead of reading one.

mod inquest;
mod many;
mod stderr;
mod trace;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::captured::CapturedFile;
use super::fixtures::Case;
use super::harness::Harness;
use super::program::{Executable, Profile};
use super::run::{Limits, Task};
use super::verdict::Report;
use super::worker::Worker;
use crate::bundle::Toolchain;
use crate::problem::{Problem, Variable};
use crate::support::{files, pool};
use crate::workspace::{Binary, Workspace};
pub use inquest::Explanation;
pub use stderr::debug_print;
pub(super) use stderr::panic_of;
pub(super) use trace::{Choice, Extent};
pub use trace::{Halt, HaltKind, Trace};

/// Its own profile gives it its own folder, so it neither waits for another build nor spoils one.
const PROFILE: &str = "solo-checked";
const PROFILE_KEYS: [&str; 7] = [
    "inherits='release'",
    "opt-level=2",
    "debug='line-tables-only'",
    "lto='off'",
    "codegen-units=16",
    "panic='unwind'",
    "incremental=true",
];

/// Builds `binary`, which is the solution of `problem` or one of its tools. Under the setting
/// `checked = false`, arithmetic wraps as it does on the judge.
pub fn build(workspace: &Workspace, binary: &Binary, problem: &Problem) -> Result<Executable> {
    let mut cargo = workspace.cargo.command("build");
    cargo.arg(format!("--profile={PROFILE}"));
    cargo.args(PROFILE_KEYS.map(|key| format!("--config=profile.{PROFILE}.{key}")));
    if workspace.config.target("").is_some() {
        cargo.arg(format!(
            "--target={}",
            Toolchain::of_project(workspace)?.host
        ));
    }
    // Like the bundle, it gets the judge's cfgs and none of the user's own flags.
    let checks = problem.settings.checked != Some(false);
    let cfgs = problem.judge.iter().flat_map(|judge| &judge.cfgs);
    let mut flags = vec![
        "--cfg=solo_checked".to_owned(),
        "--cap-lints=allow".to_owned(),
        "-Cdebug-assertions=off".to_owned(),
        format!("-Coverflow-checks={}", if checks { "on" } else { "off" }),
    ];
    flags.extend(cfgs.map(|cfg| format!("--cfg={cfg}")));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    let built = Executable::built_by(cargo, workspace, binary, &problem.binary, Profile::Release);
    built.map(|(executable, _warnings)| executable)
}

/// A solution's checked build, installed beside the solution of a [`Harness`].
pub struct Checked {
    pub(super) path: PathBuf,
    /// Where the paths in its traces start.
    root: PathBuf,
    /// Whether it calls the `input!` of an engine that can trace and draw.
    pub has_declarations: bool,
}

/// One run of the checked build.
pub struct Reading {
    /// It has a verdict only if the run did not end cleanly. Its output was compared with nothing.
    pub report: Report,
    pub trace: Trace,
    /// After a panic within std or a downloaded crate, the user's own line that led there.
    pub caller: Option<String>,
}

impl Checked {
    pub fn install(workspace: &Workspace, harness: &Harness, built: &Executable) -> Result<Self> {
        Ok(Self {
            path: harness.install("checked", built)?,
            root: workspace.root.clone(),
            has_declarations: memchr::memmem::find(&built.image, b"SOLO_DRAW").is_some(),
        })
    }

    /// Runs it on `cases`, under the limits of a tool, until `each` breaks.
    pub fn read_each(
        &self,
        harness: &Harness,
        cases: &[Case],
        mut each: impl FnMut(&Case, Reading) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let work = |worker: &mut Worker, number| {
            let case: &Case = &cases[number as usize];
            let input = worker.fixture(&case.input)?;
            let reading = self.read(harness, worker, &input, case.extras().as_deref())?;
            anyhow::Ok((case, reading))
        };
        let consume = |done: Result<_>| done.and_then(|(case, reading)| each(case, reading));
        let count = cases.len() as u64;
        pool::in_order(&mut harness.workers(count)?, count, work, consume)
    }

    /// The declaration that the input of `case` breaks, if that shows within the time limit.
    pub fn refusal(&self, harness: &Harness, case: &Case) -> Result<Option<Halt>> {
        let worker = &mut harness.workers(1)?.remove(0);
        let (input, extras) = (worker.fixture(&case.input)?, case.extras());
        let limits = Limits {
            cpu: harness.rules.time,
            ..harness.rules.tool()
        };
        Ok(self
            .run(harness, worker, &input, extras.as_deref(), limits, None)?
            .trace
            .halt)
    }

    pub(super) fn read(
        &self,
        harness: &Harness,
        worker: &mut Worker,
        input: &CapturedFile,
        extras: Option<&Path>,
    ) -> Result<Reading> {
        let limits = harness.rules.tool();
        let mut reading = self.run(harness, worker, input, extras, limits, None)?;
        if let Some((place, _)) =
            panic_of(&reading.report).filter(|(place, _)| stderr::is_foreign(place))
        {
            let traced = self.run(
                harness,
                worker,
                input,
                extras,
                limits,
                "RUST_BACKTRACE=full".parse().ok(),
            )?;
            let backtrace = traced
                .report
                .stderr
                .map(|stderr| stderr.end())
                .unwrap_or_default();
            reading.caller = stderr::caller_in(&backtrace).map(|own| files::shown(own.as_ref()));
            if let Some((own, stderr)) = reading.caller.as_ref().zip(reading.report.stderr.as_ref())
            {
                stderr.rewrite_end(|line| line.replace(&place, own))?;
            }
        }
        if let Some(overflow) = overflow(&reading.report) {
            reading.report.reason = overflow;
        }
        Ok(reading)
    }

    fn run(
        &self,
        harness: &Harness,
        worker: &mut Worker,
        input: &CapturedFile,
        extras: Option<&Path>,
        limits: Limits,
        variable: Option<Variable>,
    ) -> Result<Reading> {
        worker.clear_working_folder(extras)?;
        let trace = worker.file("trace");
        let mut task = self.task(harness, worker, limits, &trace);
        task.variables.extend(variable);
        worker.lay_out(&mut task, &harness.rules, input.path())?;
        let stdin = harness.rules.input_file.is_none().then(|| input.path());
        let ran = worker.run(task, stdin)?;
        let mut report = Report::of(&ran.outcome, ran.stderr, &limits)?;
        (report.input, report.output) = (Some(input.clone()), ran.output_file.or(Some(ran.stdout)));
        let trace = self.trace(&trace);
        Ok(Reading {
            report,
            trace,
            caller: None,
        })
    }

    pub(super) fn task(
        &self,
        harness: &Harness,
        worker: &Worker,
        limits: Limits,
        trace: &CapturedFile,
    ) -> Task {
        let mut task = harness.solution_task(worker);
        (task.program, task.args, task.limits) = (self.path.clone().into(), Vec::new(), limits);
        task.variables.push(naming("SOLO_TRACE", trace));
        task
    }

    pub(super) fn trace(&self, file: &CapturedFile) -> Trace {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        Trace::parse(&text, &self.root)
    }

    /// Only the last records, which say how the run ended.
    pub(super) fn trace_end(&self, file: &CapturedFile) -> Trace {
        Trace::parse(&file.end(), &self.root)
    }
}

/// A variable that holds the path of `file`.
pub(super) fn naming(name: &str, file: &CapturedFile) -> Variable {
    Variable {
        name: name.into(),
        value: file.path().to_string_lossy().into_owned(),
    }
}

/// If a run of the checked build ended in an overflow, a phrase that says where.
pub fn overflow(report: &Report) -> Option<String> {
    let (place, message) = panic_of(report)?;
    let is_overflow = message.starts_with("attempt to ") && message.ends_with(" with overflow");
    // `sum` and `pow` overflow within std, whose lines tell a user nothing.
    is_overflow.then(|| match stderr::is_foreign(&place) {
        true => format!("overflows in a call such as `sum`, `pow` or `abs`: {message}"),
        false => format!("overflows at {place}: {message}"),
    })
}
