//! What `sse2.rs` does, for other processors.

use super::*;

pub unsafe fn blank_mask(start: *const u8) -> u64 {
    let bit = |i| (is_blank(*start.add(i)) as u64) << i;
    (0..BLOCK).map(bit).sum()
}

pub unsafe fn parse_digits(start: *const u8, count: usize) -> Option<u64> {
    let push = |sum, i| Some(sum * 10 + (*start.add(i) as char).to_digit(10)? as u64);
    matches!(count, 1..=19).then(|| (0..count).try_fold(0, push))?
}
