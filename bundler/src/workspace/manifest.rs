//! What a manifest says that `cargo metadata` leaves out.

use std::path::Path;

use toml_edit::DocumentMut;

use crate::support::files;

/// The manifest of a folder. Cargo has just read it, so it is sound.
pub fn manifest_in(folder: &Path) -> DocumentMut {
    let text = files::read_text(&folder.join("Cargo.toml")).ok().flatten();
    text.and_then(|text| text.parse().ok()).unwrap_or_default()
}

/// The entries of `members` in the manifest of the workspace at `root`.
pub fn member_patterns(root: &Path) -> Vec<String> {
    let manifest = manifest_in(root);
    let members = manifest
        .get("workspace")
        .and_then(|table| table.get("members")?.as_array());
    let entries = members
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.as_str());
    entries
        .map(|entry| entry.trim_start_matches("./").trim_end_matches('/').into())
        .collect()
}
