//! `--summary`: a Markdown table of how each problem fared.

use std::path::Path;

use anyhow::{Result, ensure};

use super::suite::{conclusion, tally};
use crate::problem::{Address, one_line};
use crate::session::Status;
use crate::session::suite::Fate;
use crate::session::test::{Results, Row};
use crate::support::files::{self, shown};

/// How every summary starts. A file that starts otherwise is the user's own.
const MARK: &str = "<!-- Written by cargo-solo -->";

/// Refuses a file that a summary must not replace.
pub fn ensure_replaceable(path: &Path) -> Result<()> {
    let is_ours = |text: String| text.trim().is_empty() || text.starts_with(MARK);
    ensure!(
        !path.is_file() || files::read_text(path).is_ok_and(|text| text.is_none_or(is_ours)),
        "{} is not a summary (it does not start with `{MARK}`), so it was left alone; move or delete it first",
        shown(path)
    );
    Ok(())
}

pub fn write(path: &Path, results: &Results) -> Result<()> {
    let mut text = format!("{MARK}\n\n| Problem | Title | Result | Details |\n|---|---|---|---|\n");
    let mut rows: Vec<_> = results.judged.iter().chain(&results.others).collect();
    rows.sort_by_key(|row| &row.problem.label);
    for Row { problem, fate } in rows {
        let result = match (fate, fate.status()) {
            (Fate::Unchanged(_), _) => "passed before",
            (Fate::Skipped(_), _) => "skipped",
            (Fate::Answered(_), _) => "answers saved",
            (Fate::Unchecked(_), _) => "**unchecked**",
            (_, Status::Yes) => "passed",
            (_, Status::No) => "**failed**",
            (_, Status::Failed) => "**error**",
        };
        let details = match fate {
            Fate::Judged(counts)
            | Fate::Unchecked(counts)
            | Fate::Answered(counts)
            | Fate::Unchanged(counts) => &tally(counts),
            Fate::Oversized => "over the size limit",
            Fate::Skipped(reason) | Fate::Error(reason) => reason,
        };
        let details = anstream::adapter::strip_str(details).to_string();
        let settings = &problem.settings;
        let title = link(settings.title.as_deref(), settings.url.as_deref());
        text += &format!(
            "| `{}` | {title} | {result} | {} |\n",
            problem.label,
            escaped(details.lines().next().unwrap_or_default())
        );
    }
    text += &format!("\n{}.\n", escaped(&conclusion(results)));
    ensure_replaceable(path)?;
    files::write_atomically(path, text.as_bytes())
}

fn link(title: Option<&str>, url: Option<&str>) -> String {
    let text = escaped(title.or(url).unwrap_or_default());
    let Some(url) = url.filter(|url| Address::new(url).is_web_page()) else {
        return text;
    };
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b":/?#&=%+,;@.-_~".contains(&byte)
    {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!(
        "[{text}]({})",
        url.trim().bytes().map(encode).collect::<String>()
    )
}

/// `text` on one line, with nothing that Markdown or HTML would act on.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in one_line(text).chars() {
        match letter {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_and_its_url_stay_in_their_cell() {
        assert_eq!(
            link(Some("A | <b>*B*\n[x](y) \\"), Some("https://a.org/x y)|")),
            r"[A \| &lt;b&gt;\*B\* \[x\](y) \\](https://a.org/x%20y%29%7C)"
        );
        assert_eq!(link(Some("A"), Some("javascript:x")), "A");
    }
}
