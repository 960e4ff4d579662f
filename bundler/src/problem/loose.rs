//! Sources that CPH compiles with bare `rustc`, in a folder that no Cargo project holds.

use std::path::Path;

use anyhow::Result;
use toml::{Table, toml};

use super::package::cph;
use crate::support::files;
use crate::workspace::CargoOptions;

/// Holds the manifest that is written for them, and all that Cargo builds.
const FOLDER: &str = ".solo";

/// `cargo`, or else the options for a package of the current folder's sources.
pub fn adopt(cargo: &CargoOptions) -> Result<CargoOptions> {
    let mut cargo = cargo.clone();
    let here = std::env::current_dir()?;
    if cargo.nearest_manifest().is_none()
        && let Some(text) = manifest_for(&here)
    {
        let path = here.join(FOLDER).join("Cargo.toml");
        files::create_new(&path.with_file_name(".gitignore"), b"*\n")?;
        if files::read_text(&path)?.as_ref() != Some(&text) {
            files::write_atomically(&path, text.as_bytes())?;
        }
        cargo.manifest_path = Some(path);
    }
    Ok(cargo)
}

/// `None` if CPH knows no source in `folder`.
fn manifest_for(folder: &Path) -> Option<String> {
    let known = cph::sources_in(folder);
    let mut sources = files::entries(folder);
    sources.retain(|path| path.extension().is_some_and(|end| end == "rs") && known.contains(path));
    let mut binaries: Vec<Table> = Vec::new();
    let mut names = std::collections::HashSet::new();
    for source in &sources {
        let stem = deunicode::deunicode(source.file_stem()?.to_str()?);
        let mut name = stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        // Cargo keeps some names for its own folders.
        let is_reserved = |name: &str| ["build", "deps", "examples", "incremental"].contains(&name);
        while is_reserved(&name) || !names.insert(name.to_lowercase()) {
            name.push('_');
        }
        let path = source.to_str()?;
        binaries.push(toml! { name = name path = path });
    }
    let place = |pattern| Some(folder.join(pattern).to_str()?.to_owned());
    let (fixtures, submissions) = (place("cases/{name}")?, place("submissions/{name}.rs")?);
    let manifest = toml! {
        bin = binaries
        package = { name = "cph", version = "0.0.0", edition = "2021" }
        workspace.metadata.solo = { fixtures = fixtures, submissions = submissions }
    };
    (!sources.is_empty())
        .then(|| format!("# Written anew by each `cargo solo` command.\n{manifest}"))
}
