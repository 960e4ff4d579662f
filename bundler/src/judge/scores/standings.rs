//! The best score of each case, and how a run measures up to those.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::history::{History, KeptRun, ScoredCase};
use super::score::Score;
use super::standard::Objection;
use crate::problem::Goal;

/// The best score of each case among some runs.
pub struct Best {
    goal: Goal,
    scores: HashMap<(String, String), Score>,
}

/// What the cases of a run add up to.
pub struct Totals {
    /// How many cases have a score; the total and the mean are of these.
    pub scored: usize,
    pub total: Score,
    pub mean: Option<f64>,
    /// A case that the solution fails has a share of 0.
    pub mean_share: Option<f64>,
}

impl Best {
    pub fn among<'a>(runs: impl IntoIterator<Item = &'a KeptRun>, goal: Goal) -> Self {
        let mut scores = HashMap::new();
        for case in runs.into_iter().flat_map(|kept| &kept.run.cases) {
            if let Some(score) = case.score {
                let best = scores.entry(case.identity()).or_insert(score);
                if score.rank(*best, goal).is_gt() {
                    *best = score;
                }
            }
        }
        Self { goal, scores }
    }

    pub fn score(&self, case: &ScoredCase) -> Option<Score> {
        self.scores.get(&case.identity()).copied()
    }

    /// A case's first score is the best so far.
    pub fn share(&self, case: &ScoredCase) -> f64 {
        let share = |score: Score| score.share_of(self.score(case).unwrap_or(score), self.goal);
        case.score.map_or(0.0, share)
    }

    pub fn totals(&self, cases: &[ScoredCase]) -> Totals {
        let scores = cases.iter().filter_map(|case| case.score);
        let (scored, total): (_, Score) = (scores.clone().count(), scores.sum());
        let counted = cases.iter().filter(|case| case.counts());
        let shares: f64 = counted.clone().map(|case| self.share(case)).sum();
        let mean = |sum: f64, count: usize| (count > 0).then(|| sum / count as f64);
        Totals {
            scored,
            total,
            mean: mean(total.as_f64(), scored),
            mean_share: mean(shares, counted.count()),
        }
    }
}

impl History {
    /// The goal that is `set`, or else that of the last run. `None` if there is no run.
    pub fn goal(&self, set: Option<Goal>) -> Option<Goal> {
        let last = self.runs.last()?;
        Some(set.unwrap_or(last.run.goal))
    }

    /// The best score of each case, of those that today's scorer has given.
    pub fn best_scores(&self, goal: Goal) -> Best {
        Best::among(
            self.runs.iter().filter(|kept| self.is_comparable(kept)),
            goal,
        )
    }

    /// The leader of the runs against which there is no [`Objection`], or else of those that only
    /// had other variables.
    pub fn best(&self, goal: Goal) -> Option<&KeptRun> {
        let but_for_variables =
            |kept: &KeptRun| matches!(self.objection(kept), Some(Objection::Variables(_)));
        (self.leader(goal, |kept| self.objection(kept).is_none()))
            .or_else(|| self.leader(goal, but_for_variables))
    }

    /// The run with the most shares on the cases of the largest, so that one on a few lucky cases
    /// cannot win. Of equal runs the latest counts.
    pub fn leader(&self, goal: Goal, competes: impl Fn(&KeptRun) -> bool) -> Option<&KeptRun> {
        let runs: Vec<_> = self.runs.iter().filter(|kept| competes(kept)).collect();
        let largest = runs.iter().max_by_key(|kept| kept.run.cases.len())?;
        let field: HashSet<_> = largest.run.cases.iter().map(ScoredCase::identity).collect();
        let best = self.best_scores(goal);
        let shares = |kept: &KeptRun| -> f64 {
            let cases = kept.run.cases.iter();
            let in_field = cases.filter(|case| field.contains(&case.identity()));
            in_field.map(|case| best.share(case)).sum()
        };
        (runs.into_iter()).max_by(|left, right| shares(left).total_cmp(&shares(right)))
    }

    /// The `best` run, the `last`, the one of this number, or else the latest with this label.
    /// Where no run is fit to be the best, that word means the leader of them all.
    pub fn find(&self, label: &str, goal: Goal) -> Result<&KeptRun> {
        let mut latest_first = self.runs.iter().rev();
        let found = match label {
            "best" => self.best(goal).or_else(|| self.leader(goal, |_| true)),
            "last" => self.runs.last(),
            _ => (latest_first
                .clone()
                .find(|kept| label.parse() == Ok(kept.number)))
            .or_else(|| latest_first.find(|kept| kept.run.label.as_deref() == Some(label))),
        };
        found.with_context(|| {
            format!("no kept run has the label or number {label:?}; `cargo solo scores` lists them")
        })
    }
}
