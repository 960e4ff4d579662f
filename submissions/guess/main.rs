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
use crate::engine::text::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::{cell::Cell, fmt::Display, io::Read, ptr::null, str};

thread_local!(static CURSOR: Cell<(*const u8, u64)> = const { Cell::new((null(), 0)) });

static POSITION: AtomicUsize = AtomicUsize::new(1);

pub static FLUSH: Mutex<fn()> = Mutex::new(|| ());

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
use std::arch::x86_64::*;

#[inline(always)]
pub unsafe fn blank_mask(start: *const u8) -> u64 {
    let lane = |i| (_mm_movemask_epi8(offsets(start.add(i), b'\t', b' ')) as u64) << i;
    !(lane(0) | lane(16) | lane(32) | lane(48))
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
} // mod lanes

pub use lanes::*;
use std::fmt::Display;

pub const BLOCK: usize = 64;

pub const CAPACITY: usize = 1 << 17;

pub const BOM: &[u8] = b"\xef\xbb\xbf";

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
