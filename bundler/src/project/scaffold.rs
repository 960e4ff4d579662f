//! Adding a problem to a project. Nothing here replaces a file or a setting that exists.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::files::{self, shown};
use super::names::{self, same_name};
use super::select::listing;
use super::{Binary, Package, Page, Settings, Workspace};

const DEFAULT_TEMPLATE: &str = include_str!("template.rs.txt");

/// A problem that is now in the project.
#[derive(Debug)]
pub struct Added {
    pub binary: Binary,
    pub fixtures: PathBuf,
    /// False when the problem was there already, and its solution was kept.
    pub is_new: bool,
    pub new_samples: usize,
    /// False when the `problems` setting leaves it out.
    pub is_admitted: bool,
}

impl Workspace {
    /// Adds the problem `NAME` or `PACKAGE/NAME`, which must not exist yet.
    pub fn add_problem(&self, name: &str, page: &Page) -> Result<Added> {
        let (package, name) = match name.split_once('/') {
            Some((package, name)) => (self.member(package)?, name),
            None => (self.home_for(name)?, name),
        };
        names::validate(name)?;
        if let Some(existing) = package
            .binaries
            .iter()
            .find(|binary| names::clash(&binary.name, name))
        {
            bail!(
                "`{}` exists already, in {}\nIts cases belong in {}",
                existing.name,
                shown(&existing.source),
                shown(&self.fixtures_of(existing))
            );
        }
        self.create(package, planned(package, name), page)
    }

    /// Adds the problem on `page` under a free name made from its title. If the project has
    /// that problem, only the settings and samples that it lacks are added.
    pub fn import_problem(&self, page: &Page) -> Result<Added> {
        let is_described =
            |binary: &Binary| page.is_described_by(&Settings::read(&self.settings_file(binary)).0);
        let packages = self.chosen_packages()?;
        let mut binaries = packages.iter().flat_map(|package| &package.binaries);
        if let Some(binary) = binaries.find(|binary| is_described(binary)) {
            return self.furnish(binary.clone(), page);
        }

        let stem = names::from_title(page.title.as_deref().unwrap_or_default());
        let package = self.home_for(&stem)?;
        let is_free = |binary: &Binary| {
            names::validate(&binary.name).is_ok()
                && !self
                    .binaries()
                    .any(|other| names::clash(&other.name, &binary.name))
                && !binary.source.exists()
        };
        // A `fixtures` setting without `{name}` gives every name the same folder.
        let is_own_folder =
            self.fixtures_of(&planned(package, "a")) != self.fixtures_of(&planned(package, "b"));
        let mut binary = planned(package, &stem);
        for number in 2.. {
            let is_occupied =
                is_own_folder && self.fixtures_of(&binary).exists() && !is_described(&binary);
            if is_free(&binary) && !is_occupied {
                break;
            }
            binary = planned(package, &format!("{stem}_{number}"));
        }
        self.create(package, binary, page)
    }

    /// The package that a new problem called `name` goes to.
    pub fn home_for(&self, name: &str) -> Result<&Package> {
        let mut packages = self.chosen_packages()?;
        let current = self.implied_package();
        names::prefer(&mut packages, |package| package.admits(name));
        names::prefer(&mut packages, |package| {
            current.is_some_and(|current| current.name == package.name)
        });
        names::prefer(&mut packages, |package| !package.binaries.is_empty());
        match packages[..] {
            [package] => Ok(package),
            [] => bail!("the workspace has no package to hold a problem"),
            _ => bail!(
                "a new problem could go to {}; choose the package with `-p`",
                listing(packages.iter().map(|package| package.name.clone()))
            ),
        }
    }

    fn member(&self, name: &str) -> Result<&Package> {
        let package = self
            .packages
            .iter()
            .find(|package| same_name(&package.name, name));
        package.with_context(|| {
            format!("no package named `{name}`; a NAME holds a `/` only as PACKAGE/NAME")
        })
    }

    fn create(&self, package: &Package, binary: Binary, page: &Page) -> Result<Added> {
        self.ensure_unshared(&binary, "fixtures", |layout| &layout.fixtures)?;
        let template = match &package.layout.template {
            Some(path) => files::read_text(path)?
                .with_context(|| format!("the template {} is missing", shown(path)))?,
            None => DEFAULT_TEMPLATE.to_owned(),
        };
        ensure!(
            !binary.source.exists(),
            "{} exists already",
            shown(&binary.source)
        );
        let added = self.furnish(binary, page)?;
        let binary = &added.binary;
        let source = page.heading() + &template;
        ensure!(
            files::create_new(&binary.source, source.as_bytes())?,
            "{} exists already",
            shown(&binary.source)
        );
        let is_discovered = Workspace::load(&self.cargo)?
            .binaries()
            .any(|found| found.source == binary.source);
        if !is_discovered {
            declare(binary)?;
        }
        Ok(Added {
            is_new: true,
            is_admitted: package.admits(&binary.name),
            ..added
        })
    }

    /// Gives `binary` the fixture folder, settings and samples of `page`.
    fn furnish(&self, binary: Binary, page: &Page) -> Result<Added> {
        let fixtures = self.fixtures_of(&binary);
        let judge = page
            .url
            .as_deref()
            .and_then(|url| self.judges_for(&binary).for_url(url));
        edit_toml(&self.settings_file(&binary), |document| {
            for (key, value) in page.settings(judge) {
                document.entry(key).or_insert(Item::Value(value));
            }
        })?;
        let new_samples = page.save_samples(&fixtures)?;
        Ok(Added {
            binary,
            fixtures,
            is_new: false,
            new_samples,
            is_admitted: true,
        })
    }
}

/// The binary that Cargo would find at `src/bin/NAME.rs`, as far as places depend on it.
fn planned(package: &Package, name: &str) -> Binary {
    Binary {
        name: name.to_owned(),
        package: package.name.clone(),
        manifest_path: package.manifest_path.clone(),
        source: package
            .folder()
            .join("src")
            .join("bin")
            .join(format!("{name}.rs")),
        edition: package.edition,
        required_features: Vec::new(),
        is_example: false,
    }
}

/// Adds a `[[bin]]` entry, for a package where Cargo does not look for binaries itself.
fn declare(binary: &Binary) -> Result<()> {
    let entry = [
        ("name", binary.name.clone()),
        ("path", format!("src/bin/{}.rs", binary.name)),
    ];
    edit_toml(&binary.manifest_path, |manifest| {
        match manifest.entry("bin").or_insert(toml_edit::array()) {
            Item::ArrayOfTables(tables) => tables.push(Table::from_iter(entry)),
            Item::Value(Value::Array(array)) => array.push(InlineTable::from_iter(entry)),
            _ => unreachable!("Cargo has accepted `bin` as a list"),
        }
    })
}

/// Changes or creates a TOML file, keeping its comments, order and line ends.
fn edit_toml(path: &Path, edit: impl FnOnce(&mut DocumentMut)) -> Result<()> {
    let old = files::read_text(path)?;
    let mut document: DocumentMut =
        (old.as_deref().unwrap_or_default().parse()).with_context(|| shown(path))?;
    let unedited = document.to_string();
    edit(&mut document);
    let mut new = document.to_string();
    match old {
        Some(_) if new == unedited => return Ok(()),
        Some(old) if old.contains("\r\n") => new = new.replace("\r\n", "\n").replace('\n', "\r\n"),
        Some(_) => {}
        None => {
            new += "# time-limit, memory-limit, judge, tolerance, checker and other flags are keys here.\n"
        }
    }
    files::write_atomically(path, new.as_bytes())
}
