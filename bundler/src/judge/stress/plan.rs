//! Which inputs a search tries, and when it stops.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use crate::problem::Settings;

/// The count when nothing else says when to stop; and the most cases over which the size grows.
const RAMP: u64 = 1000;
const DEFAULT_MAX_SIZE: u64 = 100;
/// A random first seed is below this, so that every seed fits any generator's `int`.
const SEED_BOUND: u64 = 1_000_000_000;

/// Which inputs to try.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    pub count: Option<u64>,
    pub duration: Option<Duration>,
    pub max_size: u64,
    /// Whether `max_size` was asked for, and so holds for the large inputs that are drawn too.
    pub is_capped: bool,
}

/// The arguments of one call of a generator. For a drawn input, the seed that repeats the whole
/// search, and the number of its values.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub seed: u64,
    pub size: u64,
}

impl Plan {
    pub fn new(settings: &Settings) -> Self {
        let duration = settings.duration.map(|span| span.0);
        let random = || RandomState::new().hash_one(()) % SEED_BOUND;
        Self {
            seed: settings.seed.unwrap_or_else(random),
            count: settings.count.or(duration.is_none().then_some(RAMP)),
            duration,
            max_size: settings.max_size.unwrap_or(DEFAULT_MAX_SIZE),
            is_capped: settings.max_size.is_some(),
        }
    }

    /// Sizes grow geometrically, so that small ones get many tries however large the largest
    /// is. They keep up with the clock if time would run out first. A long run starts again from 1.
    pub(super) fn trial(&self, number: u64, elapsed: Duration) -> Trial {
        let ramp = self.count.unwrap_or(RAMP).clamp(2, RAMP);
        let by_count = (number % ramp) as f64 / (ramp - 1) as f64;
        let duration = self.duration.filter(|_| (1..ramp).contains(&number));
        let by_time = duration.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
        let progress = by_count.max(by_time);
        let size = (self.max_size as f64).powf(progress).round() as u64;
        Trial {
            seed: self.seed.wrapping_add(number),
            size: size.min(self.max_size),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_grow_from_one_to_the_largest() {
        for (count, max_size) in [(2, 5), (10, 100), (1000, 7), (1000, 1_000_000_007)] {
            let plan = Plan {
                seed: 5,
                count: Some(count),
                duration: None,
                max_size,
                is_capped: true,
            };
            let sizes: Vec<_> = (0..count)
                .map(|number| plan.trial(number, Duration::ZERO).size)
                .collect();
            assert!(sizes.is_sorted());
            assert_eq!((sizes[0], sizes[sizes.len() - 1]), (1, max_size));
            assert_eq!(plan.trial(1, Duration::ZERO).seed, 6);
        }
    }

    #[test]
    fn slow_cases_still_reach_large_sizes() {
        let plan = Plan {
            seed: 0,
            count: None,
            duration: Some(Duration::from_secs(10)),
            max_size: 100,
            is_capped: false,
        };
        let size_after = |seconds| plan.trial(3, Duration::from_secs(seconds)).size;
        assert_eq!([0, 5, 10, 11].map(size_after), [1, 10, 100, 100]);
    }
}
