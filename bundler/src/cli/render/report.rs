//! A case's result as text and as JSON.

use anstyle::Style;
use serde_json::{Value, json};

use super::screen::{self, columns, escaped, head};
use crate::cli::ui::{BAD, GOOD, NOTE, WARN};
use crate::judge::{CapturedFile, Difference, Excerpt, Mismatch, Report, Usage, Verdict};

/// The most columns of a token that is quoted in a sentence.
const QUOTED: usize = 30;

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
    let feedback = report
        .feedback
        .as_ref()
        .map(CapturedFile::start)
        .unwrap_or_default();
    let mut parts = vec![&*reason, feedback.trim_end()];
    parts.extend(report.notes.iter().map(String::as_str));
    parts.retain(|part| !part.is_empty());
    json!({
        "problem": problem,
        "case": case,
        "verdict": report.verdict.map(|verdict| verdict.to_string()),
        "cpu_ms": report.usage.cpu.as_millis() as u64,
        "memory_kib": report.usage.memory / 1024,
        "score": report.score,
        "message": parts.join("\n"),
    })
}

/// The verdict, the case padded to `name_width`, the time, the memory, and then the
/// `standing` of a score or else the reason.
pub fn line(case: &str, name_width: usize, report: &Report, standing: Option<String>) -> String {
    let style = style(report.verdict);
    let verdict = report
        .verdict
        .map_or("--".into(), |verdict| verdict.to_string());
    let (time, memory) = usage(report.usage);
    let name = escaped(case.as_bytes());
    let padding = " ".repeat(name_width.saturating_sub(columns(&name)));
    let start = format!(" {name}{padding} {time:>8} {memory:>10}");
    let reason = standing.unwrap_or_else(|| reason(report));
    let separator = match columns(&anstream::adapter::strip_str(&reason).to_string()) {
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
        "{}{only}line {}: expected {}, found {}",
        report.reason,
        found.line,
        quote(expected),
        quote(found)
    )
}
