//! Lines and single bytes from a [`Buffer`], and what it took last.

use super::{Buffer, Source};
use crate::text::*;

impl<S: Source> Buffer<S> {
    /// Skips blanks, and takes the byte after them unless the input ends there.
    pub fn take_byte(&mut self) -> Option<u8> {
        self.skip_byte_order_mark();
        while let Some(&byte) = self.unread(0).first() {
            self.next += 1;
            if !is_blank(byte) {
                return Some(byte);
            }
        }
        None
    }

    /// Takes the rest of the line, or the next line if a token has just ended this one.
    pub fn take_any_line(&mut self, line: &mut Vec<u8>) -> bool {
        if !self.is_at_line_start() {
            self.skip_blank_line();
        }
        self.take_line(line)
    }

    /// Takes the rest of the line, less its end. It says whether there was any.
    pub fn take_line(&mut self, line: &mut Vec<u8>) -> bool {
        self.skip_byte_order_mark();
        if self.unread(0).is_empty() {
            return false;
        }
        self.take_until(|byte| byte == b'\n', line);
        while let Some(b'\r' | b'\x1a') = line.last() {
            line.pop();
        }
        true
    }

    /// Whether only blanks remain. It skips blank lines, though not the indent after them.
    #[inline]
    pub fn is_at_end(&mut self) -> bool {
        if self.ends == 0 {
            self.skip_byte_order_mark();
            while self.skip_blank_line() {}
        }
        self.next == self.filled
    }

    /// Skips the rest of the line if that is blank, and says whether a line feed ended it. An
    /// indent too long to hold is skipped too.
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

    /// The last byte taken, or NUL.
    pub(super) fn previous(&self) -> u8 {
        self.bytes[BLOCK + self.next - 1]
    }

    pub(super) fn is_at_line_start(&self) -> bool {
        matches!(self.previous(), 0 | b'\n')
    }

    /// The last token taken, as far as it is still at hand.
    pub fn last_token(&self) -> &[u8] {
        let taken = &self.bytes[..BLOCK + self.next];
        let mut words = taken.rsplit(|&byte| byte == 0 || is_blank(byte));
        words.find(|word| !word.is_empty()).unwrap_or_default()
    }

    /// Puts back the `length` bytes just taken, if they are still at hand.
    pub fn put_back(&mut self, length: usize) {
        self.next -= if length <= self.next { length } else { 0 };
    }
}
