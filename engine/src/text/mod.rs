//! Tokens and numbers as text: what every reader and writer shares.

#[cfg(target_arch = "x86_64")]
#[path = "sse2.rs"]
mod lanes;
#[cfg(not(target_arch = "x86_64"))]
#[path = "portable.rs"]
mod lanes;
#[cfg(test)]
mod tests;

pub use lanes::*;
use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

/// How many bytes are searched for blanks at once.
pub const BLOCK: usize = 64;
/// How much of standard input, and of standard output, is held.
pub const CAPACITY: usize = 1 << 17;
/// The length of `i128::MIN`, which also leaves shorter numbers room for wide stores.
pub const NUMBER_ROOM: usize = 40;
/// The byte order mark of UTF-8.
pub const BOM: &[u8] = b"\xef\xbb\xbf";
const E8: u64 = 100_000_000;
const E16: u64 = E8 * E8;

/// A primitive integer type.
pub trait Integer:
    Copy + PartialOrd + Display + FromStr + TryFrom<u64> + TryFrom<i64> + TryInto<u64> + TryInto<i64>
{
    /// Whether the type has negative values.
    const SIGNED: bool;
    /// All of its values.
    const RANGE: RangeInclusive<Self>;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {
            const SIGNED: bool = Self::MIN != 0;
            const RANGE: RangeInclusive<Self> = Self::MIN..=Self::MAX;
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Whether `byte` separates tokens. The range takes in CR, LF and Ctrl-Z. It leaves out NUL, so
/// that UTF-16 is refused rather than misread.
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b'\t'..=b' ')
}

/// Tells the compiler to lay out the calling branch as the less likely one.
#[cold]
#[inline]
pub fn rarely() {}

pub fn count_lines(bytes: &[u8]) -> usize {
    // Sums that fit in a byte compile to vector code.
    let count = |part: &[u8]| part.iter().fold(0, |n, &b| n + (b == b'\n') as u8);
    bytes
        .chunks(224)
        .fold(0, |n, part| n + count(part) as usize)
}

/// The float that the `length` bytes from `start` spell, if as 2 to 15 digits with a point inside.
/// Both the digits and the scale are then exact, so the division rounds as `str::parse` does.
///
/// # Safety
/// Those bytes, at least one, and the block before them must be readable.
#[inline(always)]
pub unsafe fn parse_decimal(start: *const u8, length: usize) -> Option<f64> {
    const EXACT_DIGITS: usize = f64::DIGITS as usize;
    let minus = (*start == b'-') as usize;
    let text = std::slice::from_raw_parts(start.add(minus), length - minus);
    let decimals = text.iter().rev().position(|&byte| byte == b'.')?;
    let whole = text.len() - 1 - decimals;
    // The x87 unit would round twice.
    let is_x87 = cfg!(all(target_arch = "x86", not(target_feature = "sse2")));
    if whole + decimals > EXACT_DIGITS || is_x87 {
        return None;
    }
    let scale = 10_u64.pow(decimals as u32);
    let digits = parse_digits(start.add(minus), whole)? * scale
        + parse_digits(start.add(length - decimals), decimals)?;
    let magnitude = digits as f64 / scale as f64;
    Some(f64::from_bits(magnitude.to_bits() | (minus as u64) << 63))
}

/// Stores the four digits of each number below 10,000, the first in the lowest byte. As a constant, they
/// would cost every compile far more than they cost a run.
pub fn fill_digits(digits: &mut [u32; 10_000]) {
    digits[0] = 0x3030_3030;
    for n in 1..10_000 {
        digits[n] = digits[n / 10] >> 8 | (b'0' as u32 + n as u32 % 10) << 24;
    }
}

/// Writes `value` at the start of `room`, and returns its length.
#[inline(always)]
pub fn format_integer<T: Integer>(value: T, room: &mut [u8], digits: &[u32]) -> usize {
    let (minus, value) = match (value.try_into(), value.try_into()) {
        (Ok(n), _) if T::SIGNED => (i64::is_negative(n) as usize, n.unsigned_abs()),
        (_, Ok(n)) => (0, n),
        _ => return put(room, format!("{value}").as_bytes()),
    };
    let four = |n| digits[n as usize] as u64;
    let eight = |n| four(n / 10_000) | four(n % 10_000) << 32;
    room[0] = b'-';
    // Writes `count` digits less their leading zeros, without a branch, and says where they end.
    let mut lead = |text: u64, count| {
        // That is "0000000?": the last of eight always differs, so that 0 keeps a digit.
        let zeros = (text ^ 0x3f30_3030_3030_3030).trailing_zeros() / 8;
        put(&mut room[minus..], &(text >> (8 * zeros)).to_le_bytes());
        minus + count - zeros as usize
    };
    let end = if value < E8 {
        return lead(eight(value), 8);
    } else if value < E16 {
        lead(eight(value / E8), 8)
    } else {
        let end = lead(four(value / E16), 4);
        end + put(&mut room[end..], &eight(value / E8 % E8).to_le_bytes())
    };
    end + put(&mut room[end..], &eight(value % E8).to_le_bytes())
}

/// Writes `bytes` at the start of `room`, and returns their length.
#[inline]
pub fn put(room: &mut [u8], bytes: &[u8]) -> usize {
    room[..bytes.len()].copy_from_slice(bytes);
    bytes.len()
}
