// Bundled by cargo-solo.
//! Tower of Hanoi (CSES 2165): carry a tower of at most 16 disks from peg 1 to peg 3 in the fewest
//! moves. Print their number, then the two pegs of each.

use engine::hanoi::shortest_solution;
use engine::{input, stdout::print_integer};

fn main() {
    input! { disks: u32 in 1..=16 }
    let moves = shortest_solution(disks);
    print_integer(moves.len(), "\n");
    for step in moves {
        print_integer(step.from as u8 + 1, " ");
        print_integer(step.to as u8 + 1, "\n");
    }
}

#[allow(warnings)]
pub mod engine {
mod buffer {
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
	(@ stdin {u32 in $range:expr}) => { crate::engine::stdin::read_integer::<u32>(crate::engine::source::Bounds::inclusive($range)) };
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

pub fn fail(message: impl std::fmt::Display) -> ! {
	send_answers();
	eprintln!("error: {message}");
	std::process::exit(1)
}
} // mod stdin

pub mod stdout {
#[allow(static_mut_refs)]
mod tuned {
use super::*;
use crate::engine::stdin::*;
use std::io::*;

static mut BYTES: [u8; CAPACITY] = [0; CAPACITY];

static mut USED: usize = CAPACITY + 1;

static mut DIGITS: [u32; 10_000] = [0; 10_000];

extern "C" {
	fn atexit(callback: extern "C" fn()) -> i32;
	fn _exit(status: i32) -> !;
}

#[inline(always)]
pub fn put_text(text: impl AsRef<[u8]>) {
	let text = text.as_ref();
	let room = unsafe { BYTES.get_mut(USED..USED + text.len()) };
	match room {
		Some(room) => unsafe { USED += put(room, text) }
		None => keep_cursor(|| send(text)),
	}
}

#[inline(always)]
pub fn put_number(value: impl Integer) {
	unsafe {
		if USED > CAPACITY - NUMBER_ROOM {
			keep_cursor(flush);
			USED = 0;
		}
		USED += format_integer(value, &mut BYTES[USED..][..NUMBER_ROOM], &DIGITS);
	}
}

pub fn flush() {
	send(&[])
}

#[cold]
fn send(more: &[u8]) {
	extern "C" fn at_exit() {
		flush()
	}
	unsafe {
		if USED > CAPACITY {
			USED = 0;
			fill_digits(&mut DIGITS);
			(FLUSH = flush);
			atexit(at_exit);
		}
		let mut out = stdout();
		let sent = out.write_all(&BYTES[..USED]).and(out.write_all(more));
		if let Err(error) = sent.and(out.flush()) {
			eprintln!("error: cannot write the output: {error}");
			_exit(1)
		}
		USED = 0;
	}
}
} // mod tuned

pub use tuned::*;
use super::text::*;

static mut FLUSH: fn() = || ();

pub(super) fn send_answers() {
	unsafe { FLUSH() }
}

#[inline(always)]
pub fn print_integer(value: impl Integer, end: &str) {
	put_number(value);
	put_text(end);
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

pub fn fill_digits(digits: &mut [u32; 10_000]) {
	digits[0] = 0x3030_3030;
	for n in 1..10_000 {
		digits[n] = digits[n / 10] >> 8 | (b'0' as u32 + n as u32 % 10) << 24;
	}
}

#[inline(always)]
pub fn format_integer<T: Integer>(value: T, room: &mut [u8], digits: &[u32]) -> usize {
	let (minus, value) = match (value.try_into(), value.try_into()) {
		(Ok(n), _) if T::SIGNED => (i64::is_negative(n) as usize, n.unsigned_abs()),
		(_, Ok(n)) => (0, n),
		_ => return put(room, format!("{value}").as_bytes()),
	};
	let four = |n| digits[n as usize] as u64;
	let eight = |n| four(n / 10_000) | four(n % 10_000) << 32;
	room[0] = b'-';
	let mut lead = |text: u64, count| {
		let zeros = (text ^ 0x3f30_3030_3030_3030).trailing_zeros() / 8;
		put(&mut room[minus..], &(text >> (8 * zeros)).to_le_bytes());
		minus + count - zeros as usize
	};
	let end = if value < E8 {
		return lead(eight(value), 8);
	} else if value < E16 {
		lead(eight(value / E8), 8)
	} else {
		let end = lead(four(value / E16), 4);
		end + put(&mut room[end..], &eight(value / E8 % E8).to_le_bytes())
	};
	end + put(&mut room[end..], &eight(value % E8).to_le_bytes())
}

#[inline]
pub fn put(room: &mut [u8], bytes: &[u8]) -> usize {
	room[..bytes.len()].copy_from_slice(bytes);
	bytes.len()
}
} // mod text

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
} // mod hanoi
} // mod engine
