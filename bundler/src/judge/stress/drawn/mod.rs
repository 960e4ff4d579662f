//! A search of the inputs that the solution's own `input!` draws: small ones, edges and the largest.
//!
//! The checked build only raises suspicions. `pursue.rs` makes a whole input of one, and reports
//! it only if the submission or the checked build fails on that very text.

mod bearing;
mod draw;
mod layout;
mod outline;
mod pursue;
mod shrink;
mod whole;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Answers, Broken, Finding, Obstacle, Passed, Search, Step, Trial, product};
use crate::judge::captured::CapturedFile;
use crate::judge::checked::{Checked, Choice, Extent, Halt, HaltKind};
use crate::judge::run::Limits;
use crate::judge::verdict::Verdict;
use crate::judge::worker::Worker;
use crate::support::pool;
use bearing::Bearing;
use draw::{Draw, Drawer, Drawn, ESSENTIAL_TURNS, MOST_VALUES};
use layout::Layout;
use outline::{EarlyExits, Outline};

/// A search gives up after so many draws in a row that are no test.
const MOST_DISCARDS: u64 = 1000;
/// A search with no count ends after so many inputs in a row that it has tried before.
const MOST_REPEATS: u64 = 300;
/// The submission itself runs on one small input in so many, if the checked build's output is right.
const SUBMISSION_EVERY: u64 = 8;
/// It also runs on any that costs the checked build this share of the time limit.
const NOTABLE_SHARE: u32 = 20;
/// A large draw that cannot be met is tried again so often, at half the size.
const HALVINGS: usize = 3;
const BRIEF: Duration = Duration::from_millis(50);

struct Hunt<'a> {
    search: &'a Search,
    drawer: Drawer<'a>,
    bearing: Mutex<Bearing>,
    /// The CPU time of all that has run.
    spent: Mutex<Duration>,
    /// The number of values in the simplest input.
    least: u64,
    /// A small run that takes longer than this is taken to hang.
    brief: Duration,
    /// Some small runs that ended cleanly, which are made when they are first wanted.
    clean: OnceLock<(Vec<Outline>, EarlyExits)>,
}

/// What became of one draw.
enum Examined {
    Passed(Passed),
    /// It is no test: a declaration says so, or the solution left part of it undrawn.
    Discarded(Option<Halt>),
    Suspect(Draw, Box<Drawn>, Symptom),
    Final(Finding),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Symptom {
    /// The checked build crashed; with the place, if in a panic.
    Crash(Option<String>),
    /// The checked build was stopped at a limit.
    Stopped,
    /// It ended cleanly, and the submission got this verdict.
    Verdict(Verdict),
}

/// How far the search has come.
#[derive(Default)]
struct Tally {
    turn: u64,
    passed: u64,
    seen: HashSet<u64>,
    repeats: u64,
    discards: u64,
    reasons: HashMap<Halt, u64>,
}

pub fn run(
    search: &Search,
    checked: &Checked,
    tell: &mut dyn FnMut(Step) -> Result<()>,
) -> Result<Option<Finding>> {
    if !checked.has_declarations {
        return Ok(Some(Finding::Obstacle(Obstacle::Undeclared)));
    }
    let (plan, started) = (&search.plan, Instant::now());
    let mut workers = search.harness.workers(plan.count.unwrap_or(u64::MAX))?;
    let hunt = Hunt::begin(search, checked, &mut workers[0])?;
    let (mut tally, oversized) = (Tally::default(), Mutex::new(None));
    let is_over = |tally: &Tally| {
        // A busy machine gets the time for the essential turns, up to as much CPU time.
        let is_due = |limit| tally.turn >= ESSENTIAL_TURNS || hunt.spent() >= limit;
        plan.duration
            .is_some_and(|limit| started.elapsed() >= limit && is_due(limit))
            || plan.count.map_or(tally.repeats >= MOST_REPEATS, |count| {
                tally.passed >= count || tally.turn >= count.saturating_mul(10).max(MOST_DISCARDS)
            })
            || tally.discards >= MOST_DISCARDS
    };
    while !is_over(&tally) {
        let (first, mut failure) = (tally.turn, None);
        let work = |worker: &mut Worker, number| hunt.take_turn(worker, first + number, &oversized);
        let consume = |examined: Result<Examined>| {
            tally.turn += 1;
            match examined? {
                Examined::Passed(input) => {
                    tally.pass(input.digest);
                    tell(Step::Passed(input))?;
                }
                Examined::Discarded(halt) => tally.discard(halt),
                other => failure = Some(other),
            }
            Ok(match failure.is_some() || is_over(&tally) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        };
        pool::in_order(&mut workers, u64::MAX - first, work, consume)?;
        let finding = match failure {
            Some(Examined::Suspect(draw, drawn, symptom)) => {
                tell(Step::Pursuing)?;
                hunt.pursue(&mut workers[0], draw, *drawn, &symptom)?
            }
            Some(Examined::Final(finding)) => Some(finding),
            _ => None,
        };
        if finding.is_some() {
            return Ok(finding);
        }
    }
    let commonest =
        (tally.reasons.into_iter()).max_by_key(|(halt, count)| (*count, halt.to_string()));
    let obstacle = match commonest.filter(|_| tally.passed == 0) {
        Some((halt, _)) => Some(Obstacle::Unmeetable(halt, tally.turn)),
        None => oversized.into_inner()?.map(Obstacle::Oversized),
    };
    Ok(obstacle.map(Finding::Obstacle))
}

impl Tally {
    fn pass(&mut self, digest: u64) {
        (self.passed, self.discards) = (self.passed + 1, 0);
        self.repeats = if self.seen.insert(digest) {
            0
        } else {
            self.repeats + 1
        };
    }

    fn discard(&mut self, halt: Option<Halt>) {
        self.discards += 1;
        if let Some(halt) = halt.filter(|_| self.passed == 0) {
            // Most draws that outgrow their budget would do so under any bounds.
            let weight = u64::from(halt.kind != HaltKind::Oversized);
            *self.reasons.entry(halt).or_default() += weight;
        }
    }
}

impl<'a> Hunt<'a> {
    fn begin(search: &'a Search, checked: &'a Checked, worker: &mut Worker) -> Result<Self> {
        let mut layout = Layout::default();
        for sample in &search.samples {
            let input = worker.fixture(sample)?;
            let trace = checked.read(&search.harness, worker, &input, None)?.trace;
            layout.learn(&trace, &fs::read(input.path())?);
        }
        let mut hunt = Self {
            search,
            drawer: Drawer {
                harness: &search.harness,
                checked,
                keeps_output: matches!(search.answers, Answers::Own),
                layout: layout.text(),
            },
            bearing: Mutex::default(),
            spent: Mutex::default(),
            least: 0,
            brief: BRIEF,
            clean: OnceLock::new(),
        };
        let simplest = hunt.draw(worker, Draw::SIMPLEST, &[], hunt.drawer.patience() / 3)?;
        // A solution may begin with tables that take their time.
        if simplest.report.verdict != Some(Verdict::TimeLimit) {
            hunt.brief += 2 * simplest.report.usage.cpu;
        }
        hunt.least = simplest.extent().values.min(MOST_VALUES);
        Ok(hunt)
    }

    fn spent(&self) -> Duration {
        *self.spent.lock().expect("no thread panics")
    }

    fn spend(&self, time: Duration) {
        *self.spent.lock().expect("no thread panics") += time;
    }

    /// Whether another program reads each input, and so needs all of it.
    fn is_compared(&self) -> bool {
        self.search.is_foreign || matches!(self.search.answers, Answers::Reference(_))
    }

    fn trial(&self, extent: Extent) -> Trial {
        Trial {
            seed: self.search.plan.seed,
            size: extent.values,
        }
    }

    fn draw(
        &self,
        worker: &mut Worker,
        draw: Draw,
        tape: &[Choice],
        cpu: Duration,
    ) -> Result<Drawn> {
        let drawn = self.drawer.run(worker, draw, tape, cpu)?;
        self.spend(drawn.report.usage.cpu);
        Ok(drawn)
    }

    /// After one of the largest inputs has been `oversized`, the turns of the others go to small ones.
    fn take_turn(
        &self,
        worker: &mut Worker,
        turn: u64,
        oversized: &Mutex<Option<Halt>>,
    ) -> Result<Examined> {
        let oversized = || oversized.lock().expect("no thread panics");
        let mut draw = Draw::in_turn(&self.search.plan, turn, self.least);
        if draw.large > 0 && draw.budget == MOST_VALUES && oversized().is_some() {
            draw = Draw::small(draw.seed, draw.size, self.least);
        }
        let mut drawn = self.draw(worker, draw, &[], self.drawer.patience())?;
        for _ in 0..HALVINGS {
            if draw.large > 0
                && drawn
                    .trace
                    .halt
                    .as_ref()
                    .is_some_and(|it| it.kind == HaltKind::Unmet)
            {
                draw.cap = draw.cap.min(drawn.largest_size()) / 2;
                drawn = self.draw(worker, draw, &[], self.drawer.patience())?;
            }
        }
        let examined = self.examine(worker, draw, drawn, turn.is_multiple_of(SUBMISSION_EVERY))?;
        if let Examined::Discarded(Some(halt)) = &examined
            && (halt.kind, draw.budget) == (HaltKind::Oversized, MOST_VALUES)
        {
            *oversized() = Some(halt.clone());
        }
        Ok(examined)
    }

    /// The submission runs if it `must`, or if the checked build cannot stand in for it.
    fn examine(
        &self,
        worker: &mut Worker,
        draw: Draw,
        mut drawn: Drawn,
        must: bool,
    ) -> Result<Examined> {
        let (harness, extent) = (&self.search.harness, drawn.extent());
        let (trial, is_foreign) = (self.trial(extent), self.search.is_foreign);
        let obstacle = |obstacle| Ok(Examined::Final(Finding::Obstacle(obstacle)));
        match drawn.trace.halt.take() {
            _ if drawn.trace.is_bypassed || !drawn.input.path().exists() => {
                return obstacle(Obstacle::Undeclared);
            }
            Some(halt) if halt.kind == HaltKind::Unbounded => {
                return obstacle(Obstacle::Unbounded(halt));
            }
            Some(halt) => return Ok(Examined::Discarded(Some(halt))),
            None => {}
        }
        if drawn.report.is_failure() {
            if is_foreign {
                let broken = Broken::of_own_solution(worker, drawn.report);
                return Ok(Examined::Final(Finding::Broken(trial, broken)));
            }
            let symptom = pursue::symptom_of(&drawn);
            return Ok(Examined::Suspect(draw, Box::new(drawn), symptom));
        }
        if self.is_compared() && self.stops_early(worker, &drawn)? {
            return Ok(Examined::Discarded(None));
        }
        let answer = match self.answer(worker, &drawn.input, extent)? {
            Ok(_) if self.drawer.keeps_output => drawn.report.output.clone(),
            Ok(answer) => answer,
            Err(broken) => return Ok(Examined::Final(Finding::Broken(trial, broken))),
        };
        let rules = &harness.rules;
        let can_stand_in = !(must || is_foreign || harness.has_a_judge() || draw.large > 0)
            && drawn.report.usage.cpu < rules.time / NOTABLE_SHARE
            && drawn.report.usage.memory < rules.memory / 2;
        let is_right = match (&answer, &drawn.report.output) {
            (Some(answer), Some(output)) if can_stand_in => rules
                .comparison
                .compare(answer.path(), output.path())?
                .mismatch
                .is_none(),
            _ => can_stand_in,
        };
        let is_answered = answer.is_some();
        if !is_right {
            let report = self.judge(worker, &drawn.input, answer)?.report;
            if let Some(verdict) = report.verdict.filter(|_| report.is_failure()) {
                return Ok(Examined::Suspect(
                    draw,
                    Box::new(drawn),
                    Symptom::Verdict(verdict),
                ));
            }
        }
        Ok(Examined::Passed(Passed {
            trial,
            digest: drawn.input.digest()?,
            is_answered,
        }))
    }

    /// The reference's answer, if there is a reference and it can bear the input.
    fn answer(
        &self,
        worker: &mut Worker,
        input: &CapturedFile,
        extent: Extent,
    ) -> Result<Result<Option<CapturedFile>, Broken>> {
        let bearing = || self.bearing.lock().expect("no thread panics");
        let limit = bearing().limit(extent);
        let (Answers::Reference(reference), Some(cpu)) = (&self.search.answers, limit) else {
            return Ok(Ok(None));
        };
        let rules = &self.search.harness.rules;
        let memory = rules.memory.saturating_mul(4).min(rules.tool().memory);
        let limits = Limits {
            cpu,
            memory,
            ..rules.tool()
        };
        let ran = self.search.ask(worker, reference, input, limits)?;
        let time = ran.outcome.usage.cpu;
        self.spend(time);
        Ok(
            match product(worker, "reference", ran, &limits, Some(input))? {
                Ok(answer) => {
                    bearing().note_answer(extent, time);
                    Ok(Some(answer))
                }
                Err(broken) => {
                    let mut bearing = bearing();
                    let is_simplest = extent.values <= self.least && !bearing.has_answered();
                    let is_excused = match whole::ran_out(&broken.stderr) {
                        true => bearing.note_shortfall(),
                        false => bearing.note_failure(extent) && !is_simplest,
                    };
                    match is_excused {
                        true => Ok(None),
                        false => Err(broken),
                    }
                }
            },
        )
    }
}
