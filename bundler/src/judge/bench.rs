//! Judging one solution on its cases.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::fixtures::Case;
use super::parallel;
use super::program::{Executable, Profile, Program};
use super::protocol::Call;
use super::rules::Rules;
use super::run::{Runner, Stop, Task, platform};
use super::text::{self, Preview};
use super::verdict::{Report, Verdict};
use crate::project::{Protocol, Workspace, files};

/// Variables that change how a Rust program runs, and that no judge sets.
const NOT_ON_A_JUDGE: [&str; 3] = ["RUST_BACKTRACE", "RUST_LIB_BACKTRACE", "RUST_MIN_STACK"];

/// A folder under Cargo's target folder: the system's own may be in memory, or not executable.
pub(super) fn scratch_folder(workspace: &Workspace) -> Result<TempDir> {
    let parent = workspace.target_dir.join("solo").join("scratch");
    let folder = fs::create_dir_all(&parent)
        .and_then(|()| tempfile::Builder::new().prefix("").tempdir_in(&parent));
    folder.with_context(|| format!("cannot make a folder in {}", files::shown(&parent)))
}

/// A solution and all that judges it, in a scratch folder that lasts for one run.
pub struct Bench {
    pub rules: Rules,
    solution: PathBuf,
    profile: Profile,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    scratch: TempDir,
}

/// What one thread needs to run programs.
pub(super) struct Seat {
    pub runner: Runner,
    pub folder: PathBuf,
}

impl Bench {
    pub fn new(workspace: &Workspace, rules: Rules, solution: &Executable) -> Result<Self> {
        let scratch = scratch_folder(workspace)?;
        let path = scratch.path().join(format!("main{EXE_SUFFIX}"));
        platform::install(&solution.image, &path, rules.solution().stack)
            .context("cannot install the solution")?;
        Ok(Self {
            rules,
            solution: path,
            profile: solution.profile,
            checker: None,
            interactor: None,
            scratch,
        })
    }

    /// Installs a tool that Cargo has built, and returns its path. Each needs its own `name`.
    pub fn install(&self, name: &str, tool: &Executable) -> Result<PathBuf> {
        let path = self.scratch.path().join(format!("{name}{EXE_SUFFIX}"));
        let installed = platform::install(&tool.image, &path, self.rules.tool().stack);
        installed.with_context(|| format!("cannot install the {name}"))?;
        Ok(path)
    }

    /// Judges `cases`, and hands each result to `judged` in their order. A case that cannot be
    /// read is an error of its own; any other error ends the run.
    pub fn test(
        self,
        cases: &[Case],
        mut judged: impl FnMut(&Case, Result<Report>) -> Result<()>,
    ) -> Result<()> {
        let work = |seat: &mut Seat, number| {
            let case: &Case = &cases[number as usize];
            (case, self.judge_fixture(seat, case))
        };
        let consume =
            |(case, report): (_, Result<_>)| judged(case, report?).map(ControlFlow::Continue);
        let count = cases.len() as u64;
        parallel::in_order(&mut self.seats(count)?, count, work, consume)
    }

    /// A seat for each job, but no more than `cases`. The scratch folder goes as soon as one of
    /// them does.
    pub(super) fn seats(&self, cases: u64) -> Result<Vec<Seat>> {
        let has_both = self.checker.is_some() && self.interactor.is_some();
        ensure!(
            !has_both || self.rules.protocol == Protocol::Testlib,
            "in the Kattis protocol the interactor alone decides, so there can be no checker"
        );
        let seat = |number: u64| {
            let folder = self.scratch.path().join(number.to_string());
            fs::create_dir_all(folder.join("cwd"))?;
            let runner = Runner::start(self.scratch.path())?;
            Ok(Seat { runner, folder })
        };
        (0..cases).take(self.rules.jobs).map(seat).collect()
    }

    fn judge_fixture(&self, seat: &mut Seat, case: &Case) -> Result<Result<Report>> {
        let clean = |path: &PathBuf, spare| text::clean(path, seat.folder.join(spare));
        let answer = case.answer.as_ref().map(|path| clean(path, "answer"));
        let (input, answer) = match (clean(&case.input, "input"), answer.transpose()) {
            (Ok(input), Ok(answer)) => (input, answer),
            (Err(error), _) | (_, Err(error)) => return Ok(Err(error)),
        };
        let mut report = self.judge(seat, &input, answer.as_deref())?;
        if answer.is_none() && report.verdict == Some(Verdict::Fail) && self.interactor.is_none() {
            report.verdict = None;
            report.reason = format!("no answer, and without one {}", report.reason);
        }
        Ok(Ok(report))
    }

    /// Both files must be clean.
    pub(super) fn judge(
        &self,
        seat: &mut Seat,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Report> {
        let output = seat.folder.join("output");
        let nothing = seat.folder.join("no-answer");
        if answer.is_none() {
            File::create(&nothing)?;
        }
        let files = [input, &output, answer.unwrap_or(&nothing)];
        let mut report = match &self.interactor {
            Some(interactor) => self.converse(seat, interactor, files)?,
            None => {
                let task = self.solution_task(seat);
                Report::of(
                    seat.runner.batch(task, Some(input), &output)?,
                    &self.rules.solution(),
                )
            }
        };
        if !report.is_failure() {
            if let Some(checker) = &self.checker {
                self.check(seat, checker, files, &mut report)?;
                if answer.is_none() && report.is_failure() {
                    report
                        .notes
                        .push("the case has no answer, so the checker was given an empty one");
                }
            } else if let (None, Some(answer)) = (&self.interactor, answer) {
                report.mismatch = self.rules.comparison.compare(answer, &output)?;
                report.verdict = Some(match report.mismatch {
                    Some(_) => Verdict::WrongAnswer,
                    None => Verdict::Accepted,
                });
            }
        }
        if report.verdict != Some(Verdict::Accepted) {
            report.input = Some(Preview::of(input)?);
            report.output = Preview::of(&output)
                .ok()
                .filter(|_| self.interactor.is_none());
        }
        if report.is_failure()
            && ![input, files[2]]
                .iter()
                .all(|path| Preview::of(path).is_ok_and(|start| start.is_utf8()))
        {
            report
                .notes
                .push("the input or the answer is not UTF-8; if it is text, save it as UTF-8");
        }
        Ok(report)
    }

    fn solution_task(&self, seat: &Seat) -> Task {
        let unset = NOT_ON_A_JUDGE
            .iter()
            .filter(|_| self.profile == Profile::Release);
        Task {
            program: self.solution.clone().into(),
            args: Vec::new(),
            folder: seat.folder.join("cwd").into(),
            unset: unset.map(|name| name.to_string()).collect(),
            limits: self.rules.solution(),
        }
    }

    /// `files` are the input, the output and the answer.
    fn check(
        &self,
        seat: &mut Seat,
        checker: &Program,
        files: [&Path; 3],
        report: &mut Report,
    ) -> Result<()> {
        let call = Call::new(self.rules.protocol, files, &seat.folder.join("feedback"))?;
        let (limits, stdout) = (self.rules.tool(), seat.folder.join("checker-output"));
        let task = checker.task(&call.arguments, limits);
        let outcome = seat.runner.batch(task, call.stdin.as_deref(), &stdout)?;
        let (verdict, phrase) = call.verdict(&outcome, &limits);
        report.verdict = Some(verdict);
        if verdict != Verdict::Accepted {
            report.reason = format!("the checker {phrase}");
        }
        report.feedback = call.feedback(&outcome, Some(&stdout));
        Ok(())
    }

    fn converse(
        &self,
        seat: &mut Seat,
        interactor: &Program,
        [input, output, answer]: [&Path; 3],
    ) -> Result<Report> {
        // A checker reads this file even if the interactor writes nothing to it.
        File::create(output)?;
        // Kattis's protocol has the answer where testlib's has a file to write. An interactor
        // that is run under the wrong one must not empty the user's own file.
        let copy = seat.folder.join("answer-copy");
        io::copy(&mut File::open(answer)?, &mut File::create(&copy)?)?;
        let files = [input, output, &copy];
        let call = Call::new(self.rules.protocol, files, &seat.folder.join("feedback"))?;
        let (solution, limits) = (self.solution_task(seat), self.rules.tool());
        let task = interactor.task(&call.arguments, limits);
        let dialogue = seat.runner.dialogue(solution, task, call.accepting())?;

        let mut report = Report::of(dialogue.solution, &self.rules.solution());
        report.transcript = Some(dialogue.transcript);
        report.feedback = call.feedback(&dialogue.interactor, None);
        if dialogue.interactor.stop != Some(Stop::Cancelled) {
            match call.verdict(&dialogue.interactor, &limits) {
                (Verdict::Accepted, _) => _ = report.verdict.get_or_insert(Verdict::Accepted),
                (verdict, phrase) => {
                    report.verdict = Some(verdict);
                    report.reason = format!("the interactor {phrase}");
                }
            }
        }
        if report.verdict == Some(Verdict::TimeLimit) && report.usage.cpu < self.rules.time {
            report
                .notes
                .push("both sides may be waiting: end each line of output and flush it");
        }
        Ok(report)
    }
}
