//! The submission on disk: replacing it safely, and telling whether it is stale.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::{Exit, ui};
use crate::bundle::{BANNER, Bundle};
use crate::problem::Problem;
use crate::support::files::{self, shown};
use crate::workspace::Workspace;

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

/// Holds the file at `path` against `bundle`, and prints a diff if they differ. `remedy` is the
/// command that would write it.
pub fn check(path: &Path, bundle: &Bundle, remedy: &str) -> Result<Exit> {
    let name = shown(path);
    let state = match files::read_text(path)? {
        None => "missing",
        Some(old) => {
            let (old, new) = (with_line_feeds(&old), with_line_feeds(&bundle.source));
            if old == new {
                ui::status("Fresh", name);
                return Ok(Exit::Yes);
            }
            // The verdict stands even if nobody reads the diff to its end.
            let _ = ui::result(ui::diff([&name, &format!("{name} (fresh)")], &old, &new));
            "stale"
        }
    };
    ui::error(&anyhow!("{name} is {state}; run `{remedy}`"));
    Ok(Exit::No)
}

/// Warns if the problem has a submission on disk that is not `bundle`.
pub fn warn_if_stale(workspace: &Workspace, problem: &Problem, bundle: &Bundle) {
    let Ok(path) = workspace.submission(&problem.binary) else {
        return;
    };
    if let Ok(Some(old)) = files::read_text(&path)
        && old.starts_with(BANNER)
        && with_line_feeds(&old) != with_line_feeds(&bundle.source)
    {
        ui::warning(format_args!(
            "{} is stale: it is not the file that was just tested; `cargo solo submit {label}` or \
             `cargo solo bundle {label}` writes that",
            shown(&path),
            label = problem.label
        ));
    }
}

/// Git may check a file out with CRLF, which rustc reads as LF.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n")
}
