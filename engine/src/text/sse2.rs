//! Works on 16 bytes at once. Every x86-64 processor has these instructions.

use super::*;
use std::arch::x86_64::*;

/// Bit `i` is set if the byte at `start + i` is blank. The block from `start` must be readable.
#[inline(always)]
pub unsafe fn blank_mask(start: *const u8) -> u64 {
    let lane = |i| (_mm_movemask_epi8(offsets(start.add(i), b'\t', b' ')) as u64) << i;
    !(lane(0) | lane(16) | lane(32) | lane(48))
}

/// The number that the `count` bytes from `start` spell, if they are 1 to 19 digits. The 32 bytes
/// that end with them must be readable.
#[inline(always)]
pub unsafe fn parse_digits(start: *const u8, count: usize) -> Option<u64> {
    const KEEP: *const u8 = [0, u128::MAX].as_ptr().cast();
    let keep = |count| _mm_loadu_si128(KEEP.add(count).cast());
    let before = |end| offsets(start.add(end).sub(16), b'0', b'9');
    let first = |count| _mm_and_si128(before(count), keep(count));
    match count {
        1..=16 => join(_mm_setzero_si128(), first(count)).map(|parts| parts.1),
        17..=19 => join(first(count - 16), before(count)).map(|(a, b)| a * E16 + b),
        _ => None,
    }
}

/// The numbers with the last four digits of `top` and the 16 of `low`, if no digit is negative.
#[inline(always)]
unsafe fn join(top: __m128i, low: __m128i) -> Option<(u64, u64)> {
    if _mm_movemask_epi8(_mm_or_si128(top, low)) != 0 {
        return None;
    }
    // Each step joins neighbouring groups of digits.
    let fours = |ones| {
        let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100))
    };
    let fours = _mm_packs_epi32(fours(low), fours(top));
    let eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000));
    let pair = _mm_cvtsi128_si64(eights) as u64;
    let top = _mm_extract_epi16(fours, 7) as u64;
    Some((top, pair as u32 as u64 * E8 + (pair >> 32)))
}

/// How far each of the 16 bytes from `lane` is above `least`, or a negative number for a byte
/// outside `least..=most`.
unsafe fn offsets(lane: *const u8, least: u8, most: u8) -> __m128i {
    // With `most` moved to the greatest signed byte, all that were greater wrap around.
    let shift = i8::MAX - most as i8;
    let moved = _mm_add_epi8(_mm_loadu_si128(lane.cast()), _mm_set1_epi8(shift));
    _mm_subs_epi8(moved, _mm_set1_epi8(shift + least as i8))
}
