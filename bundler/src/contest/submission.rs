//! The submission on disk: replacing it safely, and telling whether it is stale.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::bundle::{BANNER, Bundle};
use crate::support::files::{self, shown};
use crate::support::store::{Cache, digest};

/// The cache's entries: the digest of what was last written to each path.
const WRITTEN: &str = "written";

/// Writes `bundle` to `path`, unless that would destroy the user's own work. An earlier bundle
/// that may have been edited is kept beside it, in the file that is returned.
pub fn write(path: &Path, bundle: &Bundle, cache: &Cache) -> Result<Option<PathBuf>> {
    let slot = || {
        dunce::canonicalize(path)
            .unwrap_or_default()
            .display()
            .to_string()
    };
    let mut copy = None;
    if path.is_file() {
        let old = std::fs::read(path).with_context(|| format!("cannot read {}", shown(path)))?;
        if old == bundle.source.as_bytes() {
            cache.put(WRITTEN, &slot(), &digest_of(&old), b"");
            return Ok(None);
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
        let is_as_written = digest_of(&old) == digest_of(bundle.source.as_bytes())
            || cache.get(WRITTEN, &slot(), &digest_of(&old)).is_some();
        if !is_as_written && !old.trim_ascii().is_empty() && !is_committed(&real) {
            copy = Some(keep_beside(path, &old)?);
        }
    }
    files::write_atomically(path, bundle.source.as_bytes())?;
    cache.put(WRITTEN, &slot(), &digest_of(bundle.source.as_bytes()), b"");
    Ok(copy)
}

fn digest_of(text: &[u8]) -> String {
    digest(Vec::from_iter(text.iter().filter(|&&byte| byte != b'\r')))
}

/// Whether Git has the file just as it is, as after a clone or a pull.
fn is_committed(file: &Path) -> bool {
    let succeeds = |words: [&str; 3]| {
        let mut git = Command::new("git");
        git.current_dir(file.with_file_name(""))
            .arg("--literal-pathspecs");
        let ran = git.args(words).arg("--").arg(file).output();
        ran.is_ok_and(|ran| ran.status.success())
    };
    succeeds(["ls-files", "--cached", "--error-unmatch"]) && succeeds(["diff", "--quiet", "HEAD"])
}

/// Saves `text` as `NAME.edited-N`, which is no source to Cargo.
fn keep_beside(path: &Path, text: &[u8]) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let copy = path.with_added_extension(format!("edited-{number}"));
        if files::create_new(&copy, text)? {
            return Ok(copy);
        }
        number += 1;
    }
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
