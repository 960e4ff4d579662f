//! Finds blanks and parses digits, many bytes at once: with SSE2 on x86-64, and plainly elsewhere.

use crate::integer::Integer;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// How many bytes are searched for blanks at once.
pub const BLOCK: usize = 64;

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Whether `byte` separates tokens. The range takes in CR, LF and Ctrl-Z. It leaves out NUL, so
/// that UTF-16 is refused rather than misread.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    (b'\t'..=b' ').contains(&byte)
}

/// Tells the compiler to lay out the calling branch as the less likely one.
#[cold]
#[inline]
pub fn rarely() {}

pub fn count_lines(bytes: &[u8]) -> u64 {
    // Sums that fit in a byte compile to vector code.
    let add = |sum, byte: &u8| sum + (*byte == b'\n') as u8;
    let count = |chunk: &[u8]| chunk.iter().fold(0, add) as u64;
    bytes.chunks(224).map(count).sum()
}

/// The message for a `token` that is not what was `expected`.
pub fn mismatch(line: u64, expected: &dyn std::fmt::Display, token: &[u8]) -> String {
    const SHOWN: usize = 48;
    let shown = String::from_utf8_lossy(&token[..token.len().min(SHOWN)]);
    let found = match token.len() {
        0 => "the end of input".into(),
        1..=SHOWN => format!("{shown:?}"),
        _ => format!("{shown:?}..."),
    };
    format!("line {line}: expected {expected}, found {found}")
}

/// Bit `i` is set if a token has its last byte at `block[i]`, and a blank of the block follows.
#[inline(always)]
pub fn token_ends(block: &[u8; BLOCK]) -> u64 {
    let mut blanks = 0;
    for start in [0, 16, 32, 48] {
        blanks |= blank_mask(&block[start..]) << start;
    }
    !blanks & blanks >> 1
}

/// The `T` that the `length` bytes from `start` spell, if in up to 19 digits and with no plus sign.
///
/// # Safety
/// Those bytes, at least one, and the block before them must be readable.
#[inline(always)]
pub unsafe fn parse_integer<T: Integer>(start: *const u8, length: usize) -> Option<T> {
    let negative = T::SIGNED && *start == b'-';
    let [high, low] = &*start.add(length).sub(32).cast::<[[u8; 16]; 2]>();
    let magnitude = match length - negative as usize {
        count @ 1..=16 => parse_last(low, count)?,
        count @ 17..=19 => parse_last(high, count - 16)? * 10_u64.pow(16) + parse_last(low, 16)?,
        _ => return None,
    };
    if !T::SIGNED {
        return magnitude.try_into().ok();
    }
    // Signs follow no pattern, so a branch would often be mispredicted.
    let sign = -(negative as i64);
    T::try_from((i64::try_from(magnitude).ok()? ^ sign) - sign).ok()
}

/// Bit `i` is set if `bytes[i]`, one of the first 16, is blank.
#[inline(always)]
fn blank_mask(bytes: &[u8]) -> u64 {
    #[cfg(not(target_arch = "x86_64"))]
    return (0..16).map(|i| (is_blank(bytes[i]) as u64) << i).sum();
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and the load stays within its slice.
    unsafe {
        let bytes = _mm_loadu_si128(bytes[..16].as_ptr().cast());
        !_mm_movemask_epi8(offsets_in(bytes, b'\t', b' ')) as u16 as u64
    }
}

/// The number that the last `count` bytes spell, if they are all digits.
#[inline(always)]
fn parse_last(bytes: &[u8; 16], count: usize) -> Option<u64> {
    #[cfg(not(target_arch = "x86_64"))]
    return bytes[16 - count..].iter().try_fold(0, |sum, &byte| {
        Some(sum * 10 + (byte as char).to_digit(10)? as u64)
    });
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE2, and both loads stay within their slices.
    unsafe {
        const KEEP: &[u8; 32] = unsafe { &std::mem::transmute([0, u128::MAX]) };
        let keep = _mm_loadu_si128(KEEP[count..][..16].as_ptr().cast());
        let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
        let ones = _mm_and_si128(offsets_in(bytes, b'0', b'9'), keep);
        // Each step joins neighbouring groups of digits.
        let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
        let fours = _mm_packs_epi32(fours, fours);
        let eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000));
        let pair = _mm_cvtsi128_si64(eights) as u64;
        let value = pair as u32 as u64 * 100_000_000 + (pair >> 32);
        (_mm_movemask_epi8(ones) == 0).then_some(value)
    }
}

/// How far each byte is above `least`. It is negative for a byte outside `least..=most`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn offsets_in(bytes: __m128i, least: u8, most: u8) -> __m128i {
    // With `most` moved to the greatest signed byte, all that were greater wrap around.
    let shift = i8::MAX - most as i8;
    let moved = _mm_add_epi8(bytes, _mm_set1_epi8(shift));
    _mm_subs_epi8(moved, _mm_set1_epi8(shift + least as i8))
}
