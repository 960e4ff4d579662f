//! Reads tokens and lines.

use std::fmt::Display;
use std::io::{self, ErrorKind, Read};
use std::ops::RangeInclusive;
use std::str::{self, FromStr};

use super::{standard, Error, Integer, Readable, Result};
use crate::buffer::{Buffer, Source};
use crate::text::CAPACITY;

/// Reads values that blanks separate, from any [`Read`]. A reader of standard input shares it with
/// `input!`, `stdin()` and any other reader.
///
/// It waits for no byte past the blank that ends a token, so it suits interactive problems. Blanks
/// are the bytes from tab to space, and a leading byte order mark is skipped.
pub struct Reader<R> {
    /// `None` for standard input.
    own: Option<Box<Buffer<Outside<R>>>>,
    /// The last thing read, unless that was a number that the buffer parsed where it lay.
    text: Vec<u8>,
    has_text: bool,
}

struct Outside<R> {
    stream: R,
    /// Why the stream has seemed to end. It waits for the method that was reading.
    failure: Option<io::Error>,
}

impl<R: Read> Source for Outside<R> {
    fn fill(&mut self, room: &mut [u8]) -> usize {
        crate::stdout::send_answers();
        while self.failure.is_none() && !room.is_empty() {
            match self.stream.read(room) {
                Ok(count) => return count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(error),
            }
        }
        0
    }
}

/// Takes one step on the buffer that a reader reads from.
macro_rules! with_buffer {
    ($own:expr, |$buffer:ident| $step:expr) => {
        match $own {
            None => with_buffer!(@ crate::stdin::lock(), $buffer, $step),
            #[cfg(all(solo_owns_stdin, solo_threads_take_turns))]
            Some($buffer) => $step,
            #[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
            Some($buffer) => match standard::as_stdin_lock(&mut $buffer.source.stream) {
                Some(lock) => with_buffer!(@ crate::stdin::lock_through(lock), $buffer, $step),
                None => $step,
            },
        }
    };
    (@ $turn:expr, $buffer:ident, $step:expr) => {{
        let $buffer = &mut *$turn;
        $step
    }};
}

impl<R: Read> Reader<R> {
    /// Wraps `source`, which needs no buffer of its own.
    #[cfg_attr(
        solo_owns_stdin,
        doc = "Given std's handle, it reads as `input!` does."
    )]
    #[inline]
    pub fn new(source: R) -> Self {
        Self::of(Some(source).filter(|source| !standard::is_stdin(source)))
    }

    /// A reader of `source`, or else of standard input.
    #[inline]
    pub(super) fn of(source: Option<R>) -> Self {
        Reader {
            own: source.map(|stream| {
                Box::new(Buffer::new(Outside {
                    stream,
                    failure: None,
                }))
            }),
            text: Vec::new(),
            has_text: true,
        }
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
        self.has_text = false;
        match with_buffer!(&mut self.own, |buffer| buffer.quick_integer(least, most)) {
            Some(value) => Ok(value),
            None => self.read_odd_int(least, most),
        }
    }

    #[cold]
    #[inline(never)]
    fn read_odd_int<T: Integer>(&mut self, least: T, most: T) -> Result<T> {
        let value = self.read_number()?.filter(|n| (least..=most).contains(n));
        value.ok_or_else(|| self.unexpected(format_args!("an integer from {least} to {most}")))
    }

    /// Reads a float, rounded as `str::parse` rounds it.
    #[inline]
    pub fn read_float(&mut self) -> Result<f64> {
        self.read_any_float()
    }

    #[inline]
    pub(super) fn read_any_float<T: FromStr>(&mut self) -> Result<T> {
        self.read_number()?
            .ok_or_else(|| self.unexpected("a number"))
    }

    fn read_number<T: FromStr>(&mut self) -> Result<Option<T>> {
        self.take_token(true)?;
        if self.text.len() == CAPACITY {
            return Err(self.unexpected("a number"));
        }
        Ok(as_text(&self.text).and_then(|text| text.parse().ok()))
    }

    /// Reads one byte that is not blank, and leaves the rest of its token.
    pub fn read_byte(&mut self) -> Result<u8> {
        let byte = with_buffer!(&mut self.own, |buffer| buffer.take_byte());
        self.clear_text();
        self.check_stream()?;
        self.text.extend(byte);
        byte.ok_or_else(|| self.unexpected("a character"))
    }

    /// Reads a token of any length, as bytes.
    #[inline]
    pub fn read_bytes(&mut self) -> Result<&[u8]> {
        self.take_token(false)?;
        match self.text.is_empty() {
            true => Err(self.unexpected("a word")),
            false => Ok(&self.text),
        }
    }

    /// Reads a token of any length, as UTF-8.
    #[inline]
    pub fn read_word(&mut self) -> Result<&str> {
        self.read_bytes()?;
        self.utf8_text()
    }

    /// Reads the rest of the line or, if that is blank, the next line that is not.
    /// The line's end is dropped, and its spaces and tabs are kept.
    pub fn read_line(&mut self) -> Result<&str> {
        self.take_line(true)
    }

    /// Reads the rest of the line, or the next line if a token has just ended this one. Unlike
    /// [`read_line`](Self::read_line), it may give an empty line.
    pub fn read_any_line(&mut self) -> Result<&str> {
        self.take_line(false)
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
        let is_at_end = with_buffer!(&mut self.own, |buffer| buffer.is_at_end());
        match self.own.as_mut().and_then(|own| own.source.failure.take()) {
            Some(cause) => Err(unreadable(cause)),
            None => Ok(is_at_end),
        }
    }

    /// The error for rejecting what was just read: `line 3: expected EXPECTED, found "TOKEN"`.
    #[cold]
    pub fn unexpected(&self, expected: impl Display) -> Error {
        let expected = expected.to_string();
        match &self.own {
            Some(own) if !standard::is_borrowed_lock::<R>() => self.mismatch(own, &expected),
            #[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
            // SAFETY: the reader borrows the lock.
            Some(_) => self.mismatch(unsafe { crate::stdin::view() }, &expected),
            _ => self.mismatch(&*crate::stdin::lock(), &expected),
        }
    }

    fn mismatch(&self, buffer: &Buffer<impl Source>, expected: &str) -> Error {
        let text = match self.has_text {
            true => &self.text,
            false => buffer.last_token(),
        };
        buffer.mismatch(expected, text).into()
    }

    fn clear_text(&mut self) {
        self.text.clear();
        self.has_text = true;
    }

    /// The error that cut the last step short, if any. What the step took can then be read again.
    #[inline]
    fn check_stream(&mut self) -> Result {
        if let Some(own) = &mut self.own {
            if let Some(cause) = own.source.failure.take() {
                own.put_back(self.text.len());
                return Err(unreadable(cause));
            }
        }
        Ok(())
    }

    /// A number is cut short at [`CAPACITY`], so that a stream of endless digits is refused.
    #[inline]
    fn take_token(&mut self, is_number: bool) -> Result {
        self.clear_text();
        with_buffer!(&mut self.own, |buffer| match buffer.quick_word() {
            Some((block, length)) => {
                // A copy of a fixed size is the quicker.
                self.text.extend_from_slice(&block);
                self.text.truncate(length);
            }
            None if is_number => {
                let place = buffer.take_token();
                self.text.extend_from_slice(&buffer.bytes[place]);
            }
            None => buffer.take_word(&mut self.text),
        });
        self.check_stream()
    }

    fn take_line(&mut self, skips_blank_lines: bool) -> Result<&str> {
        self.clear_text();
        let is_found = with_buffer!(&mut self.own, |buffer| match skips_blank_lines {
            true => !buffer.is_at_end() && buffer.take_line(&mut self.text),
            false => buffer.take_any_line(&mut self.text),
        });
        self.check_stream()?;
        match is_found {
            true => self.utf8_text(),
            false => Err(self.unexpected("a line")),
        }
    }

    #[inline]
    fn utf8_text(&self) -> Result<&str> {
        as_text(&self.text).ok_or_else(|| self.unexpected("UTF-8 text"))
    }
}

#[cold]
fn unreadable(cause: io::Error) -> Error {
    format!("cannot read the input: {cause}").into()
}

#[inline(always)]
fn as_text(bytes: &[u8]) -> Option<&str> {
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8. On short tokens this test is much the quicker.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    str::from_utf8(bytes).ok()
}
