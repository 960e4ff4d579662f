//! Searching for an input that the solution fails.

mod drawn;
mod generated;
mod plan;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::captured::CapturedFile;
use super::checked::{Checked, Halt};
use super::fixtures;
use super::harness::Harness;
use super::program::Program;
use super::referee::{self, Material};
use super::run::Limits;
use super::verdict::{self, Report, Verdict};
use super::worker::{Ran, Worker};
use crate::support::store;
pub use plan::{Plan, Trial};

/// A whole search.
pub struct Search {
    pub harness: Harness,
    /// That of the bundle, if the other holds a build that is too slow to be timed.
    pub timed: Option<Harness>,
    pub inputs: Inputs,
    pub answers: Answers,
    pub plan: Plan,
    /// Whether the harness holds somebody else's solution, and not the one of the checked build.
    pub is_foreign: bool,
    /// The file with the `main` of the problem's own solution.
    pub source: PathBuf,
    /// The inputs of a few of the judge's cases, which show how to lay out a drawn one.
    pub samples: Vec<PathBuf>,
}

pub enum Inputs {
    /// With the checked build, if that is to run on each input too.
    Generator(Program, Option<Checked>),
    /// The checked build draws them from the bounds in its `input!`.
    Declared(Checked),
}

pub enum Answers {
    /// Only a crash, a broken limit or a tool's verdict is a failure.
    None,
    Reference(Program),
    /// The checked build's.
    Own,
}

/// What a search tells while it runs.
pub enum Step {
    Passed(Passed),
    /// An input may have failed, and is being shrunk and confirmed.
    Pursuing,
}

/// An input that has passed.
#[derive(Clone, Copy, Debug)]
pub struct Passed {
    pub trial: Trial,
    pub digest: u64,
    /// Whether its output was held against an answer.
    pub is_answered: bool,
}

/// Why a search did not simply pass.
pub enum Finding {
    Counterexample(Trial, Box<Counterexample>),
    Broken(Trial, Broken),
    Obstacle(Obstacle),
}

/// Why no input can be drawn, or no large one.
#[derive(Debug)]
pub enum Obstacle {
    /// The solution reads standard input otherwise than through the engine's `input!`.
    Undeclared,
    Unbounded(Halt),
    /// None of so many draws was a test, and this was the commonest reason.
    Unmeetable(Halt, u64),
    /// The small inputs have passed.
    Oversized(Halt),
}

/// A failure of the generator or the reference.
pub struct Broken {
    pub what: String,
    pub stderr: CapturedFile,
    /// What the reference was given.
    pub input: Option<CapturedFile>,
}

pub struct Counterexample {
    pub report: Report,
    /// False if the solution failed before it had drawn all of the input, which is then no case.
    pub is_whole: bool,
    input: CapturedFile,
    answer: Option<CapturedFile>,
}

impl Search {
    /// Tells of each input that passes, in order, and stops at the first that does not.
    pub fn run(&self, tell: &mut dyn FnMut(Step) -> Result<()>) -> Result<Option<Finding>> {
        match &self.inputs {
            Inputs::Generator(program, own) => generated::run(self, program, own.as_ref(), tell),
            Inputs::Declared(checked) => drawn::run(self, checked, tell),
        }
    }

    /// Differs whenever the checked build or a tool does, or a file on a tool's command line.
    pub fn digest(&self) -> String {
        let (generator, checked) = match &self.inputs {
            Inputs::Generator(program, own) => (Some(program), own.as_ref()),
            Inputs::Declared(checked) => (None, Some(checked)),
        };
        let reference = match &self.answers {
            Answers::Reference(program) => Some(program),
            _ => None,
        };
        let Harness {
            checker,
            interactor,
            scorer,
            ..
        } = &self.harness;
        let tools = [
            generator,
            reference,
            checker.as_ref(),
            interactor.as_ref(),
            scorer.as_ref(),
        ];
        let files = tools.into_iter().flatten().flat_map(|tool| {
            let named = tool.arguments.iter().map(|word| tool.folder.join(word));
            named.chain([tool.path.clone()])
        });
        let files = files.chain(checked.map(|checked| checked.path.clone()));
        store::digest(
            files
                .map(|file| fs::read(file).ok().map(store::digest))
                .collect::<Vec<_>>(),
        )
    }

    /// Judges the solution on `input`, whether or not that turns out to fail.
    fn judge(
        &self,
        worker: &mut Worker,
        input: &CapturedFile,
        answer: Option<CapturedFile>,
    ) -> Result<Box<Counterexample>> {
        let material = Material {
            input,
            answer: answer.as_ref(),
            extras: None,
        };
        let mut harness = &self.harness;
        let mut report = referee::judge(harness, worker, &material)?;
        // On a busy machine one slow run proves nothing.
        if report.verdict == Some(Verdict::TimeLimit) {
            harness = self.timed.as_ref().unwrap_or(harness);
            report = referee::judge(harness, worker, &material)?;
        }
        // A checker may need an answer. Given the output as one, it can still reject what is invalid.
        let is_rejected = matches!(report.verdict, Some(Verdict::WrongAnswer | Verdict::Fail));
        if is_rejected && answer.is_none() && self.harness.checker.is_some() {
            let output = report.output.clone();
            let material = Material {
                answer: output.as_ref(),
                ..material
            };
            report = referee::judge(harness, worker, &material)?;
        }
        Ok(Box::new(Counterexample {
            report,
            is_whole: true,
            input: input.clone(),
            answer,
        }))
    }

    /// Where the problem names its files, a reference may use those or its standard streams.
    fn ask(
        &self,
        worker: &mut Worker,
        reference: &Program,
        input: &CapturedFile,
        limits: Limits,
    ) -> Result<Ran> {
        let rules = &self.harness.rules;
        let mut task = reference.task(&[] as &[&Path], limits);
        if rules.names_a_file() {
            for word in &mut task.args {
                if reference.folder.join(&word).is_file() {
                    *word = reference.folder.join(&word).into();
                }
            }
            worker.clear_working_folder(None)?;
            worker.lay_out(&mut task, rules, input.path())?;
        }
        worker.run(task, Some(input.path()))
    }
}

/// The clean output of a tool, unless that has failed.
fn product(
    worker: &Worker,
    role: &str,
    ran: Ran,
    limits: &Limits,
    input: Option<&CapturedFile>,
) -> Result<Result<CapturedFile, Broken>> {
    Ok(match verdict::fault(&ran.outcome, limits) {
        None => Ok(worker.cleaned(ran.output_file.unwrap_or(ran.stdout))?),
        Some((_, phrase)) => Err(Broken {
            what: format!("the {role} {phrase}"),
            stderr: ran.stderr,
            input: input.cloned(),
        }),
    })
}

impl Broken {
    /// The problem's own solution has failed while it served to judge another.
    fn of_own_solution(worker: &Worker, report: Report) -> Self {
        Self {
            what: format!("the problem's own solution {}", report.reason),
            stderr: report.stderr.unwrap_or_else(|| worker.file("stderr")),
            input: report.input,
        }
    }
}

impl Counterexample {
    /// Adds that the checked build overflowed, which is a failure even where the solution showed none.
    fn add_overflow(&mut self, checked: Report) {
        if self.report.is_failure() {
            return self.report.note(format!("it {}", checked.reason));
        }
        self.report = Report {
            stderr: None,
            output: None,
            ..checked
        };
        self.report.note(
            "to wrap on purpose, use `wrapping_add` and the like, or set `checked = false` in problem.toml",
        );
    }

    /// Adds it to the fixtures in `folder`, and returns the path of its input.
    pub fn save(&self, folder: &Path, trial: Trial) -> Result<PathBuf> {
        let stem = format!("stress-{}", trial.seed);
        let further = (2..).map(|number| format!("{stem}-{number}"));
        let read = |stream: &CapturedFile| fs::read(stream.path());
        let (input, answer) = (
            read(&self.input)?,
            self.answer.as_ref().map(read).transpose()?,
        );
        let names = [stem.clone()].into_iter().chain(further);
        fixtures::save(folder, names, &input, answer.as_deref())
    }
}
