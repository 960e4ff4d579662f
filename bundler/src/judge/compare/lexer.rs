//! A file as tokens, each with the gap of whitespace before it.

use std::io::{self, BufRead, Seek, SeekFrom};
use std::ops::Range;

use crate::problem::Compare;

/// A longer token is compared in pieces of this length, and never as a number.
pub const PIECE: usize = 4096;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A run of whitespace. It may be of any length, so its bytes are kept as digests.
#[derive(Default)]
pub struct Gap {
    length: u64,
    newlines: u64,
    whole: u64,
    /// The part after the last newline.
    last_line: u64,
    /// With each CRLF as LF; and that, without its last byte.
    folded: u64,
    folded_but_last: u64,
    last: u8,
    /// Whether no token comes before it.
    is_first: bool,
}

impl Gap {
    /// Whether `mode` takes the two as equal, before a token or `at_end`.
    pub fn equals(&self, other: &Self, mode: Compare, at_end: bool) -> bool {
        match mode {
            Compare::Tokens => true,
            Compare::Lines => {
                at_end || (self.newlines, self.last_line) == (other.newlines, other.last_line)
            }
            Compare::Exact => (self.length, self.whole) == (other.length, other.whole),
            Compare::WholeLines if at_end => {
                let text = |gap: &Self| match gap.last {
                    b'\n' => gap.folded_but_last,
                    _ => gap.folded,
                };
                (self.last_lines(), text(self)) == (other.last_lines(), text(other))
            }
            Compare::WholeLines => self.folded == other.folded,
            Compare::NumbersByLine if at_end => self.last_lines() == other.last_lines(),
            Compare::NumbersByLine => self.newlines == other.newlines,
            Compare::TrimmedLines => {
                let is_alike = self.newlines > 0 || self.whole == other.whole;
                self.is_first || at_end || is_alike && self.newlines == other.newlines
            }
        }
    }

    /// At the end of a text, how many lines `str::lines` has yet to give.
    fn last_lines(&self) -> u64 {
        let is_empty = self.is_first && self.length == 0;
        self.newlines + u64::from(self.last != b'\n' && !is_empty)
    }

    fn push(&mut self, byte: u8) {
        const FNV_PRIME: u64 = 0x100_0000_01b3;
        let mix = |digest: u64| (digest.rotate_left(29) ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        self.length += 1;
        self.newlines += u64::from(byte == b'\n');
        self.whole = mix(self.whole);
        if (self.last, byte) != (b'\r', b'\n') {
            self.folded_but_last = self.folded;
        }
        (self.folded, self.last) = (mix(self.folded_but_last), byte);
        self.last_line = if byte == b'\n' {
            0
        } else {
            mix(self.last_line)
        };
    }
}

/// A point between two bytes.
#[derive(Clone, Copy)]
pub struct Position {
    offset: u64,
    line: u64,
}

impl Position {
    pub const START: Self = Self { offset: 0, line: 1 };

    pub fn after(self, bytes: &[u8]) -> Self {
        Self {
            offset: self.offset + bytes.len() as u64,
            line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
        }
    }
}

pub struct Place {
    pub line: u64,
    pub bytes: Range<u64>,
}

pub struct Lexer<R> {
    pub input: R,
    pub gap: Gap,
    /// Empty at the end of the input.
    pub token: Vec<u8>,
    /// The token's offset and line.
    start: u64,
    line: u64,
}

impl<R: BufRead + Seek> Lexer<R> {
    /// `start` must be the start of the input or the end of a token.
    pub fn new(mut input: R, start: Position) -> io::Result<Self> {
        input.seek(SeekFrom::Start(start.offset))?;
        Ok(Self {
            input,
            gap: Gap::default(),
            token: Vec::new(),
            start: start.offset,
            line: start.line,
        })
    }

    /// Reads the next gap and the token after it.
    pub fn advance(&mut self) -> io::Result<()> {
        self.start += self.token.len() as u64;
        self.gap = Gap {
            is_first: self.start == 0,
            ..Gap::default()
        };
        self.token.clear();
        loop {
            let block = self.input.fill_buf()?;
            let mut used = 0;
            while self.token.is_empty() && used < block.len() && is_space(block[used]) {
                self.gap.push(block[used]);
                used += 1;
            }
            let (first, last) = (used, block.len().min(used + PIECE - self.token.len()));
            while used < last && !is_space(block[used]) {
                used += 1;
            }
            self.token.extend_from_slice(&block[first..used]);
            let finished = used < block.len() || block.is_empty();
            self.input.consume(used);
            if finished {
                self.start += self.gap.length;
                self.line += self.gap.newlines;
                return Ok(());
            }
        }
    }
}

impl<R> Lexer<R> {
    /// Whether the token is a further piece of the previous one.
    pub fn continues(&self) -> bool {
        self.gap.length == 0 && self.start > 0 && !self.token.is_empty()
    }

    pub fn number(&self) -> Option<f64> {
        let is_whole = self.token.len() < PIECE && !self.continues();
        str::from_utf8(&self.token)
            .ok()
            .filter(|_| is_whole)?
            .parse()
            .ok()
    }

    /// The end of the input is placed after the last token.
    pub fn token_place(&self) -> Place {
        let (line, start) = match self.token.is_empty() {
            true => (self.line - self.gap.newlines, self.start - self.gap.length),
            false => (self.line, self.start),
        };
        let bytes = start..start + self.token.len() as u64;
        Place { line, bytes }
    }

    pub fn gap_place(&self) -> Place {
        Place {
            line: self.line - self.gap.newlines,
            bytes: self.start - self.gap.length..self.start,
        }
    }
}
