//! A window on a stream, from which `input!` and every `Reader` take their tokens.
//!
//! The usual token is parsed where it lies. Every other token, each refill and each error goes
//! through plain code. This file is in nearly every submission and is compiled after every edit, so
//! it calls little of std that is generic, and allocates nothing.

mod lines;
#[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
mod sharing;
mod words;

use super::text::*;

/// Where a [`Buffer`] gets its bytes.
pub trait Source {
    /// Fills the start of `room`, and says how far. It gives 0 only at the end or for an error.
    fn fill(&mut self, room: &mut [u8]) -> usize;
}

pub struct Buffer<S> {
    pub source: S,
    /// A block of what was read before, the input, and a block of NUL, where no token can end.
    pub bytes: [u8; CAPACITY + 2 * BLOCK],
    /// The unread part of the input is `next..filled`.
    pub next: usize,
    filled: usize,
    /// Bit `i` is set if a token is known to have its last byte at `next + i`. Then a token starts
    /// at `next`, and one blank parts each from the one after.
    pub ends: u64,
    /// How many lines came before `bytes`.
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

    /// The next token's start and the offset of its last byte, if that is within a block.
    #[inline(always)]
    fn peek(&mut self) -> Option<(*const u8, usize)> {
        let input = self.bytes[BLOCK..].as_ptr();
        if self.ends == 0 {
            rarely();
            // SAFETY: a block follows every place in the input.
            let mut blanks = unsafe { blank_mask(input.add(self.next)) };
            if blanks & (blanks << 1 | 1) != 0 {
                // Spare blanks are skipped if they come first, and otherwise end this search.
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

    /// Moves past what [`peek`](Self::peek) found, and one blank.
    fn pass(&mut self, last: usize) {
        (self.next, self.ends) = (self.next + last + 2, self.ends >> 2 >> last);
    }

    /// Takes an integer from `least` to `most`, if it is at hand and fits an `i64`, with no plus sign.
    #[inline(always)]
    pub fn quick_integer<T: Integer>(&mut self, least: T, most: T) -> Option<T> {
        let (start, last) = self.peek()?;
        // SAFETY: a block comes before the token.
        let minus = (T::SIGNED && unsafe { *start } == b'-') as usize;
        let digits = unsafe { parse_digits(start.add(minus), last + 1 - minus) }?;
        // Signs follow no pattern, so a branch would often be mispredicted.
        let sign = -(minus as i64);
        let value = T::try_from((i64::try_from(digits).ok()? ^ sign) - sign).ok()?;
        (least <= value && value <= most).then(|| self.pass(last))?;
        Some(value)
    }

    /// Takes a token and the blank after it, and gives its place in `bytes`. At the end of input
    /// the token is empty. One of [`CAPACITY`] bytes may go on.
    pub fn take_token(&mut self) -> std::ops::Range<usize> {
        let mut length = 0;
        while let Some(&byte) = self.unread(length).get(length) {
            match (is_blank(byte), length) {
                (true, 0) => self.next += 1,
                (true, _) => break,
                (_, 2) if self.unread(0)[..3] == *BOM => (self.next, length) = (self.next + 3, 0),
                _ => length += 1,
            }
        }
        let start = BLOCK + self.next;
        self.next = self.filled.min(self.next + length + 1);
        start..start + length
    }

    /// The unread input. If just `seen` bytes of it are at hand, it first appends what one read
    /// gives. Plain code calls this before it moves `next`.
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

    /// The message for a `token`, just taken, that is not what was `expected`.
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
