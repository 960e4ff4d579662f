//! Two runs, case by case.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::history::ScoredCase;
use crate::problem::Goal;

/// A difference that chance gives less often than this is more than noise.
const SIGNIFICANCE: f64 = 0.05;
/// Enough to place a chance near [`SIGNIFICANCE`] within about 0.005.
const SHUFFLES: u32 = 10_000;

/// One case in both runs.
pub struct Pair<'a> {
    pub new: &'a ScoredCase,
    pub old: &'a ScoredCase,
    /// `Greater` if the new run wins.
    order: Ordering,
    /// From -1 to 1: the difference as a part of the larger score. Failing loses all.
    gain: f64,
}

/// How a new run stands to an old one, on the cases that both have judged.
pub struct Contrast<'a> {
    /// The worst loss first.
    pub pairs: Vec<Pair<'a>>,
}

impl<'a> Pair<'a> {
    fn of(new: &'a ScoredCase, old: &'a ScoredCase, goal: Goal) -> Self {
        let (order, size) = match new.score.zip(old.score) {
            Some((new, old)) => {
                let worse_share = new.share_of(old, goal).min(old.share_of(new, goal));
                (new.rank(old, goal), 1.0 - worse_share)
            }
            None => (new.score.is_some().cmp(&old.score.is_some()), 1.0),
        };
        let gain = size * f64::from(order as i8);
        Self {
            new,
            old,
            order,
            gain,
        }
    }
}

impl<'a> Contrast<'a> {
    pub fn of(new: &'a [ScoredCase], old: &'a [ScoredCase], goal: Goal) -> Self {
        let judged = |cases: &'a [ScoredCase]| cases.iter().filter(|case| case.counts());
        let old: HashMap<_, _> = judged(old).map(|case| (case.identity(), case)).collect();
        let pair = |new: &'a ScoredCase| Some(Pair::of(new, old.get(&new.identity())?, goal));
        let mut pairs: Vec<_> = judged(new).filter_map(pair).collect();
        pairs.sort_by(|left, right| {
            (left.order.cmp(&right.order)).then(left.gain.total_cmp(&right.gain))
        });
        Self { pairs }
    }

    /// The wins, the losses and the ties of the new run.
    pub fn record(&self) -> [usize; 3] {
        let count = |order| self.pairs.iter().filter(|pair| pair.order == order).count();
        [Ordering::Greater, Ordering::Less, Ordering::Equal].map(count)
    }

    /// How often two equally good solutions would differ this much, one way or the other. If
    /// they were, each case's gain would as likely have been a loss: so this tosses a coin for
    /// each case, many times over. That is a paired permutation test.
    pub fn chance(&self) -> f64 {
        /// Keeps a sum that is equal but for rounding from counting as smaller.
        const SLACK: f64 = 1.0 - 1e-9;
        let (observed, mut coin) = (self.gain().abs(), fastrand::Rng::with_seed(0));
        let mut toss = |pair: &Pair<'_>| if coin.bool() { pair.gain } else { -pair.gain };
        let sums = (0..SHUFFLES).map(|_| self.pairs.iter().map(&mut toss).sum::<f64>());
        let as_large = sums.filter(|sum| sum.abs() >= observed * SLACK).count();
        (as_large + 1) as f64 / f64::from(SHUFFLES + 1)
    }

    /// `Greater` if the new run is the better by more than noise, given its [`Self::chance`].
    pub fn finding(&self, chance: f64) -> Ordering {
        match chance < SIGNIFICANCE {
            true => self.gain().total_cmp(&0.0),
            false => Ordering::Equal,
        }
    }

    fn gain(&self) -> f64 {
        self.pairs.iter().map(|pair| pair.gain).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::super::score::Score;
    use super::*;

    /// A score of 0 stands for a failure.
    fn run(scores: impl IntoIterator<Item = i64>) -> Vec<ScoredCase> {
        let case = |(number, score): (usize, i64)| ScoredCase {
            name: number.to_string(),
            input: String::new(),
            verdict: String::new(),
            score: (score != 0).then_some(Score::Whole(score)),
            cpu_ms: 0,
            memory_kib: None,
        };
        scores.into_iter().enumerate().map(case).collect()
    }

    fn finding(new: &[ScoredCase], old: &[ScoredCase], goal: Goal) -> Ordering {
        let contrast = Contrast::of(new, old, goal);
        contrast.finding(contrast.chance())
    }

    #[test]
    fn cases_are_paired_and_the_worst_loss_comes_first() {
        let (new, old) = (run([9, 0, 10, 5, 7, 0, 1]), run([10, 10, 10, 10, 0, 0]));
        let contrast = Contrast::of(&new, &old, Goal::Max);
        assert_eq!(contrast.record(), [1, 3, 2]);
        let names = contrast.pairs.iter().map(|pair| &pair.new.name);
        assert!(names.take(3).eq(["1", "3", "0"]));
        assert_eq!(Contrast::of(&new, &old, Goal::Min).record(), [3, 1, 2]);
    }

    /// The exact chances are 2/32 and 2/64.
    #[test]
    fn five_wins_in_five_may_be_luck_but_six_in_six_are_not() {
        let (better, worse) = (run([101; 6]), run([100; 6]));
        assert!(finding(&better[..5], &worse, Goal::Max).is_eq());
        assert!(finding(&better, &worse, Goal::Max).is_gt());
        assert!(finding(&better, &worse, Goal::Min).is_lt());
        assert!(finding(&better, &better, Goal::Max).is_eq());
    }

    #[test]
    fn noise_alone_is_seldom_taken_for_a_difference() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noisy = || run((1..=10).map(|size| size * random.i64(900..1100)));
        let alarms = (0..40).filter(|_| finding(&noisy(), &noisy(), Goal::Max).is_ne());
        assert!(alarms.count() <= 5);
    }
}
