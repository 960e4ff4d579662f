//! A case's result as text and as JSON.

use std::fmt::Write;

use anstyle::Style;
use serde_json::{Value, json};

use super::screen::{self, columns, escaped, head, tail};
use crate::cli::Outcome;
use crate::cli::ui::{self, BAD, BOLD, GOOD, NOTE, Verbosity, WARN};
use crate::judge::{Difference, Excerpt, Mismatch, Preview, Report, Usage, Verdict};

/// The columns before the text in a line of details, as in `    expected  12 | `.
const MARGIN: usize = 17;
/// The most columns of a token that is quoted in a sentence.
const QUOTED: usize = 30;
/// The most columns of one line of a message.
const LONGEST_MESSAGE: usize = 400;
/// The most lines shown of an input or an output that goes with a failure.
const FEW_LINES: usize = 12;
/// The most lines shown of messages, and of a transcript.
const SOME_LINES: usize = 30;
/// The most lines shown of an output that is the whole point, and of anything under `-v`.
const MANY_LINES: usize = 500;

pub fn outcome(report: &Report) -> Outcome {
    match report.verdict {
        None | Some(Verdict::Accepted) => Outcome::Yes,
        Some(Verdict::Fail) => Outcome::Failed,
        Some(_) => Outcome::No,
    }
}

pub fn style(verdict: Option<Verdict>) -> Style {
    match verdict {
        None => NOTE,
        Some(Verdict::Accepted) => GOOD,
        Some(Verdict::Fail) => WARN,
        Some(_) => BAD,
    }
}

pub fn usage(Usage { cpu, memory }: Usage) -> (String, String) {
    let mebibytes = memory as f64 / f64::from(1 << 20);
    (
        format!("{} ms", cpu.as_millis()),
        format!("{mebibytes:.1} MiB"),
    )
}

pub fn json(problem: &str, case: &str, report: &Report) -> Value {
    let reason = reason(report);
    let mut parts = vec![&*reason, &*report.feedback];
    parts.extend(&report.notes);
    parts.retain(|part| !part.is_empty());
    json!({
        "problem": problem,
        "case": case,
        "verdict": report.verdict.map(|verdict| verdict.to_string()),
        "cpu_ms": report.usage.cpu.as_millis() as u64,
        "memory_kib": report.usage.memory / 1024,
        "message": parts.join("\n"),
    })
}

/// The verdict, the case padded to `name_width`, the time, the memory and the reason.
pub fn line(case: &str, name_width: usize, report: &Report) -> String {
    let style = style(report.verdict);
    let verdict = report
        .verdict
        .map_or("--".into(), |verdict| verdict.to_string());
    let (time, memory) = usage(report.usage);
    let name = escaped(case.as_bytes());
    let padding = " ".repeat(name_width.saturating_sub(columns(&name)));
    let start = format!(" {name}{padding} {time:>8} {memory:>10}");
    let reason = reason(report);
    let separator = match columns(&reason) {
        0 => "",
        length if 4 + columns(&start) + 2 + length <= screen::width() => "  ",
        _ => "\n     ",
    };
    format!("{style}{verdict:<4}{style:#}{start}{separator}{reason}")
}

fn reason(report: &Report) -> String {
    let Some(Mismatch {
        expected,
        found,
        kind,
    }) = &report.mismatch
    else {
        return match report.verdict {
            None if report.reason.is_empty() => "no answer to compare with".into(),
            _ => report.reason.clone(),
        };
    };
    let quote = |excerpt: &Excerpt| match (escaped(&excerpt.focus), kind) {
        (text, Difference::Token) if text.is_empty() => "the end of the output".into(),
        (text, Difference::Token) => format!("`{}`", head(&text, QUOTED)),
        (text, _) => format!("\"{}\"", head(&text, QUOTED)),
    };
    let only = if *kind == Difference::OnlyWhitespace {
        "only whitespace differs; "
    } else {
        ""
    };
    format!(
        "{only}line {}: expected {}, found {}",
        found.line,
        quote(expected),
        quote(found)
    )
}

/// Indented lines to go under a case's own, each led by a newline.
pub struct Details {
    pub text: String,
    /// The columns that are left after the margin.
    width: usize,
}

impl Details {
    pub fn new() -> Self {
        Self {
            text: String::new(),
            width: screen::width() - MARGIN,
        }
    }

    /// Whatever helps to understand `report`.
    pub fn of(report: &Report) -> Self {
        let mut details = Self::new();
        if let Some(input) = report.input.as_ref().filter(|_| report.is_failure()) {
            details.file("input", input, FEW_LINES);
        }
        if let Some(Mismatch {
            expected,
            found,
            kind,
        }) = &report.mismatch
        {
            details.excerpt("expected", expected, *kind, GOOD);
            details.excerpt("found", found, *kind, BAD);
        }
        let wants_output = report.mismatch.is_none() || ui::verbosity() == Verbosity::Verbose;
        if let Some(output) = report.output.as_ref().filter(|_| wants_output) {
            details.file(
                "output",
                output,
                if report.is_failure() {
                    FEW_LINES
                } else {
                    MANY_LINES
                },
            );
        }
        details.stream("dialogue", report.transcript.as_deref().unwrap_or_default());
        details.stream("stderr", &report.stderr);
        details.stream("feedback", &report.feedback);
        report.notes.iter().for_each(|note| details.note(note));
        details
    }

    pub fn note(&mut self, note: &str) {
        let _ = write!(self.text, "\n     {NOTE}note{NOTE:#}: {note}");
    }

    /// The start and the end of a text. Its lines may wrap: a message is of no use cut off.
    pub fn stream(&mut self, label: &str, text: &str) {
        let row = |line: &str| head(&escaped(line.as_bytes()), LONGEST_MESSAGE);
        let mut rows: Vec<_> = text.trim_start_matches('\n').lines().map(row).collect();
        let half = most_lines(SOME_LINES) / 2;
        if rows.len() > 2 * half + 1 {
            let gap = format!("... {} or more lines left out ...", rows.len() - 2 * half);
            rows.splice(half..rows.len() - half, [gap]);
        }
        for (index, row) in rows.iter().enumerate() {
            self.row(if index == 0 { label } else { "" }, None, row);
        }
    }

    /// The start of a file.
    fn file(&mut self, mut label: &str, file: &Preview, lines: usize) {
        let mut shown = 0;
        let all_lines = file.bytes.split_inclusive(|&byte| byte == b'\n');
        for line in all_lines.take(most_lines(lines)) {
            shown += line.len() as u64;
            let text = escaped(line.strip_suffix(b"\n").unwrap_or(line));
            let width = if lines == MANY_LINES {
                usize::MAX
            } else {
                self.width
            };
            self.row(std::mem::take(&mut label), None, &head(&text, width));
        }
        if shown < file.length {
            self.row(
                "",
                None,
                &format!("... {} bytes in all", ui::grouped(file.length)),
            );
        } else if shown == 0 {
            self.row(label, None, "(empty)");
        }
    }

    /// The line of a difference, scrolled to show it, under the line before.
    fn excerpt(&mut self, mut label: &str, excerpt: &Excerpt, kind: Difference, style: Style) {
        if let Some(previous) = &excerpt.previous_line {
            let text = head(&escaped(previous), self.width);
            self.row(std::mem::take(&mut label), Some(excerpt.line - 1), &text);
        }
        let (before, after) = (escaped(&excerpt.before), escaped(&excerpt.after));
        let focus = match kind {
            Difference::Token => escaped(&excerpt.focus),
            _ => escaped(&excerpt.focus).replace(' ', "·"),
        };
        let focus = head(&focus, self.width / 2);
        let room = self.width - columns(&focus);
        let before = tail(&before, room - columns(&after).min(room / 3));
        let after = head(&after, room - columns(&before));
        self.row(
            label,
            Some(excerpt.line),
            &format!("{before}{style}{focus}{style:#}{after}"),
        );
    }

    fn row(&mut self, label: &str, number: Option<u64>, text: &str) {
        let number = number
            .map(|number| format!(" {number}"))
            .unwrap_or_default();
        // A long line number eats into the indentation.
        let spare = (MARGIN - " | ".len()).saturating_sub(label.len() + number.len());
        let (indent, gap) = (
            " ".repeat(spare.min(2)),
            " ".repeat(spare.saturating_sub(2)),
        );
        let _ = write!(
            self.text,
            "\n{indent}{BOLD}{label}{BOLD:#}{gap}{number} | {text}"
        );
    }
}

fn most_lines(usual: usize) -> usize {
    match ui::verbosity() {
        Verbosity::Verbose => MANY_LINES,
        _ => usual,
    }
}
