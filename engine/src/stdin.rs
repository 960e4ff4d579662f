//! Standard input, as `input!` reads it.
//!
//! The usual token is parsed where it lies, through the thread's own cursor and without a lock.
//! Every other token, each refill and each error goes through the locked `Buffer`.

use crate::text::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::{cell::Cell, fmt::Display, io::Read, ptr::null, str};

// A place in the buffer, with a block on either side, and a mask of the tokens known to lie ahead:
// bit `i` is set if one has its last byte `i` bytes on. Then a token starts at that place, and one
// blank parts each from the next.
thread_local!(static CURSOR: Cell<(*const u8, u64)> = const { Cell::new((null(), 0)) });

/// The address of the first unread byte. A cursor that is elsewhere is out of date: its thread
/// has not read yet, or another has read since.
static POSITION: AtomicUsize = AtomicUsize::new(1);

/// Sends the answers so far. Printing sets it, so a submission need not hold the writer.
pub static FLUSH: Mutex<fn()> = Mutex::new(|| ());

/// Reads an integer that must lie in `range`.
#[inline(always)]
pub fn read_integer<T: Integer>(range: std::ops::RangeInclusive<T>) -> T {
    if let Some((start, last, ends)) = peek() {
        // SAFETY: a block comes before the token.
        let value = unsafe { parse_integer(start, last + 1) };
        if let Some(value) = value.filter(|n| range.contains(n)) {
            advance(start, last, ends);
            return value;
        }
    }
    let value = read_integer_slowly(*range.start(), *range.end());
    // Storing the cursor on this path too lets the compiler keep it in registers on the other.
    seek(CURSOR.with(Cell::get));
    value
}

/// Reads a float, rounded as `str::parse` rounds it.
#[inline(always)]
pub fn read_float() -> f64 {
    if let Some((start, last, ends)) = peek() {
        // SAFETY: a block comes before the token.
        if let Some(value) = unsafe { parse_decimal(start, last + 1) } {
            advance(start, last, ends);
            return value;
        }
    }
    read_word("a number", |word| word.parse().ok())
}

/// Reads a token through `parse`. If that refuses it, the error says what was `expected`.
#[inline(always)]
pub fn read_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
    if let Some((start, last, ends)) = peek() {
        // SAFETY: a block follows the token's start. It is copied, since `parse` might read on.
        let block: [u8; BLOCK] = unsafe { *start.cast() };
        // SAFETY: this is only called on ASCII.
        let word = || unsafe { str::from_utf8_unchecked(&block[..=last]) };
        if let Some(value) = block.is_ascii().then(word).and_then(&parse) {
            advance(start, last, ends);
            return value;
        }
    }
    read_slowly(&expected, parse)
}

/// Reads the rest of the line, or the next line if a token has just ended this one.
pub fn read_line() -> String {
    let mut buffer = Buffer::lock();
    let mut is_begun = buffer.next > 0 && !b"\n\0".contains(&buffer.bytes[buffer.next - 1]);
    loop {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') && buffer.has_more() {
            line.push(buffer.bytes[buffer.next]);
            buffer.next += 1;
        }
        seek((buffer.bytes[buffer.next..].as_ptr(), 0));
        if !(std::mem::take(&mut is_begun) && line.iter().all(|&byte| is_blank(byte))) {
            return match str::from_utf8(&line) {
                Ok("") | Err(_) => fail(mismatch(buffer.line(), &"a line", &line)),
                Ok(line) => line.trim_end_matches(['\r', '\n']).into(),
            };
        }
    }
}

/// Whether only blanks remain. It waits for the next byte that is not one.
pub fn is_stdin_empty() -> bool {
    peek().is_none() && !Buffer::lock().find_token()
}

/// Prints the answers so far, then `error: MESSAGE` on standard error, and exits with status 1.
pub fn fail(message: impl Display) -> ! {
    FLUSH.lock().unwrap()();
    eprintln!("error: {message}");
    std::process::exit(1)
}

/// The next token's start, the offset of its last byte, and the mask, if it ends within a block.
#[inline(always)]
fn peek() -> Option<(*const u8, usize, u64)> {
    let (mut next, mut ends) = CURSOR.with(Cell::get);
    if POSITION.load(Relaxed) != next as usize {
        return None;
    }
    if ends == 0 {
        rarely();
        // SAFETY: a block follows the cursor, which only moves past blanks, and not into the NULs.
        let mut blanks = unsafe { blank_mask(next) };
        if blanks & (blanks << 1 | 1) != 0 {
            // Spare blanks are skipped if they come first, and otherwise end this search.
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

/// Moves past what [`peek`] found, and one blank.
#[inline(always)]
fn advance(start: *const u8, last: usize, ends: u64) {
    seek((start.wrapping_add(last + 2), ends >> 2 >> last));
}

#[inline(always)]
fn seek(cursor: (*const u8, u64)) {
    POSITION.store(cursor.0 as usize, Relaxed);
    CURSOR.with(|cell| cell.set(cursor));
}

/// Shows the compiler that `call` reads nothing. A loop that reads and prints can then keep the
/// cursor in registers. Loaded from memory, it waits for the previous answer's stores.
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
    /// The input is `bytes[BLOCK..filled]`. The blocks before and after it are NUL, where no token
    /// can end. It is never freed, and is overwritten only if no other thread has a cursor in it.
    bytes: Vec<u8>,
    filled: usize,
    /// Where [`POSITION`] is in `bytes`.
    next: usize,
    /// How many lines came before `bytes`.
    lines: u64,
    /// The address of the only cursor that has been in `bytes`, or 0 if there may be several.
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
        buffer.next = POSITION
            .load(Relaxed)
            .wrapping_sub(start)
            .min(buffer.filled);
        if buffer.owner != CURSOR.with(Cell::as_ptr) as usize {
            buffer.owner = 0;
        }
        buffer
    }

    fn line(&self) -> u64 {
        1 + self.lines + count_lines(&self.bytes[..self.next])
    }

    /// Skips blanks, and returns whether anything follows.
    fn find_token(&mut self) -> bool {
        while self.has_more() {
            self.next += match &self.bytes[self.next..] {
                rest if is_blank(rest[0]) => 1,
                rest if rest.starts_with(BOM) => BOM.len(),
                _ => break,
            };
        }
        seek((self.bytes[self.next..].as_ptr(), 0));
        self.next < self.filled
    }

    /// Takes a token of any length, which is empty at the end of input.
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

    /// Whether there is an unread byte. If need be, it replaces the input by what one read gives.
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
