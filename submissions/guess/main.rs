// Bundled by cargo-solo.
//! Guess the Number (Kattis, interactive): find a secret from 1 to 1000 in ten guesses. After each
//! guess the judge says that the secret is `lower` or `higher`, or that the guess is `correct`.

use engine::guess::{Candidates, Hint};
use engine::{fail, input, marker::Word};

/// The hint in a reply, or none if the guess was correct.
fn parse_reply(word: &str) -> Option<Option<Hint>> {
    match word {
        "lower" => Some(Some(Hint::Lower)),
        "higher" => Some(Some(Hint::Higher)),
        "correct" => Some(None),
        _ => None,
    }
}

fn main() {
    let mut remaining = Candidates::new(1..=1000);
    let mut replies = 0;
    while let Some(candidates) = remaining {
        println!("{}", candidates.best_guess());
        input! { reply: with Word("lower, higher or correct", parse_reply) }
        replies += 1;
        match reply {
            Some(hint) => remaining = candidates.after(hint),
            None => return,
        }
    }
    fail(format!("reply {replies} contradicts the earlier ones"));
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
	(let $from:tt $name:tt : with $how:expr $(, $($rest:tt)*)?) => {
		crate::engine::read_value!(let $from $name : {with $how} $(, $($rest)*)?);
	};
	(let $from:tt [$($name:tt)*] $next:tt $($rest:tt)*) => {
		crate::engine::read_value!(let $from [$($name)* $next] $($rest)*);
	};
	(@ $from:tt {with $how:expr}) => {
		crate::engine::source::read_with($how, crate::engine::read_value!(@ source of $from))
	};
	(@ source of stdin) => { &mut <crate::engine::source::Stdin as Default>::default() };
}
} // mod macros

pub use crate::__engine_input as input;
pub use crate::__engine_read_value as read_value;

pub mod marker {
pub use crate::engine::source::runtime::Word;
} // mod marker

pub mod source {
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
} // mod tuned

pub(super) use tuned::*;
use super::stdout::send_answers;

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
use std::arch::x86_64::*;

#[inline(always)]
pub unsafe fn blank_mask(start: *const u8) -> u64 {
	let lane = |i| (_mm_movemask_epi8(offsets(start.add(i), b'\t', b' ')) as u64) << i;
	!(lane(0) | lane(16) | lane(32) | lane(48))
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
} // mod lanes

pub use lanes::*;

pub const BLOCK: usize = 64;

pub const CAPACITY: usize = 1 << 17;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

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

pub use stdin::fail;

pub mod guess {
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
	Lower,
	Higher,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidates {
	least: u32,
	most: u32,
}

impl Candidates {
	pub fn new(range: RangeInclusive<u32>) -> Option<Candidates> {
		let (least, most) = range.into_inner();
		(least <= most).then_some(Candidates { least, most })
	}
	pub fn best_guess(self) -> u32 {
		self.least + (self.most - self.least) / 2
	}
	pub fn after(self, hint: Hint) -> Option<Candidates> {
		match hint {
			Hint::Lower => {
				Candidates::new(self.least..=self.best_guess().checked_sub(1)?)
			}
			Hint::Higher => {
				Candidates::new(self.best_guess().checked_add(1)?..=self.most)
			}
		}
	}
}
} // mod guess
} // mod engine
