//! The submission on disk: replacing it safely, and telling whether it is stale.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, anyhow, ensure};
use similar::TextDiff;

use super::{Outcome, ui};
use crate::bundle::{BANNER, Bundle};
use crate::project::files::{self, shown};

/// Minified lines are as long as a whole library; a diff shows only their start.
const WIDEST_DIFF_LINE: usize = 200;

/// Writes `bundle` to `path`, unless that would destroy the user's own work.
pub fn write(path: &Path, bundle: &Bundle) -> Result<()> {
    if path.is_file() {
        let old = std::fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?;
        if old == bundle.source.as_bytes() {
            return Ok(());
        }
        let is_ours = files::read_text(path).is_ok_and(|text| {
            text.is_none_or(|text| text.trim().is_empty() || text.starts_with(BANNER))
        });
        ensure!(
            is_ours,
            "{} is not a bundle (it does not start with `{BANNER}`), so it was left alone; \
             move or delete it first",
            shown(path)
        );
        let real = dunce::canonicalize(path)?;
        let is_input = |input| dunce::canonicalize(input).is_ok_and(|input| input == real);
        ensure!(
            !bundle.inputs.iter().any(is_input),
            "{} is one of the bundle's own sources, so it was left alone",
            shown(path)
        );
    }
    files::write_atomically(path, bundle.source.as_bytes())
}

/// Holds the file at `path` against `bundle`, and prints a diff if they differ.
pub fn check(path: &Path, bundle: &Bundle, label: &str) -> Result<Outcome> {
    let name = shown(path);
    let state = match files::read_text(path)? {
        None => "missing",
        Some(old) => {
            // Git may check the file out with CRLF, which rustc reads as LF.
            let (old, new) = (
                old.replace("\r\n", "\n"),
                bundle.source.replace("\r\n", "\n"),
            );
            if old == new {
                ui::status("Fresh", name);
                return Ok(Outcome::Yes);
            }
            // The verdict stands even if nobody reads the diff to its end.
            let _ = ui::result(diff(&name, &old, &new));
            "stale"
        }
    };
    ui::error(&anyhow!(
        "{name} is {state}; run `cargo solo bundle {label}`"
    ));
    Ok(Outcome::No)
}

fn diff(name: &str, old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let text = diff
        .unified_diff()
        .header(name, &format!("{name} (fresh)"))
        .to_string();
    let styled = text.lines().map(|line| {
        let style = match line.chars().next() {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            Some('@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        match line.char_indices().nth(WIDEST_DIFF_LINE) {
            Some((end, _)) => format!("{style}{}...{style:#}", &line[..end]),
            None => format!("{style}{line}{style:#}"),
        }
    });
    styled.collect::<Vec<_>>().join("\n")
}
