//! Learning which inputs a reference can bear. It is slow by design, in an input's length or in its
//! numbers, and may have limits of its own.

use std::time::Duration;

use crate::judge::checked::Extent;

/// What a run may take before the reference has shown how quickly it starts, and after.
const FIRST_LIMIT: Duration = Duration::from_secs(5);
const LIMIT: Duration = Duration::from_millis(500);
/// An answer that took longer was not worth the wait.
const TEDIOUS: Duration = Duration::from_millis(50);
/// Shorter times are noise.
const GRAIN: Duration = Duration::from_micros(300);
/// Any reference bears this much, so one that fails on it is broken.
const TINY: Extent = Extent {
    values: 12,
    bits: 3,
};
const MOST_SHORTFALLS: u32 = 100;

#[derive(Default)]
pub struct Bearing {
    /// Its quickest answer, which is what starting costs.
    quickest: Option<Duration>,
    /// The most values that it should manage, if its time grows with their square.
    reach: u64,
    /// Inputs that were too much for it.
    burdens: Vec<Extent>,
    /// How often it has wanted more input than there was.
    shortfalls: u32,
}

impl Bearing {
    /// How long to give it for an input, unless that is not worth trying.
    pub fn limit(&self, input: Extent) -> Option<Duration> {
        let is_like = |burden: &Extent| {
            10 * input.values >= 7 * burden.values && 3 * input.bits >= 2 * burden.bits
        };
        match self.quickest {
            _ if self.burdens.iter().any(is_like) && !is_tiny(input) => None,
            None => Some(FIRST_LIMIT),
            Some(start) => (input.values <= self.reach).then(|| LIMIT + 3 * start),
        }
    }

    pub fn note_answer(&mut self, input: Extent, time: Duration) {
        let start = self.quickest.unwrap_or(time).min(time);
        let factor = (LIMIT / 2).div_duration_f64(GRAIN.max(time - start)).sqrt();
        self.quickest = Some(start);
        self.reach = self
            .reach
            .max((input.values.max(TINY.values) as f64 * factor) as u64);
        if time > TEDIOUS + 2 * start {
            self.burdens.push(input);
        }
    }

    /// Returns whether the input is an excuse for the failure.
    pub fn note_failure(&mut self, input: Extent) -> bool {
        self.burdens.push(input);
        !is_tiny(input)
    }

    /// The solution may have stopped reading early. Returns whether that can still be the reason.
    pub fn note_shortfall(&mut self) -> bool {
        self.shortfalls += 1;
        self.has_answered() || self.shortfalls < MOST_SHORTFALLS
    }

    pub fn has_answered(&self) -> bool {
        self.quickest.is_some()
    }
}

fn is_tiny(input: Extent) -> bool {
    input.values <= TINY.values && input.bits <= TINY.bits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the largest input that was answered, and how many runs were given up.
    fn climb(seconds: impl Fn(Extent) -> f64) -> (u64, usize) {
        let (mut bearing, mut largest, mut failures) = (Bearing::default(), 0, 0);
        let mut random = fastrand::Rng::with_seed(1);
        for turn in 0..1000 {
            let values = 2_f64.powf(random.f64() * (turn as f64 / 10.0).min(18.0)) as u64;
            let input = Extent {
                values,
                bits: random.u32(1..=(1 + turn).min(60)),
            };
            let time = Duration::from_secs_f64(0.001 + seconds(input).min(100.0));
            match bearing.limit(input) {
                None => {}
                Some(limit) if time > limit => {
                    assert!(bearing.note_failure(input));
                    failures += 1;
                }
                Some(_) => {
                    bearing.note_answer(input, time);
                    largest = largest.max(values);
                }
            }
        }
        (largest, failures)
    }

    #[test]
    fn a_reference_gets_what_it_can_bear_and_seldom_more() {
        let (linear, failures) = climb(|input| input.values as f64 * 1e-7);
        assert!(linear > 200_000 && failures == 0);
        let (quadratic, failures) = climb(|input| (input.values as f64).powi(2) * 1e-9);
        assert!((3_000..25_000).contains(&quadratic) && failures == 0);
        let (exponential, failures) = climb(|input| 2_f64.powf(input.values as f64) * 1e-8);
        assert!(
            (14..26).contains(&exponential) && failures <= 8,
            "{exponential} {failures}"
        );
        let (_, failures) = climb(|input| 2_f64.powi(input.bits as i32) * 1e-9);
        assert!(failures <= 8, "{failures}");
    }
}
