//! Standard input, as `input!` reads it.
//!
//! The usual token is parsed where it lies, through the thread's own cursor and without a lock.
//! Every other token, each refill and each error goes through the locked [`Buffer`].

use crate::{integer::Integer, scan::*, source::Source};
use std::io::{stdin, ErrorKind, Read, StdinLock};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{cell::Cell, fmt::Display, ptr::null, str, sync::Mutex};

/// How much input is held.
const CAPACITY: usize = 1 << 16;

/// The address of the first unread byte. A cursor that is elsewhere is out of date: its thread
/// has not read yet, or another has read since.
static POSITION: AtomicUsize = AtomicUsize::new(usize::MAX);

thread_local! {
    /// A place in [`Buffer::bytes`] that has a block on either side, and the
    /// [`token_ends`] known to lie ahead.
    static CURSOR: Cell<(*const u8, u64)> = const { Cell::new((null(), 0)) };
}

/// Sends the answers so far. `output!` sets it, so a submission without that has no writer.
pub static FLUSH: Mutex<fn()> = Mutex::new(|| ());

/// Standard input, where `input!` reads unless it is told otherwise.
pub struct Stdin;

impl Source<StdinLock<'static>> for Stdin {
    #[inline(always)]
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        // SAFETY: a block follows the cursor, and ASCII is UTF-8.
        let quickly = |start: *const u8, length| unsafe {
            // A copy, since `parse` might read on.
            let block: [u8; BLOCK] = *start.cast();
            let is_plain = !is_blank(*start) && block.is_ascii();
            is_plain.then(|| parse(str::from_utf8_unchecked(&block[..length])))?
        };
        read(quickly, || read_slowly(&expected, &parse))
    }

    #[inline(always)]
    fn integer<T: Integer>(&mut self, least: T, most: T) -> T {
        let fits = move |value: &T| (least..=most).contains(value);
        // SAFETY: a block comes before the cursor.
        let quickly = |start, length| unsafe { parse_integer(start, length).filter(fits) };
        read(quickly, move || {
            let parse = |word: &str| word.parse().ok().filter(fits);
            read_slowly(&format_args!("an integer from {least} to {most}"), &parse)
        })
    }
}

/// Offers `quickly` the bytes from the cursor to the end of a token, if that is within a block.
/// It must refuse them if they start with a blank.
#[inline(always)]
fn read<T>(quickly: impl Fn(*const u8, usize) -> Option<T>, slowly: impl FnOnce() -> T) -> T {
    let (mut next, mut ends) = CURSOR.with(Cell::get);
    while POSITION.load(Relaxed) == next as usize {
        if ends == 0 {
            rarely();
            // SAFETY: a block follows the cursor, which never moves into the NULs.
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
        // Looking for spare blanks only now costs tidy input nothing.
        rarely();
        // SAFETY: as above.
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
    word.and_then(parse).unwrap_or_else(|| {
        let line = BUFFER.lock().unwrap().line();
        fail(mismatch(line, expected, &token))
    })
}

/// Whether only blanks remain. It waits for the next token.
pub fn is_stdin_empty() -> bool {
    let (next, _) = CURSOR.with(Cell::get);
    // SAFETY: a block follows a cursor that is up to date.
    if POSITION.load(Relaxed) == next as usize && token_ends(unsafe { &*next.cast() }) != 0 {
        return false;
    }
    let is_empty = BUFFER.lock().unwrap().peek().is_empty();
    // The buffer holds the next token, so the cursor must not go on without it.
    CURSOR.with(|cursor| cursor.set((null(), 0)));
    is_empty
}

/// Prints the answers so far, then `error: MESSAGE` on standard error, and exits with status 1.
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
    /// The input is `bytes[BLOCK..filled]`. The blocks before and after it are NUL, where no token
    /// can end. It is never freed, and is overwritten only if no other thread has a cursor in it.
    bytes: &'static mut [u8],
    filled: usize,
    /// The only thread that has read from `bytes`, or 0 if there may be several.
    owner: usize,
    /// How many lines came before `bytes`.
    lines: u64,
    token: Vec<u8>,
}

impl Buffer {
    /// Where [`POSITION`] is in `bytes`.
    fn next(&self) -> usize {
        let start = self.bytes.as_ptr() as usize;
        self.filled.min(POSITION.load(Relaxed).wrapping_sub(start))
    }

    fn line(&self) -> u64 {
        1 + self.lines + count_lines(&self.bytes[..self.next()])
    }

    /// The next token, which stays the next until it is taken. At the end of input it is empty.
    fn peek(&mut self) -> &mut Vec<u8> {
        // No two threads that are alive have the same address for their cursors.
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

    /// Replaces the input by what one read gives, and returns its length.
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
