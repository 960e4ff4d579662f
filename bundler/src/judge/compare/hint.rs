//! Differences that one judge forgives and another does not.

use std::fmt;

use super::lexer::Lexer;

/// Any two numbers as close as this may differ by rounding alone, whatever their digits.
const ROUNDING: f64 = 1e-4;
/// With fewer decimals, a number that is the other rounded is as likely just wrong.
const LEAST_DECIMALS: i32 = 2;
/// The smallest tolerance that statements ask for is 10 to this power.
const LEAST_EXPONENT: f64 = -9.0;

/// What a flag would change about a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    /// These are all that made the output wrong.
    Forgivable(Slips),
    /// The output was accepted, though its lines are not the answer's from this one on.
    Whitespace { line: u64 },
}

/// How the unequal tokens so far differ.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slips {
    in_case: bool,
    /// The largest, as `--tolerance` measures it.
    error: Option<f64>,
}

impl Slips {
    /// These and one more, if two unequal tokens differ only in letter case or by rounding.
    pub fn and<R>(mut self, expected: &Lexer<R>, found: &Lexer<R>) -> Option<Self> {
        if expected.continues() == found.continues()
            && equal_but_for_case(&expected.token, &found.token)
        {
            self.in_case = true;
            return Some(self);
        }
        let (answer, output) = expected.number().zip(found.number())?;
        let (difference, decimals) = ((answer - output).abs(), [expected, found].map(decimals));
        let error = difference / answer.abs().max(1.0);
        let is_rounded = match decimals {
            // Two whole numbers are never rounded, however close.
            [None, None] => false,
            [Some(left), Some(right)] if left.min(right) >= LEAST_DECIMALS => {
                error <= ROUNDING || difference <= 10f64.powi(-left.min(right)) / 2.0
            }
            _ => error <= ROUNDING,
        };
        self.error = Some(self.error.map_or(error, |largest| largest.max(error)));
        is_rounded.then_some(self)
    }
}

/// How many digits follow the point, if the token is not written as a whole number.
fn decimals<R>(lexer: &Lexer<R>) -> Option<i32> {
    let token = &lexer.token;
    let mark = token.iter().position(|byte| b".eE".contains(byte))?;
    let digits = token[mark + 1..]
        .iter()
        .take_while(|byte| byte.is_ascii_digit());
    Some(if token[mark] == b'.' {
        digits.count() as i32
    } else {
        0
    })
}

pub fn equal_but_for_case(left: &[u8], right: &[u8]) -> bool {
    let lower = |bytes| str::from_utf8(bytes).ok().map(str::to_lowercase);
    left.eq_ignore_ascii_case(right) || lower(left).is_some_and(|left| Some(left) == lower(right))
}

impl Hint {
    /// The lines of a `problem.toml` that would make a wrong output right.
    pub fn settings(self) -> Vec<String> {
        let Self::Forgivable(Slips { in_case, error }) = self else {
            return Vec::new();
        };
        let tolerance = error.map(|error| format!("tolerance = {}", tolerance_for(error)));
        (tolerance
            .into_iter()
            .chain(in_case.then(|| "ignore-case = true".into())))
        .collect()
    }
}

fn tolerance_for(error: f64) -> String {
    format!("1e{}", error.log10().ceil().max(LEAST_EXPONENT))
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whitespace { line } => write!(
                out,
                "whitespace differs from the answer's at line {line}; if the judge minds, use \
                 `--compare lines`"
            ),
            Self::Forgivable(Slips { in_case, error }) => {
                let tolerance = error.map(|error| format!("--tolerance {}", tolerance_for(error)));
                let (what, flags) = match (in_case, tolerance) {
                    (true, Some(flag)) => {
                        ("letter case and rounding differ", flag + " --ignore-case")
                    }
                    (false, Some(flag)) => ("rounding differs", flag),
                    (_, None) => ("letter case differs", "--ignore-case".into()),
                };
                write!(out, "only {what}; if the judge allows that, use `{flags}`")
            }
        }
    }
}
