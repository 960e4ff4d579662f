//! Making sure that an input is whole. A run that crashes, is stopped or knows its answer early may
//! have drawn only part of one, and nothing but the solution can draw the rest.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use anyhow::Result;

use super::Hunt;
use super::draw::{Draw, Drawn};
use super::outline::{EarlyExits, Outline};
use crate::judge::captured::CapturedFile;
use crate::judge::checked::Choice;
use crate::judge::verdict::{Report, Verdict};
use crate::judge::worker::Worker;

/// So many clean runs are wanted to learn where an input ends, out of at most so many draws.
const CLEAN_RUNS: usize = 40;
const LEARNING_DRAWS: u64 = 200;
const LEARNING_TIME: Duration = Duration::from_secs(2);
/// How many twins are tried for each difference, and how many later choices each is given.
const TWINS: i128 = 5;
const FILLED_CHOICES: usize = 2000;
const COMPLETING_TIME: Duration = Duration::from_secs(3);

/// Whether a standard error says that the engine's reader, or Python's, wanted more input.
pub fn ran_out(stderr: &CapturedFile) -> bool {
    let said = stderr.end();
    said.contains("found the end of input") || said.contains("EOFError")
}

pub fn has_run_out(report: &Report) -> bool {
    report.is_failure() && report.stderr.as_ref().is_some_and(ran_out)
}

fn written(worker: &Worker, text: &[u8]) -> Result<CapturedFile> {
    let file = worker.file("input");
    fs::write(file.path(), [text.trim_ascii_end(), b"\n"].concat())?;
    Ok(file)
}

/// The text of the declarations that `drawn` finished.
pub fn part_of(worker: &Worker, drawn: &Drawn) -> Result<CapturedFile> {
    written(worker, &drawn.split(drawn.trace.declarations.len()).0)
}

impl Hunt<'_> {
    fn clean_runs(&self, worker: &mut Worker) -> Result<&(Vec<Outline>, EarlyExits)> {
        if let Some(known) = self.clean.get() {
            return Ok(known);
        }
        let (mut clean, deadline) = (Vec::new(), self.spent() + LEARNING_TIME);
        for number in 0..LEARNING_DRAWS {
            if clean.len() == CLEAN_RUNS || self.spent() > deadline {
                break;
            }
            let draw = Draw::small(number, 2 + number % 5, self.least);
            let run = self.draw(worker, draw, &[], self.brief)?;
            clean.extend(run.is_clean().then(|| Outline::of(&run.trace)));
        }
        let exits = EarlyExits::of(&clean);
        Ok(self.clean.get_or_init(|| (clean, exits)))
    }

    /// Whether a run that ended cleanly left a counted loop early.
    pub(super) fn stops_early(&self, worker: &mut Worker, drawn: &Drawn) -> Result<bool> {
        Ok(self.clean_runs(worker)?.1.was_taken(&drawn.trace))
    }

    pub(super) fn is_whole(
        &self,
        worker: &mut Worker,
        drawn: &Drawn,
        part: &CapturedFile,
    ) -> Result<bool> {
        // The submission wraps where the checked build overflows, and reads on if there is more.
        if drawn.has_crashed() {
            let report = self.judge(worker, part, None)?.report;
            let has_ended = !report.is_failure() || report.verdict == Some(Verdict::WrongAnswer);
            if has_ended || has_run_out(&report) {
                return Ok(!has_run_out(&report));
            }
        }
        let (clean, _) = self.clean_runs(worker)?;
        Ok(match clean.is_empty() {
            // With nothing to learn from, only a solution with a single read can be told.
            true => fs::read_to_string(&self.search.source).is_ok_and(|text| {
                text.matches("input!").count() == 1 && !text.contains("read_value")
            }),
            false => Outline::of(&drawn.trace).is_whole(clean),
        })
    }

    /// Borrows the rest of the input from twins of `drawn`: runs that differ from it in one way, and
    /// end cleanly. Each way is in the values of arrays and shapes, in one single integer, or both.
    pub(super) fn completed(
        &self,
        worker: &mut Worker,
        drawn: &Drawn,
    ) -> Result<Option<CapturedFile>> {
        let (choices, deadline) = (&drawn.trace.choices, self.spent() + COMPLETING_TIME);
        let mut seen = HashSet::new();
        let singles = (0..choices.len())
            .rev()
            .filter(|&at| choices[at].is_single && seen.insert(choices[at].key));
        let singles: Vec<_> = singles.collect();
        let values: Vec<_> = (0..choices.len())
            .filter(|&at| !choices[at].is_single)
            .collect();
        // The same fault may await the twin in each later round, unless the simplest choice gives way.
        let mut ways = Vec::new();
        for filler in [None, Some(1), Some(2)] {
            ways.push((values.clone(), filler));
            ways.extend(singles.iter().map(|&at| (vec![at], filler)));
        }
        ways.extend(
            singles
                .iter()
                .map(|&at| ([&values[..], &[at]].concat(), None)),
        );
        for (places, filler) in ways.iter().filter(|way| !way.0.is_empty()) {
            if self.spent() > deadline {
                break;
            }
            if let Some(rest) = self.shared_ending(worker, drawn, places, *filler)? {
                let (start, _) = drawn.split(drawn.trace.declarations.len());
                return written(worker, &[start, rest].concat()).map(Some);
            }
        }
        Ok(None)
    }

    /// How the twins end that differ from `drawn` at `places`. If two different ones end alike, their
    /// ending does not depend on the difference. One will do where no size can differ.
    fn shared_ending(
        &self,
        worker: &mut Worker,
        drawn: &Drawn,
        places: &[usize],
        filler: Option<i128>,
    ) -> Result<Option<Vec<u8>>> {
        let (choices, declarations) = (&drawn.trace.choices, &drawn.trace.declarations);
        let keys: HashSet<_> = places.iter().map(|&at| choices[at].key).collect();
        let mut twins: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
        for value in 0..TWINS {
            let mut edited = choices.clone();
            places.iter().for_each(|&at| edited[at].value = value);
            for (&key, value) in keys.iter().flat_map(|key| Some(key).zip(filler)) {
                edited.extend(
                    [Choice {
                        key,
                        is_single: false,
                        value,
                    }; FILLED_CHOICES],
                );
            }
            let twin = self.draw(worker, Draw::SIMPLEST, &edited, 4 * self.brief)?;
            let own = twin
                .trace
                .declarations
                .iter()
                .map(|it| it.0)
                .take(declarations.len());
            if !twin.is_clean()
                || !own.eq(declarations.iter().map(|it| it.0))
                || self.stops_early(worker, &twin)?
            {
                continue;
            }
            let (start, rest) = twin.split(declarations.len());
            if twins.iter().any(|other| other.1 != rest) {
                return Ok(None);
            }
            if twins.iter().any(|other| other.0 != start) {
                return Ok(Some(rest));
            }
            twins.push((start, rest));
        }
        let has_same_sizes = places.iter().all(|&at| !choices[at].is_single);
        Ok(twins.pop().filter(|_| has_same_sizes).map(|(_, rest)| rest))
    }
}
