//! One run of the checked build that draws its input, and which draw has which turn.

use std::fmt::Write;
use std::fs;
use std::time::Duration;

use anyhow::Result;

use crate::judge::captured::CapturedFile;
use crate::judge::checked::{Checked, Choice, Extent, Trace, naming};
use crate::judge::harness::Harness;
use crate::judge::run::Limits;
use crate::judge::stress::Plan;
use crate::judge::verdict::{Report, Verdict};
use crate::judge::worker::Worker;
use crate::problem::Variable;

/// The most values in any input. The largest inputs of real problems have less than half as many.
pub const MOST_VALUES: u64 = 10_000_000;
/// The large draws that the engine gives extreme values; it leaves later ones to chance.
const EXTREMES: u64 = 12;
/// Small draws that come before the first large one.
const OPENING: u64 = 48;
/// By this turn, a search has tried small inputs and every extreme.
pub const ESSENTIAL_TURNS: u64 = OPENING + 4 * EXTREMES;
/// Small sizes grow over so many turns, and then start again.
const RAMP: u64 = 250;
/// Sizes between the small and the largest, by which a reference shows what it can bear.
const MIDDLE_SIZES: [u64; 4] = [20, 200, 2_000, 20_000];
/// Drawing is slower than reading, and overflow checks cost time too.
const DRAWING_TIME: Duration = Duration::from_millis(750);
const DRAWING_MEMORY: u64 = 512 << 20;
const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// What to draw. The engine's `checked/plan.rs` gives each number its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub seed: u64,
    pub size: u64,
    pub budget: u64,
    pub cap: u64,
    pub large: u64,
    pub is_recorded: bool,
}

impl Draw {
    /// Whatever a tape does not give is as near to zero as it can be.
    pub const SIMPLEST: Self = Self {
        seed: 0,
        size: 0,
        budget: MOST_VALUES,
        cap: u64::MAX,
        large: 0,
        is_recorded: true,
    };

    /// `least` is the number of values in the simplest input.
    pub fn small(seed: u64, size: u64, least: u64) -> Self {
        let budget = size.saturating_mul(40).saturating_add(100 + 2 * least);
        Self {
            seed,
            size,
            budget: budget.min(MOST_VALUES),
            is_recorded: false,
            ..Self::SIMPLEST
        }
    }

    /// It depends on nothing that was measured, so a seed gives the same inputs on any machine.
    pub fn in_turn(plan: &Plan, turn: u64, least: u64) -> Self {
        let count = plan.count.unwrap_or(u64::MAX);
        let ramp = count.clamp(2, RAMP);
        let progress = (turn % ramp) as f64 / (ramp - 1) as f64;
        let size = (plan.max_size as f64).powf(progress).round() as u64;
        let small = Self::small(plan.seed.wrapping_add(turn), size.max(1), least);
        let middle = |number: u64| {
            let cap = MIDDLE_SIZES[number as usize % MIDDLE_SIZES.len()];
            (1 + small.seed % (2 * EXTREMES), cap)
        };
        let (large, cap) = match turn.checked_sub(OPENING.min(count / 2)) {
            Some(since) if since < 4 * EXTREMES && since % 4 == 0 => (1 + since / 4, u64::MAX),
            Some(since) if since < 4 * EXTREMES && since % 4 == 2 => middle(since / 4),
            Some(since) if since % 128 == 127 => (1 + EXTREMES, u64::MAX),
            Some(since) if since % 32 == 15 => middle(since / 32),
            _ if turn == 0 => return Self::SIMPLEST,
            _ => return small,
        };
        let cap = if plan.is_capped {
            cap.min(plan.max_size)
        } else {
            cap
        };
        Self {
            // A size may be squared, as a grid's is; a middle one that grows so is not worth its time.
            budget: cap
                .saturating_mul(20)
                .saturating_add(small.budget)
                .min(MOST_VALUES),
            cap,
            large,
            ..small
        }
    }

    pub fn recorded(self) -> Self {
        Self {
            is_recorded: true,
            ..self
        }
    }
}

/// A finished run. Its input is whole if it ended cleanly.
pub struct Drawn {
    pub input: CapturedFile,
    /// Of a large run that ended cleanly, only the end.
    pub trace: Trace,
    pub report: Report,
}

pub struct Drawer<'a> {
    pub harness: &'a Harness,
    pub checked: &'a Checked,
    /// Whether the output of a large run is wanted.
    pub keeps_output: bool,
    pub layout: String,
}

impl Drawer<'_> {
    /// What a run may take before it is suspected of being too slow.
    pub fn patience(&self) -> Duration {
        self.harness.rules.time.mul_f64(1.25) + DRAWING_TIME
    }

    pub fn run(
        &self,
        worker: &mut Worker,
        draw: Draw,
        tape: &[Choice],
        cpu: Duration,
    ) -> Result<Drawn> {
        let rules = &self.harness.rules;
        let limits = Limits {
            cpu,
            wall: rules.solution().wall.max(2 * cpu),
            memory: rules
                .memory
                .saturating_mul(2)
                .saturating_add(DRAWING_MEMORY),
            ..rules.tool()
        };
        let [input, trace, replay, bait, output] =
            ["input", "trace", "tape", "bait", "output"].map(|kind| worker.file(kind));
        let mut task = self.checked.task(self.harness, worker, limits, &trace);
        let Draw {
            seed,
            size,
            budget,
            cap,
            large,
            is_recorded,
        } = draw;
        let numbers = Variable {
            name: "SOLO_DRAW".into(),
            value: format!(
                "{seed} {size} {budget} {cap} {large} {}",
                u8::from(is_recorded)
            ),
        };
        let layout = Variable {
            name: "SOLO_LAYOUT".into(),
            value: self.layout.clone(),
        };
        task.variables
            .extend([numbers, layout, naming("SOLO_INPUT", &input)]);
        if !tape.is_empty() {
            let mut text = String::new();
            for Choice { key, value, .. } in tape {
                writeln!(text, "v\t{key}\t{value}")?;
            }
            fs::write(replay.path(), text)?;
            task.variables.push(naming("SOLO_TAPE", &replay));
        }
        // Whatever reads standard input past `input!` takes this, and so gives itself away.
        fs::write(bait.path(), "\n")?;
        worker.clear_working_folder(None)?;
        worker.lay_out(&mut task, rules, bait.path())?;
        let (stderr, output_file) = (worker.log(&mut task), task.output_file.clone());
        let printed = match large == 0 || self.keeps_output {
            true => output.path(),
            false => NOWHERE.as_ref(),
        };
        let outcome = worker.runner.batch(task, Some(bait.path()), printed)?;

        let mut report = Report::of(&outcome, stderr, &limits)?;
        let written = output_file.and_then(|path| worker.collect(path.as_ref()));
        (report.input, report.output) = (Some(input.clone()), written.or(Some(output)));
        let trace = match large > 0 && !report.is_failure() {
            true => self.checked.trace_end(&trace),
            false => self.checked.trace(&trace),
        };
        Ok(Drawn {
            input,
            trace,
            report,
        })
    }
}

impl Drawn {
    pub fn is_clean(&self) -> bool {
        !self.report.is_failure() && self.trace.halt.is_none()
    }

    pub fn has_crashed(&self) -> bool {
        self.report.verdict == Some(Verdict::RuntimeError) && self.trace.halt.is_none()
    }

    /// For a run that did not get to say, an estimate.
    pub fn extent(&self) -> Extent {
        self.trace.extent.unwrap_or_else(|| Extent {
            values: self.input.length() / 2,
            bits: u64::BITS,
        })
    }

    /// The largest single integer that may have been a size.
    pub fn largest_size(&self) -> u64 {
        let singles = self.trace.choices.iter().filter(|choice| choice.is_single);
        let sizes = singles.filter_map(|choice| u64::try_from(choice.value).ok());
        sizes
            .filter(|&size| size <= 2 * MOST_VALUES)
            .max()
            .unwrap_or(0)
    }

    /// The text of the first `count` declarations, and what follows it.
    pub fn split(&self, count: usize) -> (Vec<u8>, Vec<u8>) {
        let mut text = fs::read(self.input.path()).unwrap_or_default();
        let end = self.trace.declarations[..count]
            .last()
            .map_or(0, |last| last.1);
        let rest = text.split_off(end.min(text.len()));
        (text, rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_extreme_comes_early_and_a_cap_holds_for_all() {
        let mut plan = Plan::new(&Default::default());
        let draws =
            |plan: Plan| (0..ESSENTIAL_TURNS).map(move |turn| Draw::in_turn(&plan, turn, 0));
        let largest = draws(plan).filter(|draw| draw.large > 0 && draw.cap == u64::MAX);
        assert!(largest.map(|draw| draw.large).eq(1..=EXTREMES));
        assert!(
            draws(plan)
                .take(40)
                .all(|draw| draw.large == 0 && draw.size < 4)
        );
        (plan.max_size, plan.is_capped) = (50, true);
        assert!(draws(plan).all(|draw| draw.size <= 50 && (draw.large == 0 || draw.cap <= 50)));
    }
}
