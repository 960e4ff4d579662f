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
mod buffer {
mod lines {
use super::{Buffer, Source};
use crate::engine::text::*;

impl<S: Source> Buffer<S> {
	#[inline]
	pub fn is_at_end(&mut self) -> bool {
		if self.ends == 0 {
			self.skip_byte_order_mark();
			while self.skip_blank_line() {}
		}
		self.next == self.filled
	}
	fn skip_blank_line(&mut self) -> bool {
		let mut length = 0;
		loop {
			match self.unread(length).get(length) {
				Some(b'\n') => break self.next += length + 1,
				Some(&byte) if is_blank(byte) => length += 1,
				Some(_) => return false,
				None if length == CAPACITY => self.next += std::mem::take(&mut length),
				None => {
					self.next += length;
					return false;
				}
			}
		}
		true
	}
	fn skip_byte_order_mark(&mut self) {
		let is_marked = self.previous() == 0
			&& (0..BOM.len()).all(|at| self.unread(at).get(at) == Some(&BOM[at]));
		if is_marked {
			self.bytes[BLOCK + self.next..][..BOM.len()].fill(0);
			self.next += BOM.len();
		}
	}
	pub(super) fn previous(&self) -> u8 {
		self.bytes[BLOCK + self.next - 1]
	}
}
} // mod lines

mod words {
use super::{Buffer, Source};
use crate::engine::text::*;

impl<S: Source> Buffer<S> {
	#[inline(always)]
	pub fn quick_word(&mut self) -> Option<([u8; BLOCK], usize)> {
		let (start, last) = self.peek()?;
		let block: [u8; BLOCK] = unsafe { *start.cast() };
		block.is_ascii().then(|| self.pass(last))?;
		Some((block, last + 1))
	}
	pub fn take_word(&mut self, word: &mut Vec<u8>) {
		while matches!(self.unread(0), [byte, ..] if is_blank(*byte)) {
			self.next += 1;
		}
		if self.next < self.filled && self.unread(0)[0] == BOM[0] {
			let place = self.take_token();
			word.extend_from_slice(&self.bytes[place.clone()]);
			if place.len() < CAPACITY {
				return;
			}
		}
		self.take_until(is_blank, word);
	}
	pub(super) fn take_until(
		&mut self,
		is_end: impl Fn(u8) -> bool,
		text: &mut Vec<u8>,
	) {
		while let unread @ [_, ..] = self.unread(0) {
			let end = unread.iter().position(|&byte| is_end(byte));
			let length = end.unwrap_or(unread.len());
			text.extend_from_slice(&unread[..length]);
			self.next += length + usize::from(end.is_some());
			if end.is_some() {
				break;
			}
		}
	}
}
} // mod words

use super::text::*;

pub trait Source {
	fn fill(&mut self, room: &mut [u8]) -> usize;
}

pub struct Buffer<S> {
	pub source: S,
	pub bytes: [u8; CAPACITY + 2 * BLOCK],
	pub next: usize,
	filled: usize,
	pub ends: u64,
	lines: usize,
}

impl<S: Source> Buffer<S> {
	pub const fn new(source: S) -> Self {
		Buffer {
			source,
			bytes: [0; CAPACITY + 2 * BLOCK],
			next: 0,
			filled: 0,
			ends: 0,
			lines: 0,
		}
	}
	#[inline(always)]
	fn peek(&mut self) -> Option<(*const u8, usize)> {
		let input = self.bytes[BLOCK..].as_ptr();
		if self.ends == 0 {
			rarely();
			let mut blanks = unsafe { blank_mask(input.add(self.next)) };
			if blanks & (blanks << 1 | 1) != 0 {
				rarely();
				let spare = blanks.trailing_ones() as usize % BLOCK;
				(self.next, blanks) = (self.next + spare, blanks >> spare);
				let pairs = blanks & blanks >> 1;
				blanks &= pairs ^ pairs.wrapping_sub(1);
			}
			self.ends = !blanks & blanks >> 1;
		}
		let last = self.ends.trailing_zeros() as usize;
		(self.ends != 0).then_some((input.wrapping_add(self.next), last))
	}
	fn pass(&mut self, last: usize) {
		(self.next, self.ends) = (self.next + last + 2, self.ends >> 2 >> last);
	}
	#[inline(always)]
	pub fn quick_integer<T: Integer>(&mut self, least: T, most: T) -> Option<T> {
		let (start, last) = self.peek()?;
		let minus = (T::SIGNED && unsafe { *start } == b'-') as usize;
		let digits = unsafe { parse_digits(start.add(minus), last + 1 - minus) }?;
		let sign = -(minus as i64);
		let value = T::try_from((i64::try_from(digits).ok()? ^ sign) - sign).ok()?;
		(least <= value && value <= most).then(|| self.pass(last))?;
		Some(value)
	}
	pub fn take_token(&mut self) -> std::ops::Range<usize> {
		let mut length = 0;
		while let Some(&byte) = self.unread(length).get(length) {
			match (is_blank(byte), length) {
				(true, 0) => self.next += 1,
				(true, _) => break,
				(_, 2) if self.unread(0)[..3] == *BOM => {
					(self.next, length) = (self.next + 3, 0);
				}
				_ => length += 1,
			}
		}
		let start = BLOCK + self.next;
		self.next = self.filled.min(self.next + length + 1);
		start..start + length
	}
	pub fn unread(&mut self, seen: usize) -> &[u8] {
		self.ends = 0;
		if self.next + seen == self.filled {
			self.lines += count_lines(&self.bytes[..self.next]);
			self.bytes.copy_within(self.next..BLOCK + self.filled, 0);
			let room = &mut self.bytes[BLOCK + seen..BLOCK + CAPACITY];
			(self.next, self.filled) = (0, seen + self.source.fill(room));
			self.bytes[BLOCK + self.filled..][..BLOCK].fill(0);
		}
		&self.bytes[BLOCK + self.next..BLOCK + self.filled]
	}
	pub fn mismatch(&self, expected: &str, token: &[u8]) -> String {
		let end = BLOCK + self.next - token.len().min(1);
		let line = 1 + self.lines + count_lines(&self.bytes[..end]);
		let shown = String::from_utf8_lossy(token.get(..48).unwrap_or(token));
		let found = match token.len() {
			0 => "the end of input".into(),
			1..=48 => format!("{shown:?}"),
			_ => format!("{shown:?}..."),
		};
		format!("line {line}: expected {expected}, found {found}")
	}
}
} // mod buffer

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
		match is_stdin_empty() {
			true => None,
			false => Some(self.next_token_unwrap()),
		}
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
mod tuned {
use super::*;
use crate::engine::buffer::*;
use std::io::*;

pub struct Ahead;

impl Source for Ahead {
	fn fill(&mut self, room: &mut [u8]) -> usize {
		send_answers();
		let count = stdin().read(room);
		count.unwrap_or_else(|error| fail(format!("cannot read the input: {error}")))
	}
}

pub fn lock() -> &'static mut Buffer<Ahead> {
	static mut BUFFER: Buffer<Ahead> = Buffer::new(Ahead);
	unsafe { &mut *std::ptr::addr_of_mut!(BUFFER) }
}

pub fn keep_cursor(call: impl FnOnce()) {
	let cursor = (lock().next, lock().ends);
	call();
	(lock().next, lock().ends) = cursor;
}
} // mod tuned

pub(super) use tuned::*;
use super::{stdout::send_answers, text::*};

#[inline(always)]
pub fn read_integer<T: Integer>(range: std::ops::RangeInclusive<T>) -> T {
	let (least, most) = range.into_inner();
	if let Some(value) = lock().quick_integer(least, most) {
		return value;
	}
	let value = read_odd_integer(least, most);
	keep_cursor(|| ());
	value
}

#[cold]
fn read_odd_integer<T: Integer>(least: T, most: T) -> T {
	let input = &mut *lock();
	let place = input.take_token();
	let token = &input.bytes[place];
	let parsed = std::str::from_utf8(token).map(str::parse);
	match parsed {
		Ok(Ok(n)) if least <= n && n <= most && token.len() < CAPACITY => n,
		_ => fail(input.mismatch(&format!("an integer from {least} to {most}"), token)),
	}
}

#[inline(always)]
pub fn read_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
	let word = lock().quick_word();
	match &word {
		Some((block, length)) => {
			let word = unsafe { std::str::from_utf8_unchecked(&block[..*length]) };
			parse(word).unwrap_or_else(|| refuse(expected, word.as_bytes()))
		}
		None => read_odd_word(expected, parse),
	}
}

#[cold]
fn read_odd_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
	let mut token = Vec::new();
	lock().take_word(&mut token);
	let word = std::str::from_utf8(&token).ok().filter(|word| !word.is_empty());
	word.and_then(parse).unwrap_or_else(|| refuse(expected, &token))
}

pub fn is_stdin_empty() -> bool {
	lock().is_at_end()
}

pub fn fail(message: impl std::fmt::Display) -> ! {
	send_answers();
	eprintln!("error: {message}");
	std::process::exit(1)
}

#[cold]
fn refuse(expected: &str, token: &[u8]) -> ! {
	let message = lock().mismatch(expected, token);
	fail(message)
}
} // mod stdin

pub mod stdout {
static mut FLUSH: fn() = || ();

pub(super) fn send_answers() {
	unsafe { FLUSH() }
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
			const SIGNED: bool = Self::MIN != 0;
			const RANGE: RangeInclusive<Self> = Self::MIN..=Self::MAX;
		}
	)*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

pub fn is_blank(byte: u8) -> bool {
	matches!(byte, b'\t'..=b' ')
}

#[cold]
#[inline]
pub fn rarely() {}

pub fn count_lines(bytes: &[u8]) -> usize {
	let count = |part: &[u8]| part.iter().fold(0, |n, &b| n + (b == b'\n') as u8);
	bytes.chunks(224).fold(0, |n, part| n + count(part) as usize)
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
