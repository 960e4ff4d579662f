//! Brings the engine that an earlier `init` wrote up to date, with the user's own lines.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use toml_edit::{DocumentMut, TableLike};

use super::record::{RECORD, ROOT, Record, Written};
use super::{MANIFEST, engine};
use crate::support::files::{self, shown};
use crate::workspace::CargoOptions;

/// The record of the first release, whose `init` left none.
const FIRST_RECORD: &str = include_str!("first.written");

/// What renewing has done. The paths are from the workspace.
#[derive(Debug, Default)]
pub struct Renewal {
    /// How many files were written or removed.
    pub changed: usize,
    /// The files that are new, and hold the lines that the user had added.
    pub merged: Vec<String>,
    /// The files that stay as they are, since they have other edits.
    pub left: Vec<String>,
}

/// A file's new text, or `None` to remove it.
type Change = (String, Option<String>);

/// What an earlier `init` wrote into `folder`; `None` if its engine is from elsewhere.
pub(super) fn record_in(folder: &Path) -> Option<Record> {
    if let Ok(Some(text)) = files::read_text(&folder.join(RECORD)) {
        return Some(Record::parse(&text));
    }
    let first = Record::parse(FIRST_RECORD);
    let engine = engine();
    let is_first = first.0.iter().any(|(path, written)| {
        // A clone of this project has the root's lines too, and every file that has not changed.
        let is_as_now = |own: &str| (engine.iter()).any(|(_, text)| text.lines().eq(own.lines()));
        let own = files::read_text(&folder.join(path)).ok().flatten();
        path != ROOT
            && own.is_some_and(|own| written.additions(path, &own).is_some() && !is_as_now(&own))
    });
    is_first.then_some(first)
}

/// Whether the workspace in `folder` has an engine that `init` would renew.
pub fn is_outdated(folder: &Path) -> bool {
    record_in(folder).is_some_and(|record| record != Record::of(&engine()))
}

/// If the engine would no longer compile with what is the user's, nothing changes.
pub(super) fn renew(folder: &Path, record: &Record) -> Result<Renewal> {
    let read = |path: &str| files::read_text(&folder.join(path));
    let (changes, renewal) = plan(record, &engine(), read)?;
    let mut before: Vec<(PathBuf, Option<Vec<u8>>)> = Vec::new();
    let applied = changes.iter().try_for_each(|(path, text)| {
        let file = folder.join(path);
        before.push((file.clone(), fs::read(&file).ok()));
        replace(&file, text.as_deref().map(str::as_bytes))
    });
    let is_all_ours = renewal.merged.is_empty() && renewal.left.is_empty();
    let checked = applied.and_then(|()| match is_all_ours || changes.is_empty() {
        true => Ok(()),
        false => ensure_compiles(folder, &renewal),
    });
    if checked.is_err() {
        for (file, bytes) in before.iter().rev() {
            replace(file, bytes.as_deref())?;
        }
    }
    checked?;
    let new = Record::of(&engine());
    if new != *record {
        files::write_atomically(&folder.join(RECORD), new.to_string().as_bytes())?;
    }
    Ok(renewal)
}

fn replace(file: &Path, bytes: Option<&[u8]>) -> Result<()> {
    match bytes {
        Some(bytes) => files::write_atomically(file, bytes),
        None if !file.exists() => Ok(()),
        None => {
            fs::remove_file(file).with_context(|| format!("cannot remove {}", shown(file)))?;
            // It goes only if it is empty.
            let _ = file.parent().map(fs::remove_dir);
            Ok(())
        }
    }
}

fn ensure_compiles(folder: &Path, renewal: &Renewal) -> Result<()> {
    let mut cargo = CargoOptions::default().command("check");
    cargo.args([
        "--quiet",
        "--lib",
        "--message-format=short",
        "--manifest-path",
    ]);
    let output = cargo.arg(folder.join(MANIFEST)).output();
    let output = output.context("cannot run Cargo")?;
    if output.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let error = said.lines().find(|line| line.contains("error"));
    let own = match renewal.left.is_empty() {
        true => &renewal.merged,
        false => &renewal.left,
    };
    bail!(
        "the engine was not renewed, since the new one does not compile with what you have in {}\n\
         {}\n\
         Move that to a module with a name of its own, delete the file, and run `cargo solo init` again",
        own.join(", "),
        error.unwrap_or(said.trim_end())
    )
}

/// How to get from the files that `read` gives, which started as `record` says, to the `new` ones.
fn plan(
    record: &Record,
    new: &[(&str, &str)],
    read: impl Fn(&str) -> Result<Option<String>>,
) -> Result<(Vec<Change>, Renewal)> {
    let (mut changes, mut renewal) = (Vec::new(), Renewal::default());
    let mut dropped: BTreeSet<&str> = record.0.keys().map(String::as_str).collect();
    for &(path, text) in new {
        let fresh = Written::of(path, text);
        // A module that has gained a folder may stay in the file that it had.
        let flat = path
            .strip_suffix("/mod.rs")
            .map(|stem| format!("{stem}.rs"));
        let (place, own) = match (read(path)?, &flat) {
            (None, Some(flat)) => (flat.as_str(), read(flat)?),
            (own, _) => (path, own),
        };
        let old = record.0.get(place).or(record.0.get(path));
        dropped.retain(|&old| old != path && old != place);
        let Some(own) = own else {
            changes.push((path.to_owned(), Some(text.to_owned())));
            continue;
        };
        if old == Some(&fresh) || fresh.additions(path, &own).is_some() {
            continue;
        }
        let renewed = match old.and_then(|old| old.additions(path, &own)) {
            Some(added) if added.iter().all(|line| line.trim().is_empty()) => {
                changes.extend((place != path).then(|| (place.to_owned(), None)));
                changes.push((path.to_owned(), Some(text.to_owned())));
                continue;
            }
            _ if path.ends_with(".toml") => with_missing_keys(&own, text),
            added => added.map(|added| with_lines(path, text, &added)),
        };
        match renewed {
            Some(renewed) if renewed.lines().eq(own.lines()) => {}
            Some(renewed) => {
                renewal.merged.push(place.to_owned());
                changes.push((place.to_owned(), Some(renewed)));
            }
            None => renewal.left.push(place.to_owned()),
        }
    }
    for path in dropped {
        match read(path)?.map(|own| record.0[path].additions(path, &own) == Some(Vec::new())) {
            Some(true) => changes.push((path.to_owned(), None)),
            Some(false) => renewal.left.push(path.to_owned()),
            None => {}
        }
    }
    renewal.changed = changes.len();
    Ok((changes, renewal))
}

/// `text` with the user's lines at its end, but for those that have to start a crate.
fn with_lines(path: &str, text: &str, added: &[&str]) -> String {
    let starts_crate =
        |line: &&str| path == ROOT && (line.starts_with("//!") || line.starts_with("#!["));
    let (first, last): (Vec<_>, Vec<_>) = added.iter().copied().partition(starts_crate);
    let lines = first.into_iter().chain(text.lines()).chain(last);
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// The user's manifest, with what only the `new` one has.
fn with_missing_keys(own: &str, new: &str) -> Option<String> {
    fn add(own: &mut dyn TableLike, new: &dyn TableLike) {
        for (key, item) in new.iter() {
            match (own.get_mut(key), item.as_table_like()) {
                (None, _) => drop(own.insert(key, item.clone())),
                (Some(own), Some(new)) => own
                    .as_table_like_mut()
                    .into_iter()
                    .for_each(|own| add(own, new)),
                (Some(own), None) => {
                    let lists = own.as_array_mut().zip(item.as_array());
                    if let Some((own, new)) = lists {
                        let is_new = |value: &&toml_edit::Value| {
                            own.iter().all(|own| own.as_str() != value.as_str())
                        };
                        own.extend(new.iter().filter(is_new).cloned().collect::<Vec<_>>());
                    }
                }
            }
        }
    }
    let (mut own, new): (DocumentMut, DocumentMut) = (own.parse().ok()?, new.parse().ok()?);
    add(own.as_table_mut(), new.as_table());
    Some(own.to_string())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const OLD: &[(&str, &str)] = &[
        (
            ROOT,
            "//! One\n//! Two\n\nmod a;\nmod c;\n\npub use a::f;\n",
        ),
        ("engine/src/a.rs", "old\n"),
        ("engine/src/c.rs", "old\n"),
        ("engine/src/gone.rs", "old\n"),
        (MANIFEST, "[package]\nname = 'engine'\n"),
    ];
    const NEW: &[(&str, &str)] = &[
        (ROOT, "//! One\n//! Two\n\nmod a;\nmod c;\nmod d;\n"),
        ("engine/src/a.rs", "new\n"),
        ("engine/src/c/mod.rs", "new\n"),
        ("engine/src/d.rs", "new\n"),
        (
            MANIFEST,
            "[package]\nname = 'engine'\n[dependencies]\nours = '1'\n",
        ),
    ];

    type Files = BTreeMap<String, String>;

    fn files(list: &[(&str, &str)]) -> Files {
        list.iter()
            .map(|&(path, text)| (path.into(), text.into()))
            .collect()
    }

    /// The files after renewing [`OLD`] with these `edits`. A second renewal must change nothing,
    /// even if the first did not get to write its record.
    fn renewed(edits: &[(&str, &str)]) -> (Files, Renewal) {
        let mut own = files(&[OLD, edits].concat());
        let record = Record::parse(&Record::of(OLD).to_string());
        let (changes, renewal) = plan(&record, NEW, |path| Ok(own.get(path).cloned())).unwrap();
        for (path, text) in changes {
            own.remove(&path);
            own.extend(text.map(|text| (path, text)));
        }
        for record in [record, Record::of(NEW)] {
            assert_eq!(
                plan(&record, NEW, |path| Ok(own.get(path).cloned()))
                    .unwrap()
                    .0,
                []
            );
        }
        (own, renewal)
    }

    #[test]
    fn untouched_files_become_the_new_ones_whatever_their_line_ends() {
        let (own, renewal) = renewed(&[("engine/src/a.rs", "old\r\n"), ("engine/src/c.rs", "old")]);
        assert_eq!(own, files(NEW));
        assert!(renewal.merged.is_empty() && renewal.left.is_empty());
    }

    #[test]
    fn added_lines_and_dependencies_are_carried_over() {
        let root = "//! Mine\n#![allow(unused)]\n\nmod c;\npub mod b;\nmod a;\n\npub use a::f;\npub fn g() {\n}\n";
        let manifest = "[package]\nname = 'engine'\n[dependencies]\nmine = '2' # why\n";
        let (own, renewal) = renewed(&[
            (ROOT, root),
            ("engine/src/c.rs", "old\nmine\n"),
            (MANIFEST, manifest),
        ]);
        let expected = format!(
            "//! Mine\n#![allow(unused)]\n{}pub mod b;\npub fn g() {{\n}}\n",
            NEW[0].1
        );
        assert_eq!(own[ROOT], expected);
        assert_eq!(own["engine/src/c.rs"], "new\nmine\n");
        assert!(!own.contains_key("engine/src/c/mod.rs"));
        assert_eq!(own[MANIFEST], format!("{manifest}ours = '1'\n"));
        assert_eq!(renewal.merged, [ROOT, "engine/src/c.rs", MANIFEST]);
    }

    #[test]
    fn any_other_edit_stays_and_is_named() {
        let edits = [
            (
                ROOT,
                "//! One\n//! Two\n\npub mod a;\nmod c;\n\npub use a::f;\n",
            ),
            ("engine/src/a.rs", "mine\nold\n"),
            ("engine/src/d.rs", "my own module of that name\n"),
            ("engine/src/gone.rs", "old\nmine\n"),
        ];
        let (own, renewal) = renewed(&edits);
        assert!(edits.iter().all(|&(path, text)| own[path] == text));
        assert_eq!(renewal.left, edits.map(|(path, _)| path));
        assert_eq!(own["engine/src/c/mod.rs"], "new\n");
    }

    #[test]
    fn a_record_names_no_file_outside_the_engine() {
        let record = Record::parse("engine/../a.rs 1 2\nsrc/a.rs 1 2\n<<<<<<<\nengine/a.rs 1 2\n");
        assert_eq!(Vec::from_iter(record.0.keys()), ["engine/a.rs"]);
    }
}
