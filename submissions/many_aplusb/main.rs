// Bundled by cargo-solo.
//! Many A + B (Library Checker): print the sum of each of up to a million pairs of numbers.

use engine::many_aplusb::{sum, MAX_TERM};
use engine::{input, stdout::print_integer};

fn main() {
    input! { pairs: u32 in 0..=1_000_000 }
    for _ in 0..pairs {
        input! { first: u64 in 0..=MAX_TERM, second: u64 in 0..=MAX_TERM }
        print_integer(sum(first, second), "\n");
    }
}

#[allow(warnings)]
pub mod engine {
#[macro_use]
mod macros {
#[macro_export]
macro_rules! __engine_input {
    ($($rest:tt)*) => {
        crate::engine::read_value!(let stdin [] $($rest)*);
    };
}

#[macro_export]
macro_rules! __engine_read_value {
    (let $from:tt []) => {};
    (let $from:tt [$($name:tt)*] : $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = crate::engine::read_value!(@ $from $kind);
        crate::engine::read_value!(let $from [] $($($rest)*)?);
    };
    (let $from:tt $name:tt : $($type:ident)::+ in $range:expr_2021 $(, $($rest:tt)*)?) => {
        crate::engine::read_value!(let $from $name : {$($type)::+ in $range} $(, $($rest)*)?);
    };
    (let $from:tt [$($name:tt)*] $next:tt $($rest:tt)*) => {
        crate::engine::read_value!(let $from [$($name)* $next] $($rest)*);
    };
    (@ stdin {u32 in $range:expr_2021}) => { crate::engine::stdin::read_integer::<u32>(crate::engine::source::Bounds::inclusive($range)) };
    (@ stdin {u64 in $range:expr_2021}) => { crate::engine::stdin::read_integer::<u64>(crate::engine::source::Bounds::inclusive($range)) };
}
} // mod macros

pub use crate::__engine_input as input;
pub use crate::__engine_read_value as read_value;

pub mod source {
mod bounds {
use crate::engine::text::Integer;
use std::ops::{Range, RangeInclusive, Sub};

pub trait Bounds<T> {
    fn inclusive(self) -> RangeInclusive<T>;
}

impl<T> Bounds<T> for RangeInclusive<T> {
    #[inline(always)]
    fn inclusive(self) -> Self {
        self
    }
}

impl<T: Integer + Sub<Output = T> + From<bool>> Bounds<T> for Range<T> {
    #[inline(always)]
    fn inclusive(self) -> RangeInclusive<T> {
        match self.start < self.end {
            true => self.start..=self.end - true.into(),
            false => true.into()..=false.into(),
        }
    }
}

impl Bounds<usize> for usize {
    fn inclusive(self) -> RangeInclusive<usize> {
        self..=self
    }
}
} // mod bounds

pub use bounds::Bounds;
} // mod source

pub mod stdin {
use crate::engine::text::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::{cell::Cell, fmt::Display, io::Read, ptr::null, str};

thread_local!(static CURSOR: Cell<(*const u8, u64)> = const { Cell::new((null(), 0)) });

static POSITION: AtomicUsize = AtomicUsize::new(1);

pub static FLUSH: Mutex<fn()> = Mutex::new(|| ());

#[inline(always)]
pub fn read_integer<T: Integer>(range: std::ops::RangeInclusive<T>) -> T {
    if let Some((start, last, ends)) = peek() {
        let value = unsafe { parse_integer(start, last + 1) };
        if let Some(value) = value.filter(|n| range.contains(n)) {
            advance(start, last, ends);
            return value;
        }
    }
    let value = read_integer_slowly(*range.start(), *range.end());
    seek(CURSOR.with(Cell::get));
    value
}

pub fn fail(message: impl Display) -> ! {
    FLUSH.lock().unwrap()();
    eprintln!("error: {message}");
    std::process::exit(1)
}

#[inline(always)]
fn peek() -> Option<(*const u8, usize, u64)> {
    let (mut next, mut ends) = CURSOR.with(Cell::get);
    if POSITION.load(Relaxed) != next as usize {
        return None;
    }
    if ends == 0 {
        rarely();
        let mut blanks = unsafe { blank_mask(next) };
        if blanks & (blanks << 1 | 1) != 0 {
            rarely();
            let spare = blanks.trailing_ones() as usize % BLOCK;
            (next, blanks) = (next.wrapping_add(spare), blanks >> spare);
            let pairs = blanks & blanks >> 1;
            blanks &= pairs ^ pairs.wrapping_sub(1);
        }
        ends = !blanks & blanks >> 1;
    }
    (ends != 0).then(|| (next, ends.trailing_zeros() as usize, ends))
}

#[inline(always)]
fn advance(start: *const u8, last: usize, ends: u64) {
    seek((start.wrapping_add(last + 2), ends >> 2 >> last));
}

#[inline(always)]
fn seek(cursor: (*const u8, u64)) {
    POSITION.store(cursor.0 as usize, Relaxed);
    CURSOR.with(|cell| cell.set(cursor));
}

#[inline(always)]
pub fn keep_cursor(call: impl FnOnce()) {
    let cursor = CURSOR.with(Cell::get);
    call();
    CURSOR.with(|cell| cell.set(cursor));
}

#[cold]
#[inline(never)]
fn read_integer_slowly<T: Integer>(least: T, most: T) -> T {
    let parse = |word: &str| word.parse().ok().filter(|n| (least..=most).contains(n));
    read_slowly(&format_args!("an integer from {least} to {most}"), parse)
}

#[cold]
fn read_slowly<T>(expected: &dyn Display, parse: impl Fn(&str) -> Option<T>) -> T {
    let token = Buffer::lock().take_token();
    let word = str::from_utf8(&token).ok().filter(|word| !word.is_empty());
    let reject = || fail(mismatch(Buffer::lock().line(), expected, &token));
    word.and_then(parse).unwrap_or_else(reject)
}

struct Buffer {
    bytes: Vec<u8>,
    filled: usize,
    next: usize,
    lines: u64,
    owner: usize,
}

static BUFFER: Mutex<Buffer> = Mutex::new(Buffer {
    bytes: Vec::new(),
    filled: 0,
    next: 0,
    lines: 0,
    owner: 0,
});

impl Buffer {
    fn lock() -> MutexGuard<'static, Buffer> {
        let mut buffer = BUFFER.lock().unwrap();
        let start = buffer.bytes.as_ptr() as usize;
        buffer.next = POSITION.load(Relaxed).wrapping_sub(start).min(buffer.filled);
        if buffer.owner != CURSOR.with(Cell::as_ptr) as usize {
            buffer.owner = 0;
        }
        buffer
    }
    fn line(&self) -> u64 {
        1 + self.lines + count_lines(&self.bytes[..self.next])
    }
    fn take_token(&mut self) -> Vec<u8> {
        let mut token = Vec::new();
        while self.has_more() {
            let rest = &self.bytes[self.next..self.filled];
            let length = rest.iter().take_while(|&&b| !is_blank(b)).count();
            if length == 0 && !token.is_empty() {
                break;
            }
            token.extend(&rest[..length]);
            self.next += length.max(1);
            if token.starts_with(BOM) {
                token.drain(..BOM.len());
            }
        }
        seek((self.bytes[self.next..].as_ptr(), 0));
        token
    }
    fn has_more(&mut self) -> bool {
        if self.next == self.filled {
            FLUSH.lock().unwrap()();
            self.lines = self.line() - 1;
            if self.owner == 0 {
                self.owner = CURSOR.with(Cell::as_ptr) as usize;
                std::mem::replace(&mut self.bytes, vec![0; CAPACITY + 2 * BLOCK]).leak();
            }
            match std::io::stdin().read(&mut self.bytes[BLOCK..][..CAPACITY]) {
                Ok(count) => (self.next, self.filled) = (BLOCK, BLOCK + count),
                Err(error) => fail(format!("cannot read the input: {error}")),
            }
            self.bytes[self.filled..][..BLOCK].fill(0);
        }
        self.next < self.filled
    }
}
} // mod stdin

pub mod stdout {
use crate::engine::{stdin::*, text::*};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::{cell::Cell, io::Write, ptr::addr_of_mut, slice::*};

static mut BYTES: [u8; CAPACITY] = [0; CAPACITY];

static SENT: AtomicUsize = AtomicUsize::new(0);

static USED: AtomicUsize = AtomicUsize::new(0);

static IS_OWNED: AtomicBool = AtomicBool::new(false);

thread_local!(static LIMIT: Cell<usize> = const { Cell::new(0) });

unsafe extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

#[inline(always)]
fn append(most: usize, write: impl FnOnce(&mut [u8]) -> usize) {
    let used = USED.load(Relaxed);
    if used + most >= LIMIT.with(Cell::get) {
        return keep_cursor(|| overflow(most, write));
    }
    let room = unsafe {
        from_raw_parts_mut(addr_of_mut!(BYTES).cast::<u8>().add(used), most)
    };
    USED.store(used + write(room), Release);
}

#[cold]
#[inline(never)]
fn overflow(most: usize, write: impl FnOnce(&mut [u8]) -> usize) {
    if !IS_OWNED.swap(true, Relaxed) {
        flush_at_exit();
        *FLUSH.lock().unwrap() = flush;
        LIMIT.with(|limit| limit.set(CAPACITY));
        return append(most, write);
    }
    let mut bytes = vec![0; most];
    let length = write(&mut bytes);
    send(&bytes[..length]);
}

fn flush_at_exit() {
    extern "C" fn at_exit() {
        flush()
    }
    unsafe { atexit(at_exit) };
    #[cfg(windows)]
    unsafe {
        unsafe extern "system" {
            fn FlsAlloc(at_free: extern "system" fn(usize)) -> u32;
            fn FlsSetValue(slot: u32, value: usize) -> i32;
        }
        extern "system" fn at_free(_: usize) {
            flush()
        }
        FlsSetValue(FlsAlloc(at_free), 1);
    }
}

pub fn flush() {
    send(&[])
}

fn send(more: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    let used = USED.load(Acquire);
    let filled = unsafe { from_raw_parts(addr_of_mut!(BYTES).cast(), used) };
    let waiting = stdout.write_all(&filled[SENT.swap(used, Relaxed)..]);
    let rest = match more {
        [] => stdout.flush(),
        _ => stdout.write_all(more),
    };
    if let Err(error) = waiting.and(rest) {
        eprintln!("error: cannot write the output: {error}");
        unsafe { _exit(1) }
    }
    if LIMIT.with(Cell::get) > 0 {
        SENT.store(0, Relaxed);
        USED.store(0, Relaxed);
    }
}

#[inline(always)]
pub fn print_integer(value: impl Integer, end: &str) {
    append(
        NUMBER_ROOM + end.len(),
        #[inline(always)]
        move |room| {
            let length = format_integer(value, room);
            length + put(&mut room[length..], end.as_bytes())
        },
    )
}
} // mod stdout

mod text {
#[cfg(target_arch = "x86_64")]
mod lanes {
use super::*;
use std::arch::x86_64::*;

#[inline(always)]
pub unsafe fn blank_mask(start: *const u8) -> u64 {
    let lane = |i| (_mm_movemask_epi8(offsets(start.add(i), b'\t', b' ')) as u64) << i;
    !(lane(0) | lane(16) | lane(32) | lane(48))
}

#[inline(always)]
pub unsafe fn parse_digits(start: *const u8, count: usize) -> Option<u64> {
    const KEEP: *const u8 = [0, u128::MAX].as_ptr().cast();
    let keep = |count| _mm_loadu_si128(KEEP.add(count).cast());
    let before = |end| offsets(start.add(end).sub(16), b'0', b'9');
    let first = |count| _mm_and_si128(before(count), keep(count));
    match count {
        1..=16 => join(_mm_setzero_si128(), first(count)).map(|parts| parts.1),
        17..=19 => join(first(count - 16), before(count)).map(|(a, b)| a * E16 + b),
        _ => None,
    }
}

#[inline(always)]
unsafe fn join(top: __m128i, low: __m128i) -> Option<(u64, u64)> {
    if _mm_movemask_epi8(_mm_or_si128(top, low)) != 0 {
        return None;
    }
    let fours = |ones| {
        let twos = _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100))
    };
    let fours = _mm_packs_epi32(fours(low), fours(top));
    let eights = _mm_madd_epi16(fours, _mm_set1_epi32(1 << 16 | 10_000));
    let pair = _mm_cvtsi128_si64(eights) as u64;
    let top = _mm_extract_epi16(fours, 7) as u64;
    Some((top, pair as u32 as u64 * E8 + (pair >> 32)))
}

#[inline(always)]
unsafe fn offsets(lane: *const u8, least: u8, most: u8) -> __m128i {
    let shift = i8::MAX - most as i8;
    let moved = _mm_add_epi8(_mm_loadu_si128(lane.cast()), _mm_set1_epi8(shift));
    _mm_subs_epi8(moved, _mm_set1_epi8(shift + least as i8))
}

#[inline(always)]
pub unsafe fn format_sixteen(high: u64, low: u64) -> [u8; 16] {
    let eights = _mm_set_epi64x(low as _, high as _);
    let high = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi32(109_951_163)), 40);
    let low = _mm_sub_epi64(eights, _mm_mul_epu32(high, _mm_set1_epi32(10_000)));
    let fours = _mm_or_si128(high, _mm_slli_epi64(low, 32));
    let high = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi16(5243)), 3);
    let low = _mm_sub_epi16(fours, _mm_mullo_epi16(high, _mm_set1_epi16(100)));
    let twos = _mm_or_si128(high, _mm_slli_epi32(low, 16));
    let high = _mm_mulhi_epu16(twos, _mm_set1_epi16(6554));
    let excess = _mm_mullo_epi16(high, _mm_set1_epi16((10 << 8) - 1));
    let ones = _mm_sub_epi16(_mm_slli_epi16(twos, 8), excess);
    std::mem::transmute(_mm_or_si128(ones, _mm_set1_epi8(b'0' as i8)))
}
} // mod lanes

#[cfg(not(target_arch = "x86_64"))]
mod lanes {
use super::*;

pub unsafe fn blank_mask(start: *const u8) -> u64 {
    let bit = |i| (is_blank(*start.add(i)) as u64) << i;
    (0..BLOCK).map(bit).sum()
}

pub unsafe fn parse_digits(start: *const u8, count: usize) -> Option<u64> {
    let push = |sum, i| Some(sum * 10 + (*start.add(i) as char).to_digit(10)? as u64);
    matches!(count, 1..=19).then(|| (0..count).try_fold(0, push))?
}

pub unsafe fn format_sixteen(high: u64, low: u64) -> [u8; 16] {
    (format_eight(high) as u128 | (format_eight(low) as u128) << 64).to_le_bytes()
}
} // mod lanes

pub use lanes::*;
use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

pub const BLOCK: usize = 64;

pub const CAPACITY: usize = 1 << 17;

pub const NUMBER_ROOM: usize = 40;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

const E8: u64 = 100_000_000;

const E16: u64 = E8 * E8;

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

#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b'\t'..=b' ')
}

#[cold]
#[inline]
pub fn rarely() {}

pub fn count_lines(bytes: &[u8]) -> u64 {
    let count = |part: &[u8]| part.iter().map(|&b| (b == b'\n') as u8).sum::<u8>();
    bytes.chunks(224).map(count).map(u64::from).sum()
}

pub fn mismatch(line: u64, expected: &dyn Display, token: &[u8]) -> String {
    const SHOWN: usize = 48;
    let found = match token.len() {
        0 => "the end of input".into(),
        1..=SHOWN => format!("{:?}", String::from_utf8_lossy(token)),
        _ => format!("{:?}...", String::from_utf8_lossy(&token[..SHOWN])),
    };
    format!("line {line}: expected {expected}, found {found}")
}

#[inline(always)]
pub unsafe fn parse_integer<T: Integer>(start: *const u8, length: usize) -> Option<T> {
    let minus = (T::SIGNED && *start == b'-') as usize;
    let digits = parse_digits(start.add(minus), length - minus)?;
    if !T::SIGNED {
        return T::try_from(digits).ok();
    }
    let sign = -(minus as i64);
    T::try_from((i64::try_from(digits).ok()? ^ sign) - sign).ok()
}

#[inline(always)]
pub fn format_integer<T: Integer>(value: T, room: &mut [u8]) -> usize {
    let (minus, value): (_, u64) = match (value.try_into(), value.try_into()) {
        (Ok::<i64, _>(n), _) if T::SIGNED => ((n < 0) as usize, n.unsigned_abs()),
        (_, Ok(n)) => (0, n),
        _ => return put(room, value.to_string().as_bytes()),
    };
    room[0] = b'-';
    let mut lead = |digits: u64, count: usize| {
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
        let rest = unsafe { format_sixteen(high - top * E8, low) };
        end + put(&mut room[end..], &rest)
    }
}

#[inline(always)]
pub fn put(room: &mut [u8], bytes: &[u8]) -> usize {
    room[..bytes.len()].copy_from_slice(bytes);
    bytes.len()
}

#[inline(always)]
fn format_eight(value: u64) -> u64 {
    let four = |value| FOUR_DIGITS[value as usize] as u64;
    four(value / 10_000) | four(value % 10_000) << 32
}

static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [u32::from_le_bytes(*b"0000"); 10_000];
    let mut n = 1;
    while n < table.len() {
        table[n] = table[n / 10] >> 8 | (b'0' as u32 + n as u32 % 10) << 24;
        n += 1;
    }
    table
};
} // mod text

pub mod many_aplusb {
pub const MAX_TERM: u64 = 10_u64.pow(18);

#[inline]
pub fn sum(first: u64, second: u64) -> u64 {
    first + second
}
} // mod many_aplusb
} // mod engine
