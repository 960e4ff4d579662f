//! The workspace that `init` makes.

use std::path::Path;

use anyhow::{Result, bail};

use crate::support::files::{self, shown};

/// The reader and the writer: a copy, since an installed package has no `engine` beside it.
/// Each file follows a line that starts with [`FILE_MARK`]. `make starter` renews it.
const ENGINE: &str = include_str!("engine.txt");
const FILE_MARK: &str = "//- ";

/// What [`lay_out`] has done.
#[derive(Debug)]
pub struct Started {
    /// False if the workspace was all there already.
    pub is_new: bool,
    /// The files that the folder had in a version of its own.
    pub kept: Vec<&'static str>,
}

/// Each file's path and text. The manifest comes last, so that Cargo never finds half a workspace.
fn starter() -> Vec<(&'static str, &'static str)> {
    let engine = ENGINE
        .split(FILE_MARK)
        .filter_map(|file| file.split_once('\n'));
    let own = [
        ("engine/Cargo.toml", include_str!("engine.toml")),
        ("template.rs", include_str!("template.rs.txt")),
        (".gitignore", "/target\n"),
        (".vscode/settings.json", include_str!("vscode.json")),
        // Cargo refuses `contests/*` unless it matches something.
        ("contests/.gitkeep", ""),
        ("Cargo.toml", include_str!("workspace.toml")),
    ];
    engine
        .map(|(path, text)| (path.trim_end(), text))
        .chain(own)
        .collect()
}

/// Writes the workspace into `folder`, or what is missing of it. It writes nothing if the folder
/// has another manifest or another `engine`; any other file of the user's own stays as it is.
pub fn lay_out(folder: &Path) -> Result<Started> {
    let (mut missing, mut kept) = (Vec::new(), Vec::new());
    for (path, text) in starter() {
        let file = folder.join(path);
        if file.symlink_metadata().is_err() {
            missing.push((file, text));
        } else if !files::read_text(&file)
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
    for (file, text) in &missing {
        files::create_new(file, text.as_bytes())?;
    }
    Ok(Started {
        is_new: !missing.is_empty(),
        kept,
    })
}
