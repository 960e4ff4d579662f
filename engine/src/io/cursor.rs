//! The fast half of the reader: it takes the usual tokens, and leaves all others to the buffer.

use std::ops::Range;

use super::Integer;
use crate::text::{blank_mask, is_blank, parse_integer, rarely, BLOCK};

/// A place in a buffer, and the token ends found ahead of it.
///
/// The unsafe methods all ask the same: `bytes` ends in a block of NUL, and the cursor started at
/// least a block from either end of it. It only ever moves past a blank, so it stays that far in.
/// If the bytes change, a new cursor must take over.
pub struct Cursor {
    /// The first unread byte.
    next: usize,
    /// Bit `i` is set if a token is known to have its last byte at `next + i`.
    last_bytes: u64,
}

impl Cursor {
    #[inline(always)]
    pub fn at(next: usize) -> Self {
        Cursor {
            next,
            last_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn place(&self) -> usize {
        self.next
    }

    #[inline(always)]
    pub fn sees_token(&self) -> bool {
        self.last_bytes != 0
    }

    /// Takes a token and one blank, if they lie within a block.
    #[inline(always)]
    pub unsafe fn quick_token(&mut self, bytes: &[u8]) -> Option<Range<usize>> {
        self.find_token(bytes)?;
        while self.pass_blank(bytes) {}
        let (start, last) = (self.next, self.last_bytes.trailing_zeros() as usize);
        self.pass_token(last);
        Some(start..start + last + 1)
    }

    /// Takes a `T` from `least` to `most`, if it is spelled with up to 19 digits and no plus sign.
    #[inline(always)]
    pub unsafe fn quick_int<T: Integer>(&mut self, bytes: &[u8], least: T, most: T) -> Option<T> {
        loop {
            let last = self.find_token(bytes)?;
            if let Some(value) = parse_integer(bytes.as_ptr().add(self.next), last + 1) {
                if least <= value && value <= most {
                    self.pass_token(last);
                    return Some(value);
                }
            }
            rarely();
            // Looking for spare blanks only now costs tidy input nothing.
            if !self.pass_blank(bytes) {
                return None;
            }
            while self.pass_blank(bytes) {}
        }
    }

    /// How far ahead the next token's last byte is. Searches a new block if need be.
    #[inline(always)]
    unsafe fn find_token(&mut self, bytes: &[u8]) -> Option<usize> {
        if self.last_bytes == 0 {
            rarely();
            let blanks = blank_mask(window::<BLOCK>(bytes, self.next).as_ptr());
            self.last_bytes = !blanks & blanks >> 1;
            if self.last_bytes == 0 {
                return None;
            }
        }
        Some(self.last_bytes.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn pass_token(&mut self, last: usize) {
        self.next += last + 2;
        self.last_bytes = self.last_bytes >> 2 >> last;
    }

    #[inline(always)]
    unsafe fn pass_blank(&mut self, bytes: &[u8]) -> bool {
        let is_blank = is_blank(window::<1>(bytes, self.next)[0]);
        if is_blank {
            self.next += 1;
            self.last_bytes >>= 1;
        }
        is_blank
    }
}

/// The `N` bytes from `start`, which must all lie in `bytes`.
#[inline(always)]
unsafe fn window<const N: usize>(bytes: &[u8], start: usize) -> &[u8; N] {
    debug_assert!(N <= BLOCK && start + N <= bytes.len());
    &*bytes.as_ptr().add(start).cast()
}
