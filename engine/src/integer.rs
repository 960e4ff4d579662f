//! The integer types.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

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
