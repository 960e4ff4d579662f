//! Cases that a problem's generator makes, one for each seed.

use std::fs;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::fixtures::Case;
use super::harness::Harness;
use super::program::Program;
use super::verdict;
use super::worker::Worker;
use crate::support::{files, pool};

const MOST: u64 = 100_000;

/// Written as `0..1000`, `0..=999` or `7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seeds(RangeInclusive<u64>);

impl FromStr for Seeds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let ends = match text.split_once("..") {
            None => number(text).zip(number(text)),
            Some((first, end)) => number(first).zip(match end.strip_prefix('=') {
                Some(last) => number(last),
                None => number(end).and_then(|end| end.checked_sub(1)),
            }),
        };
        let (first, last) = (ends.filter(|(first, last)| first <= last))
            .context("expected a seed, or a range such as 0..1000 that holds one")?;
        ensure!(last - first < MOST, "that is more than {MOST} seeds");
        Ok(Self(first..=last))
    }
}

impl Seeds {
    /// Writes what `generator SEED SIZE` prints to `folder`, under the names that AtCoder's tools
    /// use: `0000.txt` and so on.
    pub fn generate(
        &self,
        harness: &Harness,
        generator: &Program,
        size: u64,
        folder: &Path,
        mut on_progress: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<Vec<Case>> {
        let (limits, count) = (harness.rules.tool(), self.0.end() - self.0.start() + 1);
        let work = |worker: &mut Worker, number| {
            let seed: u64 = self.0.start() + number;
            let ran = worker.run(
                generator.task(&[seed.to_string(), size.to_string()], limits),
                None,
            )?;
            verdict::ensure_not_the_machines_fault(&ran.outcome, &limits)?;
            if let Some((_, phrase)) = verdict::fault(&ran.outcome, &limits) {
                bail!(
                    "the generator {phrase} at seed {seed}\n{}",
                    ran.stderr.end()
                );
            }
            let name = format!("{seed:04}");
            let input = folder.join(format!("{name}.txt"));
            files::write_atomically(&input, &fs::read(ran.stdout.path())?)?;
            Ok(Case {
                name,
                folder: folder.to_owned(),
                input,
                answer: None,
                listed_in: None,
            })
        };
        let worker = |number| Worker::new(harness.scratch(), number);
        let mut workers =
            ((0..count).take(harness.rules.jobs).map(worker)).collect::<Result<Vec<_>>>()?;
        let mut cases = Vec::new();
        pool::in_order(&mut workers, count, work, |case: Result<Case>| {
            cases.push(case?);
            on_progress(cases.len(), count as usize).map(ControlFlow::Continue)
        })?;
        Ok(cases)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_are_written_as_in_rust() {
        for (text, seeds) in [("0..3", 0..=2), ("2..=3", 2..=3), ("7", 7..=7)] {
            assert_eq!(text.parse::<Seeds>().unwrap(), Seeds(seeds));
        }
        for text in [
            "",
            "0..0",
            "3..3",
            "..3",
            "-1..3",
            "0..100001",
            "0..=18446744073709551615",
        ] {
            assert!(text.parse::<Seeds>().is_err(), "{text}");
        }
    }
}
