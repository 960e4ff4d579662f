//! Reads tokens and lines.

use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::str::{self, FromStr};

use super::buffer::{Buffer, CAPACITY};
use super::cursor::Cursor;
use super::{Error, Integer, Readable, Result};

/// Reads values that blanks separate, from any [`Read`].
///
/// It waits for no byte past the blank that ends a token, so it suits interactive problems. Blanks
/// are the bytes from tab to space, and a leading byte order mark is skipped.
pub struct Reader<R> {
    // Boxed, so that the slow paths get no pointer to the cursor and it can stay in registers.
    buffer: Box<Buffer<R>>,
    /// Only ever moves over `buffer.bytes`.
    cursor: Cursor,
}

impl<R: Read> Reader<R> {
    /// Wraps `source`, which needs no buffer of its own.
    #[inline(always)]
    pub fn new(source: R) -> Self {
        let buffer = Box::new(Buffer::new(source));
        let cursor = Cursor::at(buffer.next);
        Reader { buffer, cursor }
    }

    /// Reads an integer. It accepts what `str::parse` does.
    #[inline(always)]
    pub fn read_int<T: Integer>(&mut self) -> Result<T> {
        self.read_int_in(T::RANGE)
    }

    /// Reads an integer that must lie in `range`.
    #[inline(always)]
    pub fn read_int_in<T: Integer>(&mut self, range: RangeInclusive<T>) -> Result<T> {
        let (least, most) = range.into_inner();
        // SAFETY: the cursor has only moved over these bytes.
        match unsafe { self.cursor.quick_int(&self.buffer.bytes, least, most) } {
            Some(value) => Ok(value),
            None => self.plainly(|buffer| parse_int(buffer, least, most)),
        }
    }

    /// Reads a float, rounded as `str::parse` rounds it.
    #[inline]
    pub fn read_float(&mut self) -> Result<f64> {
        self.read_any_float()
    }

    #[inline]
    pub(super) fn read_any_float<T: FromStr>(&mut self) -> Result<T> {
        let token = self.next_token(CAPACITY)?;
        let value = as_text(&self.buffer.bytes[token]).and_then(|text| text.parse().ok());
        value.ok_or_else(|| self.unexpected("a number"))
    }

    /// Reads one byte that is not blank, and leaves the rest of its token.
    #[inline]
    pub fn read_byte(&mut self) -> Result<u8> {
        let place = self.plainly(Buffer::take_byte)?;
        let byte = self.buffer.bytes[place].first().copied();
        byte.ok_or_else(|| self.unexpected("a character"))
    }

    /// Reads a token of any length, as bytes.
    #[inline]
    pub fn read_bytes(&mut self) -> Result<&[u8]> {
        let token = self.next_token(usize::MAX)?;
        if token.is_empty() {
            return Err(self.unexpected("a word"));
        }
        Ok(&self.buffer.bytes[token])
    }

    /// Reads a token of any length, as UTF-8.
    #[inline]
    pub fn read_word(&mut self) -> Result<&str> {
        let token = self.next_token(usize::MAX)?;
        self.text_at(token, "a word")
    }

    /// Reads the rest of the line or, if that is blank, the next line that is not.
    /// The line's end is dropped, and its spaces and tabs are kept.
    #[inline]
    pub fn read_line(&mut self) -> Result<&str> {
        let line = self.plainly(Buffer::take_line)?;
        self.text_at(line, "a line")
    }

    /// Reads the rest of the line, or the next line if a token has just ended this one. Unlike
    /// [`read_line`](Self::read_line), it may give an empty line.
    pub fn read_any_line(&mut self) -> Result<&str> {
        let line = self.plainly(Buffer::take_any_line)?;
        as_text(&self.buffer.bytes[line]).ok_or_else(|| self.unexpected("UTF-8 text"))
    }

    /// Reads any [`Readable`] value, such as a tuple.
    #[inline(always)]
    pub fn read_value<T: Readable>(&mut self) -> Result<T> {
        T::read_from(self)
    }

    /// Reads `count` values. Memory follows the values that arrive, so a wild `count` is harmless.
    #[inline]
    pub fn read_vec<T: Readable>(&mut self, count: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        while values.len() < count {
            if values.len() == values.capacity() {
                values.reserve_exact(values.len().max(1024).min(count - values.len()));
            }
            values.push(T::read_from(self)?);
        }
        Ok(values)
    }

    /// Whether only blanks remain. It waits for the next byte that is not one.
    #[inline]
    pub fn at_end(&mut self) -> Result<bool> {
        Ok(!self.cursor.sees_token() && self.plainly(Buffer::only_blanks_remain)?)
    }

    /// The error for rejecting what was just read: `line 3: expected EXPECTED, found "TOKEN"`.
    #[inline(always)]
    pub fn unexpected(&self, expected: impl Display) -> Error {
        self.buffer.mismatch(self.cursor.place(), &expected)
    }

    #[inline(always)]
    fn next_token(&mut self, longest: usize) -> Result<Range<usize>> {
        // SAFETY: the cursor has only moved over these bytes.
        match unsafe { self.cursor.quick_token(&self.buffer.bytes) } {
            Some(token) => Ok(token),
            None => self.plainly(|buffer| buffer.take_token(longest)),
        }
    }

    /// Hands the reading over to the buffer for one step.
    #[inline(always)]
    fn plainly<T>(&mut self, step: impl FnOnce(&mut Buffer<R>) -> Result<T>) -> Result<T> {
        self.buffer.next = self.cursor.place();
        // The step may move the bytes, and then panic.
        self.cursor = Cursor::at(self.buffer.next);
        let result = step(&mut self.buffer);
        self.cursor = Cursor::at(self.buffer.next);
        result
    }

    #[inline(always)]
    fn text_at(&self, place: Range<usize>, expected: &str) -> Result<&str> {
        match as_text(&self.buffer.bytes[place]) {
            Some("") => Err(self.unexpected(expected)),
            Some(text) => Ok(text),
            None => Err(self.unexpected("UTF-8 text")),
        }
    }
}

#[cold]
#[inline(never)]
fn parse_int<T: Integer>(buffer: &mut Buffer<impl Read>, least: T, most: T) -> Result<T> {
    let token = buffer.take_token(CAPACITY)?;
    match str::from_utf8(&buffer.bytes[token]).map(str::parse) {
        Ok(Ok(value)) if least <= value && value <= most => Ok(value),
        _ => Err(buffer.mismatch(buffer.next, &format!("an integer from {least} to {most}"))),
    }
}

#[inline(always)]
fn as_text(bytes: &[u8]) -> Option<&str> {
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8. On short tokens this test is much the quicker.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    str::from_utf8(bytes).ok()
}
