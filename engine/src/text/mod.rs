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
            const SIGNED: bool = <$type>::MIN != 0;
            const RANGE: RangeInclusive<Self> = <$type>::MIN..=<$type>::MAX;
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// Whether `byte` separates tokens. The range takes in CR, LF and Ctrl-Z. It leaves out NUL, so
/// that UTF-16 is refused rather than misread.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b'\t'..=b' ')
}

/// Tells the compiler to lay out the calling branch as the less likely one.
#[cold]
#[inline]
pub fn rarely() {}

pub fn count_lines(bytes: &[u8]) -> u64 {
    // Sums that fit in a byte compile to vector code.
    let count = |part: &[u8]| part.iter().map(|&b| (b == b'\n') as u8).sum::<u8>();
    bytes.chunks(224).map(count).map(u64::from).sum()
}

/// The message for a `token` that is not what was `expected`.
pub fn mismatch(line: u64, expected: &dyn Display, token: &[u8]) -> String {
    const SHOWN: usize = 48;
    let found = match token.len() {
        0 => "the end of input".into(),
        1..=SHOWN => format!("{:?}", String::from_utf8_lossy(token)),
        _ => format!("{:?}...", String::from_utf8_lossy(&token[..SHOWN])),
    };
    format!("line {line}: expected {expected}, found {found}")
}

/// The `T` that the `length` bytes from `start` spell, if in up to 19 digits and with no plus sign.
///
/// # Safety
/// Those bytes, at least one, and the block before them must be readable.
#[inline(always)]
pub unsafe fn parse_integer<T: Integer>(start: *const u8, length: usize) -> Option<T> {
    let minus = (T::SIGNED && *start == b'-') as usize;
    let digits = parse_digits(start.add(minus), length - minus)?;
    if !T::SIGNED {
        return T::try_from(digits).ok();
    }
    // Signs follow no pattern, so a branch would often be mispredicted.
    let sign = -(minus as i64);
    T::try_from((i64::try_from(digits).ok()? ^ sign) - sign).ok()
}

/// The float that the `length` bytes from `start` spell, if as 2 to 15 digits with a point inside.
/// Both the digits and the scale are then exact, so the division rounds as `str::parse` does.
///
/// # Safety
/// As for [`parse_integer`].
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

/// Writes `value` at the start of `room`, and returns its length.
#[inline(always)]
pub fn format_integer<T: Integer>(value: T, room: &mut [u8]) -> usize {
    let (minus, value): (_, u64) = match (value.try_into(), value.try_into()) {
        (Ok::<i64, _>(n), _) if T::SIGNED => ((n < 0) as usize, n.unsigned_abs()),
        (_, Ok(n)) => (0, n),
        _ => return put(room, value.to_string().as_bytes()),
    };
    room[0] = b'-';
    // Writes `count` digits less their leading zeros, without a branch, and says where they end.
    let mut lead = |digits: u64, count: usize| {
        // The last of eight always counts as different, so that 0 keeps a digit.
        let nonzero = digits ^ u64::from_le_bytes(*b"0000000?");
        let zeros = nonzero.trailing_zeros() as usize / 8;
        put(&mut room[minus..], &(digits >> (8 * zeros)).to_le_bytes());
        minus + count - zeros
    };
    let (top, high, low) = (value / E16, value / E8, value % E8);
    if value < E8 {
        lead(format_eight(value), 8)
    } else if value < E16 {
        let end = lead(format_eight(high), 8);
        end + put(&mut room[end..], &format_eight(low).to_le_bytes())
    } else {
        let end = lead(FOUR_DIGITS[top as usize].into(), 4);
        // SAFETY: it needs only the instructions of the processor that it is built for.
        let rest = unsafe { format_sixteen(high - top * E8, low) };
        end + put(&mut room[end..], &rest)
    }
}

/// Writes `bytes` at the start of `room`, and returns their length.
#[inline(always)]
pub fn put(room: &mut [u8], bytes: &[u8]) -> usize {
    room[..bytes.len()].copy_from_slice(bytes);
    bytes.len()
}

/// The eight digits of a value below 10^8, the first in the lowest byte.
#[inline(always)]
fn format_eight(value: u64) -> u64 {
    let four = |value| FOUR_DIGITS[value as usize] as u64;
    four(value / 10_000) | four(value % 10_000) << 32
}

/// The four digits of each number below 10,000, likewise.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [u32::from_le_bytes(*b"0000"); 10_000];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n / 10] >> 8 | (b'0' as u32 + n as u32 % 10) << 24;
        n += 1;
    }
    table
};
