//! The workspace that `init` makes.

mod record;
mod renew;

use std::path::Path;

use anyhow::{Result, bail};
use record::{RECORD, Record};
pub use renew::{Renewal, is_outdated};

use crate::support::files::{self, shown};

/// The reader and the writer: a copy, since an installed package has no `engine` beside it.
/// Each file follows a line that starts with [`FILE_MARK`]. `make starter` renews it.
const ENGINE: &str = include_str!("engine.txt");
const FILE_MARK: &str = "//- ";
const MANIFEST: &str = "engine/Cargo.toml";

/// What [`lay_out`] has done.
#[derive(Debug)]
pub struct Started {
    /// False if the workspace was all there already.
    pub is_new: bool,
    /// The files that the folder had in a version of its own.
    pub kept: Vec<&'static str>,
    /// What became of the engine, if an earlier `init` had written one.
    pub renewal: Option<Renewal>,
}

/// The path and the text of each of the engine's files.
fn engine() -> Vec<(&'static str, &'static str)> {
    let files = ENGINE
        .split(FILE_MARK)
        .filter_map(|file| file.split_once('\n'));
    let files = files.map(|(path, text)| (path.trim_end(), text));
    files
        .chain([(MANIFEST, include_str!("engine.toml"))])
        .collect()
}

/// The other files. The manifest comes last, so that Cargo never finds half a workspace.
const AROUND: [(&str, &str); 5] = [
    ("template.rs", include_str!("template.rs.txt")),
    (".gitignore", "/target\n"),
    (".vscode/settings.json", include_str!("vscode.json")),
    // Cargo refuses `contests/*` unless it matches something.
    ("contests/.gitkeep", ""),
    ("Cargo.toml", include_str!("workspace.toml")),
];

/// Writes the workspace into `folder`, or what is missing of it, and renews an engine that an
/// earlier `init` wrote. It writes nothing if the folder has another `engine`, or a manifest and no
/// engine; any other file of the user's own stays as it is.
pub fn lay_out(folder: &Path) -> Result<Started> {
    let renewal = renew::record_in(folder).map(|record| renew::renew(folder, &record));
    let renewal = renewal.transpose()?;
    let (engine, is_first) = (engine(), renewal.is_none());
    let (mut missing, mut kept) = (Vec::new(), Vec::new());
    for &(path, text) in engine.iter().filter(|_| is_first).chain(&AROUND) {
        let file = folder.join(path);
        if file.symlink_metadata().is_err() {
            missing.push((file, text));
        } else if is_first
            && !files::read_text(&file)
                .is_ok_and(|own| own.is_some_and(|own| own.lines().eq(text.lines())))
        {
            if path == "Cargo.toml" || path.starts_with("engine/") {
                bail!(
                    "{} exists already, so nothing was written; choose another folder, as in \
                     `cargo solo init cp`",
                    shown(&file)
                );
            }
            kept.push(path);
        }
    }
    if is_first {
        files::create_new(
            &folder.join(RECORD),
            Record::of(&engine).to_string().as_bytes(),
        )?;
    }
    for (file, text) in &missing {
        files::create_new(file, text.as_bytes())?;
    }
    Ok(Started {
        is_new: is_first && !missing.is_empty(),
        kept,
        renewal,
    })
}
