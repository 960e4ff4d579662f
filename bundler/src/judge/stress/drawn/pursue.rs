//! From a suspicious run to a small, whole input that fails for certain.

use std::time::Duration;

use anyhow::Result;

use super::draw::{Draw, Drawn};
use super::shrink::{Replay, Tape, shrink};
use super::whole::{has_run_out, part_of};
use super::{Examined, Hunt, Symptom};
use crate::judge::captured::CapturedFile;
use crate::judge::checked::{Choice, Extent, overflow, panic_of};
use crate::judge::stress::{Counterexample, Finding};
use crate::judge::verdict::{Report, Verdict};
use crate::judge::worker::Worker;

/// The CPU time and the runs that shrinking may take.
const SHRINKING_TIME: Duration = Duration::from_secs(5);
const SHRINKING_RUNS: usize = 3000;
/// An input of more values is worth a look among fresh small ones, which costs so many draws.
const FEW_VALUES: u64 = 5;
const FRESH_DRAWS: u64 = 300;
/// The most sizes that are tried for one that is too slow and yet ends.
const RUNGS: usize = 8;

pub fn symptom_of(drawn: &Drawn) -> Symptom {
    match drawn.has_crashed() {
        true => Symptom::Crash(panic_of(&drawn.report).map(|(place, _)| place)),
        false => Symptom::Stopped,
    }
}

fn tape_of(drawn: Drawn) -> Tape {
    Tape {
        values: drawn.extent().values,
        choices: drawn.trace.choices,
    }
}

impl Hunt<'_> {
    /// `None` if the suspicion comes to nothing.
    pub(super) fn pursue(
        &self,
        worker: &mut Worker,
        draw: Draw,
        drawn: Drawn,
        symptom: &Symptom,
    ) -> Result<Option<Finding>> {
        let limit = match symptom {
            Symptom::Stopped if draw.large > 0 => {
                return self.pursue_slowness(worker, draw, &drawn);
            }
            Symptom::Stopped => self.brief,
            _ => self.drawer.patience(),
        };
        // An input that is only just over a limit may pass the next time, so those stay as they are.
        let can_shrink = match symptom {
            Symptom::Verdict(Verdict::WrongAnswer) | Symptom::Crash(Some(_)) | Symptom::Stopped => {
                true
            }
            Symptom::Verdict(Verdict::RuntimeError) | Symptom::Crash(None) => draw.large == 0,
            Symptom::Verdict(_) => false,
        };
        // A run that aborts has written all that it drew only if it is recorded.
        let recorded = match can_shrink || !drawn.is_clean() {
            true => self.draw(worker, draw.recorded(), &[], limit)?,
            false => drawn,
        };
        if !can_shrink {
            let settled = self.settle(worker, &recorded)?;
            return Ok(settled.map(|(extent, found)| self.found(extent, found)));
        }
        let first = tape_of(recorded);
        let mut candidates = vec![
            self.shrunk(worker, first.clone(), symptom, limit)?.choices,
            first.choices,
        ];
        candidates.dedup();
        let mut unfinished = None;
        for choices in &candidates {
            let replayed = self.draw(worker, Draw::SIMPLEST, choices, limit)?;
            match self.settle(worker, &replayed)? {
                Some((extent, found)) if found.is_whole => {
                    return Ok(Some(self.found(extent, found)));
                }
                other => unfinished = unfinished.or(other),
            }
        }
        Ok(unfinished.map(|(extent, found)| self.found(extent, found)))
    }

    fn found(&self, extent: Extent, mut found: Box<Counterexample>) -> Finding {
        if !found.is_whole {
            let note =
                "it failed before it had read a whole input, so this is only the start of one";
            found.report.note(note);
        }
        Finding::Counterexample(self.trial(extent), found)
    }

    /// Judges the submission, and counts the time.
    pub(super) fn judge(
        &self,
        worker: &mut Worker,
        input: &CapturedFile,
        answer: Option<CapturedFile>,
    ) -> Result<Box<Counterexample>> {
        let judged = self.search.judge(worker, input, answer)?;
        self.spend(judged.report.usage.cpu);
        Ok(judged)
    }

    /// The tape of `drawn`, if that shows `symptom`.
    fn showing(
        &self,
        worker: &mut Worker,
        drawn: Drawn,
        symptom: &Symptom,
    ) -> Result<Option<Tape>> {
        Ok(match symptom {
            _ if drawn.trace.halt.is_some() => None,
            Symptom::Verdict(verdict) if drawn.is_clean() => {
                let must = *verdict != Verdict::WrongAnswer;
                match self.examine(worker, Draw::SIMPLEST, drawn, must)? {
                    Examined::Suspect(_, drawn, shown) if shown == *symptom => {
                        Some(tape_of(*drawn))
                    }
                    _ => None,
                }
            }
            _ => (!drawn.is_clean() && symptom_of(&drawn) == *symptom).then(|| tape_of(drawn)),
        })
    }

    fn shrunk(
        &self,
        worker: &mut Worker,
        tape: Tape,
        symptom: &Symptom,
        limit: Duration,
    ) -> Result<Tape> {
        let (deadline, mut runs) = (self.spent() + SHRINKING_TIME, 0);
        let mut replay = |draw: Draw, choices: &[Choice]| {
            runs += 1;
            if runs > SHRINKING_RUNS || self.spent() > deadline {
                return Ok(Replay::OutOfTime);
            }
            let drawn = self.draw(worker, draw, choices, limit)?;
            Ok(self
                .showing(worker, drawn, symptom)?
                .map_or(Replay::Passes, Replay::Fails))
        };
        let within = |tape: &Tape| Draw {
            // A run that was stopped has not said how much it drew.
            budget: if *symptom == Symptom::Stopped {
                Draw::SIMPLEST.budget
            } else {
                tape.values
            },
            ..Draw::SIMPLEST
        };
        let draw = within(&tape);
        let mut best = shrink(tape, &mut |choices| replay(draw, choices))?;
        // Edits stop where no single one helps, and a smaller failure may lie elsewhere.
        for number in 0..FRESH_DRAWS {
            if best.values <= FEW_VALUES.max(self.least) {
                break;
            }
            let seed = self.search.plan.seed.wrapping_sub(1 + number);
            let fresh = Draw {
                budget: best.values - 1,
                ..Draw::small(seed, 1 + number % 3, 0).recorded()
            };
            if let Replay::Fails(tape) = replay(fresh, &[])? {
                let draw = within(&tape);
                best = shrink(tape, &mut |choices| replay(draw, choices))?;
            }
        }
        Ok(best)
    }

    /// Makes the input of `drawn` whole if it can, and sees whether it really fails.
    fn settle(
        &self,
        worker: &mut Worker,
        drawn: &Drawn,
    ) -> Result<Option<(Extent, Box<Counterexample>)>> {
        let extent = drawn.extent();
        if self.is_compared() && drawn.is_clean() && self.stops_early(worker, drawn)? {
            return Ok(None);
        }
        let part = match drawn.is_clean() {
            true => drawn.input.clone(),
            false => part_of(worker, drawn)?,
        };
        let mut whole = Some(part.clone());
        if !drawn.is_clean() && !self.is_whole(worker, drawn, &part)? {
            whole = self.completed(worker, drawn)?;
        }
        let mut found = None;
        if let Some(input) = &whole {
            let answer = self.answer(worker, input, extent)?.unwrap_or(None);
            let own = drawn
                .report
                .output
                .clone()
                .filter(|_| self.drawer.keeps_output);
            found = Some(self.judge(worker, input, answer.or(own))?)
                .filter(|it| !has_run_out(&it.report));
        }
        let mut found = match found {
            Some(found) => found,
            None => {
                let mut found = self.judge(worker, &part, None)?;
                found.is_whole = false;
                if has_run_out(&found.report) {
                    found.report = Report::default();
                }
                found
            }
        };
        if drawn.has_crashed() {
            let own =
                (self.drawer.checked).read(&self.search.harness, worker, &found.input, None)?;
            if overflow(&own.report).is_some() {
                found.add_overflow(own.report);
            }
        }
        Ok(found.report.is_failure().then_some((extent, found)))
    }

    /// A large run was stopped. If it had more to draw, the sizes are lowered until a run ends by
    /// itself, but no further than it takes to stay too slow.
    fn pursue_slowness(
        &self,
        worker: &mut Worker,
        draw: Draw,
        stopped: &Drawn,
    ) -> Result<Option<Finding>> {
        let part = part_of(worker, stopped)?;
        if self.is_whole(worker, stopped, &part)? {
            let found = self.judge(worker, &part, None)?;
            if !has_run_out(&found.report) {
                return Ok(found
                    .report
                    .is_failure()
                    .then(|| self.found(stopped.extent(), found)));
            }
        }
        let (limit, largest) = (
            self.search.harness.rules.time,
            stopped.largest_size().max(1),
        );
        // The size and the time of the largest input that passed, and the least size that never ended.
        let (mut passed, mut endless) = (None::<(f64, f64)>, f64::INFINITY);
        let mut size = largest as f64 / 16.0;
        for _ in 0..RUNGS {
            let cap = (size as u64).clamp(1, largest);
            let drawn = self.draw(
                worker,
                Draw { cap, ..draw },
                &[],
                3 * self.drawer.patience(),
            )?;
            if !drawn.is_clean() {
                endless = cap as f64;
                size = passed.map_or(endless / 16.0, |(low, _)| (low * endless).sqrt());
                continue;
            }
            let found = self.judge(worker, &drawn.input, None)?;
            if found.report.is_failure() {
                return Ok(Some(self.found(drawn.extent(), found)));
            }
            if cap == largest {
                return Ok(None);
            }
            let (now, time) = (cap as f64, found.report.usage.cpu.as_secs_f64().max(0.001));
            let growth =
                passed.map_or(2.0, |(low, before)| (time / before).ln() / (now / low).ln());
            let growth = if growth.is_nan() {
                1.0
            } else {
                growth.clamp(1.0, 4.0)
            };
            let factor = (1.5 * limit.as_secs_f64() / time)
                .powf(1.0 / growth)
                .clamp(1.2, 16.0);
            (passed, size) = (
                Some((now, time)),
                (now * factor + 1.0).min((now * endless).sqrt()),
            );
        }
        let mut found = self.judge(worker, &part, None)?;
        found.is_whole = false;
        let is_failure = found.report.is_failure() && !has_run_out(&found.report);
        Ok(is_failure.then(|| self.found(stopped.extent(), found)))
    }
}
