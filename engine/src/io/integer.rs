//! The integer types.

use std::{fmt::Display, str::FromStr};

/// A primitive integer type.
pub trait Integer:
    Copy + PartialOrd + Display + FromStr + TryFrom<u64> + TryFrom<i64> + TryInto<u64> + TryInto<i64>
{
    /// Whether the type has negative values.
    const SIGNED: bool;
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {
            const SIGNED: bool = <$type>::MIN != 0;
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
