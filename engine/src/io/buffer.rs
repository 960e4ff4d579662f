//! The reader's window on its input, and everything that is slow or rare about it.

use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::Range;

use super::lanes::is_blank;
use super::{Error, Result};

/// How many bytes are searched for token ends at once.
pub const BLOCK: usize = 64;
/// How much input is held, unless a longer word or line needs more.
pub const CAPACITY: usize = 1 << 16;

/// Input lies in `bytes[BLOCK..filled]`, with at least a block of padding on either side, so that a
/// wide load near it needs no bounds check. The block after it is NUL, where no token can end.
pub struct Buffer<R> {
    source: R,
    pub bytes: Vec<u8>,
    pub filled: usize,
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
            lines_dropped: 0,
            started: false,
            ended: false,
        }
    }

    /// The `N` bytes from `start`.
    ///
    /// # Safety
    /// They must end at most a block past `filled`.
    #[inline(always)]
    pub unsafe fn window<const N: usize>(&self, start: usize) -> &[u8; N] {
        debug_assert!(start + N <= self.filled + BLOCK && self.filled + BLOCK <= self.bytes.len());
        &*self.bytes.as_ptr().add(start).cast()
    }

    /// The first place from `start` that is not blank, or `filled`.
    pub fn skip_blanks(&self, start: usize) -> usize {
        let blanks = self.bytes[start..self.filled].iter();
        start + blanks.take_while(|&&byte| is_blank(byte)).count()
    }

    /// Drops the bytes before `keep`, so that the rest start at `BLOCK`, and appends what one read
    /// gives. Returns where the new bytes start, which is `filled` only once the input is over.
    #[cold]
    pub fn refill(&mut self, keep: usize) -> Result<usize> {
        self.lines_dropped += count_lines(&self.bytes[BLOCK..keep]);
        if keep > BLOCK {
            self.bytes.copy_within(keep..self.filled, BLOCK);
            self.filled -= keep - BLOCK;
        }
        let kept = if self.started { self.filled } else { BLOCK };
        while !self.ended && (self.filled == kept || !self.started) {
            self.append()?;
            if !self.started {
                self.drop_byte_order_mark();
            }
        }
        Ok(kept)
    }

    fn append(&mut self) -> Result {
        if self.filled + BLOCK == self.bytes.len() {
            self.bytes.resize(self.bytes.len() + CAPACITY, 0);
        }
        // The unchecked loads must stay safe even if `source` panics or lies about the count.
        let start = std::mem::replace(&mut self.filled, BLOCK);
        let limit = self.bytes.len() - BLOCK;
        let outcome = self.source.read(&mut self.bytes[start..limit]);
        self.filled = start + (limit - start).min(*outcome.as_ref().unwrap_or(&0));
        if let Ok(0) = outcome {
            // This blank ends the last token, and is trimmed from the last line.
            self.bytes[start] = b'\r';
            self.filled += 1;
            self.ended = true;
        }
        self.bytes[self.filled..][..BLOCK].fill(0);
        match outcome {
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                Err(format!("cannot read the input: {}", error).into())
            }
            _ => Ok(()),
        }
    }

    fn drop_byte_order_mark(&mut self) {
        const MARK: &[u8] = b"\xef\xbb\xbf";
        let input = &self.bytes[BLOCK..self.filled];
        self.started = input.len() >= MARK.len() || !MARK.starts_with(input);
        if input.starts_with(MARK) {
            self.bytes.copy_within(BLOCK + MARK.len().., BLOCK);
            self.filled -= MARK.len();
        }
    }

    /// The error for finding `token`, which is empty at the end of input, in place of `expected`.
    #[cold]
    pub fn mismatch(&self, token: Range<usize>, expected: &dyn Display) -> Error {
        const SHOWN: usize = 48;
        let line = 1 + self.lines_dropped + count_lines(&self.bytes[BLOCK..token.start]);
        let token = &self.bytes[token];
        let shown = String::from_utf8_lossy(&token[..token.len().min(SHOWN)]);
        let found = match token.len() {
            0 => "the end of input".to_owned(),
            1..=SHOWN => format!("{:?}", shown),
            _ => format!("{:?}...", shown),
        };
        format!("line {}: expected {}, found {}", line, expected, found).into()
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    // Sums that fit in a byte compile to vector code.
    let count = |chunk: &[u8]| {
        chunk
            .iter()
            .map(|&byte| u8::from(byte == b'\n'))
            .sum::<u8>()
    };
    let chunks = bytes.chunks_exact(192);
    u64::from(count(chunks.remainder())) + chunks.map(count).map(u64::from).sum::<u64>()
}
