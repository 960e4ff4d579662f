//! Random bits, and the ways in which values may lean.

// Only the checked build leans.
#![cfg_attr(not(solo_checked), allow(dead_code))]

use super::span;

/// The SplitMix64 generator.
pub struct Bits(pub u64);

impl Bits {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    pub fn within(&mut self, least: i128, most: i128) -> i128 {
        let (span, word) = (span(least, most), u128::from(self.word()));
        let offset = match span < u64::MAX.into() {
            true => (word * (span + 1)) >> 64,
            false => (word << 64 | u128::from(self.word())) % span.saturating_add(1),
        };
        least.wrapping_add(offset as i128)
    }
}

/// Where in its range a value tends to lie. A number is a distance.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Nothing is drawn: every choice is the one nearest to zero.
    Simplest,
    Uniform,
    NearZero(i128),
    NearLeast(i128),
    NearMost(i128),
    /// Either end, or next to one or to zero.
    Extremes,
    /// Each number of digits is as likely.
    AnyLength,
    /// Within one of a square, or of a power of 2 or 10.
    Round,
    /// One of this many values, which the second number picks.
    Few(usize, u64),
    Rising,
    Falling,
    Alternating,
}

impl Style {
    /// A value for the place `at` of `count`. The caller brings it into the range.
    pub fn propose(
        self,
        bits: &mut Bits,
        least: i128,
        most: i128,
        (at, count): (usize, usize),
    ) -> i128 {
        let near = |bits: &mut Bits, centre: i128, distance| {
            let from = centre.saturating_sub(distance).max(least);
            bits.within(from, centre.saturating_add(distance).min(most))
        };
        let zero = 0.max(least).min(most);
        let along = |at: usize| {
            let (span, at, steps) = (span(least, most), at as u128, count.max(2) as u128 - 1);
            least.wrapping_add((span / steps * at + span % steps * at / steps) as i128)
        };
        match self {
            Style::Simplest => zero,
            Style::Uniform => bits.within(least, most),
            Style::NearZero(distance) => near(bits, zero, distance),
            Style::NearLeast(distance) => near(bits, least, distance),
            Style::NearMost(distance) => near(bits, most, distance),
            Style::Extremes => {
                let (centre, distance) = ([least, most, zero][bits.below(3)], bits.below(2));
                near(bits, centre, distance as i128)
            }
            Style::AnyLength => {
                let length = (u128::BITS - span(least, most).leading_zeros()).clamp(1, 126);
                let distance = 2 << bits.below(length as usize);
                near(bits, zero, distance)
            }
            Style::Round => {
                let style = [Style::AnyLength, Style::Uniform][bits.below(2)];
                let any = style.propose(bits, least, most, (at, count));
                let size = any.unsigned_abs().clamp(1, 1 << 100) as f64;
                let round = match bits.below(3) {
                    0 => (size.sqrt() as i128).pow(2),
                    1 => 1 << size.log2() as u32,
                    _ => 10_i128.pow(size.log10() as u32),
                };
                round * any.signum() + bits.within(-1, 1)
            }
            Style::Few(values, seed) => Bits(seed ^ bits.below(values) as u64).within(least, most),
            Style::Rising => along(at),
            Style::Falling => along(count - 1 - at),
            Style::Alternating => [least, most][at % 2],
        }
    }
}
