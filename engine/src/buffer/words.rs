//! The tokens of a [`Buffer`] that are no integers.

use super::{Buffer, Source};
use crate::text::*;

impl<S: Source> Buffer<S> {
    /// Takes a float, if it is at hand and spelled in the usual way.
    #[inline(always)]
    pub fn quick_float(&mut self) -> Option<f64> {
        let (start, last) = self.peek()?;
        // SAFETY: a block comes before the token.
        let value = unsafe { parse_decimal(start, last + 1) }?;
        self.pass(last);
        Some(value)
    }

    /// Takes a token that is at hand: an ASCII block that starts with it, and its length.
    #[inline(always)]
    pub fn quick_word(&mut self) -> Option<([u8; BLOCK], usize)> {
        let (start, last) = self.peek()?;
        // SAFETY: a block follows the token's start.
        let block: [u8; BLOCK] = unsafe { *start.cast() };
        block.is_ascii().then(|| self.pass(last))?;
        Some((block, last + 1))
    }

    /// Takes a token of any length, and the blank after it. At the end of input it is empty.
    pub fn take_word(&mut self, word: &mut Vec<u8>) {
        while matches!(self.unread(0), [byte, ..] if is_blank(*byte)) {
            self.next += 1;
        }
        // This way is the slower, and skips a byte order mark.
        if self.next < self.filled && self.unread(0)[0] == BOM[0] {
            let place = self.take_token();
            word.extend_from_slice(&self.bytes[place.clone()]);
            if place.len() < CAPACITY {
                return;
            }
        }
        self.take_until(is_blank, word);
    }

    /// Takes the bytes before the first that `is_end`, into `text`, and then that one.
    pub(super) fn take_until(&mut self, is_end: impl Fn(u8) -> bool, text: &mut Vec<u8>) {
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
