//! The submission on disk: replacing it safely, and telling whether it is stale.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::bundle::{BANNER, Bundle};
use crate::support::files::{self, shown};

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

/// How a file stands to the bundle that belongs in it.
pub enum State {
    Fresh,
    Missing,
    /// With both texts, as rustc would read them.
    Stale {
        old: String,
        new: String,
    },
}

pub fn state(path: &Path, bundle: &Bundle) -> Result<State> {
    let Some(old) = files::read_text(path)? else {
        return Ok(State::Missing);
    };
    let (old, new) = (with_line_feeds(&old), with_line_feeds(&bundle.source));
    Ok(if old == new {
        State::Fresh
    } else {
        State::Stale { old, new }
    })
}

/// Git may check a file out with CRLF, which rustc reads as LF.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n")
}
