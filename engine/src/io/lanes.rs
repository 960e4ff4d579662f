//! Classifies and converts many bytes at once: with SSE2 on x86-64, and portably elsewhere.

#[cfg(not(target_arch = "x86_64"))]
pub use portable::{blank_mask, last_sixteen_digits, spell_sixteen};
#[cfg(target_arch = "x86_64")]
pub use sse2::{blank_mask, last_sixteen_digits, spell_sixteen};

/// How many bytes are searched for blanks at once.
pub const BLOCK: usize = 64;

/// Whether `byte` separates tokens. The range takes in CR, LF and Ctrl-Z. It leaves out NUL, so
/// that UTF-16 is refused rather than misread.
#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    (b'\t'..=b' ').contains(&byte)
}

/// The number spelled by the last `count` bytes (1 to 4), or `None` unless they are all digits.
#[inline(always)]
pub fn last_four_digits(bytes: &[u8; 4], count: usize) -> Option<u64> {
    const KEEP: [u32; 4] = [!0 << 24, !0 << 16, !0 << 8, !0];
    let digits = (u32::from_le_bytes(*bytes) ^ 0x3030_3030) & KEEP[(count - 1) % 4];
    // Adding 0x76 sets the top bit of a byte above 9.
    if (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080 != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
    Some(u64::from(pairs.wrapping_mul(100 << 16 | 1) >> 16))
}

/// The eight ASCII digits of a value below 10^8, the first in the lowest byte.
#[inline(always)]
pub fn spell_eight(value: u64) -> u64 {
    let [high, low] = [value / 10_000, value % 10_000].map(|four| QUADS[four as usize]);
    u64::from(high) | u64::from(low) << 32
}

/// The four ASCII digits of each number below 10,000, the first in the lowest byte.
static QUADS: [u32; 10_000] = {
    let mut quads = [0x3030_3030; 10_000];
    let mut number = 1;
    while number < quads.len() {
        quads[number] = quads[number / 10] >> 8 | (0x30 + number as u32 % 10) << 24;
        number += 1;
    }
    quads
};

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::*;

    /// Bit `i` is set if `block[i]` is blank.
    #[inline(always)]
    pub fn blank_mask(block: &[u8; super::BLOCK]) -> u64 {
        let mut mask = 0;
        for (index, lane) in block.chunks_exact(16).enumerate() {
            // SAFETY: every x86-64 processor has SSE2, and `lane` holds the 16 bytes loaded.
            let blanks = unsafe {
                // Moves tab to the least signed byte, so that one comparison tests the range.
                let shift = 128 - b'\t';
                let bytes = _mm_loadu_si128(lane.as_ptr().cast());
                let moved = _mm_add_epi8(bytes, _mm_set1_epi8(shift as i8));
                _mm_movemask_epi8(_mm_cmplt_epi8(moved, _mm_set1_epi8((b'!' + shift) as i8)))
            };
            mask |= (blanks as u64) << (16 * index);
        }
        mask
    }

    /// The number spelled by the last `count` bytes (1 to 16), or `None` unless they are all digits.
    #[inline(always)]
    pub fn last_sixteen_digits(bytes: &[u8; 16], count: usize) -> Option<u64> {
        const KEEP: &[[u8; 16]; 2] = &[[0; 16], [0xff; 16]];
        assert!(count <= 16);
        // SAFETY: every x86-64 processor has SSE2, and both loads stay within their arrays.
        let halves = unsafe {
            let keep = _mm_loadu_si128(KEEP.as_ptr().cast::<u8>().add(count).cast());
            let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
            let digits = _mm_and_si128(_mm_xor_si128(bytes, _mm_set1_epi8(b'0' as i8)), keep);
            if _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x76))) != 0 {
                return None;
            }
            let twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
            let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
            let fours = _mm_packs_epi32(fours, fours);
            _mm_cvtsi128_si64(_mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000))) as u64
        };
        Some((halves & 0xffff_ffff) * 100_000_000 + (halves >> 32))
    }

    /// The digits of two values below 10^8. Each step splits every lane in two, dividing by
    /// 10,000, 100 and 10 through multiplications.
    #[inline(always)]
    pub fn spell_sixteen(high: u64, low: u64) -> [u8; 16] {
        // SAFETY: every x86-64 processor has SSE2, and any 16 bytes are a valid array.
        unsafe {
            let eights = _mm_set_epi64x(low as i64, high as i64);
            let myriads = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(0xd1b7_1759)), 45);
            let rest = _mm_sub_epi64(eights, _mm_mul_epu32(myriads, _mm_set1_epi64x(10_000)));
            let fours = _mm_or_si128(myriads, _mm_slli_epi64(rest, 32));
            let hundreds = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi16(5243)), 3);
            let rest = _mm_sub_epi16(fours, _mm_mullo_epi16(hundreds, _mm_set1_epi16(100)));
            let twos = _mm_or_si128(hundreds, _mm_slli_epi32(rest, 16));
            let tens = _mm_mulhi_epu16(twos, _mm_set1_epi16(6554));
            let excess = _mm_mullo_epi16(tens, _mm_set1_epi16((10 << 8) - 1));
            let digits = _mm_sub_epi16(_mm_slli_epi16(twos, 8), excess);
            std::mem::transmute(_mm_or_si128(digits, _mm_set1_epi8(b'0' as i8)))
        }
    }
}

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    pub fn blank_mask(block: &[u8; super::BLOCK]) -> u64 {
        let push = |mask, &byte| mask << 1 | u64::from(super::is_blank(byte));
        block.iter().rev().fold(0, push)
    }

    pub fn last_sixteen_digits(bytes: &[u8; 16], count: usize) -> Option<u64> {
        let push = |value, &byte| Some(value * 10 + u64::from(char::from(byte).to_digit(10)?));
        bytes[16 - count..].iter().try_fold(0, push)
    }

    pub fn spell_sixteen(high: u64, low: u64) -> [u8; 16] {
        let [high, low] = [high, low].map(super::spell_eight).map(u128::from);
        (high | low << 64).to_le_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` with each byte value in turn at each place.
    fn corruptions<const N: usize>(text: [u8; N]) -> impl Iterator<Item = [u8; N]> {
        (0..N).flat_map(move |place| {
            (0..=u8::MAX).map(move |byte| {
                let mut changed = text;
                changed[place] = byte;
                changed
            })
        })
    }

    fn parse_digits(bytes: &[u8]) -> Option<u64> {
        let text = std::str::from_utf8(bytes).ok()?;
        text.parse().ok().filter(|_| !text.starts_with('+'))
    }

    #[test]
    fn both_paths_find_the_blanks() {
        for block in corruptions([b'7'; 64]).chain(corruptions([b' '; 64])) {
            let blanks = (0..64).filter(|&place| is_blank(block[place]));
            let expected: u64 = blanks.map(|place| 1 << place).sum();
            assert_eq!(blank_mask(&block), expected);
            assert_eq!(portable::blank_mask(&block), expected);
        }
    }

    #[test]
    fn both_paths_convert_sixteen_digits() {
        for bytes in corruptions(*b"9081726354453627").chain(corruptions([b'9'; 16])) {
            for count in 1..=16 {
                let expected = parse_digits(&bytes[16 - count..]);
                assert_eq!(last_sixteen_digits(&bytes, count), expected);
                assert_eq!(portable::last_sixteen_digits(&bytes, count), expected);
            }
        }
    }

    #[test]
    fn both_paths_spell_every_four_digits_in_every_place() {
        for four in 0..10_000 {
            let (high, low) = (four * 10_001, (9_999 - four) * 10_000 + four);
            let expected = format!("{high:08}{low:08}").into_bytes();
            assert_eq!(spell_sixteen(high, low), expected[..]);
            assert_eq!(portable::spell_sixteen(high, low), expected[..]);
        }
    }

    #[test]
    fn four_digits_convert() {
        for bytes in corruptions(*b"9081").flat_map(corruptions).step_by(7) {
            for count in 1..=4 {
                let expected = parse_digits(&bytes[4 - count..]);
                assert_eq!(last_four_digits(&bytes, count), expected);
            }
        }
    }
}
