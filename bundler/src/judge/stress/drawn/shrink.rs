//! Shrinking a failure by editing its tape of choices. The engine brings each choice into its
//! range and makes up for missing ones, so an edit need not be careful to give a valid input.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use crate::judge::checked::Choice;

/// Values are lowered one by one only in a tape of at most this length.
const SHORT_TAPE: usize = 200;
/// How many places of one length are tried for a cut, and how many counts for each.
const MOST_CUTS: usize = 12;
const MOST_COUNTS: usize = 4;

/// The choices that a run made, and the number of values that they gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tape {
    pub choices: Vec<Choice>,
    pub values: u64,
}

impl Tape {
    /// Every step lowers it, so shrinking ends.
    pub fn rank(&self) -> (u64, u128) {
        let weights = self
            .choices
            .iter()
            .map(|choice| choice.value.unsigned_abs());
        (self.values, weights.fold(0, u128::saturating_add))
    }
}

pub enum Replay {
    Fails(Tape),
    Passes,
    OutOfTime,
}

/// Returns the least tape found for which `replay` still fails.
pub fn shrink(tape: Tape, replay: &mut dyn FnMut(&[Choice]) -> Result<Replay>) -> Result<Tape> {
    let mut shrinker = Shrinker {
        best: tape,
        replay,
        tried: HashSet::new(),
        hasher: RandomState::new(),
        is_out_of_time: false,
    };
    loop {
        let before = shrinker.best.rank();
        shrinker.lower_counts()?;
        shrinker.cut()?;
        shrinker.lower_values()?;
        if shrinker.best.rank() == before || shrinker.is_out_of_time {
            return Ok(shrinker.best);
        }
    }
}

struct Shrinker<'a> {
    best: Tape,
    replay: &'a mut dyn FnMut(&[Choice]) -> Result<Replay>,
    tried: HashSet<u64>,
    hasher: RandomState,
    is_out_of_time: bool,
}

impl Shrinker<'_> {
    /// Whether `choices` gave a lesser failure.
    fn attempt(&mut self, choices: &[Choice]) -> Result<bool> {
        if self.is_out_of_time || !self.tried.insert(self.hasher.hash_one(choices)) {
            return Ok(false);
        }
        match (self.replay)(choices)? {
            Replay::Fails(tape) if tape.rank() < self.best.rank() => {
                self.best = tape;
                return Ok(true);
            }
            Replay::OutOfTime => self.is_out_of_time = true,
            _ => {}
        }
        Ok(false)
    }

    /// The places of each key's choices, in the order of the first.
    fn places(&self) -> Vec<Vec<usize>> {
        let mut places = BTreeMap::<_, Vec<_>>::new();
        for (at, choice) in self.best.choices.iter().enumerate() {
            places.entry(choice.key).or_default().push(at);
        }
        let mut places: Vec<_> = places.into_values().collect();
        places.sort();
        places
    }

    /// Gives the choices at `places` one value, as near to zero as still fails.
    fn lower(&mut self, places: &[usize]) -> Result<()> {
        let mut choices = self.best.choices.clone();
        let values = places.iter().map(|&at| choices[at].value);
        let old = values.max_by_key(|value| value.unsigned_abs()).unwrap_or(0);
        let (mut passing, mut failing) = (None, old.unsigned_abs().min(i128::MAX as u128));
        while passing.map_or(0, |size| size + 1) < failing && !self.is_out_of_time {
            // The answer is mostly tiny, so the search first climbs from zero.
            let size = match passing {
                None => 0,
                Some(size @ 0..4) => size + 1,
                Some(size) => (size + (failing - size) / 2).min(size.saturating_mul(size)),
            };
            places
                .iter()
                .for_each(|&at| choices[at].value = size as i128 * old.signum());
            match self.attempt(&choices)? {
                true => failing = size,
                false => passing = Some(size),
            }
        }
        Ok(())
    }

    /// The first single integer of each key is what sizes are.
    fn lower_counts(&mut self) -> Result<()> {
        for number in 0.. {
            match self.places().get(number) {
                Some(places) if self.best.choices[places[0]].is_single => {
                    self.lower(&places[..1])?
                }
                Some(_) => {}
                None => break,
            }
        }
        Ok(())
    }

    /// Takes out runs of each key's choices, halving their length down to one.
    fn cut(&mut self) -> Result<()> {
        for number in 0..self.places().len() {
            let mut length = self
                .places()
                .get(number)
                .map_or(0, |places| places.len() / 2);
            while length > 0 && !self.is_out_of_time {
                let (mut start, mut failures) = (0, 0);
                while failures < MOST_CUTS && !self.is_out_of_time {
                    let all = self.places();
                    let Some(own) = all.get(number).filter(|own| start + length <= own.len())
                    else {
                        break;
                    };
                    if !self.cut_at(&all, own, start, length)? {
                        (start, failures) = (start + length, failures + 1);
                    }
                }
                length /= 2;
            }
        }
        Ok(())
    }

    /// A count before the cut has to fall by as much. What goes with the choices is either all that
    /// lies between them, as in a loop, or the same rows of the other keys, as in parallel arrays.
    fn cut_at(
        &mut self,
        all: &[Vec<usize>],
        own: &[usize],
        start: usize,
        length: usize,
    ) -> Result<bool> {
        let choices = self.best.choices.clone();
        let end = own.get(start + length).copied().unwrap_or(choices.len());
        let stretch: Vec<_> = (own[start]..end).collect();
        let parallel = all
            .iter()
            .filter(|other| [own.len(), 2 * own.len()].contains(&other.len()));
        let rows = parallel.flat_map(|other| {
            let width = other.len() / own.len();
            &other[width * start..width * (start + length)]
        });
        let latest = all
            .iter()
            .filter_map(|other| other.iter().rfind(|&&at| at < own[start]));
        let mut counts: Vec<_> = latest.copied().collect();
        counts.retain(|&at| choices[at].is_single && choices[at].value >= length as i128);
        counts.sort_by_key(|&at| choices[at].value.abs_diff(own.len() as i128));
        for gone in [rows.copied().collect(), stretch] {
            let mut is_kept = vec![true; choices.len()];
            gone.iter().for_each(|&at| is_kept[at] = false);
            for &count in counts.iter().take(MOST_COUNTS) {
                let (mut edited, mut is_kept) = (choices.clone(), is_kept.iter());
                edited[count].value -= length as i128;
                edited.retain(|_| is_kept.next() == Some(&true));
                if self.attempt(&edited)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// All of a key's together, then those that are equal, then each.
    fn lower_values(&mut self) -> Result<()> {
        for number in 0..self.places().len() {
            if let Some(places) = self.places().get(number).filter(|places| places.len() > 1) {
                self.lower(places)?;
            }
        }
        for at in 0..SHORT_TAPE {
            let choices = &self.best.choices;
            let Some(&choice) = choices.get(at).filter(|_| choices.len() <= SHORT_TAPE) else {
                break;
            };
            let equal: Vec<_> = (at..choices.len())
                .filter(|&other| choices[other].value == choice.value)
                .collect();
            if equal.len() > 1 {
                self.lower(&equal)?;
            }
            if at < self.best.choices.len() {
                self.lower(&[at])?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Replays `tests`, then for each an `n` and so many pairs from two arrays, as the engine would.
    fn read(choices: &[Choice]) -> (Tape, Vec<Vec<(i128, i128)>>) {
        let mut made: Vec<Choice> = Vec::new();
        let mut draw = |key: u32, least| {
            let used = made.iter().filter(|choice| choice.key == key).count();
            let next = choices.iter().filter(|choice| choice.key == key).nth(used);
            let value = next.map_or(0, |choice| choice.value).max(least);
            made.push(Choice {
                key,
                is_single: key < 2,
                value,
            });
            value
        };
        let tests = (0..draw(0, 1)).map(|_| {
            let n = draw(1, 1);
            let [left, right] =
                [2, 3].map(|key| (0..n).map(|_| draw(key, -999)).collect::<Vec<_>>());
            left.into_iter().zip(right).collect()
        });
        let tests = tests.collect();
        (
            Tape {
                values: made.len() as u64,
                choices: made,
            },
            tests,
        )
    }

    #[test]
    fn a_failure_in_the_middle_of_a_later_test_is_brought_to_the_front() {
        let fails =
            |tests: &[Vec<(i128, i128)>]| tests.iter().flatten().any(|&(a, b)| a > 700 && b < -700);
        for seed in 0..20 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut choices = vec![Choice {
                key: 0,
                is_single: true,
                value: 6,
            }];
            for key in (1..4).cycle().take(300) {
                let value = if key == 1 {
                    random.i128(5..15)
                } else {
                    random.i128(-999..999)
                };
                choices.push(Choice {
                    key,
                    is_single: key < 2,
                    value,
                });
            }
            let (tape, tests) = read(&choices);
            if fails(&tests) {
                let shrunk = shrink(tape, &mut |choices| {
                    let (tape, tests) = read(choices);
                    Ok(if fails(&tests) {
                        Replay::Fails(tape)
                    } else {
                        Replay::Passes
                    })
                });
                assert_eq!(
                    read(&shrunk.unwrap().choices).1,
                    [[(701, -701)]],
                    "seed {seed}"
                );
            }
        }
    }

    #[test]
    fn running_out_of_time_keeps_the_best_so_far() {
        let (tape, mut calls) = (
            read(&[Choice {
                key: 1,
                is_single: true,
                value: 9,
            }])
            .0,
            0,
        );
        let shrunk = shrink(tape.clone(), &mut |_| {
            calls += 1;
            Ok(Replay::OutOfTime)
        });
        assert_eq!((shrunk.unwrap(), calls), (tape, 1));
    }
}
