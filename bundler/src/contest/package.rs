//! Making the package of a new contest.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use crate::problem::contests::{contests, contests_folder, edited_last};
use crate::problem::{Catalog, JudgeProfile};
use crate::support::Edition;
use crate::support::files::{self, shown};
use crate::workspace::manifest::{manifest_in, member_patterns};
use crate::workspace::{Binary, Package, names};

/// What most judges offer.
const USUAL_EDITION: Edition = Edition::E2021;

/// The package that [`make_package`] would make, in the newest edition that `judge` has.
pub fn planned_package(
    catalog: &Catalog,
    name: &str,
    judge: Option<&JudgeProfile>,
) -> Result<Package> {
    names::validate_package(name)?;
    let folder = contests_folder(catalog).join(name);
    let manifest_path = folder.join("Cargo.toml");
    ensure!(
        !manifest_path.exists(),
        "{} exists, but is not the workspace's package `{name}`",
        shown(&manifest_path)
    );
    let newest = judge.and_then(|judge| judge.with_possible_editions().editions.pop());
    Ok(Package {
        name: name.to_owned(),
        manifest_path,
        binaries: Vec::new(),
        examples: Vec::new(),
        // The 2015 edition is never the better one to write in.
        edition: newest.unwrap_or(USUAL_EDITION).max(Edition::E2018),
        metadata: serde_json::Value::Null,
    })
}

/// Writes `package` with its first binary, and makes it a member. Cargo refuses a whole
/// workspace for one half-made member, so the folder appears at once.
pub fn make_package(
    catalog: &Catalog,
    package: &Package,
    first: &Binary,
    source: &str,
) -> Result<()> {
    let (folder, manifest) = (package.folder(), manifest_for(catalog, package).to_string());
    let write = |folder: &Path| {
        let source_path = folder.join(first.source.strip_prefix(package.folder())?);
        files::create_new(&source_path, source.as_bytes())?;
        files::create_new(&folder.join("Cargo.toml"), manifest.as_bytes())
    };
    if folder.exists() {
        write(folder)?;
    } else {
        let failed = || format!("cannot make {}", shown(folder));
        let stage = tempfile::tempdir_in(&catalog.workspace.root).with_context(failed)?;
        let draft = stage.path().join(&package.name);
        write(&draft)?;
        fs::create_dir_all(folder.parent().unwrap_or(folder)).with_context(failed)?;
        fs::rename(draft, folder).with_context(failed)?;
    }

    let parts = folder
        .strip_prefix(&catalog.workspace.root)
        .unwrap_or(folder)
        .iter();
    let member = parts
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/");
    let covers =
        |entry: &String| glob::Pattern::new(entry).is_ok_and(|entry| entry.matches(&member));
    if member_patterns(&catalog.workspace.root).iter().any(covers) {
        return Ok(());
    }
    files::edit_toml(&catalog.workspace.root.join("Cargo.toml"), |manifest| {
        let workspace = manifest.entry("workspace").or_insert(toml_edit::table());
        if let Some(members) = workspace["members"]
            .or_insert(value(Array::new()))
            .as_array_mut()
        {
            members.push(member);
        }
    })
}

/// A new contest depends on all of `[workspace.dependencies]` or, where there are none, on
/// what the contest before it does.
fn manifest_for(catalog: &Catalog, package: &Package) -> DocumentMut {
    let root = manifest_in(&catalog.workspace.root);
    let shared = root
        .get("workspace")
        .and_then(|table| table.get("dependencies"));
    let mut dependencies = Table::new();
    for (name, _) in shared
        .and_then(Item::as_table_like)
        .iter()
        .flat_map(|table| table.iter())
    {
        let mut inherited = InlineTable::from_iter([("workspace", true)]);
        inherited.set_dotted(true);
        dependencies.insert(name, value(inherited));
    }
    if dependencies.is_empty()
        && let Some(sibling) = edited_last(contests(catalog))
        && let Some(Ok(table)) = manifest_in(sibling.folder())
            .remove("dependencies")
            .map(Item::into_table)
    {
        dependencies.extend(table);
    }

    let mut manifest = DocumentMut::new();
    let facts = [
        ("name", package.name.clone()),
        ("version", "0.0.0".into()),
        ("edition", package.edition.to_string()),
    ];
    manifest["package"] = Item::Table(Table::from_iter(facts));
    manifest["package"]["publish"] = value(false);
    manifest["dependencies"] = Item::Table(dependencies);
    manifest
}
