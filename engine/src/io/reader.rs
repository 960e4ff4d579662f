//! Reads tokens and lines.

use std::any::type_name;
use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::str::{self, FromStr};

use super::buffer::{Buffer, BLOCK, CAPACITY};
use super::lanes::{blank_mask, is_blank, last_four_digits, last_sixteen_digits};
use super::{Error, Integer, Readable, Result};

/// Reads values that blanks separate, from any [`Read`].
///
/// It waits for no byte past the blank that ends a token, so it suits interactive problems. Blanks
/// are the bytes from tab to space, and a leading byte order mark is skipped.
pub struct Reader<R> {
    // Boxed, so that the slow paths get no pointer to the cursor and it can stay in registers.
    buffer: Box<Buffer<R>>,
    cursor: Cursor,
}

/// Places in the buffer, with `BLOCK <= start <= end <= next <= filled`.
struct Cursor {
    /// The token that was read last is `start..end`.
    start: usize,
    end: usize,
    /// The first unread byte.
    next: usize,
    /// The block that was searched last.
    block: usize,
    /// A bit for each blank in that block that ends an unread token.
    token_ends: u64,
    /// Numbers of up to this many digits take the short path: 4 in a block of short tokens, else 0.
    /// Choosing by the block keeps the branch predictable when lengths are mixed.
    short: usize,
}

impl Cursor {
    /// Resumes at `next`, with no token ending before `unsearched`.
    #[inline(always)]
    fn at(next: usize, unsearched: usize) -> Self {
        Cursor {
            start: next,
            end: next,
            next,
            block: unsearched - BLOCK,
            token_ends: 0,
            short: 0,
        }
    }
}

impl<R: Read> Reader<R> {
    /// Wraps `source`, which needs no buffer of its own.
    #[inline(always)]
    pub fn new(source: R) -> Self {
        Reader {
            buffer: Box::new(Buffer::new(source)),
            cursor: Cursor::at(BLOCK, BLOCK),
        }
    }

    /// Reads an integer. It accepts what `str::parse` does.
    #[inline(always)]
    pub fn read_int<T: Integer>(&mut self) -> Result<T> {
        match self.next_int()? {
            Some(value) => Ok(value),
            None => Err(self.unexpected(format_args!("an integer ({})", type_name::<T>()))),
        }
    }

    /// Reads an integer that must lie in `range`.
    #[inline(always)]
    pub fn read_int_in<T: Integer>(&mut self, range: RangeInclusive<T>) -> Result<T> {
        match self.next_int()? {
            Some(value) if range.contains(&value) => Ok(value),
            _ => {
                let (least, most) = range.into_inner();
                Err(self.unexpected(format_args!("an integer from {} to {}", least, most)))
            }
        }
    }

    /// Reads a float, rounded as `str::parse` rounds it.
    #[inline]
    pub fn read_float(&mut self) -> Result<f64> {
        self.read_parsed("a number")
    }

    #[inline]
    pub(super) fn read_parsed<T: FromStr>(&mut self, expected: &str) -> Result<T> {
        let token = self.next_token(CAPACITY)?;
        parse_token(&self.buffer.bytes[token]).ok_or_else(|| self.unexpected(expected))
    }

    /// Reads one byte that is not blank, and leaves the rest of its token.
    #[inline]
    pub fn read_byte(&mut self) -> Result<u8> {
        if self.at_end()? {
            return Err(self.unexpected("a character"));
        }
        let start = self.buffer.skip_blanks(self.cursor.next);
        self.consume(start..start + 1, start + 1);
        Ok(self.buffer.bytes[start])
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
        self.next_token(usize::MAX)?;
        self.last_text("a word")
    }

    /// Reads the rest of the line or, if that is blank, the next line that is not.
    /// The line's end is dropped, and its spaces and tabs are kept.
    pub fn read_line(&mut self) -> Result<&str> {
        let (mut start, mut end) = (self.cursor.next, self.cursor.next);
        loop {
            let unsearched = &self.buffer.bytes[end..self.buffer.filled];
            end += unsearched.iter().take_while(|&&byte| byte != b'\n').count();
            if end == self.buffer.filled {
                (start, end) = (BLOCK, self.refill_from(start)?);
                if end == self.buffer.filled {
                    break;
                }
            } else if self.buffer.bytes[start..end].iter().all(|&b| is_blank(b)) {
                (start, end) = (end + 1, end + 1);
            } else {
                break;
            }
        }
        let line = &self.buffer.bytes[start..end];
        let length = match line.iter().all(|&byte| is_blank(byte)) {
            true => 0,
            false => {
                line.len()
                    - line
                        .iter()
                        .rev()
                        .take_while(|b| b"\r\x1a".contains(b))
                        .count()
            }
        };
        self.consume(start..start + length, end);
        self.last_text("a line")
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
        let mut fresh = self.cursor.next;
        while self.cursor.token_ends == 0 && self.buffer.skip_blanks(fresh) == self.buffer.filled {
            // The last line's blanks stay, as they may be the indent of a line.
            let blanks = &self.buffer.bytes[fresh..self.buffer.filled];
            let newline = blanks.iter().rposition(|&byte| byte == b'\n');
            fresh =
                self.refill_from(newline.map_or(self.cursor.next, |place| fresh + place + 1))?;
            if fresh == self.buffer.filled {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The error for rejecting what was just read: `line 3: expected EXPECTED, found "TOKEN"`.
    #[inline(always)]
    pub fn unexpected(&self, expected: impl Display) -> Error {
        let token = self.cursor.start..self.cursor.end;
        self.buffer.mismatch(token, &expected)
    }

    /// `None` if the token is not a `T`.
    #[inline(always)]
    fn next_int<T: Integer>(&mut self) -> Result<Option<T>> {
        let token = self.next_token(CAPACITY)?;
        // SAFETY: a token lies within the input.
        let value = unsafe { self.plain_int(token.clone()) };
        Ok(value.or_else(|| parse_odd_token(&self.buffer.bytes[token])))
    }

    /// Converts up to 19 digits and a minus sign. Anything else gives `None`, valid or not.
    ///
    /// # Safety
    /// `token` must lie within `BLOCK..=filled`.
    #[inline(always)]
    unsafe fn plain_int<T: Integer>(&self, Range { start, end }: Range<usize>) -> Option<T> {
        let buffer = &*self.buffer;
        let negative = T::SIGNED && buffer.window(start) == b"-";
        let digits = (end - start).wrapping_sub(usize::from(negative));
        let magnitude = match digits {
            1..=4 if digits <= self.cursor.short => {
                last_four_digits(buffer.window(end - 4), digits)?
            }
            1..=16 => last_sixteen_digits(buffer.window(end - 16), digits)?,
            17..=19 => {
                let high = last_four_digits(buffer.window(end - 20), digits - 16)?;
                high * 10_u64.pow(16) + last_sixteen_digits(buffer.window(end - 16), 16)?
            }
            _ => return None,
        };
        if T::SIGNED {
            let sign = -i64::from(negative);
            T::try_from((i64::try_from(magnitude).ok()? ^ sign) - sign).ok()
        } else {
            T::try_from(magnitude).ok()
        }
    }

    /// Consumes a token and the blank after it. At the end of input the token is empty.
    /// One that fills `longest` bytes is an error.
    #[inline(always)]
    fn next_token(&mut self, longest: usize) -> Result<Range<usize>> {
        while self.cursor.token_ends == 0 {
            if self.cursor.block + BLOCK >= self.buffer.filled {
                let start = self.buffer.skip_blanks(self.cursor.next);
                if self.buffer.filled - start >= longest {
                    return Err(self.buffer.mismatch(start..start + longest, &"a number"));
                }
                if self.refill_from(start)? == self.buffer.filled {
                    return Ok(BLOCK..BLOCK);
                }
            }
            self.search_next_block();
        }
        let cursor = &mut self.cursor;
        cursor.end = cursor.block + cursor.token_ends.trailing_zeros() as usize;
        cursor.token_ends &= cursor.token_ends - 1;
        cursor.start = cursor.next;
        // SAFETY: the byte before `end` is unread and not blank, so the search stops there at last.
        while is_blank(unsafe { self.buffer.window::<1>(cursor.start)[0] }) {
            cursor.start += 1;
        }
        cursor.next = cursor.end + 1;
        Ok(cursor.start..cursor.end)
    }

    #[inline(always)]
    fn search_next_block(&mut self) {
        let cursor = &mut self.cursor;
        cursor.block += BLOCK;
        // SAFETY: the caller saw that the block starts before `filled`, and the first is `BLOCK`.
        let (&[before], block) = unsafe {
            let before = self.buffer.window(cursor.block - 1);
            (before, self.buffer.window(cursor.block))
        };
        let text = !blank_mask(block);
        let inside_token = cursor.block > cursor.next && !is_blank(before);
        cursor.token_ends = !text & (text << 1 | u64::from(inside_token));
        let runs_of_three = text & text >> 1 & text >> 2;
        cursor.short = 4 * usize::from(runs_of_three & runs_of_three >> 2 == 0);
    }

    /// Refills the buffer, keeping the bytes from `keep`, and returns where the new ones start.
    #[inline(always)]
    fn refill_from(&mut self, keep: usize) -> Result<usize> {
        // Set first, so that the cursor is valid even if the source fails or panics.
        self.cursor = Cursor::at(BLOCK, BLOCK);
        let fresh = self.buffer.refill(keep)?;
        self.cursor = Cursor::at(BLOCK, fresh);
        Ok(fresh)
    }

    /// Takes `token` as read, and resumes at `next`.
    #[inline(always)]
    fn consume(&mut self, token: Range<usize>, next: usize) {
        self.cursor = Cursor::at(next, next);
        (self.cursor.start, self.cursor.end) = (token.start, token.end);
    }

    #[inline(always)]
    fn last_text(&self, expected: &str) -> Result<&str> {
        match as_text(&self.buffer.bytes[self.cursor.start..self.cursor.end]) {
            Some("") => Err(self.unexpected(expected)),
            Some(text) => Ok(text),
            None => Err(self.unexpected("UTF-8 text")),
        }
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

#[inline]
fn parse_token<T: FromStr>(token: &[u8]) -> Option<T> {
    as_text(token)?.parse().ok()
}

#[cold]
fn parse_odd_token<T: FromStr>(token: &[u8]) -> Option<T> {
    str::from_utf8(token).ok()?.parse().ok()
}
