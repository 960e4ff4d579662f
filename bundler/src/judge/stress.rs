//! Searching generated inputs for one that the solution fails.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::captured::CapturedFile;
use super::fixtures;
use super::harness::Harness;
use super::program::Program;
use super::referee::{self, Material};
use super::verdict::{self, Report};
use super::worker::{Ran, Worker};
use crate::problem::Settings;
use crate::support::pool;

/// The count when nothing else says when to stop; and the most cases over which the size grows.
const RAMP: u64 = 1000;
const DEFAULT_MAX_SIZE: u64 = 100;
/// A random first seed is below this, so that every seed fits any generator's `int`.
const SEED_BOUND: u64 = 1_000_000_000;

/// Which inputs to try.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    pub max_size: u64,
}

/// The arguments of one call of the generator.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub seed: u64,
    pub size: u64,
}

impl Plan {
    pub fn new(settings: &Settings) -> Self {
        let duration = settings.duration.map(|span| span.0);
        let random = || RandomState::new().hash_one(()) % SEED_BOUND;
        Self {
            seed: settings.seed.unwrap_or_else(random),
            count: settings.count.or(duration.is_none().then_some(RAMP)),
            duration,
            max_size: settings.max_size.unwrap_or(DEFAULT_MAX_SIZE),
        }
    }

    /// Sizes grow geometrically, so that small ones get many tries however large the largest
    /// is. They keep up with the clock if time would run out first. A long run starts again from 1.
    fn trial(&self, number: u64, elapsed: Duration) -> Trial {
        let ramp = self.count.unwrap_or(RAMP).clamp(2, RAMP);
        let by_count = (number % ramp) as f64 / (ramp - 1) as f64;
        let duration = self.duration.filter(|_| (1..ramp).contains(&number));
        let by_time = duration.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
        let progress = by_count.max(by_time);
        let size = (self.max_size as f64).powf(progress).round() as u64;
        Trial {
            seed: self.seed.wrapping_add(number),
            size: size.min(self.max_size),
        }
    }
}

/// Where the answers come from.
pub enum Reference {
    /// A checker or an interactor decides alone.
    None,
    Program(Program),
    /// The solution as Cargo builds it, which has the solution's own bugs.
    CargoBuild(Program),
}

/// Why a search ended early.
pub enum Finding {
    Counterexample(Box<Counterexample>),
    Broken(Broken),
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
    input: CapturedFile,
    answer: Option<CapturedFile>,
}

/// How one trial ended.
enum Attempt {
    /// With a digest of the input.
    Passed(u64),
    Found(Finding),
}

/// A whole search.
pub struct Search {
    pub harness: Harness,
    pub generator: Program,
    pub reference: Reference,
    pub plan: Plan,
}

impl Search {
    /// Calls `passed` for each trial that passes, with a digest of its input, and returns the
    /// first that does not.
    pub fn run(&self, mut passed: impl FnMut(Trial, u64)) -> Result<Option<(Trial, Finding)>> {
        let started = Instant::now();
        let mut first = None;
        let work = |worker: &mut Worker, number| {
            let trial = self.plan.trial(number, started.elapsed());
            (trial, self.attempt(worker, trial))
        };
        let consume = |(trial, attempt): (Trial, Result<Attempt>)| {
            match attempt? {
                Attempt::Passed(digest) => passed(trial, digest),
                Attempt::Found(finding) => first = Some((trial, finding)),
            }
            let is_late = self
                .plan
                .duration
                .is_some_and(|limit| started.elapsed() >= limit);
            Ok(match first.is_some() || is_late {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        };
        let count = self.plan.count.unwrap_or(u64::MAX);
        pool::in_order(&mut self.harness.workers(count)?, count, work, consume)?;
        Ok(first)
    }

    fn attempt(&self, worker: &mut Worker, trial: Trial) -> Result<Attempt> {
        let arguments = [trial.seed.to_string(), trial.size.to_string()];
        let task = self.generator.task(&arguments, self.harness.rules.tool());
        let ran = worker.run(task, None)?;
        let input = match self.product(worker, "generator", ran, None)? {
            Ok(input) => input,
            Err(broken) => return Ok(Attempt::Found(broken)),
        };
        Ok(match self.try_input(worker, &input)? {
            Some(finding) => Attempt::Found(finding),
            None => Attempt::Passed(input.digest()?),
        })
    }

    fn try_input(&self, worker: &mut Worker, input: &CapturedFile) -> Result<Option<Finding>> {
        let answer = match &self.reference {
            Reference::None => None,
            Reference::Program(program) => {
                match self.answer(worker, "reference", program, input)? {
                    Ok(answer) => Some(answer),
                    Err(broken) => return Ok(Some(broken)),
                }
            }
            Reference::CargoBuild(program) => {
                match self.answer(worker, "Cargo build", program, input)? {
                    Ok(answer) => Some(answer),
                    // If the bundle fails too, the two agree that this input is a counterexample.
                    Err(broken) => return Ok(self.judge(worker, input, None)?.or(Some(broken))),
                }
            }
        };
        self.judge(worker, input, answer)
    }

    fn judge(
        &self,
        worker: &mut Worker,
        input: &CapturedFile,
        answer: Option<CapturedFile>,
    ) -> Result<Option<Finding>> {
        let material = Material {
            input,
            answer: answer.as_ref(),
            extras: None,
        };
        let report = referee::judge(&self.harness, worker, &material)?;
        Ok(report.is_failure().then(|| {
            let input = input.clone();
            Finding::Counterexample(Box::new(Counterexample {
                report,
                input,
                answer,
            }))
        }))
    }

    /// Where the problem names its files, a reference may use those or its standard streams.
    fn answer(
        &self,
        worker: &mut Worker,
        role: &str,
        program: &Program,
        input: &CapturedFile,
    ) -> Result<Result<CapturedFile, Finding>> {
        let rules = &self.harness.rules;
        let mut task = program.task(&[] as &[&Path], rules.tool());
        if rules.names_a_file() {
            for word in &mut task.args {
                if program.folder.join(&word).is_file() {
                    *word = program.folder.join(&word).into();
                }
            }
            worker.clear_working_folder(None)?;
            worker.lay_out(&mut task, rules, input.path())?;
        }
        let ran = worker.run(task, Some(input.path()))?;
        self.product(worker, role, ran, Some(input))
    }

    /// The clean output of a tool, unless that has failed.
    fn product(
        &self,
        worker: &Worker,
        role: &str,
        ran: Ran,
        input: Option<&CapturedFile>,
    ) -> Result<Result<CapturedFile, Finding>> {
        Ok(
            match verdict::fault(&ran.outcome, &self.harness.rules.tool()) {
                None => Ok(worker.cleaned(ran.output_file.unwrap_or(ran.stdout))?),
                Some((_, phrase)) => Err(Finding::Broken(Broken {
                    what: format!("the {role} {phrase}"),
                    stderr: ran.stderr,
                    input: input.cloned(),
                })),
            },
        )
    }
}

impl Counterexample {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_grow_from_one_to_the_largest() {
        for (count, max_size) in [(2, 5), (10, 100), (1000, 7), (1000, 1_000_000_007)] {
            let plan = Plan {
                seed: 5,
                count: Some(count),
                duration: None,
                max_size,
            };
            let sizes: Vec<_> = (0..count)
                .map(|number| plan.trial(number, Duration::ZERO).size)
                .collect();
            assert!(sizes.is_sorted());
            assert_eq!((sizes[0], sizes[sizes.len() - 1]), (1, max_size));
            assert_eq!(plan.trial(1, Duration::ZERO).seed, 6);
        }
    }

    #[test]
    fn slow_cases_still_reach_large_sizes() {
        let plan = Plan {
            seed: 0,
            count: None,
            duration: Some(Duration::from_secs(10)),
            max_size: 100,
        };
        let size_after = |seconds| plan.trial(3, Duration::from_secs(seconds)).size;
        assert_eq!([0, 5, 10, 11].map(size_after), [1, 10, 100, 100]);
    }
}
