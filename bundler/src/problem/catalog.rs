//! A workspace's programs as problems: what each is called, and where its files are.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Judges;
use super::layout::{Layout, Place};
use crate::support::files;
use crate::workspace::find::{matches, qualified};
use crate::workspace::names::same_name;
use crate::workspace::{Binary, CargoOptions, Package, Workspace};

pub const SETTINGS_FILE: &str = "problem.toml";

/// A workspace, with what its manifests' `metadata.solo` tables say.
#[derive(Debug)]
pub struct Catalog {
    pub workspace: Workspace,
    root: Layout,
    /// Of the packages that have a table of their own, by name.
    members: HashMap<String, Layout>,
}

impl Catalog {
    pub fn load(cargo: &CargoOptions) -> Result<Self> {
        let workspace = Workspace::load(cargo)?;
        let folder = &workspace.root;
        let root = Layout::standard(folder)?.with(&workspace.metadata, folder);
        let root = root.with_context(|| table_in(&folder.join("Cargo.toml"), "workspace"))?;
        let mut members = HashMap::new();
        for package in &workspace.packages {
            if !package.metadata.is_null() {
                let layout = root.with(&package.metadata, package.folder());
                let layout = layout.with_context(|| table_in(&package.manifest_path, "package"))?;
                members.insert(package.name.clone(), layout);
            }
        }
        Ok(Self {
            workspace,
            root,
            members,
        })
    }

    /// A package that is yet to be made has the workspace's.
    pub fn layout(&self, package: &Package) -> &Layout {
        self.members.get(&package.name).unwrap_or(&self.root)
    }

    pub fn layout_of(&self, binary: &Binary) -> &Layout {
        self.members.get(&binary.package).unwrap_or(&self.root)
    }

    /// That of the current package, or else the workspace's.
    pub fn layout_here(&self) -> &Layout {
        (self.workspace.current_package()).map_or(&self.root, |package| self.layout(package))
    }

    /// The judges as the package of `binary` defines them.
    pub fn judges_for(&self, binary: &Binary) -> &Judges {
        &self.layout_of(binary).judges
    }

    /// A NAME that means `binary` anywhere in the workspace, and will when more contests come.
    pub fn label(&self, binary: &Binary) -> String {
        let mut rivals =
            (self.workspace.packages.iter().flat_map(Package::programs)).filter(|other| {
                other.package != binary.package && (binary.is_example || !other.is_example)
            });
        match self.layout_of(binary).naming.has_contests()
            || rivals.any(|other| other.name == binary.name)
        {
            true => qualified(binary),
            false => binary.name.clone(),
        }
    }

    /// The file that `bundle` writes for `binary`.
    pub fn submission(&self, binary: &Binary) -> Result<PathBuf> {
        self.ensure_unshared(binary, "submissions", |layout| &layout.submissions)?;
        let place = self
            .layout_of(binary)
            .submissions
            .of(&binary.package, &binary.name);
        let is_file = place.extension().is_some_and(|extension| extension == "rs");
        Ok(if is_file {
            place
        } else {
            place.join("main.rs")
        })
    }

    /// Where the `problem.toml` of `binary` belongs.
    pub fn settings_file(&self, binary: &Binary) -> PathBuf {
        self.fixtures_of(binary).join(SETTINGS_FILE)
    }

    pub fn fixtures_of(&self, binary: &Binary) -> PathBuf {
        self.layout_of(binary)
            .fixtures
            .of(&binary.package, &binary.name)
    }

    pub fn ensure_unshared(
        &self,
        binary: &Binary,
        key: &str,
        place: fn(&Layout) -> &Place,
    ) -> Result<()> {
        let own = place(self.layout_of(binary));
        let path = own.of(&binary.package, &binary.name);
        let text = path.to_string_lossy();
        for package in &self.workspace.packages {
            let shares = |other: &&Binary| {
                place(self.layout(package)).could_give(&text, other)
                    && *other != binary
                    && place(self.layout(package)).of(&package.name, &other.name) == path
                    && self.admits(package, other)
            };
            if let Some(other) = package.programs().find(shares) {
                bail!(
                    "`{}` and `{}` would share {}\nTo tell them apart, {}",
                    qualified(binary),
                    qualified(other),
                    files::shown(&path),
                    own.advice(key),
                );
            }
        }
        Ok(())
    }

    /// Whether the `problems` setting lets `program` be a problem. An example must be listed; and
    /// where the pattern is there for binaries, it must have a fixture folder too.
    pub fn admits(&self, package: &Package, program: &Binary) -> bool {
        if !program.is_example {
            return self.layout(package).admits(&package.name, &program.name);
        }
        let lists = |pattern: &glob::Pattern| {
            let is_match = |binary: &Binary| matches(pattern, &binary.package, &binary.name);
            is_match(program)
                && (self.fixtures_of(program).exists() || !self.workspace.binaries().any(is_match))
        };
        let is_hidden = package
            .binaries
            .iter()
            .any(|binary| same_name(&binary.name, &program.name));
        !is_hidden && self.layout(package).problems.iter().flatten().any(lists)
    }
}

fn table_in(manifest: &Path, section: &str) -> String {
    format!("{}, [{section}.metadata.solo]", files::shown(manifest))
}
