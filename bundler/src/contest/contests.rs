//! A package a contest: which packages are contests, and making another.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, value};

use crate::problem::JudgeProfile;
use crate::support::Edition;
use crate::support::files::{self, shown};
use crate::workspace::{Binary, Package, Workspace, names};

const USUAL_FOLDER: &str = "contests";
/// What most judges offer.
const USUAL_EDITION: Edition = Edition::E2021;

impl Workspace {
    /// The contest that a bare NAME means, where `naming` makes a package a contest: that of the
    /// current folder, or else the one edited last.
    pub fn present_contest(&self) -> Option<&Package> {
        if !self.naming().has_contests() || !self.cargo.packages.is_empty() {
            return None;
        }
        let contests = self.contests();
        let current = self.current_package().map(|package| &package.name);
        let around = contests
            .iter()
            .find(|contest| Some(&contest.name) == current);
        around.copied().or_else(|| edited_last(contests))
    }

    /// The package that [`Self::make_package`] would make, in the newest edition that `judge` has.
    pub fn planned_package(&self, name: &str, judge: Option<&JudgeProfile>) -> Result<Package> {
        names::validate_package(name)?;
        let folder = self.contests_folder().join(name);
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
            layout: self.layout.clone(),
        })
    }

    /// Writes `package` with its first binary, and makes it a member. Cargo refuses a whole
    /// workspace for one half-made member, so the folder appears at once.
    pub fn make_package(&self, package: &Package, first: &Binary, source: &str) -> Result<()> {
        let (folder, manifest) = (package.folder(), self.manifest_for(package).to_string());
        let write = |folder: &Path| {
            let source_path = folder.join(first.source.strip_prefix(package.folder())?);
            files::create_new(&source_path, source.as_bytes())?;
            files::create_new(&folder.join("Cargo.toml"), manifest.as_bytes())
        };
        if folder.exists() {
            write(folder)?;
        } else {
            let failed = || format!("cannot make {}", shown(folder));
            let stage = tempfile::tempdir_in(&self.root).with_context(failed)?;
            let draft = stage.path().join(&package.name);
            write(&draft)?;
            fs::create_dir_all(folder.parent().unwrap_or(folder)).with_context(failed)?;
            fs::rename(draft, folder).with_context(failed)?;
        }

        let parts = folder.strip_prefix(&self.root).unwrap_or(folder).iter();
        let member = parts
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/");
        let covers =
            |entry: &String| glob::Pattern::new(entry).is_ok_and(|entry| entry.matches(&member));
        if self.member_patterns().iter().any(covers) {
            return Ok(());
        }
        files::edit_toml(&self.root.join("Cargo.toml"), |manifest| {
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
    fn manifest_for(&self, package: &Package) -> DocumentMut {
        let root = manifest_in(&self.root);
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
            && let Some(sibling) = edited_last(self.contests())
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

    fn contests(&self) -> Vec<&Package> {
        let folder = self.contests_folder();
        let is_contest = |package: &&Package| {
            package.folder().parent() == Some(&folder) && package.has_problems()
        };
        self.packages.iter().filter(is_contest).collect()
    }

    /// `contests`, if `members` has `contests/*`. Otherwise the folder with the most members that
    /// hold problems or, before there is one, that of another such entry.
    fn contests_folder(&self) -> PathBuf {
        let packages = self
            .packages
            .iter()
            .filter(|package| package.has_problems());
        let mut parents: Vec<_> = packages
            .filter_map(|package| package.folder().parent())
            .collect();
        parents.retain(|parent| parent.starts_with(&self.root));
        let patterns = self.member_patterns();
        let open: Vec<_> = (patterns.iter())
            .filter_map(|entry| entry.strip_suffix("/*"))
            .filter(|folder| !folder.contains(['*', '?', '[']))
            .map(|folder| self.root.join(folder))
            .collect();
        let usual = self.root.join(USUAL_FOLDER);
        if open.contains(&usual) {
            return usual;
        }
        parents.sort_unstable();
        let fullest = parents
            .chunk_by(PartialEq::eq)
            .max_by_key(|same| same.len());
        let only_open = open.first().filter(|_| open.len() == 1).cloned();
        fullest
            .map(|same| same[0].to_owned())
            .or(only_open)
            .unwrap_or(usual)
    }

    fn member_patterns(&self) -> Vec<String> {
        let manifest = manifest_in(&self.root);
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
}

impl Package {
    fn has_problems(&self) -> bool {
        self.binaries.iter().any(|binary| self.admits(&binary.name))
    }
}

impl Binary {
    /// When the file that holds `main` was last saved.
    pub fn edited(&self) -> Option<SystemTime> {
        self.source.metadata().and_then(|file| file.modified()).ok()
    }
}

fn edited_last(packages: Vec<&Package>) -> Option<&Package> {
    (packages.into_iter()).max_by_key(|package| package.binaries.iter().map(Binary::edited).max())
}

/// The manifest of a folder. Cargo has just read it, so it is sound.
pub fn manifest_in(folder: &Path) -> DocumentMut {
    let text = files::read_text(&folder.join("Cargo.toml")).ok().flatten();
    text.and_then(|text| text.parse().ok()).unwrap_or_default()
}
