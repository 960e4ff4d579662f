//! Comparing an output with its answer, in constant memory.
//!
//! Both files are read as tokens, each with the gap of whitespace before it. The modes differ
//! only in what they ask of the gaps.

mod excerpt;
mod hint;
mod lexer;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;

use crate::problem::{Compare, Tolerance};
pub use excerpt::Excerpt;
use hint::{Hint, Slips, equal_but_for_case};
use lexer::{Lexer, Position, is_space};

/// Keeps a difference of exactly the tolerance from failing by rounding.
const SLACK: f64 = 1e-15;

/// What counts as equal.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// `None` compares tokens, and hints at what a stricter judge would refuse.
    pub mode: Option<Compare>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    /// As Kattis's default validator does: a tolerance has no slack, NaN is a word like any
    /// other, and only A to Z have a case.
    pub as_kattis: bool,
}

/// What a comparison has found. Without a `mismatch` the output is right.
#[derive(Debug, Default)]
pub struct Finding {
    pub mismatch: Option<Mismatch>,
    pub hint: Option<Hint>,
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
    pub fn compare(&self, answer: &Path, output: &Path) -> io::Result<Finding> {
        let open = |path| File::open(path).map(|file| BufReader::with_capacity(1 << 16, file));
        self.compare_streams(open(answer)?, open(output)?)
    }

    fn compare_streams<R: BufRead + Seek>(
        &self,
        mut answer: R,
        mut output: R,
    ) -> io::Result<Finding> {
        // With a tolerance even equal text is read through, since NaN equals nothing.
        let start = match self.tolerance {
            Some(_) => Some(Position::START),
            None => end_of_shared_tokens(&mut answer, &mut output)?,
        };
        let Some(start) = start else {
            return Ok(Finding::default());
        };
        let (mut expected, mut found) = (Lexer::new(answer, start)?, Lexer::new(output, start)?);
        let (mut first, mut slips, mut loose_line) = (None, Some(Slips::default()), None);
        // Past the first difference, reading goes on only for as long as it can lead to a hint.
        loop {
            expected.advance()?;
            found.advance()?;
            if !self.same_token(&expected, &found) {
                let tokens = [expected.token_place(), found.token_place()];
                if let (kind @ Difference::OnlyWhitespace, _) =
                    first.get_or_insert((Difference::Token, tokens))
                {
                    *kind = Difference::Gap;
                }
                slips = slips.and_then(|slips| slips.and(&expected, &found));
                if slips.is_none() {
                    break;
                }
            }
            let at_end = expected.token.is_empty();
            if !(expected.gap).equals(&found.gap, self.mode.unwrap_or(Compare::Lines), at_end) {
                if self.mode.is_some() {
                    let gaps = [expected.gap_place(), found.gap_place()];
                    first.get_or_insert((Difference::OnlyWhitespace, gaps));
                    slips = None;
                } else {
                    loose_line.get_or_insert(found.gap_place().line);
                }
            }
            if at_end {
                break;
            }
        }
        let Some((kind, places)) = first else {
            let hint =
                (loose_line.filter(|_| !self.as_kattis)).map(|line| Hint::Whitespace { line });
            return Ok(Finding {
                mismatch: None,
                hint,
            });
        };
        let [in_answer, in_output] = places;
        let mut mismatch = Mismatch {
            expected: Excerpt::read(expected.input, in_answer.line, in_answer.bytes)?,
            found: Excerpt::read(found.input, in_output.line, in_output.bytes)?,
            kind,
        };
        Excerpt::align(&mut mismatch.expected, &mut mismatch.found);
        Ok(Finding {
            mismatch: Some(mismatch),
            // A package has said what its judge allows.
            hint: slips.filter(|_| !self.as_kattis).map(Hint::Forgivable),
        })
    }

    fn same_token<R>(&self, expected: &Lexer<R>, found: &Lexer<R>) -> bool {
        if expected.continues() != found.continues() {
            return false;
        }
        if let Some(Tolerance { absolute, relative }) = self.tolerance
            && let Some((expected, found)) = expected.number().zip(found.number())
        {
            if self.mode == Some(Compare::NumbersByLine) {
                let error = (expected - found).abs();
                return error <= absolute || (error / found).abs() <= relative;
            }
            if found.is_nan() && !self.as_kattis {
                return false;
            }
            if expected.is_finite() {
                let allowed = absolute.max(relative * expected.abs());
                let slack = if self.as_kattis { 0.0 } else { SLACK };
                return (expected - found).abs() <= allowed + slack * expected.abs().max(1.0);
            }
        }
        match (self.ignore_case, self.as_kattis) {
            (false, _) => expected.token == found.token,
            (true, false) => equal_but_for_case(&expected.token, &found.token),
            (true, true) => expected.token.eq_ignore_ascii_case(&found.token),
        }
    }
}

/// The end of a token up to which both files are the same, not far before their first
/// difference; `None` if they have none. This is many times as fast as reading tokens.
fn end_of_shared_tokens(
    left: &mut impl BufRead,
    right: &mut impl BufRead,
) -> io::Result<Option<Position>> {
    let (mut read, mut token_end) = (Position::START, Position::START);
    loop {
        let (these, those) = (left.fill_buf()?, right.fill_buf()?);
        let length = these.len().min(those.len());
        let block = &these[..length];
        if length == 0 || *block != those[..length] {
            return Ok((!these.is_empty() || !those.is_empty()).then_some(token_end));
        }
        let ends_a_token = |pair: &[u8]| !is_space(pair[0]) && is_space(pair[1]);
        let split = block.windows(2).rposition(ends_a_token).map(|at| at + 1);
        let (tokens, rest) = block.split_at(split.unwrap_or(0));
        read = read.after(tokens);
        token_end = split.map_or(token_end, |_| read);
        read = read.after(rest);
        left.consume(length);
        right.consume(length);
    }
}

#[cfg(test)]
mod tests;
