//! One score, and how it stands to another.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::iter::Sum;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use crate::problem::Goal;

/// A finite number. Whole ones are kept exactly, which `f64` would not do past 2^53.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Score {
    Whole(i64),
    Real(f64),
}

impl FromStr for Score {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const QUOTED: usize = 40;
        let text = text.trim();
        let real = || text.parse().ok().filter(|real: &f64| real.is_finite());
        let score = text.parse().ok().map(Self::Whole);
        score.or_else(|| real().map(Self::Real)).with_context(|| {
            let start: String = text.chars().take(QUOTED).collect();
            format!("the score {start:?}, which is not a number")
        })
    }
}

impl From<f64> for Score {
    fn from(real: f64) -> Self {
        match real as i64 {
            whole if whole as f64 == real => Self::Whole(whole),
            _ => Self::Real(real),
        }
    }
}

impl Score {
    /// What the last line of the form `Score = N` in a file says, if there is such a line.
    pub fn printed_in(path: &Path) -> Option<Result<Self>> {
        let lines = BufReader::new(File::open(path).ok()?).split(b'\n');
        let value = |line: Vec<u8>| {
            let rest = line.trim_ascii_start().strip_prefix(b"Score")?;
            let value = rest.trim_ascii_start().strip_prefix(b"=")?;
            Some(String::from_utf8_lossy(value).parse())
        };
        lines.map_while(Result::ok).filter_map(value).last()
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    pub fn is_zero(self) -> bool {
        self.as_f64() == 0.0
    }

    /// `Greater` if it is the better of the two.
    pub fn rank(self, other: Self, goal: Goal) -> Ordering {
        let order = match (self, other) {
            (Self::Whole(own), Self::Whole(other)) => own.cmp(&other),
            _ => (self.as_f64().partial_cmp(&other.as_f64())).unwrap_or(Ordering::Equal),
        };
        match goal {
            Goal::Max => order,
            Goal::Min => order.reverse(),
        }
    }

    /// The ratio of the two: 1 if they are equal, and more if this one is the better. Across
    /// zero no ratio has a meaning, so there the better gets 1 and the worse 0.
    pub fn share_of(self, other: Self, goal: Goal) -> f64 {
        let (own, others) = (self.as_f64(), other.as_f64());
        let ratio = (own / others).max(others / own);
        let has_ratio = own * others > 0.0;
        match self.rank(other, goal) {
            Ordering::Greater if has_ratio => ratio,
            Ordering::Less if has_ratio => ratio.recip(),
            Ordering::Less => 0.0,
            _ => 1.0,
        }
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::Whole(0), |sum, score| {
            let exact = match (sum, score) {
                (Self::Whole(sum), Self::Whole(score)) => sum.checked_add(score),
                _ => None,
            };
            exact.map_or(Self::Real(sum.as_f64() + score.as_f64()), Self::Whole)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> Option<Result<f64, ()>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Score::printed_in(file.path()).map(|score| score.map(Score::as_f64).map_err(drop))
    }

    #[test]
    fn the_last_score_line_counts_and_must_hold_one_number() {
        assert_eq!(printed("Score = 1\n Score=-2.5 \r\nbye"), Some(Ok(-2.5)));
        assert_eq!(printed("Best Score = 1\nScores = 2\nscore = 3\n"), None);
        for value in ["", "1,234", "12 points", "NaN", "inf", "1e999"] {
            assert_eq!(
                printed(&format!("Score = 1\nScore = {value}")),
                Some(Err(()))
            );
        }
    }

    #[test]
    fn large_whole_scores_stay_exact() {
        let [odd, even] = [(1 << 53) + 1, 1 << 53].map(Score::Whole);
        assert!(odd.rank(even, Goal::Max).is_gt());
        let sum: Score = [odd, Score::Whole(2)].into_iter().sum();
        assert_eq!(serde_json::to_string(&sum).unwrap(), "9007199254740995");
        let past: Score = [Score::Whole(i64::MAX); 2].into_iter().sum();
        assert!(past.as_f64() > 1.8e19);
    }

    #[test]
    fn a_share_is_below_one_for_the_worse_score() {
        for (own, other, for_max, for_min) in [
            (50, 100, 0.5, 2.0),
            (-50, -100, 2.0, 0.5),
            (0, 100, 0.0, 1.0),
            (100, 0, 1.0, 0.0),
            (-1, 1, 0.0, 1.0),
            (0, 0, 1.0, 1.0),
        ] {
            let share = |goal| Score::Whole(own).share_of(Score::Whole(other), goal);
            assert_eq!([Goal::Max, Goal::Min].map(share), [for_max, for_min]);
        }
    }
}
