//! Classifies and converts many bytes at once: with SSE2 on x86-64, and portably elsewhere.

#[cfg(not(target_arch = "x86_64"))]
pub use portable::{blank_mask, last_sixteen_digits};
#[cfg(target_arch = "x86_64")]
pub use sse2::{blank_mask, last_sixteen_digits};

/// Whether `byte` separates tokens. The range takes in CR, LF and Ctrl-Z. It leaves out NUL, so
/// that UTF-16 is refused rather than misread.
#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    (b'\t'..=b' ').contains(&byte)
}

/// The number spelled by the last `count` bytes (1 to 4), or `None` unless they are all digits.
#[inline(always)]
pub fn last_four_digits(bytes: &[u8; 4], count: usize) -> Option<u64> {
    const KEEP: [u32; 5] = [0, !0 << 24, !0 << 16, !0 << 8, !0];
    let digits = (u32::from_le_bytes(*bytes) ^ 0x3030_3030) & KEEP[count];
    // Adding 0x76 sets the top bit of a byte above 9.
    if (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080 != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
    Some(u64::from(pairs.wrapping_mul(100 << 16 | 1) >> 16))
}

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::*;

    /// Bit `i` is set if `block[i]` is blank.
    #[inline(always)]
    pub fn blank_mask(block: &[u8; 64]) -> u64 {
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
        static KEEP: [[u8; 16]; 2] = [[0; 16], [0xff; 16]];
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
}

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable {
    pub fn blank_mask(block: &[u8; 64]) -> u64 {
        let push = |mask, &byte| mask << 1 | u64::from(super::is_blank(byte));
        block.iter().rev().fold(0, push)
    }

    pub fn last_sixteen_digits(bytes: &[u8; 16], count: usize) -> Option<u64> {
        let push = |value, &byte| Some(value * 10 + u64::from(char::from(byte).to_digit(10)?));
        bytes[16 - count..].iter().try_fold(0, push)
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
    fn four_digits_convert() {
        for bytes in corruptions(*b"9081").flat_map(corruptions).step_by(7) {
            for count in 1..=4 {
                let expected = parse_digits(&bytes[4 - count..]);
                assert_eq!(last_four_digits(&bytes, count), expected);
            }
        }
    }
}
