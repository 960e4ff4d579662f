// Bundled by cargo-solo.

use engine::hanoi::shortest_solution;
use engine::io;

fn main() {
    io::run(|input, output| {
        let moves = shortest_solution(input.read_int_in(1..=16)?);
        output.write_line([moves.len()])?;
        for step in moves {
            output.write_line([step.from, step.to].map(|peg| peg as u8 + 1))?;
        }
        Ok(())
    });
}

#[allow(warnings)]
pub mod engine {
    mod format {
        use crate::engine::integer::Integer;

        pub const NUMBER_ROOM: usize = 32;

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

        #[inline(always)]
        pub fn split_sign<T: Integer>(value: T) -> Option<(bool, u64)> {
            if T::SIGNED {
                let value: i64 = value.try_into().ok()?;
                return Some((value < 0, value.unsigned_abs()));
            }
            Some((false, value.try_into().ok()?))
        }

        #[inline(always)]
        pub fn format_integer(room: &mut [u8], negative: bool, value: u64) -> usize {
            const GROUP: u64 = 100_000_000;
            room[0] = b'-';
            let mut end = usize::from(negative);
            let mut put = |group: u64, leads: bool| {
                let [high, low] = [group / 10_000, group % 10_000]
                    .map(|four| FOUR_DIGITS[four as usize]);
                let digits = high as u64 | (low as u64) << 32;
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
    }

    mod integer {
        use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

        pub trait Integer: Copy + PartialOrd + Display + FromStr + TryFrom<
                u64,
            > + TryFrom<i64> + TryInto<u64> + TryInto<i64> {
            const SIGNED: bool;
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
    }

    pub mod io {
        mod buffer {
            use std::fmt::Display;
            use std::io::{ErrorKind, Read};
            use std::ops::Range;
            use super::{Error, Result};
            use crate::engine::scan::{
                count_lines, is_blank, mismatch, BLOCK, BYTE_ORDER_MARK as MARK,
            };

            pub const CAPACITY: usize = 1 << 16;

            pub struct Buffer<R> {
                source: R,
                pub bytes: Vec<u8>,
                filled: usize,
                pub next: usize,
                taken: (Range<usize>, usize),
                lines_dropped: u64,
                started: bool,
                ended: bool,
            }

            impl<R: Read> Buffer<R> {
                pub fn new(source: R) -> Self {
                    Buffer {
                        source,
                        bytes: vec![0; BLOCK + CAPACITY + BLOCK],
                        filled: BLOCK,
                        next: BLOCK,
                        taken: (BLOCK..BLOCK, BLOCK),
                        lines_dropped: 0,
                        started: false,
                        ended: false,
                    }
                }
                #[cold]
                pub fn take_token(&mut self, longest: usize) -> Result<Range<usize>> {
                    self.skip_blanks()?;
                    let length = self.measure(longest, |byte| !is_blank(byte))?;
                    let token = self.take(length, length + 1);
                    if length >= longest {
                        return Err(self.mismatch(self.next, &"a number"));
                    }
                    Ok(token)
                }
                fn skip_blanks(&mut self) -> Result {
                    while (self.next < self.filled || self.refill()?)
                        && is_blank(self.bytes[self.next])
                    {
                        self.next += 1;
                    }
                    Ok(())
                }
                fn measure(&mut self, most: usize, test: impl Fn(u8) -> bool) -> Result<usize> {
                    let mut length = 0;
                    loop {
                        let fresh = self.bytes[self.next + length..self.filled].iter();
                        length += fresh.take_while(|&&byte| test(byte)).count();
                        if length >= most || self.next + length < self.filled || !self.refill()? {
                            return Ok(length);
                        }
                    }
                }
                fn take(&mut self, length: usize, step: usize) -> Range<usize> {
                    let range = self.next..self.next + length;
                    self.next = self.filled.min(self.next + step);
                    self.taken = (range.clone(), self.next);
                    range
                }
                #[cold]
                fn refill(&mut self) -> Result<bool> {
                    if self.next > BLOCK {
                        self.lines_dropped += count_lines(&self.bytes[BLOCK..self.next]);
                        self.bytes.copy_within(self.next..self.filled + BLOCK, BLOCK);
                        self.filled -= self.next - BLOCK;
                        self.next = BLOCK;
                        self.take(0, 0);
                    }
                    let kept = if self.started { self.filled } else { BLOCK };
                    while !self.ended && (self.filled == kept || !self.started) {
                        self.append()?;
                        if !self.started {
                            self.drop_byte_order_mark();
                        }
                    }
                    Ok(self.filled > kept)
                }
                fn append(&mut self) -> Result {
                    if self.filled + BLOCK == self.bytes.len() {
                        self.bytes.resize(self.bytes.len() + CAPACITY, 0);
                    }
                    let limit = self.bytes.len() - BLOCK;
                    let outcome = self.source.read(&mut self.bytes[self.filled..limit]);
                    self.filled += outcome.as_ref().unwrap_or(&0);
                    self.ended = matches!(outcome, Ok(0));
                    self.bytes[self.filled..][..BLOCK].fill(0);
                    match outcome {
                        Err(error) if error.kind() != ErrorKind::Interrupted => {
                            Err(format!("cannot read the input: {error}").into())
                        }
                        _ => Ok(()),
                    }
                }
                fn drop_byte_order_mark(&mut self) {
                    let input = &self.bytes[BLOCK..self.filled];
                    self.started = self.ended || input.len() >= MARK.len()
                        || !MARK.starts_with(input);
                    if input.starts_with(MARK) {
                        self.bytes.copy_within(BLOCK + MARK.len().., BLOCK);
                        self.filled -= MARK.len();
                    }
                }
                #[cold]
                pub fn mismatch(&self, next: usize, expected: &dyn Display) -> Error {
                    let mut place = self.taken.0.clone();
                    if next != self.taken.1 {
                        let before = self.bytes[self.taken.1..next - 1].iter().rev();
                        place = next - 1
                            - before.take_while(|&&byte| !is_blank(byte)).count()..next - 1;
                    }
                    let line = 1 + self.lines_dropped + count_lines(&self.bytes[BLOCK..place.start]);
                    mismatch(line, expected, &self.bytes[place]).into()
                }
            }
        }

        mod cursor {
            use super::Integer;
            use crate::engine::scan::{is_blank, parse_integer, rarely, token_ends, BLOCK};

            pub struct Cursor {
                next: usize,
                last_bytes: u64,
            }

            impl Cursor {
                #[inline(always)]
                pub fn at(next: usize) -> Self {
                    Cursor { next, last_bytes: 0 }
                }
                #[inline(always)]
                pub fn place(&self) -> usize {
                    self.next
                }
                #[inline(always)]
                pub unsafe fn quick_int<T: Integer>(
                    &mut self,
                    bytes: &[u8],
                    least: T,
                    most: T,
                ) -> Option<T> {
                    loop {
                        let last = self.find_token(bytes)?;
                        if let Some(value) = parse_integer(bytes.as_ptr().add(self.next), last + 1) {
                            if least <= value && value <= most {
                                self.pass_token(last);
                                return Some(value);
                            }
                        }
                        rarely();
                        if !self.pass_blank(bytes) {
                            return None;
                        }
                        while self.pass_blank(bytes) {}
                    }
                }
                #[inline(always)]
                unsafe fn find_token(&mut self, bytes: &[u8]) -> Option<usize> {
                    if self.last_bytes == 0 {
                        rarely();
                        self.last_bytes = token_ends(window(bytes, self.next));
                        if self.last_bytes == 0 {
                            return None;
                        }
                    }
                    Some(self.last_bytes.trailing_zeros() as usize)
                }
                #[inline(always)]
                fn pass_token(&mut self, last: usize) {
                    self.next += last + 2;
                    self.last_bytes = self.last_bytes >> 2 >> last;
                }
                #[inline(always)]
                unsafe fn pass_blank(&mut self, bytes: &[u8]) -> bool {
                    let is_blank = is_blank(window::<1>(bytes, self.next)[0]);
                    if is_blank {
                        self.next += 1;
                        self.last_bytes >>= 1;
                    }
                    is_blank
                }
            }

            #[inline(always)]
            unsafe fn window<const N: usize>(bytes: &[u8], start: usize) -> &[u8; N] {
                debug_assert!(N <= BLOCK && start + N <= bytes.len());
                &*bytes.as_ptr().add(start).cast()
            }
        }

        mod reader {
            use std::io::Read;
            use std::ops::RangeInclusive;
            use std::str::{self};
            use super::buffer::{Buffer, CAPACITY};
            use super::cursor::Cursor;
            use super::{Integer, Result};

            pub struct Reader<R> {
                buffer: Box<Buffer<R>>,
                cursor: Cursor,
            }

            impl<R: Read> Reader<R> {
                #[inline(always)]
                pub fn new(source: R) -> Self {
                    let buffer = Box::new(Buffer::new(source));
                    let cursor = Cursor::at(buffer.next);
                    Reader { buffer, cursor }
                }
                #[inline(always)]
                pub fn read_int_in<T: Integer>(&mut self, range: RangeInclusive<T>) -> Result<T> {
                    let (least, most) = range.into_inner();
                    match unsafe { self.cursor.quick_int(&self.buffer.bytes, least, most) } {
                        Some(value) => Ok(value),
                        None => self.plainly(|buffer| parse_int(buffer, least, most)),
                    }
                }
                #[inline(always)]
                fn plainly<T>(
                    &mut self,
                    step: impl FnOnce(&mut Buffer<R>) -> Result<T>,
                ) -> Result<T> {
                    self.buffer.next = self.cursor.place();
                    self.cursor = Cursor::at(self.buffer.next);
                    let result = step(&mut self.buffer);
                    self.cursor = Cursor::at(self.buffer.next);
                    result
                }
            }

            #[cold]
            #[inline(never)]
            fn parse_int<T: Integer>(
                buffer: &mut Buffer<impl Read>,
                least: T,
                most: T,
            ) -> Result<T> {
                let token = buffer.take_token(CAPACITY)?;
                match str::from_utf8(&buffer.bytes[token]).map(str::parse) {
                    Ok(Ok(value)) if least <= value && value <= most => Ok(value),
                    _ => {
                        Err(
                            buffer
                                .mismatch(buffer.next, &format!("an integer from {least} to {most}")),
                        )
                    }
                }
            }
        }

        mod value {
            use std::io::Write;
            use super::{Result, Writer};

            pub trait Writable {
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
        }

        mod writer {
            use std::io::{self, Write};
            use super::{Integer, Result, Writable};
            use crate::engine::format::{format_integer, split_sign, NUMBER_ROOM};

            const CAPACITY: usize = 1 << 16;

            pub struct Writer<W: Write> {
                sink: Box<Sink<W>>,
                used: usize,
            }

            struct Sink<W> {
                buffer: [u8; CAPACITY],
                target: W,
            }

            impl<W: Write> Sink<W> {
                #[cold]
                fn send(&mut self, used: usize, more: &[u8]) -> io::Result<()> {
                    (self.target.write_all(&self.buffer[..used]))
                        .and_then(|()| self.target.write_all(more))
                        .and_then(|()| self.target.flush())
                        .map_err(|cause| {
                            io::Error::new(cause.kind(), format!("cannot write the output: {cause}"))
                        })
                }
            }

            impl<W: Write> Writer<W> {
                #[inline(always)]
                pub fn new(target: W) -> Self {
                    let buffer = [0; CAPACITY];
                    let sink = Box::new(Sink { buffer, target });
                    Writer { sink, used: 0 }
                }
                #[inline(always)]
                pub fn write_int<T: Integer>(&mut self, value: T) -> Result {
                    let (negative, magnitude) = match split_sign(value) {
                        Some(parts) => parts,
                        None => return Ok(write!(self, "{value}")?),
                    };
                    if self.used > CAPACITY - NUMBER_ROOM {
                        self.flush()?;
                    }
                    let room = &mut self.sink.buffer[self.used..][..NUMBER_ROOM];
                    self.used += format_integer(room, negative, magnitude);
                    Ok(())
                }
                #[inline(always)]
                pub fn write_text(&mut self, text: impl AsRef<[u8]>) -> Result {
                    Ok(self.put_bytes(text.as_ref())?)
                }
                #[inline(always)]
                pub fn write_joined<I>(&mut self, values: I, separator: &str) -> Result
                where
                    I: IntoIterator,
                    I::Item: Writable,
                {
                    for (index, value) in values.into_iter().enumerate() {
                        if index > 0 {
                            self.write_text(separator)?;
                        }
                        value.write_to(self)?;
                    }
                    Ok(())
                }
                #[inline(always)]
                pub fn write_line<I>(&mut self, values: I) -> Result
                where
                    I: IntoIterator,
                    I::Item: Writable,
                {
                    self.write_joined(values, " ")?;
                    self.write_text("\n")
                }
                #[inline(always)]
                pub fn flush(&mut self) -> Result {
                    Ok(Write::flush(self)?)
                }
                #[inline(always)]
                fn put_bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
                    match self.sink.buffer.get_mut(self.used..self.used + bytes.len()) {
                        Some(room) => room.copy_from_slice(bytes),
                        None => return self.sink.send(std::mem::take(&mut self.used), bytes),
                    }
                    self.used += bytes.len();
                    Ok(())
                }
            }

            impl<W: Write> Write for Writer<W> {
                #[inline]
                fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                    self.put_bytes(bytes).map(|()| bytes.len())
                }
                #[inline(always)]
                fn flush(&mut self) -> io::Result<()> {
                    self.sink.send(std::mem::take(&mut self.used), &[])
                }
            }

            impl<W: Write> Drop for Writer<W> {
                #[inline(always)]
                fn drop(&mut self) {
                    if self.used > 0 {
                        if let Err(error) = self.sink.send(self.used, &[]) {
                            assert!(std::thread::panicking(), "{}", error);
                        }
                    }
                }
            }
        }

        use std::io::{self, Stdin, Stdout, Write};
        pub use crate::engine::integer::Integer;
        pub use reader::Reader;
        pub use value::Writable;
        pub use writer::Writer;

        pub type Error = Box<dyn std::error::Error>;

        pub type Result<T = ()> = std::result::Result<T, Error>;

        #[inline(always)]
        pub fn run(solve: impl FnOnce(&mut Reader<Stdin>, &mut Writer<Stdout>) -> Result) {
            let mut output = Writer::new(io::stdout());
            let solved = solve(&mut Reader::new(io::stdin()), &mut output);
            let outcome = solved.and(output.flush());
            if let Err(error) = outcome {
                let _ = writeln!(io::stderr(), "error: {error}");
                std::process::exit(1);
            }
        }
    }

    mod scan {
        use crate::engine::integer::Integer;
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::*;

        pub const BLOCK: usize = 64;

        pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

        #[inline]
        pub fn is_blank(byte: u8) -> bool {
            (b'\t'..=b' ').contains(&byte)
        }

        #[cold]
        #[inline]
        pub fn rarely() {}

        pub fn count_lines(bytes: &[u8]) -> u64 {
            let add = |sum, byte: &u8| sum + (*byte == b'\n') as u8;
            let count = |chunk: &[u8]| chunk.iter().fold(0, add) as u64;
            bytes.chunks(224).map(count).sum()
        }

        pub fn mismatch(line: u64, expected: &dyn std::fmt::Display, token: &[u8]) -> String {
            const SHOWN: usize = 48;
            let shown = String::from_utf8_lossy(&token[..token.len().min(SHOWN)]);
            let found = match token.len() {
                0 => "the end of input".into(),
                1..=SHOWN => format!("{shown:?}"),
                _ => format!("{shown:?}..."),
            };
            format!("line {line}: expected {expected}, found {found}")
        }

        #[inline(always)]
        pub fn token_ends(block: &[u8; BLOCK]) -> u64 {
            let mut blanks = 0;
            for start in [0, 16, 32, 48] {
                blanks |= blank_mask(&block[start..]) << start;
            }
            !blanks & blanks >> 1
        }

        #[inline(always)]
        pub unsafe fn parse_integer<T: Integer>(start: *const u8, length: usize) -> Option<T> {
            let negative = T::SIGNED && *start == b'-';
            let [high, low] = &*start.add(length).sub(32).cast::<[[u8; 16]; 2]>();
            let magnitude = match length - negative as usize {
                count @ 1..=16 => parse_last(low, count)?,
                count @ 17..=19 => {
                    parse_last(high, count - 16)? * 10_u64.pow(16) + parse_last(low, 16)?
                }
                _ => return None,
            };
            if !T::SIGNED {
                return magnitude.try_into().ok();
            }
            let sign = -(negative as i64);
            T::try_from((i64::try_from(magnitude).ok()? ^ sign) - sign).ok()
        }

        #[inline(always)]
        fn blank_mask(bytes: &[u8]) -> u64 {
            #[cfg(not(target_arch = "x86_64"))]
            return (0..16).map(|i| (is_blank(bytes[i]) as u64) << i).sum();
            #[cfg(target_arch = "x86_64")]
            unsafe {
                let bytes = _mm_loadu_si128(bytes[..16].as_ptr().cast());
                !_mm_movemask_epi8(offsets_in(bytes, b'\t', b' ')) as u16 as u64
            }
        }

        #[inline(always)]
        fn parse_last(bytes: &[u8; 16], count: usize) -> Option<u64> {
            #[cfg(not(target_arch = "x86_64"))]
            return bytes[16 - count..]
                .iter()
                .try_fold(
                    0,
                    |sum, &byte| { Some(sum * 10 + (byte as char).to_digit(10)? as u64) },
                );
            #[cfg(target_arch = "x86_64")]
            unsafe {
                const KEEP: &[u8; 32] = unsafe { &std::mem::transmute([0, u128::MAX]) };
                let keep = _mm_loadu_si128(KEEP[count..][..16].as_ptr().cast());
                let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
                let ones = _mm_and_si128(offsets_in(bytes, b'0', b'9'), keep);
                let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
                let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
                let fours = _mm_packs_epi32(fours, fours);
                let eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000));
                let pair = _mm_cvtsi128_si64(eights) as u64;
                let value = pair as u32 as u64 * 100_000_000 + (pair >> 32);
                (_mm_movemask_epi8(ones) == 0).then_some(value)
            }
        }

        #[cfg(target_arch = "x86_64")]
        #[inline(always)]
        unsafe fn offsets_in(bytes: __m128i, least: u8, most: u8) -> __m128i {
            let shift = i8::MAX - most as i8;
            let moved = _mm_add_epi8(bytes, _mm_set1_epi8(shift));
            _mm_subs_epi8(moved, _mm_set1_epi8(shift + least as i8))
        }
    }

    pub mod source {
        use crate::engine::io::Reader;

        impl<'a> From<&'a str> for Reader<&'a [u8]> {
            fn from(text: &'a str) -> Self {
                Reader::new(text.as_bytes())
            }
        }
    }

    pub mod hanoi {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Peg {
            A,
            B,
            C,
        }

        const PEGS: [Peg; 3] = [Peg::A, Peg::B, Peg::C];

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Move {
            pub from: Peg,
            pub to: Peg,
        }

        pub fn shortest_solution(disks: u32) -> impl ExactSizeIterator<Item = Move> {
            assert!(disks < u32::BITS, "too many moves to list");
            let pegs = match disks % 2 {
                1 => PEGS,
                _ => [Peg::A, Peg::C, Peg::B],
            };
            (1..1_u32 << disks)
                .map(move |turn| Move {
                    from: pegs[(turn & (turn - 1)) as usize % 3],
                    to: pegs[((turn | (turn - 1)) + 1) as usize % 3],
                })
        }
    }
}
