//! Searching generated inputs for one that the solution fails.

use std::fs::{self, File};
use std::hash::{BuildHasher, DefaultHasher, Hasher, RandomState};
use std::io::{self, BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::bench::{Bench, Seat};
use super::program::Program;
use super::verdict::{self, Report};
use super::{parallel, text};
use crate::project::{Settings, files};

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
    /// The generator or the reference failed, as `what` says.
    Broken {
        what: String,
        stderr: String,
    },
}

pub struct Counterexample {
    pub report: Report,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

/// How one trial ended.
enum Attempt {
    /// With a digest of the input.
    Passed(u64),
    Found(Finding),
}

/// A whole search.
pub struct Search {
    pub bench: Bench,
    pub generator: Program,
    pub reference: Reference,
    pub plan: Plan,
}

impl Search {
    /// Calls `passed` for each trial that passes, with a digest of its input, and returns the
    /// first that does not.
    pub fn run(self, mut passed: impl FnMut(Trial, u64)) -> Result<Option<(Trial, Finding)>> {
        let started = Instant::now();
        let mut first = None;
        let work = |seat: &mut Seat, number| {
            let trial = self.plan.trial(number, started.elapsed());
            (trial, self.attempt(seat, trial))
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
        parallel::in_order(&mut self.bench.seats(count)?, count, work, consume)?;
        Ok(first)
    }

    fn attempt(&self, seat: &mut Seat, trial: Trial) -> Result<Attempt> {
        let arguments = [trial.seed.to_string(), trial.size.to_string()];
        let input = match self.produce(seat, "generator", &self.generator, &arguments, None)? {
            Ok(input) => input,
            Err(broken) => return Ok(Attempt::Found(broken)),
        };
        Ok(match self.try_input(seat, &input)? {
            Some(finding) => Attempt::Found(finding),
            None => Attempt::Passed(digest(&input)?),
        })
    }

    fn try_input(&self, seat: &mut Seat, input: &Path) -> Result<Option<Finding>> {
        let answer = match &self.reference {
            Reference::None => None,
            Reference::Program(program) => {
                match self.produce(seat, "reference", program, &[], Some(input))? {
                    Ok(answer) => Some(answer),
                    Err(broken) => return Ok(Some(broken)),
                }
            }
            Reference::CargoBuild(program) => {
                match self.produce(seat, "Cargo build", program, &[], Some(input))? {
                    Ok(answer) => Some(answer),
                    // If the bundle fails too, the two agree that this input is a counterexample.
                    Err(broken) => return Ok(self.judge(seat, input, None)?.or(Some(broken))),
                }
            }
        };
        self.judge(seat, input, answer.as_deref())
    }

    fn judge(
        &self,
        seat: &mut Seat,
        input: &Path,
        answer: Option<&Path>,
    ) -> Result<Option<Finding>> {
        let report = self.bench.judge(seat, input, answer)?;
        if !report.is_failure() {
            return Ok(None);
        }
        Ok(Some(Finding::Counterexample(Box::new(Counterexample {
            report,
            input: fs::read(input)?,
            answer: answer.map(fs::read).transpose()?,
        }))))
    }

    /// Runs a tool, and returns the clean file of its output.
    fn produce(
        &self,
        seat: &mut Seat,
        role: &str,
        tool: &Program,
        arguments: &[String],
        input: Option<&Path>,
    ) -> Result<Result<PathBuf, Finding>> {
        let (limits, output) = (self.bench.rules.tool(), seat.folder.join(role));
        let outcome = seat
            .runner
            .batch(tool.task(arguments, limits), input, &output)?;
        Ok(match verdict::fault(&outcome, &limits) {
            None => Ok(text::clean(&output, output.with_extension("clean"))?),
            Some((_, phrase)) => Err(Finding::Broken {
                what: format!("the {role} {phrase}"),
                stderr: outcome.stderr,
            }),
        })
    }
}

fn digest(path: &Path) -> io::Result<u64> {
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), DefaultHasher::new());
    while let block @ [_, ..] = file.fill_buf()? {
        hasher.write(block);
        let length = block.len();
        file.consume(length);
    }
    Ok(hasher.finish())
}

impl Counterexample {
    /// Adds it to the fixtures in `folder` under a name that is free or already its own, and
    /// returns the path of the input.
    pub fn save(&self, folder: &Path, trial: Trial) -> Result<PathBuf> {
        let stem = format!("stress-{}", trial.seed);
        let further = (2..).map(|number| format!("{stem}-{number}"));
        let is_free = |input: &PathBuf| {
            let holds = |extension, own: Option<&Vec<u8>>| {
                let path = input.with_extension(extension);
                !path.exists() || fs::read(path).ok().as_ref() == own
            };
            holds("in", Some(&self.input))
                && holds("out", self.answer.as_ref())
                && holds("ans", None)
        };
        let names = [stem.clone()].into_iter().chain(further);
        let input = names.map(|name| folder.join(name + ".in")).find(is_free);
        let input = input.context("no name is free")?;
        files::create_new(&input, &self.input)?;
        if let Some(answer) = &self.answer {
            files::create_new(&input.with_extension("out"), answer)?;
        }
        Ok(input)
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
