//! `--summary`: a Markdown table of how each problem fared.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::cli::Exit;
use crate::problem::{Address, Problem, one_line};
use crate::support::files::{self, shown};

/// How every summary starts. A file that starts otherwise is the user's own.
const MARK: &str = "<!-- Written by cargo-solo -->";

/// How one problem fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Judged(Exit),
    /// It has passed before, just as it is now.
    Unchanged,
    /// It is not ready to be judged, and that is no error.
    Skipped,
}

pub struct Row<'a> {
    pub problem: &'a Problem,
    pub fate: Fate,
    details: String,
}

impl<'a> Row<'a> {
    pub fn new(problem: &'a Problem, fate: Fate, details: impl ToString) -> Self {
        let details = details.to_string();
        Self {
            problem,
            fate,
            details,
        }
    }

    pub fn outcome(&self) -> Exit {
        match self.fate {
            Fate::Judged(outcome) => outcome,
            Fate::Unchanged | Fate::Skipped => Exit::Yes,
        }
    }
}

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

pub fn write(path: &Path, rows: &[Row<'_>], conclusion: &str) -> Result<()> {
    let mut text = format!("{MARK}\n\n| Problem | Title | Result | Details |\n|---|---|---|---|\n");
    for Row {
        problem,
        fate,
        details,
    } in rows
    {
        let result = match fate {
            Fate::Judged(Exit::Yes) => "passed",
            Fate::Judged(Exit::No) => "**failed**",
            Fate::Judged(Exit::Failed) => "**error**",
            Fate::Unchanged => "passed before",
            Fate::Skipped => "skipped",
        };
        let settings = &problem.settings;
        let title = link(settings.title.as_deref(), settings.url.as_deref());
        text += &format!(
            "| `{}` | {title} | {result} | {} |\n",
            problem.label,
            escaped(details)
        );
    }
    text += &format!("\n{}.\n", escaped(conclusion));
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
