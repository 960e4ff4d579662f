// Bundled by cargo-solo.
//! Flying chess (HDOJ 2240): Lele and Yueyue race from the first cell to the last, taking turns
//! with one predictable die. A roll that overshoots bounces back, a flight cell sends a player on
//! until a plain cell, and coming to rest on the other player sends them back to the start.
//!
//! Each case is the number of cells, the die's three constants, and the cells: `N` for a plain one,
//! `GX` for a flight to cell X. Print who first comes to rest on the last cell.

use engine::flying_chess::{Board, Cell, Die, MIN_CELLS};
use engine::{fail, input, is_stdin_empty, marker::Word};

const MAX_CELLS: usize = 199;
const MAX_CONSTANT: u64 = 1 << 31;

fn main() {
    for case in (1_u64..).take_while(|_| !is_stdin_empty()) {
        input! {
            count: usize in MIN_CELLS..=MAX_CELLS,
            multiplier: u64 in 0..=MAX_CONSTANT,
            increment: u64 in 0..=MAX_CONSTANT,
            seed: u64 in 0..=MAX_CONSTANT,
            cells: [with Word("a cell (N or GX)", Cell::from_word); count],
        }
        let die = Die::new(multiplier, increment, seed);
        match Board::new(cells).and_then(|board| board.winner(die)) {
            Ok(winner) => println!("{}", winner.name()),
            Err(error) => fail(format!("case {case}: {error}")),
        }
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
    (let $from:tt $name:tt : $($type:ident)::+ in $range:expr $(, $($rest:tt)*)?) => {
        crate::engine::read_value!(let $from $name : {$($type)::+ in $range} $(, $($rest)*)?);
    };
    (let $from:tt [$($name:tt)*] $next:tt $($rest:tt)*) => {
        crate::engine::read_value!(let $from [$($name)* $next] $($rest)*);
    };
    (@ stdin {u64 in $range:expr}) => { crate::engine::stdin::read_integer::<u64>(crate::engine::source::Bounds::inclusive($range)) };
    (@ stdin {usize in $range:expr}) => { crate::engine::stdin::read_integer::<usize>(crate::engine::source::Bounds::inclusive($range)) };
    (@ $from:tt {with $how:expr}) => {
        crate::engine::source::read_with($how, crate::engine::read_value!(@ source of $from))
    };
    (@ source of stdin) => { &mut <crate::engine::source::Stdin as Default>::default() };
    (@ $from:tt [$kind:tt; $length:expr]) => {
        crate::engine::source::collect((0..$length).map(|_| crate::engine::read_value!(@ $from $kind)))
    };
    (@ $from:tt [with $how:expr; $length:expr]) => {
        crate::engine::read_value!(@ $from [{with $how}; $length])
    };
}
} // mod macros

pub use crate::__engine_input as input;
pub use crate::__engine_read_value as read_value;

pub mod marker {
pub use crate::engine::source::runtime::Word;
} // mod marker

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

pub(super) mod runtime {
use super::Source;
use std::io::BufRead;

pub trait RuntimeReadable {
    type Output;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output;
}

#[inline(always)]
pub fn read_with<R: BufRead, S: Source<R>, T: RuntimeReadable>(
    how: T,
    source: &mut S,
) -> T::Output {
    how.read(source)
}

pub struct Word<'a, T, F: Fn(&str) -> Option<T>>(pub &'a str, pub F);

impl<T, F: Fn(&str) -> Option<T>> RuntimeReadable for Word<'_, T, F> {
    type Output = T;
    #[inline(always)]
    fn read<R, S: Source<R>>(self, source: &mut S) -> T {
        source.word(self.0, self.1)
    }
}
} // mod runtime

mod streams {
use super::Source;
use crate::engine::stdin::{is_stdin_empty, read_word};
use std::io::{BufRead, StdinLock};

#[derive(Default)]
pub struct Stdin(String);

impl Source<StdinLock<'static>> for Stdin {
    fn next_token(&mut self) -> Option<&str> {
        (!is_stdin_empty()).then(|| self.next_token_unwrap())
    }
    fn is_empty(&mut self) -> bool {
        is_stdin_empty()
    }
    fn next_token_unwrap(&mut self) -> &str {
        self.0 = read_word("a word", |word| Some(word.to_owned()));
        &self.0
    }
    #[inline(always)]
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        read_word(expected, parse)
    }
}

impl<R: BufRead, S: Source<R>> Source<R> for &mut S {
    fn next_token(&mut self) -> Option<&str> {
        (**self).next_token()
    }
    fn is_empty(&mut self) -> bool {
        Source::is_empty(&mut **self)
    }
    fn next_token_unwrap(&mut self) -> &str {
        (**self).next_token_unwrap()
    }
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        (**self).word(expected, parse)
    }
}
} // mod streams

use crate::engine::stdin::fail;
pub use bounds::Bounds;
pub use runtime::read_with;
pub use streams::Stdin;

pub trait Source<R> {
    fn next_token(&mut self) -> Option<&str>;
    fn is_empty(&mut self) -> bool;
    fn next_token_unwrap(&mut self) -> &str {
        (self.next_token()).unwrap_or_else(|| fail("the input has ended"))
    }
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        let word = self.next_token_unwrap();
        parse(word)
            .unwrap_or_else(|| fail(format!("expected {expected}, found {word:?}")))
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

#[inline(always)]
pub fn read_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
    if let Some((start, last, ends)) = peek() {
        let block: [u8; BLOCK] = unsafe { *start.cast() };
        let word = || unsafe { str::from_utf8_unchecked(&block[..=last]) };
        if let Some(value) = block.is_ascii().then(word).and_then(&parse) {
            advance(start, last, ends);
            return value;
        }
    }
    read_slowly(&expected, parse)
}

pub fn is_stdin_empty() -> bool {
    peek().is_none() && !Buffer::lock().find_token()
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
    fn find_token(&mut self) -> bool {
        while self.has_more() {
            self.next
                += match &self.bytes[self.next..] {
                    rest if is_blank(rest[0]) => 1,
                    rest if rest.starts_with(BOM) => BOM.len(),
                    _ => break,
                };
        }
        seek((self.bytes[self.next..].as_ptr(), 0));
        self.next < self.filled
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
} // mod lanes

pub use lanes::*;
use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

pub const BLOCK: usize = 64;

pub const CAPACITY: usize = 1 << 17;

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
} // mod text

pub use stdin::{fail, is_stdin_empty};

pub mod flying_chess {
use std::fmt;

pub const MIN_CELLS: usize = FACES + 1;

const FACES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Plain,
    Flight(usize),
}

impl Cell {
    pub fn from_word(word: &str) -> Option<Cell> {
        match word.strip_prefix(['G', 'g']) {
            Some(target) => target.parse().ok().map(Cell::Flight),
            None => word.eq_ignore_ascii_case("N").then_some(Cell::Plain),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Lele,
    Yueyue,
}

impl Player {
    pub fn name(self) -> &'static str {
        match self {
            Player::Lele => "Lele",
            Player::Yueyue => "Yueyue",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Die {
    multiplier: usize,
    increment: usize,
    previous: usize,
}

impl Die {
    pub fn new(multiplier: u64, increment: u64, seed: u64) -> Die {
        let reduce = |value| (value % FACES as u64) as usize;
        Die {
            multiplier: reduce(multiplier),
            increment: reduce(increment),
            previous: reduce(seed),
        }
    }
    fn roll(&mut self) -> usize {
        self.previous = (self.multiplier * self.previous + self.increment) % FACES + 1;
        self.previous
    }
}

#[derive(Clone, Debug)]
pub struct Board {
    cells: Vec<Cell>,
}

impl Board {
    pub fn new(cells: Vec<Cell>) -> Result<Board, GameError> {
        if cells.len() < MIN_CELLS {
            return Err(GameError::TooFewCells);
        }
        for (from, &cell) in cells.iter().enumerate() {
            match cell {
                Cell::Flight(_) if from == 0 || from == cells.len() - 1 => {
                    return Err(GameError::FlightFromEnd { from });
                }
                Cell::Flight(to) if to >= cells.len() => {
                    return Err(GameError::FlightOffBoard {
                        from,
                        to,
                    });
                }
                _ => {}
            }
        }
        Ok(Board { cells })
    }
    pub fn winner(&self, mut die: Die) -> Result<Player, GameError> {
        let (mut mover, mut waiter) = ((Player::Lele, 0), (Player::Yueyue, 0));
        let states = 2 * FACES as u64 * (self.cells.len() as u64).pow(2);
        for _ in 0..states {
            let (player, place) = mover;
            let place = self.fly(self.walk(place, die.roll()))?;
            if place == self.goal() {
                return Ok(player);
            }
            if place == waiter.1 {
                waiter.1 = 0;
            }
            (mover, waiter) = (waiter, (player, place));
        }
        Err(GameError::Endless)
    }
    fn goal(&self) -> usize {
        self.cells.len() - 1
    }
    fn walk(&self, from: usize, steps: usize) -> usize {
        self.goal() - self.goal().abs_diff(from + steps)
    }
    fn fly(&self, from: usize) -> Result<usize, GameError> {
        let mut place = from;
        for _ in 0..self.cells.len() {
            match self.cells[place] {
                Cell::Plain => return Ok(place),
                Cell::Flight(to) => place = to,
            }
        }
        Err(GameError::FlightLoop { from })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameError {
    TooFewCells,
    FlightFromEnd { from: usize },
    FlightOffBoard { from: usize, to: usize },
    FlightLoop { from: usize },
    Endless,
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooFewCells => write!(f, "a board needs {MIN_CELLS} cells"),
            Self::FlightFromEnd { from } => {
                write!(f, "cell {from} is an end and must be plain")
            }
            Self::FlightOffBoard { from, to } => {
                write!(f, "cell {from} flies to {to}, which is off the board")
            }
            Self::FlightLoop { from } => {
                write!(f, "the flights from cell {from} never land")
            }
            Self::Endless => write!(f, "the game repeats for ever"),
        }
    }
}

impl std::error::Error for GameError {}
} // mod flying_chess
} // mod engine
