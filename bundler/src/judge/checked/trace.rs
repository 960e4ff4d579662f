//! What the checked build tells of a run. The engine's `checked/trace.rs` defines the records.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::support::files;

/// How far below an `input!` one of its declarations is looked for.
const LONGEST_CALL: usize = 40;

/// Empty if the solution never called the engine's `input!`.
#[derive(Debug, Default)]
pub struct Trace {
    /// Each `input!` that read standard input, in order.
    pub calls: Vec<Call>,
    /// How many bytes had been read at the end, unless the run was killed or aborted.
    pub end: Option<u64>,
    pub halt: Option<Halt>,

    /// When reading: the first declarations, each with the bytes that it took.
    pub(in crate::judge) spans: Vec<(u32, usize, usize)>,
    /// When drawing: each declaration that was finished, with the text's length after it.
    pub(in crate::judge) declarations: Vec<(u32, usize)>,
    /// The single integers; or every choice, if the run was recorded.
    pub(in crate::judge) choices: Vec<Choice>,
    /// Absent if the run was killed or aborted.
    pub(in crate::judge) extent: Option<Extent>,
    /// Whether standard input was read by other means than `input!`.
    pub(in crate::judge) is_bypassed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub site: Site,
    /// The bytes that had been read and printed when it began.
    pub read: u64,
    pub printed: u64,
}

/// The line on which a macro call begins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: PathBuf,
    pub line: usize,
}

/// Why reading or drawing stopped at a declaration, an `assume!` or a `fail`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Halt {
    pub kind: HaltKind,
    site: Site,
    /// The declared name, or the condition.
    name: String,
    phrase: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HaltKind {
    /// The input breaks it.
    Refused,
    /// After what had been drawn, no value could meet it.
    Unmet,
    Unbounded,
    Oversized,
}

/// One value that drawing chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::judge) struct Choice {
    /// Choices of one key are made in order, whatever the others are.
    pub key: u32,
    /// Whether it is an integer outside any array or shape, and so may be a count.
    pub is_single: bool,
    pub value: i128,
}

/// How large an input is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::judge) struct Extent {
    pub values: u64,
    /// The bits of its largest number.
    pub bits: u32,
}

impl Trace {
    /// A record that a killed run has left unfinished is passed over.
    pub(in crate::judge) fn parse(text: &str, root: &Path) -> Self {
        let mut trace = Self::default();
        for record in text
            .split_inclusive('\n')
            .filter_map(|line| line.strip_suffix('\n'))
        {
            trace.add(record, root);
        }
        trace
    }

    fn add(&mut self, record: &str, root: &Path) -> Option<()> {
        let mut fields = record.split('\t');
        let mut next = || fields.next();
        let site = |line: &str, file: &str| {
            let (file, line) = (root.join(file), line.parse().ok()?);
            Some(Site { file, line })
        };
        match next()? {
            tag @ ("s" | "v") => self.choices.push(Choice {
                is_single: tag == "s",
                key: next()?.parse().ok()?,
                value: next()?.parse().ok()?,
            }),
            "d" => (self.declarations).push((next()?.parse().ok()?, next()?.parse().ok()?)),
            "read" => self.spans.push((
                next()?.parse().ok()?,
                next()?.parse().ok()?,
                next()?.parse().ok()?,
            )),
            "call" => self.calls.push(Call {
                read: next()?.parse().ok()?,
                printed: next()?.parse().ok()?,
                site: site(next()?, next()?)?,
            }),
            "halt" => {
                self.halt = Some(Halt {
                    kind: match next()? {
                        "refused" => HaltKind::Refused,
                        "unmet" => HaltKind::Unmet,
                        "unbounded" => HaltKind::Unbounded,
                        _ => HaltKind::Oversized,
                    },
                    site: site(next()?, next()?)?,
                    name: next()?.to_owned(),
                    phrase: next()?.to_owned(),
                });
            }
            "end" => self.end = next()?.parse().ok(),
            "stdin" => self.is_bypassed = true,
            "drawn" => {
                let (values, bits) = (next()?.parse().ok()?, next()?.parse().ok()?);
                self.extent = Some(Extent { values, bits });
            }
            _ => {}
        }
        Some(())
    }
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", files::shown(&self.file), self.line)
    }
}

impl Halt {
    /// A macro knows only the line on which its call begins, so the name is looked for below that.
    fn line_in(&self, source: &str) -> usize {
        let bare = |text: &str| text.replace(char::is_whitespace, "");
        let declaration = bare(&self.name) + ":";
        let declares = |line: &str| {
            let line = bare(line.split("//").next().unwrap_or(line));
            line.match_indices(&declaration).any(|(at, _)| {
                let is_whole = line[..at]
                    .chars()
                    .next_back()
                    .is_none_or(|before| "{(,".contains(before));
                is_whole && !line[at + declaration.len()..].starts_with(':')
            })
        };
        let lines = source.lines().skip(self.site.line.saturating_sub(1));
        let is_call = lines
            .clone()
            .next()
            .is_some_and(|line| line.contains("input"));
        let below = lines
            .take(LONGEST_CALL)
            .position(declares)
            .filter(|_| is_call);
        self.site.line + below.unwrap_or(0)
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = std::fs::read_to_string(&self.site.file).unwrap_or_default();
        let site = Site {
            line: self.line_in(&source),
            ..self.site.clone()
        };
        write!(out, "{site}: `{}` {}", self.name, self.phrase)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_halt_names_the_line_of_its_declaration() {
        let source = "fn main() {\n input! { // n: none\n  len: a::n::T,\n  n: u8, mut a: u8,\n  (l, r): u8\n }\n}";
        let line = |name: &str| {
            let trace = Trace::parse(
                &format!("halt\trefused\t2\ta.rs\t{name}\t\n"),
                Path::new(""),
            );
            trace.halt.unwrap().line_in(source)
        };
        assert_eq!(
            ["len", "n", "mut a", "(l, r)", "other"].map(line),
            [3, 4, 4, 5, 2]
        );
    }

    #[test]
    fn an_unfinished_record_is_passed_over() {
        let trace = Trace::parse(
            "call\t0\t0\t3\ta.rs\t\t\nd\t8\t12\nd\t16\t1",
            Path::new("root"),
        );
        assert_eq!(trace.declarations, [(8, 12)]);
        assert_eq!(trace.calls[0].site.file, Path::new("root/a.rs"));
    }
}
