//! The plain half of the reader: it refills, handles every odd case, and words the errors.

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::Range;

use super::{Error, Result};
use crate::text::{count_lines, is_blank, mismatch, BLOCK, BOM};

/// How much input is held, unless a longer word or line needs more.
pub const CAPACITY: usize = 1 << 16;

/// A window on the input.
pub struct Buffer<R> {
    source: R,
    /// The input is `bytes[BLOCK..filled]`, and the block after it is NUL, where no token can end.
    /// Unchecked loads rely on this: the vector never shrinks, and its last block is always NUL.
    pub bytes: Vec<u8>,
    filled: usize,
    /// The first unread byte.
    pub next: usize,
    /// What the last method took, and where it left `next`.
    taken: (Range<usize>, usize),
    lines_dropped: u64,
    started: bool,
    ended: bool,
}

impl<R: Read> Buffer<R> {
    pub fn new(source: R) -> Self {
        Buffer {
            source,
            bytes: vec![0; BLOCK + CAPACITY + BLOCK],
            filled: BLOCK,
            next: BLOCK,
            taken: (BLOCK..BLOCK, BLOCK),
            lines_dropped: 0,
            started: false,
            ended: false,
        }
    }

    /// Takes a token and the blank after it. At the end of input the token is empty.
    /// One of `longest` bytes is an error.
    #[cold]
    pub fn take_token(&mut self, longest: usize) -> Result<Range<usize>> {
        self.skip_blanks()?;
        let length = self.measure(longest, |byte| !is_blank(byte))?;
        let token = self.take(length, length + 1);
        if length >= longest {
            return Err(self.mismatch(self.next, &"a number"));
        }
        Ok(token)
    }

    /// Takes a byte that is not blank, or nothing at the end of input.
    pub fn take_byte(&mut self) -> Result<Range<usize>> {
        self.skip_blanks()?;
        Ok(self.take(usize::from(self.next < self.filled), 1))
    }

    /// Takes the next line that is not blank, without its end, or nothing at the end of input.
    pub fn take_line(&mut self) -> Result<Range<usize>> {
        if self.only_blanks_remain()? {
            return self.take_byte();
        }
        let length = self.measure(usize::MAX, |byte| byte != b'\n')?;
        let line = self.bytes[self.next..][..length].iter();
        let ending = line.rev().take_while(|byte| b"\r\x1a".contains(byte));
        Ok(self.take(length - ending.count(), length))
    }

    /// Takes the rest of the line or, if a token has ended this one, the next.
    pub fn take_any_line(&mut self) -> Result<Range<usize>> {
        let is_begun = !b"\n\0".contains(&self.bytes[self.next - 1]);
        let length = self.measure(usize::MAX, |byte| byte != b'\n')?;
        if self.next == self.filled {
            self.take(0, 0);
            return Err(self.mismatch(self.next, &"a line"));
        }
        let line = &self.bytes[self.next..][..length];
        let is_over = is_begun && line.iter().all(|&byte| is_blank(byte));
        let line = self.take(length - line.ends_with(b"\r") as usize, length + 1);
        match is_over && self.bytes[self.next - 1] == b'\n' {
            true => self.take_any_line(),
            false => Ok(line),
        }
    }

    /// Skips blank lines, though not the indent of the line after them.
    pub fn only_blanks_remain(&mut self) -> Result<bool> {
        loop {
            let indent = self.measure(usize::MAX, |byte| is_blank(byte) && byte != b'\n')?;
            if self.bytes[self.next + indent] != b'\n' {
                return Ok(self.next + indent == self.filled);
            }
            self.take(0, indent + 1);
        }
    }

    fn skip_blanks(&mut self) -> Result {
        while (self.next < self.filled || self.refill()?) && is_blank(self.bytes[self.next]) {
            self.next += 1;
        }
        Ok(())
    }

    /// How many bytes from `next`, up to `most`, pass `test`. They are then all in the buffer.
    fn measure(&mut self, most: usize, test: impl Fn(u8) -> bool) -> Result<usize> {
        let mut length = 0;
        loop {
            let fresh = self.bytes[self.next + length..self.filled].iter();
            length += fresh.take_while(|&&byte| test(byte)).count();
            if length >= most || self.next + length < self.filled || !self.refill()? {
                return Ok(length);
            }
        }
    }

    /// The next `length` bytes. Reading resumes `step` bytes from their start.
    fn take(&mut self, length: usize, step: usize) -> Range<usize> {
        let range = self.next..self.next + length;
        self.next = self.filled.min(self.next + step);
        self.taken = (range.clone(), self.next);
        range
    }

    /// Drops what has been read and appends what one read gives. Returns whether that was anything.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        if self.next > BLOCK {
            self.lines_dropped += count_lines(&self.bytes[BLOCK..self.next]);
            self.bytes
                .copy_within(self.next..self.filled + BLOCK, BLOCK);
            self.filled -= self.next - BLOCK;
            self.next = BLOCK;
            self.take(0, 0);
        }
        let kept = if self.started { self.filled } else { BLOCK };
        while !self.ended && (self.filled == kept || !self.started) {
            self.append()?;
            if !self.started {
                self.drop_byte_order_mark();
            }
        }
        Ok(self.filled > kept)
    }

    fn append(&mut self) -> Result {
        if self.filled + BLOCK == self.bytes.len() {
            self.bytes.resize(self.bytes.len() + CAPACITY, 0);
        }
        let limit = self.bytes.len() - BLOCK;
        // The source may be waiting for an answer that `output!` still holds.
        crate::stdin::FLUSH.lock().unwrap()();
        let outcome = self.source.read(&mut self.bytes[self.filled..limit]);
        self.filled += outcome.as_ref().unwrap_or(&0);
        self.ended = matches!(outcome, Ok(0));
        self.bytes[self.filled..][..BLOCK].fill(0);
        match outcome {
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                Err(format!("cannot read the input: {error}").into())
            }
            _ => Ok(()),
        }
    }

    fn drop_byte_order_mark(&mut self) {
        let input = &self.bytes[BLOCK..self.filled];
        self.started = self.ended || input.len() >= BOM.len() || !BOM.starts_with(input);
        if input.starts_with(BOM) {
            self.bytes.copy_within(BLOCK + BOM.len().., BLOCK);
            self.filled -= BOM.len();
        }
    }

    /// The error for finding what was read just before `next`, in place of `expected`.
    #[cold]
    pub fn mismatch(&self, next: usize, expected: &dyn Display) -> Error {
        let mut place = self.taken.0.clone();
        if next != self.taken.1 {
            // The cursor has since taken a token and one blank.
            let before = self.bytes[self.taken.1..next - 1].iter().rev();
            place = next - 1 - before.take_while(|&&byte| !is_blank(byte)).count()..next - 1;
        }
        let line = 1 + self.lines_dropped + count_lines(&self.bytes[BLOCK..place.start]);
        mismatch(line, expected, &self.bytes[place]).into()
    }
}
