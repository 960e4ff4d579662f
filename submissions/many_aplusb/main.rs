// Bundled by cargo-solo.

use engine::io;
use engine::many_aplusb::{sum, MAX_TERM};

fn main() {
    io::run(|input, output| {
        for _ in 0..input.read_int::<u64>()? {
            let first = input.read_int_in(0..=MAX_TERM)?;
            let second = input.read_int_in(0..=MAX_TERM)?;
            output.write_int(sum(first, second))?;
            output.write_text("\n")?;
        }
        Ok(())
    });
}

#[allow(warnings)]
pub mod engine {
    pub mod io {
        mod buffer {
            use std::fmt::Display;
            use std::io::{ErrorKind, Read};
            use std::ops::Range;
            use super::lanes::{is_blank, BLOCK};
            use super::{Error, Result};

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
                    const MARK: &[u8] = b"\xef\xbb\xbf";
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
                    const SHOWN: usize = 48;
                    let mut place = self.taken.0.clone();
                    if next != self.taken.1 {
                        let before = self.bytes[self.taken.1..next - 1].iter().rev();
                        place = next - 1
                            - before.take_while(|&&byte| !is_blank(byte)).count()..next - 1;
                    }
                    let line = 1 + self.lines_dropped + count_lines(&self.bytes[BLOCK..place.start]);
                    let shown = String::from_utf8_lossy(
                        &self.bytes[place.start..][..place.len().min(SHOWN)],
                    );
                    let found = match place.len() {
                        0 => "the end of input".to_owned(),
                        1..=SHOWN => format!("{shown:?}"),
                        _ => format!("{shown:?}..."),
                    };
                    format!("line {line}: expected {expected}, found {found}").into()
                }
            }

            fn count_lines(bytes: &[u8]) -> u64 {
                let count = |chunk: &[u8]| {
                    chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>()
                };
                let chunks = bytes.chunks_exact(192);
                u64::from(count(chunks.remainder())) + chunks.map(count).map(u64::from).sum::<u64>()
            }
        }

        mod cursor {
            use super::lanes::{blank_mask, is_blank, last_four_digits, last_sixteen_digits, BLOCK};
            use super::Integer;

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
                        if let Some(value) = convert(bytes, self.next, last) {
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
                        let blanks = blank_mask(window(bytes, self.next));
                        self.last_bytes = !blanks & blanks >> 1;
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

            #[cold]
            #[inline]
            fn rarely() {}

            #[inline(always)]
            unsafe fn convert<T: Integer>(bytes: &[u8], start: usize, last: usize) -> Option<T> {
                let end = start + last + 1;
                let negative = T::SIGNED && window(bytes, start) == b"-";
                let magnitude = match last + 1 - usize::from(negative) {
                    digits @ 1..=16 => last_sixteen_digits(window(bytes, end - 16), digits)?,
                    digits @ 17..=19 => {
                        let high = last_four_digits(window(bytes, end - 20), digits - 16)?;
                        high * 10_u64.pow(16) + last_sixteen_digits(window(bytes, end - 16), 16)?
                    }
                    _ => return None,
                };
                if T::SIGNED {
                    let magnitude = i64::try_from(magnitude).ok()?;
                    let sign = -i64::from(negative);
                    T::try_from((magnitude ^ sign) - sign).ok()
                } else {
                    T::try_from(magnitude).ok()
                }
            }

            #[inline(always)]
            unsafe fn window<const N: usize>(bytes: &[u8], start: usize) -> &[u8; N] {
                debug_assert!(N <= BLOCK && start + N <= bytes.len());
                &*bytes.as_ptr().add(start).cast()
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

        mod lanes {
            #[cfg(not(target_arch = "x86_64"))]
            pub use portable::{blank_mask, last_sixteen_digits, spell_sixteen};
            #[cfg(target_arch = "x86_64")]
            pub use sse2::{blank_mask, last_sixteen_digits, spell_sixteen};

            pub const BLOCK: usize = 64;

            #[inline(always)]
            pub fn is_blank(byte: u8) -> bool {
                (b'\t'..=b' ').contains(&byte)
            }

            #[inline(always)]
            pub fn last_four_digits(bytes: &[u8; 4], count: usize) -> Option<u64> {
                const KEEP: [u32; 4] = [!0 << 24, !0 << 16, !0 << 8, !0];
                let digits = (u32::from_le_bytes(*bytes) ^ 0x3030_3030) & KEEP[(count - 1) % 4];
                if (digits.wrapping_add(0x7676_7676) | digits) & 0x8080_8080 != 0 {
                    return None;
                }
                let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff;
                Some(u64::from(pairs.wrapping_mul(100 << 16 | 1) >> 16))
            }

            #[inline(always)]
            pub fn spell_eight(value: u64) -> u64 {
                let [high, low] = [value / 10_000, value % 10_000].map(|four| QUADS[four as usize]);
                u64::from(high) | u64::from(low) << 32
            }

            static QUADS: [u32; 10_000] = {
                let mut quads = [0x3030_3030; 10_000];
                let mut number = 1;
                while number < quads.len() {
                    quads[number] = quads[number / 10] >> 8 | (0x30 + number as u32 % 10) << 24;
                    number += 1;
                }
                quads
            };

            #[cfg(target_arch = "x86_64")]
            mod sse2 {
                use std::arch::x86_64::*;

                #[inline(always)]
                pub fn blank_mask(block: &[u8; super::BLOCK]) -> u64 {
                    let mut mask = 0;
                    for (index, lane) in block.chunks_exact(16).enumerate() {
                        let blanks = unsafe {
                            let shift = 128 - b'\t';
                            let bytes = _mm_loadu_si128(lane.as_ptr().cast());
                            let moved = _mm_add_epi8(bytes, _mm_set1_epi8(shift as i8));
                            _mm_movemask_epi8(_mm_cmplt_epi8(moved, _mm_set1_epi8((b'!' + shift) as i8)))
                        };
                        mask |= (blanks as u64) << (16 * index);
                    }
                    mask
                }

                #[inline(always)]
                pub fn last_sixteen_digits(bytes: &[u8; 16], count: usize) -> Option<u64> {
                    const KEEP: &[[u8; 16]; 2] = &[[0; 16], [0xff; 16]];
                    assert!(count <= 16);
                    let halves = unsafe {
                        let keep = _mm_loadu_si128(KEEP.as_ptr().cast::<u8>().add(count).cast());
                        let bytes = _mm_loadu_si128(bytes.as_ptr().cast());
                        let digits = _mm_and_si128(
                            _mm_xor_si128(bytes, _mm_set1_epi8(b'0' as i8)),
                            keep,
                        );
                        if _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x76))) != 0 {
                            return None;
                        }
                        let twos = _mm_srli_epi16(
                            _mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)),
                            8,
                        );
                        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
                        let fours = _mm_packs_epi32(fours, fours);
                        _mm_cvtsi128_si64(_mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000))) as u64
                    };
                    Some((halves & 0xffff_ffff) * 100_000_000 + (halves >> 32))
                }

                #[inline(always)]
                pub fn spell_sixteen(high: u64, low: u64) -> [u8; 16] {
                    unsafe {
                        let eights = _mm_set_epi64x(low as i64, high as i64);
                        let myriads = _mm_srli_epi64(
                            _mm_mul_epu32(eights, _mm_set1_epi64x(0xd1b7_1759)),
                            45,
                        );
                        let rest = _mm_sub_epi64(
                            eights,
                            _mm_mul_epu32(myriads, _mm_set1_epi64x(10_000)),
                        );
                        let fours = _mm_or_si128(myriads, _mm_slli_epi64(rest, 32));
                        let hundreds = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi16(5243)), 3);
                        let rest = _mm_sub_epi16(fours, _mm_mullo_epi16(hundreds, _mm_set1_epi16(100)));
                        let twos = _mm_or_si128(hundreds, _mm_slli_epi32(rest, 16));
                        let tens = _mm_mulhi_epu16(twos, _mm_set1_epi16(6554));
                        let excess = _mm_mullo_epi16(tens, _mm_set1_epi16((10 << 8) - 1));
                        let digits = _mm_sub_epi16(_mm_slli_epi16(twos, 8), excess);
                        std::mem::transmute(_mm_or_si128(digits, _mm_set1_epi8(b'0' as i8)))
                    }
                }
            }

            #[cfg(not(target_arch = "x86_64"))]
            mod portable {
                pub fn blank_mask(block: &[u8; super::BLOCK]) -> u64 {
                    let push = |mask, &byte| mask << 1 | u64::from(super::is_blank(byte));
                    block.iter().rev().fold(0, push)
                }

                pub fn last_sixteen_digits(bytes: &[u8; 16], count: usize) -> Option<u64> {
                    let push = |value, &byte| Some(
                        value * 10 + u64::from(char::from(byte).to_digit(10)?),
                    );
                    bytes[16 - count..].iter().try_fold(0, push)
                }

                pub fn spell_sixteen(high: u64, low: u64) -> [u8; 16] {
                    let [high, low] = [high, low].map(super::spell_eight).map(u128::from);
                    (high | low << 64).to_le_bytes()
                }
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
                pub fn read_int<T: Integer>(&mut self) -> Result<T> {
                    self.read_int_in(T::RANGE)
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

        mod writer {
            use std::io::{self, Write};
            use super::lanes::{spell_eight, spell_sixteen};
            use super::{Integer, Result};

            const CAPACITY: usize = 1 << 16;

            const NUMBER_ROOM: usize = 32;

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
                    let parts = match T::SIGNED {
                        true => {
                            (value.try_into().ok())
                                .map(|value: i64| (value < 0, value.unsigned_abs()))
                        }
                        false => (value.try_into().ok()).map(|value: u64| (false, value)),
                    };
                    let (negative, magnitude) = match parts {
                        Some(parts) => parts,
                        None => return Ok(write!(self, "{value}")?),
                    };
                    if self.used > CAPACITY - NUMBER_ROOM {
                        self.flush()?;
                    }
                    let room = &mut self.sink.buffer[self.used..][..NUMBER_ROOM];
                    if T::SIGNED {
                        room[0] = b'-';
                    }
                    self.used += put_digits(room, usize::from(negative), magnitude);
                    Ok(())
                }
                #[inline(always)]
                pub fn write_text(&mut self, text: impl AsRef<[u8]>) -> Result {
                    Ok(self.put_bytes(text.as_ref())?)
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

            #[inline(always)]
            fn put_digits(room: &mut [u8], start: usize, value: u64) -> usize {
                const GROUP: u64 = 100_000_000;
                let (top, high, low) = (value / (GROUP * GROUP), value / GROUP, value % GROUP);
                if value < GROUP {
                    put_trimmed(room, start, spell_eight(value), 8)
                } else if value < GROUP * GROUP {
                    let end = put_trimmed(room, start, spell_eight(high), 8);
                    room[end..][..8].copy_from_slice(&spell_eight(low).to_le_bytes());
                    end + 8
                } else {
                    let end = put_trimmed(room, start, spell_eight(top) >> 32, 4);
                    room[end..][..16].copy_from_slice(&spell_sixteen(high - top * GROUP, low));
                    end + 16
                }
            }

            #[inline(always)]
            fn put_trimmed(room: &mut [u8], start: usize, digits: u64, count: usize) -> usize {
                let differences = (digits ^ u64::from_le_bytes([b'0'; 8])) | 1 << 63;
                let zeros = differences.trailing_zeros() as usize / 8;
                room[start..][..8].copy_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
                start + count - zeros
            }
        }

        use std::io::{self, Stdin, Stdout, Write};
        pub use integer::Integer;
        pub use reader::Reader;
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

    pub mod many_aplusb {
        pub const MAX_TERM: u64 = 1_000_000_000_000_000_000;

        #[inline]
        pub fn sum(first: u64, second: u64) -> u64 {
            first + second
        }
    }
}
