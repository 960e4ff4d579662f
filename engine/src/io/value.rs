//! Reading and writing by type, for tuples and sequences.

use std::io::{Read, Write};

use super::{Reader, Result, Writer};

/// What [`Reader::read_value`] and [`Reader::read_vec`] can read: integers, floats, `String` and
/// `Vec<u8>` (a token each), and tuples of up to six of these.
pub trait Readable: Sized {
    /// Reads one value.
    fn read_from<R: Read>(reader: &mut Reader<R>) -> Result<Self>;
}

macro_rules! readable {
    ($($type:ty),* => |$reader:ident| $read:expr) => {$(
        impl Readable for $type {
            #[inline(always)]
            fn read_from<R: Read>($reader: &mut Reader<R>) -> Result<Self> {
                $read
            }
        }
    )*};
}

readable!(u8, u16, u32, u64, u128, usize => |reader| reader.read_int());
readable!(i8, i16, i32, i64, i128, isize => |reader| reader.read_int());
readable!(f32, f64 => |reader| reader.read_any_float());
readable!(String => |reader| reader.read_word().map(String::from));
readable!(Vec<u8> => |reader| reader.read_bytes().map(Vec::from));

macro_rules! readable_tuples {
    ($(($($field:ident)*))*) => {$(
        impl<$($field: Readable),*> Readable for ($($field,)*) {
            #[inline(always)]
            fn read_from<R: Read>(reader: &mut Reader<R>) -> Result<Self> {
                Ok(($($field::read_from(reader)?,)*))
            }
        }
    )*};
}

readable_tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

/// What [`Writer::write_joined`] and [`Writer::write_line`] can write: integers, text, and
/// references to these.
pub trait Writable {
    /// Writes the value.
    fn write_to<W: Write>(&self, writer: &mut Writer<W>) -> Result;
}

macro_rules! writable {
    ($($type:ty),* => |$value:ident, $writer:ident| $write:expr) => {$(
        impl Writable for $type {
            #[inline(always)]
            fn write_to<W: Write>(&self, $writer: &mut Writer<W>) -> Result {
                let $value = self;
                $write
            }
        }
    )*};
}

writable!(u8, u16, u32, u64, u128, usize => |value, writer| writer.write_int(*value));
writable!(i8, i16, i32, i64, i128, isize => |value, writer| writer.write_int(*value));
writable!(str, String => |value, writer| writer.write_text(value));
writable!(char => |value, writer| writer.write_text(value.encode_utf8(&mut [0; 4])));

impl<T: Writable + ?Sized> Writable for &T {
    #[inline(always)]
    fn write_to<W: Write>(&self, writer: &mut Writer<W>) -> Result {
        T::write_to(self, writer)
    }
}
