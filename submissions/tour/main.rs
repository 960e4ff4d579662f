// Bundled by cargo-solo.
//! Tour, a scored problem: the input is the number of points on a grid, then each one's x and y.
//! Print the numbers of the points, from 1, in the order of a round trip. The score is the trip's
//! length along the grid's lines, and less is better.

use engine::tour::{nearest_neighbour, untangle, Point};
use engine::{input, output};

fn main() {
    input! { n: with 1..=1000, places: [(u32, u32); n] }
    let points: Vec<_> = places.into_iter().map(|(x, y)| Point { x, y }).collect();
    let mut tour = nearest_neighbour(&points);
    untangle(&points, &mut tour);
    output!(tour.iter().map(|index| index + 1).collect::<Vec<_>>());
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
} // mod format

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
} // mod integer

mod macros {
#[macro_export]
macro_rules! __engine_input {
    (@ $from:tt []) => {};
    (@ $from:tt [$($name:tt)*] : $kind:tt $(, $($rest:tt)*)?) => {
        let $($name)* = crate::engine::read_value!(@ $from $kind);
        crate::engine::input!(@ $from [] $($($rest)*)?);
    };
    (@ $from:tt $name:tt : with $how:expr $(, $($rest:tt)*)?) => {
        crate::engine::input!(@ $from $name : {$how} $(, $($rest)*)?);
    };
    (@ $from:tt [$($name:tt)*] $next:tt $($rest:tt)*) => {
        crate::engine::input!(@ $from [$($name)* $next] $($rest)*);
    };
    ($($rest:tt)*) => {
        crate::engine::input!(@ (&mut crate::engine::source::Stdin) [] $($rest)*);
    };
}

#[macro_export]
macro_rules! __engine_read_value {
    (@ $from:tt {$how:expr}) => {
        crate::engine::source::RuntimeReadable::read($how, $from)
    };
    (@ $from:tt [$kind:tt; $length:expr]) => {
        crate::engine::source::collect((0..$length).map(|_| crate::engine::read_value!(@ $from $kind)))
    };
    (@ $from:tt ($($kind:tt),* $(,)?)) => {
        ($(crate::engine::read_value!(@ $from $kind),)*)
    };
    (@ $from:tt $kind:ty) => {{
        use crate::engine::source::Readable as _;
        crate::engine::source::Kind::<$kind>::read($from)
    }};
}

#[macro_export]
macro_rules! __engine_output {
    ($value:expr $(,)?) => {
        crate::engine::stdout::print_line(&$value)
    };
}
} // mod macros

pub use crate::__engine_input as input;
pub use crate::__engine_read_value as read_value;
pub use crate::__engine_output as output;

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
} // mod scan

pub mod source {
pub use crate::engine::stdin::Stdin;
use crate::engine::integer::Integer;
use std::io::{BufRead, Read};
use std::{ops::RangeInclusive, str::FromStr};

pub trait Source<R> {
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T;
    fn integer<T: Integer>(&mut self, least: T, most: T) -> T;
}

pub trait Readable {
    type Output;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output;
}

impl<T: FromStr> Readable for T {
    type Output = T;
    #[inline]
    fn read<R, S: Source<R>>(source: &mut S) -> T {
        source.word("a value of the declared type", |word| word.parse().ok())
    }
}

pub struct Kind<T>(T);

impl<T: Integer> Kind<T> {
    #[inline(always)]
    pub fn read<R>(source: &mut impl Source<R>) -> T {
        source.integer(*T::RANGE.start(), *T::RANGE.end())
    }
}

impl<T: Readable> Readable for Kind<T> {
    type Output = T::Output;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> T::Output {
        T::read(source)
    }
}

pub trait RuntimeReadable {
    type Output;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output;
}

impl<T: Integer> RuntimeReadable for RangeInclusive<T> {
    type Output = T;
    #[inline(always)]
    fn read<R, S: Source<R>>(self, source: &mut S) -> T {
        source.integer(*self.start(), *self.end())
    }
}

#[inline]
pub fn collect<T>(values: impl Iterator<Item = T>) -> Vec<T> {
    const MOST_RESERVED: usize = 1 << 20;
    let mut array = Vec::with_capacity(values.size_hint().0.min(MOST_RESERVED));
    values.for_each(|value| array.push(value));
    array
}
} // mod source

mod stdin {
use crate::engine::{integer::Integer, scan::*, source::Source};
use std::io::{stdin, ErrorKind, Read, StdinLock};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{cell::Cell, fmt::Display, ptr::null, str, sync::Mutex};

const CAPACITY: usize = 1 << 16;

static POSITION: AtomicUsize = AtomicUsize::new(usize::MAX);

thread_local! {
    #[ doc= " A place in [`Buffer::bytes`] that has a block on either side, and the"]
    #[ doc= " [`token_ends`] known to lie ahead."]
    static CURSOR: Cell<(*const u8, u64)> = const { Cell::new((null(), 0)) };
}

pub static FLUSH: Mutex<fn()> = Mutex::new(|| ());

pub struct Stdin;

impl Source<StdinLock<'static>> for Stdin {
    #[inline(always)]
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        let quickly = |start: *const u8, length| unsafe {
            let block: [u8; BLOCK] = *start.cast();
            let is_plain = !is_blank(*start) && block.is_ascii();
            is_plain.then(|| parse(str::from_utf8_unchecked(&block[..length])))?
        };
        read(quickly, || read_slowly(&expected, &parse))
    }
    #[inline(always)]
    fn integer<T: Integer>(&mut self, least: T, most: T) -> T {
        let fits = move |value: &T| (least..=most).contains(value);
        let quickly = |start, length| unsafe {
            parse_integer(start, length).filter(fits)
        };
        read(
            quickly,
            move || {
                let parse = |word: &str| word.parse().ok().filter(fits);
                read_slowly(&format_args!("an integer from {least} to {most}"), &parse)
            },
        )
    }
}

#[inline(always)]
fn read<T>(
    quickly: impl Fn(*const u8, usize) -> Option<T>,
    slowly: impl FnOnce() -> T,
) -> T {
    let (mut next, mut ends) = CURSOR.with(Cell::get);
    while POSITION.load(Relaxed) == next as usize {
        if ends == 0 {
            rarely();
            ends = token_ends(unsafe { &*next.cast() });
            if ends == 0 {
                break;
            }
        }
        let last = ends.trailing_zeros() as usize;
        if let Some(value) = quickly(next, last + 1) {
            seek(next.wrapping_add(last + 2), ends >> 2 >> last);
            return value;
        }
        rarely();
        if !is_blank(unsafe { *next }) {
            break;
        }
        (next, ends) = (next.wrapping_add(1), ends >> 1);
        seek(next, ends);
    }
    slowly()
}

#[inline(always)]
fn seek(next: *const u8, ends: u64) {
    POSITION.store(next as usize, Relaxed);
    CURSOR.with(|cursor| cursor.set((next, ends)));
}

#[cold]
fn read_slowly<T>(expected: &dyn Display, parse: &dyn Fn(&str) -> Option<T>) -> T {
    let token = std::mem::take(BUFFER.lock().unwrap().peek());
    let word = str::from_utf8(&token).ok().filter(|word| !word.is_empty());
    word.and_then(parse)
        .unwrap_or_else(|| {
            let line = BUFFER.lock().unwrap().line();
            fail(mismatch(line, expected, &token))
        })
}

pub fn fail(message: impl Display) -> ! {
    FLUSH.lock().unwrap()();
    eprintln!("error: {message}");
    std::process::exit(1)
}

static BUFFER: Mutex<Buffer> = Mutex::new(Buffer {
    bytes: &mut [],
    filled: 0,
    owner: 0,
    lines: 0,
    token: Vec::new(),
});

struct Buffer {
    bytes: &'static mut [u8],
    filled: usize,
    owner: usize,
    lines: u64,
    token: Vec<u8>,
}

impl Buffer {
    fn next(&self) -> usize {
        let start = self.bytes.as_ptr() as usize;
        self.filled.min(POSITION.load(Relaxed).wrapping_sub(start))
    }
    fn line(&self) -> u64 {
        1 + self.lines + count_lines(&self.bytes[..self.next()])
    }
    fn peek(&mut self) -> &mut Vec<u8> {
        let thread = CURSOR.with(Cell::as_ptr) as usize;
        if self.owner != thread {
            self.owner = 0;
        }
        let mut next = self.next();
        loop {
            let rest = &self.bytes[next..self.filled];
            let length = rest.iter().take_while(|&&byte| !is_blank(byte)).count();
            self.token.extend(&rest[..length]);
            if self.token.starts_with(BYTE_ORDER_MARK) {
                self.token.drain(..BYTE_ORDER_MARK.len());
            }
            next += length;
            if next == self.filled {
                next = BLOCK;
                if self.refill(thread) == 0 {
                    break;
                }
            } else if self.token.is_empty() {
                next += 1;
            } else {
                break;
            }
        }
        seek(self.bytes.as_ptr().wrapping_add(next), 0);
        &mut self.token
    }
    fn refill(&mut self, thread: usize) -> usize {
        FLUSH.lock().unwrap()();
        self.lines += count_lines(&self.bytes[..self.filled]);
        if std::mem::replace(&mut self.owner, thread) != thread {
            self.bytes = vec![0; BLOCK + CAPACITY + BLOCK].leak();
        }
        let count = loop {
            match stdin().read(&mut self.bytes[BLOCK..][..CAPACITY]) {
                Ok(count) => break count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => fail(format!("cannot read the input: {error}")),
            }
        };
        self.filled = BLOCK + count;
        self.bytes[self.filled..][..BLOCK].fill(0);
        count
    }
}
} // mod stdin

pub mod stdout {
use crate::engine::{format::*, integer::Integer, stdin::FLUSH};
use std::cell::{Cell, UnsafeCell};
use std::fmt::{Arguments, Display};
use std::io::{stdout, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};

const CAPACITY: usize = 1 << 16;

struct Bytes(UnsafeCell<[u8; CAPACITY]>);

unsafe impl Sync for Bytes {}

static BYTES: Bytes = Bytes(UnsafeCell::new([0; CAPACITY]));

static SENT: AtomicUsize = AtomicUsize::new(0);

static USED: AtomicUsize = AtomicUsize::new(0);

static IS_OWNED: AtomicBool = AtomicBool::new(false);

thread_local! {
    #[ doc= " How far this thread may fill `BYTES`, so that one test finds both the owner and the room."]
    static LIMIT: Cell<usize> = const { Cell::new(0) }
}

thread_local! {
    static OWNER: Owner = Owner
}

struct Owner;

impl Drop for Owner {
    fn drop(&mut self) {
        flush();
        LIMIT.with(|limit| limit.set(0));
        IS_OWNED.store(false, Release);
    }
}

extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

#[inline(always)]
fn append(most: usize, write: impl FnOnce(&mut [u8]) -> usize) -> Option<()> {
    let used = USED.load(Relaxed);
    (used + most < LIMIT.with(Cell::get))
        .then(|| {
            let room = unsafe {
                std::slice::from_raw_parts_mut(start().add(used), most)
            };
            USED.store(used + write(room), Release);
        })
}

#[inline(always)]
fn start() -> *mut u8 {
    BYTES.0.get().cast()
}

#[cold]
fn overflow(text: &str) {
    extern "C" fn flush_at_exit() {
        flush();
    }
    if IS_OWNED.swap(true, Acquire) {
        return send(text);
    }
    unsafe { atexit(flush_at_exit) };
    *FLUSH.lock().unwrap() = flush;
    let _ = OWNER.try_with(|_| LIMIT.with(|limit| limit.set(CAPACITY)));
    text.print();
}

pub fn flush() {
    send("");
}

fn send(more: &str) {
    let mut stdout = stdout().lock();
    let used = USED.load(Acquire);
    let filled = unsafe { std::slice::from_raw_parts(start(), used) };
    let waiting = &filled[SENT.swap(used, Relaxed)..];
    let sent = stdout.write_all(waiting).and(write!(stdout, "{more}"));
    if let Err(error) = sent.and(stdout.flush()) {
        eprintln!("error: cannot write the output: {error}");
        unsafe { _exit(1) }
    }
    if LIMIT.with(Cell::get) > 0 {
        SENT.store(0, Relaxed);
        USED.store(0, Relaxed);
    }
}

pub trait Printable {
    const SEPARATOR: &'static str = " ";
    fn print(&self);
}

#[inline(always)]
pub fn print_line(value: &(impl Printable + ?Sized)) {
    value.print();
    "\n".print();
}

impl Printable for str {
    #[inline(always)]
    fn print(&self) {
        let copy = |room: &mut [u8]| {
            room.copy_from_slice(self.as_bytes());
            self.len()
        };
        append(self.len(), copy).unwrap_or_else(|| overflow(self));
    }
}

#[inline(always)]
fn print_integer(value: impl Integer) {
    let printed = split_sign(value)
        .and_then(|(negative, magnitude)| {
            append(NUMBER_ROOM, |room| { format_integer(room, negative, magnitude) })
        });
    printed.unwrap_or_else(|| print_display(value));
}

#[cold]
fn print_display(value: impl Display) {
    value.to_string().print();
}

#[inline(always)]
fn print_all<T: Printable>(values: impl IntoIterator<Item = T>, separator: &str) {
    for (index, value) in values.into_iter().enumerate() {
        if index > 0 {
            separator.print();
        }
        value.print();
    }
}

macro_rules! printable {
    (impl $generics:tt $($type:ty),+ => $separator:expr, |$value:tt| $print:expr) => {
        $(printable!(@ $generics $type, $separator, $value, $print);)+
    };
    (@ [$($generics:tt)*] $type:ty, $separator:expr, $value:tt, $print:expr) => {
        impl<$($generics)*> Printable for $type {
            const SEPARATOR: &'static str = $separator;
            #[inline(always)]
            fn print(&self) {
                let $value = self;
                $print
            }
        }
    };
}

printable!(impl [] u8, u16, u32, u64, u128, usize => " ", |value| print_integer(*value));

printable!(impl [] i8, i16, i32, i64, i128, isize => " ", |value| print_integer(*value));

printable!(impl [] f32, f64, bool, Arguments<'_> => " ", |value| print_display(value));

printable!(impl [] String => " ", |text| text[..].print());

printable!(impl [] char => "", |letter| letter.encode_utf8(&mut [0; 4])[..].print());

printable!(impl [T: Printable + ?Sized] &T => T::SEPARATOR, |value| T::print(value));

printable!(impl [T: Printable] [T], Vec<T> => "\n", |row| print_all(row, T::SEPARATOR));

printable!(impl [T: Printable, const N: usize] [T; N] => "\n", |row| row[..].print());

macro_rules! printable_tuples {
    ($last:ident) => {};
    ($first:ident $($rest:ident)+) => {
        impl<$first: Printable, $($rest: Printable),+> Printable for ($first, $($rest),+) {
            const SEPARATOR: &'static str = "\n";
            #[inline(always)]
            fn print(&self) {
                let ($first, $($rest),+) = self;
                $first.print();
                $(" ".print(); $rest.print();)+
            }
        }
        printable_tuples!($($rest)+);
    };
}

printable_tuples!(A B C D E F);
} // mod stdout

pub mod tour {
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: u32,
    pub y: u32,
}

impl Point {
    pub fn distance(self, other: Point) -> u64 {
        u64::from(self.x.abs_diff(other.x)) + u64::from(self.y.abs_diff(other.y))
    }
}

pub fn nearest_neighbour(points: &[Point]) -> Vec<usize> {
    let mut tour: Vec<usize> = (0..points.len()).collect();
    for next in 1..tour.len() {
        let here = points[tour[next - 1]];
        let nearest = (next..tour.len())
            .min_by_key(|&at| here.distance(points[tour[at]]));
        tour.swap(next, nearest.unwrap_or(next));
    }
    tour
}

pub fn untangle(points: &[Point], tour: &mut [usize]) {
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for first in 1..tour.len() {
            for last in first + 1..tour.len() {
                let [before, start, end, after] = [
                    first - 1,
                    first,
                    last,
                    (last + 1) % tour.len(),
                ]
                    .map(|at| points[tour[at]]);
                let now = before.distance(start) + end.distance(after);
                if before.distance(end) + start.distance(after) < now {
                    tour[first..=last].reverse();
                    has_improved = true;
                }
            }
        }
    }
}
} // mod tour
} // mod engine
