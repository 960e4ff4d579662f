//! Formats integers, four digits at a time.

use crate::integer::Integer;

/// Room for a sign and 20 digits, written in wide stores.
pub const NUMBER_ROOM: usize = 32;

/// The four ASCII digits of each number below 10,000, the first in the lowest byte.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [u32::from_le_bytes(*b"0000"); 10_000];
    let mut number = 1;
    while number < table.len() {
        let last = b'0' as u32 + number as u32 % 10;
        table[number] = table[number / 10] >> 8 | last << 24;
        number += 1;
    }
    table
};

/// Whether `value` is negative, and its magnitude, if it fits in 64 bits.
#[inline(always)]
pub fn split_sign<T: Integer>(value: T) -> Option<(bool, u64)> {
    if T::SIGNED {
        let value: i64 = value.try_into().ok()?;
        return Some((value < 0, value.unsigned_abs()));
    }
    Some((false, value.try_into().ok()?))
}

/// Writes a number at the start of `room`, and returns its length.
#[inline(always)]
pub fn format_integer(room: &mut [u8], negative: bool, value: u64) -> usize {
    const GROUP: u64 = 100_000_000;
    room[0] = b'-';
    let mut end = usize::from(negative);
    let mut put = |group: u64, leads: bool| {
        let [high, low] = [group / 10_000, group % 10_000].map(|four| FOUR_DIGITS[four as usize]);
        let digits = high as u64 | (low as u64) << 32;
        // The last digit always counts as different, so that 0 keeps one.
        let nonzero = digits ^ u64::from_le_bytes(*b"0000000?");
        let zeros = leads as usize * nonzero.trailing_zeros() as usize / 8;
        room[end..][..8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
        end += 8 - zeros;
    };
    if value < GROUP {
        put(value, true);
    } else if value < GROUP * GROUP {
        put(value / GROUP, true);
        put(value % GROUP, false);
    } else {
        put(value / GROUP / GROUP, true);
        put(value / GROUP % GROUP, false);
        put(value % GROUP, false);
    }
    end
}
