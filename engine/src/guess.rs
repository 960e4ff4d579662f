//! Finds a secret number by halving the candidates.

use std::ops::RangeInclusive;

/// How the secret compares with a wrong guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// The secret is less than the guess.
    Lower,
    /// The secret is greater than the guess.
    Higher,
}

/// The numbers that the secret may still be. Finding one of `n` takes `⌊log₂ n⌋ + 1` guesses.
#[derive(Clone, Copy, Debug)]
pub struct Candidates {
    least: u32,
    most: u32,
}

impl Candidates {
    /// `None` if `range` is empty.
    pub fn new(range: RangeInclusive<u32>) -> Option<Candidates> {
        let (least, most) = range.into_inner();
        (least <= most).then_some(Candidates { least, most })
    }

    /// The number to try next.
    pub fn best_guess(self) -> u32 {
        self.least + (self.most - self.least) / 2
    }

    /// What remains after the best guess got `hint`; `None` if the hints contradict each other.
    pub fn after(self, hint: Hint) -> Option<Candidates> {
        match hint {
            Hint::Lower => Candidates::new(self.least..=self.best_guess().checked_sub(1)?),
            Hint::Higher => Candidates::new(self.best_guess().checked_add(1)?..=self.most),
        }
    }
}
