//! Addition, for the problem that measures input and output alone.

/// The largest term.
pub const MAX_TERM: u64 = 10_u64.pow(18);

/// The sum of two terms of at most [`MAX_TERM`], which cannot overflow.
#[inline]
pub fn sum(first: u64, second: u64) -> u64 {
    first + second
}
