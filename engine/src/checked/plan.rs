//! What a run is asked to draw, and how each of its kinds then leans.

use crate::random::style::{Bits, Style};
use crate::random::Random;

/// A single integer that can be larger than this is not the size of anything.
const LARGEST_SIZE: i128 = 20_000_000;

/// What the first large runs give to all values and to all shapes. Each pair serves twice: with the
/// first integer at its most, and at its least, which makes one large test of many small ones.
const EXTREMES: [(Style, usize); 6] = [
    (Style::NearMost(0), 0),
    (Style::Uniform, 2),
    (Style::NearLeast(0), 1),
    (Style::Rising, 5),
    (Style::Falling, 3),
    (Style::Alternating, 4),
];

/// The six numbers of `SOLO_DRAW`.
pub struct Plan {
    pub seed: u64,
    /// How far above its least a size may be in a small run. With 0, what the tape lacks is simplest.
    pub size: i128,
    /// The most values that the input may have.
    pub budget: usize,
    /// The most that a size may be, unless its range begins higher.
    pub cap: i128,
    /// The number of a large run, from 1; or 0 for a small one.
    pub large: usize,
    /// Whether every choice is traced, and at once.
    pub is_recorded: bool,
}

pub fn may_be_a_size(least: i128, most: i128) -> bool {
    least >= 0 && most <= LARGEST_SIZE
}

impl Plan {
    pub fn parse(text: &str) -> Option<Plan> {
        let mut numbers = text.split(' ').map(|word| word.parse::<u64>().ok());
        let mut next = || numbers.next().flatten();
        Some(Plan {
            seed: next()?,
            size: next()?.into(),
            budget: next()? as usize,
            cap: next()?.into(),
            large: next()? as usize,
            is_recorded: next()? != 0,
        })
    }

    /// The source for the kind that is the `number`th to draw. Its `singles` are for sizes.
    pub fn random(&self, number: usize) -> Random {
        let mut run = Bits(Bits(self.seed).word());
        let is_wild = run.below(10) < 3;
        let mut random = Random::new(Bits(run.word() ^ number as u64).word());
        let bits = &mut random.bits;
        (random.singles, random.values) = match (self.large, self.size) {
            (0, 0) => (Style::Simplest, Style::Simplest),
            (0, size) => {
                let values = small_values(bits, size);
                match bits.below(4) {
                    0 | 1 if is_wild => (far_values(bits), values),
                    2 => (Style::NearLeast(size.min(2)), values),
                    _ => (Style::NearLeast(size), values),
                }
            }
            (large, _) if large <= 2 * EXTREMES.len() => {
                let (values, form) = EXTREMES[(large - 1) / 2];
                random.form = Some(form);
                match number == 0 && large % 2 == 0 {
                    true => (Style::NearLeast(0), values),
                    false => (Style::NearMost(0), values),
                }
            }
            _ => {
                random.form = [None, Some(bits.below(8))][bits.below(2)];
                let rarer = [
                    Style::NearLeast(1),
                    Style::AnyLength,
                    Style::Uniform,
                    Style::NearMost(2),
                ];
                let sizes = *rarer.get(bits.below(8)).unwrap_or(&Style::NearMost(0));
                let values = match bits.below(3) {
                    0 => EXTREMES[bits.below(EXTREMES.len())].0,
                    _ => small_values(bits, 1000),
                };
                (sizes, values)
            }
        };
        random
    }
}

/// Mostly near zero, where values repeat and a person can follow them.
fn small_values(bits: &mut Bits, size: i128) -> Style {
    match bits.below(10) {
        0..=5 => Style::NearZero([1, 2, size + 1, 2 * size + 5, 10, 100][bits.below(6)]),
        _ => far_values(bits),
    }
}

fn far_values(bits: &mut Bits) -> Style {
    match bits.below(9) {
        0 | 1 => Style::Uniform,
        2 => Style::NearMost(0),
        3 => Style::NearMost(3),
        4 => Style::NearLeast(3),
        5 => Style::Extremes,
        6 => Style::AnyLength,
        7 => Style::Round,
        _ => Style::Few(1 + bits.below(3), bits.word()),
    }
}
