//! What Cargo knows.

pub mod cargo;
pub mod find;
pub mod manifest;
pub mod names;

pub use cargo::CargoOptions;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde_json::Value;

use crate::support::Edition;
use crate::support::store::ResultCache;
use cargo::{Config, Member, Members};

/// A Cargo workspace, as `cargo metadata --no-deps` describes it.
#[derive(Debug)]
pub struct Workspace {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub cargo: CargoOptions,
    pub config: Config,
    pub results: ResultCache,
    /// The members, by name.
    pub packages: Vec<Package>,
    /// The member whose manifest Cargo started from.
    current: Option<usize>,
    /// The `metadata` table of its manifest.
    pub metadata: Value,
}

/// A member of the workspace.
#[derive(Debug)]
pub struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub binaries: Vec<Binary>,
    /// The examples that are programs. They are problems only when named or listed.
    pub examples: Vec<Binary>,
    pub edition: Edition,
    /// The `metadata` table of its manifest.
    pub metadata: Value,
}

/// A binary target of a workspace member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binary {
    pub name: String,
    pub package: String,
    pub manifest_path: PathBuf,
    /// The file that holds `main`.
    pub source: PathBuf,
    pub edition: Edition,
    pub required_features: Vec<String>,
    /// Whether Cargo builds it with `--example` rather than `--bin`.
    pub is_example: bool,
}

impl Workspace {
    /// Asks Cargo about the workspace around the current folder or `--manifest-path`.
    pub fn load(cargo: &CargoOptions) -> Result<Self> {
        let config = Config::load();
        let (metadata, results) = Members::load(cargo, &config)?;
        results.cache.sweep();
        let root = metadata.workspace_root;
        let members = metadata.packages.iter().map(Package::new);
        let mut packages = members.collect::<Result<Vec<_>>>()?;
        packages.sort_by(|left, right| left.name.cmp(&right.name));
        let real = |path: &Path| dunce::canonicalize(path).ok();
        let start = cargo.nearest_manifest().and_then(|path| real(&path));
        let is_start = |package: &Package| start.is_some() && real(&package.manifest_path) == start;
        Ok(Self {
            current: packages.iter().position(is_start),
            target_dir: metadata.target_directory,
            config,
            results,
            cargo: cargo.clone(),
            root,
            packages,
            metadata: metadata.metadata,
        })
    }

    /// The package whose folder the command was started in.
    pub fn current_package(&self) -> Option<&Package> {
        self.current.map(|index| &self.packages[index])
    }

    /// `None` for a binary whose package is yet to be made.
    pub fn package_of(&self, binary: &Binary) -> Option<&Package> {
        let found = (self.packages).binary_search_by(|package| package.name.cmp(&binary.package));
        found.ok().map(|index| &self.packages[index])
    }

    pub fn binaries(&self) -> impl Iterator<Item = &Binary> {
        self.packages.iter().flat_map(|package| &package.binaries)
    }
}

impl Package {
    fn new(package: &Member) -> Result<Self> {
        let manifest_path = package.manifest_path.clone();
        let mut programs = Vec::new();
        for target in &package.targets {
            let is_example = target.kind == ["example"];
            if target.crate_types == ["bin"] && (target.kind == ["bin"] || is_example) {
                programs.push(Binary {
                    name: target.name.clone(),
                    package: package.name.clone(),
                    manifest_path: manifest_path.clone(),
                    source: target.src_path.clone(),
                    edition: target.edition.parse()?,
                    required_features: target.required_features.clone(),
                    is_example,
                });
            }
        }
        programs.sort_by(|left, right| left.name.cmp(&right.name));
        let (examples, binaries) = programs.into_iter().partition(|program| program.is_example);
        Ok(Self {
            name: package.name.clone(),
            manifest_path,
            binaries,
            examples,
            edition: package.edition.parse()?,
            metadata: package.metadata.clone(),
        })
    }

    /// Its binaries, then its examples.
    pub fn programs(&self) -> impl Iterator<Item = &Binary> {
        self.binaries.iter().chain(&self.examples)
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.manifest_path)
    }
}

impl Binary {
    /// When the file that holds `main` was last saved.
    pub fn edited(&self) -> Option<SystemTime> {
        self.source.metadata().and_then(|file| file.modified()).ok()
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
