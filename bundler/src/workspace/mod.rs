//! What Cargo knows.

pub mod cargo;
pub mod names;

pub use cargo::CargoOptions;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::problem::Judges;
use crate::problem::layout::Layout;
use crate::problem::naming::Naming;
use crate::support::store::ResultCache;
use crate::support::{Edition, files};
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
    pub layout: Layout,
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
    pub layout: Layout,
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
        let layout = Layout::standard(&root)?.with(&metadata.metadata, &root);
        let layout = layout.with_context(|| table_in(&root.join("Cargo.toml"), "workspace"))?;
        let members = metadata
            .packages
            .iter()
            .map(|package| Package::new(package, &layout));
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
            layout,
        })
    }

    /// The package whose folder the command was started in.
    pub fn current_package(&self) -> Option<&Package> {
        self.current.map(|index| &self.packages[index])
    }

    /// The judges as the current package, or else the workspace, defines them.
    pub fn judges(&self) -> &Judges {
        &self.current_layout().judges
    }

    pub fn naming(&self) -> &Naming {
        &self.current_layout().naming
    }

    fn current_layout(&self) -> &Layout {
        (self.current_package()).map_or(&self.layout, |package| &package.layout)
    }

    /// The judges as the package of `binary` defines them.
    pub fn judges_for(&self, binary: &Binary) -> &Judges {
        &self.layout_of(binary).judges
    }

    pub fn layout_of(&self, binary: &Binary) -> &Layout {
        (self.package_of(binary)).map_or(&self.layout, |package| &package.layout)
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
    fn new(package: &Member, inherited: &Layout) -> Result<Self> {
        let manifest_path = package.manifest_path.clone();
        let layout = inherited.with(&package.metadata, folder_of(&manifest_path));
        let layout = layout.with_context(|| table_in(&manifest_path, "package"))?;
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
            layout,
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

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn table_in(manifest: &Path, section: &str) -> String {
    format!("{}, [{section}.metadata.solo]", files::shown(manifest))
}
