//! Comparing an output with its answer, in constant memory.
//!
//! Both files are read as tokens, each with the gap of whitespace before it. The modes differ
//! only in what they ask of the gaps.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::ops::Range;
use std::path::Path;

use super::excerpt::Excerpt;
use crate::project::Compare;

/// A longer token is compared in pieces of this length, and never as a number.
const PIECE: usize = 4096;
/// Keeps a difference of exactly the tolerance from failing by rounding.
const SLACK: f64 = 1e-15;

/// What counts as equal.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub mode: Compare,
    /// Absolute, or relative to the answer, whichever is larger.
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
}

/// The first difference between an output and its answer.
#[derive(Debug)]
pub struct Mismatch {
    pub expected: Excerpt,
    pub found: Excerpt,
    pub kind: Difference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Token,
    /// In whitespace, with tokens that differ further on.
    Gap,
    OnlyWhitespace,
}

impl Comparison {
    pub fn compare(&self, answer: &Path, output: &Path) -> io::Result<Option<Mismatch>> {
        let open = |path| File::open(path).map(|file| BufReader::with_capacity(1 << 16, file));
        self.compare_streams(open(answer)?, open(output)?)
    }

    fn compare_streams<R: BufRead + Seek>(
        &self,
        mut answer: R,
        mut output: R,
    ) -> io::Result<Option<Mismatch>> {
        // With a tolerance even equal files are read through, since NaN equals nothing.
        if self.tolerance.is_none() && identical(&mut answer, &mut output)? {
            return Ok(None);
        }
        let (mut expected, mut found) = (Lexer::new(answer)?, Lexer::new(output)?);
        let mut first_gap = None;
        let (kind, places) = loop {
            expected.advance()?;
            found.advance()?;
            if !self.same_token(&expected, &found) {
                let tokens = [expected.token_place(), found.token_place()];
                break first_gap
                    .map_or((Difference::Token, tokens), |gaps| (Difference::Gap, gaps));
            }
            let at_end = expected.token.is_empty();
            if first_gap.is_none() && !self.same_gap(&expected.gap, &found.gap, at_end) {
                first_gap = Some([expected.gap_place(), found.gap_place()]);
            }
            match first_gap {
                Some(gaps) if at_end => break (Difference::OnlyWhitespace, gaps),
                None if at_end => return Ok(None),
                _ => {}
            }
        };
        let [in_answer, in_output] = places;
        let mut mismatch = Mismatch {
            expected: Excerpt::read(expected.input, in_answer.line, in_answer.bytes)?,
            found: Excerpt::read(found.input, in_output.line, in_output.bytes)?,
            kind,
        };
        Excerpt::align(&mut mismatch.expected, &mut mismatch.found);
        Ok(Some(mismatch))
    }

    fn same_token<R>(&self, expected: &Lexer<R>, found: &Lexer<R>) -> bool {
        if expected.continues() != found.continues() {
            return false;
        }
        if let Some(tolerance) = self.tolerance
            && let Some((expected, found)) = expected.number().zip(found.number())
        {
            if found.is_nan() {
                return false;
            }
            if expected.is_finite() {
                return (expected - found).abs() <= (tolerance + SLACK) * expected.abs().max(1.0);
            }
        }
        expected.token == found.token
            || self.ignore_case && equal_but_for_case(&expected.token, &found.token)
    }

    fn same_gap(&self, expected: &Gap, found: &Gap, at_end: bool) -> bool {
        match self.mode {
            Compare::Tokens => true,
            Compare::Lines => {
                at_end
                    || (expected.newlines, expected.last_line) == (found.newlines, found.last_line)
            }
            Compare::Exact => (expected.length, expected.whole) == (found.length, found.whole),
        }
    }
}

fn equal_but_for_case(left: &[u8], right: &[u8]) -> bool {
    let lower = |bytes| str::from_utf8(bytes).ok().map(str::to_lowercase);
    left.eq_ignore_ascii_case(right) || lower(left).is_some_and(|left| Some(left) == lower(right))
}

fn identical(left: &mut impl BufRead, right: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let (these, those) = (left.fill_buf()?, right.fill_buf()?);
        let length = these.len().min(those.len());
        if length == 0 || these[..length] != those[..length] {
            return Ok(these.is_empty() && those.is_empty());
        }
        left.consume(length);
        right.consume(length);
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A run of whitespace. It may be of any length, so its bytes are kept as digests.
#[derive(Default)]
struct Gap {
    length: u64,
    newlines: u64,
    whole: u64,
    /// The part after the last newline.
    last_line: u64,
}

impl Gap {
    fn push(&mut self, byte: u8) {
        const FNV_PRIME: u64 = 0x100_0000_01b3;
        let mix = |digest: u64| (digest.rotate_left(29) ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
        self.length += 1;
        self.newlines += u64::from(byte == b'\n');
        self.whole = mix(self.whole);
        self.last_line = if byte == b'\n' {
            0
        } else {
            mix(self.last_line)
        };
    }
}

struct Place {
    line: u64,
    bytes: Range<u64>,
}

struct Lexer<R> {
    input: R,
    gap: Gap,
    /// Empty at the end of the input.
    token: Vec<u8>,
    /// The token's offset and line.
    start: u64,
    line: u64,
}

impl<R: BufRead + Seek> Lexer<R> {
    fn new(mut input: R) -> io::Result<Self> {
        input.rewind()?;
        Ok(Self {
            input,
            gap: Gap::default(),
            token: Vec::new(),
            start: 0,
            line: 1,
        })
    }

    /// Reads the next gap and the token after it.
    fn advance(&mut self) -> io::Result<()> {
        self.start += self.token.len() as u64;
        self.gap = Gap::default();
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
    fn continues(&self) -> bool {
        self.gap.length == 0 && self.start > 0 && !self.token.is_empty()
    }

    fn number(&self) -> Option<f64> {
        let is_whole = self.token.len() < PIECE && !self.continues();
        str::from_utf8(&self.token)
            .ok()
            .filter(|_| is_whole)?
            .parse()
            .ok()
    }

    /// The end of the input is placed after the last token.
    fn token_place(&self) -> Place {
        let (line, start) = match self.token.is_empty() {
            true => (self.line - self.gap.newlines, self.start - self.gap.length),
            false => (self.line, self.start),
        };
        let bytes = start..start + self.token.len() as u64;
        Place { line, bytes }
    }

    fn gap_place(&self) -> Place {
        Place {
            line: self.line - self.gap.newlines,
            bytes: self.start - self.gap.length..self.start,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Compare::{Exact, Lines, Tokens};
    use super::*;

    const fn plain(mode: Compare) -> Comparison {
        Comparison {
            mode,
            tolerance: None,
            ignore_case: false,
        }
    }

    /// A tiny buffer puts a block's edge inside tokens and gaps.
    fn compare(rules: Comparison, answer: &str, output: &str) -> Option<Mismatch> {
        let open = |text| BufReader::with_capacity(3, io::Cursor::new(text));
        rules.compare_streams(open(answer), open(output)).unwrap()
    }

    #[test]
    fn modes_agree_with_their_plain_definitions() {
        let mut random = fastrand::Rng::with_seed(1);
        let lines = |text: &str| -> Vec<String> {
            let lines = text.trim_end().lines();
            lines.map(|line| line.trim_end().to_owned()).collect()
        };
        for _ in 0..20_000 {
            let [answer, output]: [String; 2] = [(); 2].map(|()| {
                let length = random.usize(..6);
                (0..length)
                    .map(|_| random.choice(['a', 'b', ' ', '\t', '\n']).unwrap())
                    .collect()
            });
            let same_tokens = answer.split_whitespace().eq(output.split_whitespace());
            for (mode, equal) in [
                (Tokens, same_tokens),
                (Lines, lines(&answer) == lines(&output)),
                (Exact, answer == output),
            ] {
                let kind = compare(plain(mode), &answer, &output).map(|found| found.kind);
                assert_eq!(kind.is_none(), equal, "{mode:?} {answer:?} {output:?}");
                assert_eq!(
                    kind == Some(Difference::OnlyWhitespace),
                    same_tokens && !equal
                );
            }
        }
    }

    #[test]
    fn tolerance_is_absolute_or_relative_to_the_answer() {
        let rules = Comparison {
            tolerance: Some(1e-6),
            ..plain(Tokens)
        };
        for (answer, output, equal) in [
            ("0.5", "0.500001", true),
            ("0.5", "0.5000011", false),
            ("1000000", "1.0000009e6", true),
            ("1000000", "1000002", false),
            ("0", "-0.0", true),
            ("x 1", "x 1.0", true),
            ("x", "y", false),
            ("1", "NaN", false),
            ("NaN", "NaN", false),
            ("NaN", "1", false),
            ("1e308", "inf", false),
            ("inf", "1", false),
            ("inf", "inf", true),
        ] {
            assert_eq!(
                compare(rules, answer, output).is_none(),
                equal,
                "{answer} {output}"
            );
        }
        assert!(compare(plain(Tokens), "1", "1.0").is_some());
    }

    #[test]
    fn case_is_ignored_only_on_request() {
        let rules = Comparison {
            ignore_case: true,
            ..plain(Exact)
        };
        assert!(compare(rules, "YES Да\n", "Yes дА\n").is_none());
        assert!(compare(rules, "YES", "No").is_some());
        assert!(compare(plain(Tokens), "YES", "Yes").is_some());
    }

    #[test]
    fn the_pieces_of_a_long_token_are_not_tokens() {
        let piece = "7".repeat(PIECE);
        let long = format!("{piece}{piece}1");
        assert!(compare(plain(Tokens), &long, &format!("{long}\n")).is_none());
        assert!(compare(plain(Tokens), &long, &format!("{piece} {piece}1")).is_some());
        assert!(compare(plain(Tokens), &long, &format!("{piece}{piece}2")).is_some());
    }

    #[test]
    fn a_mismatch_points_at_the_first_difference() {
        let found = compare(plain(Tokens), "1\n2 3 4\n5\n", "1\n\n2 x 4\ny\n").unwrap();
        assert_eq!(
            (found.expected.line, &*found.expected.focus),
            (2, &b"3"[..])
        );
        let found = found.found;
        assert_eq!((found.line, found.previous_line), (3, Some(Vec::new())));
        assert_eq!(
            [found.before, found.focus, found.after],
            [&b"2 "[..], b"x", b" 4"]
        );
    }
}
