//! Adding a problem to a project. Nothing here replaces a file or a setting that exists.

use std::path::PathBuf;

use anyhow::{Context, Error, Result, bail, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::contests::manifest_in;
use super::template::{self, Facts};
use crate::problem::naming::{NO_CONTEST, Origin};
use crate::problem::select::listing;
use crate::problem::{Page, Settings, samples};
use crate::support::Edition;
use crate::support::files::{self, edit_toml, shown};
use crate::workspace::names::{self, same_name};
use crate::workspace::{Binary, Package, Workspace};

const SETTINGS_HINT: &str =
    "# time-limit, memory-limit, judge, tolerance, checker and other flags are keys here.\n";

/// A problem that is now in the project.
#[derive(Debug)]
pub struct Added {
    pub binary: Binary,
    pub fixtures: PathBuf,
    /// False when the problem was there already, and its solution was kept.
    pub is_new: bool,
    /// False when the `problems` setting leaves it out.
    pub is_admitted: bool,
    pub samples: samples::Saved,
    /// Each key of its `problem.toml` that was kept against the page: the value, and the page's.
    pub disagreements: Vec<(&'static str, String, String)>,
    /// Why its `problem.toml` could not be brought up to date.
    pub fault: Option<Error>,
}

/// The package that a new problem goes to.
enum Home<'a> {
    Member(&'a Package),
    Planned(Box<Package>),
}

impl Home<'_> {
    fn package(&self) -> &Package {
        match self {
            Self::Member(package) => package,
            Self::Planned(package) => package,
        }
    }
}

impl Workspace {
    /// Adds the problem `NAME` or `PACKAGE/NAME`, which must not exist yet.
    pub fn add_problem(&self, name: &str, page: &Page) -> Result<Added> {
        let (package, name) = names::split(name);
        names::validate(name)?;
        let mut origin = Origin::of(page, self.judges());
        origin.index = name.to_owned();
        let home = match (package, self.present_contest()) {
            (Some(package), _) => self.home_called(package, page)?,
            (None, Some(contest)) if origin.contest.is_none() || self.is_current(contest) => {
                Home::Member(contest)
            }
            (None, _) => self.home_by_naming(&origin, name, page)?,
        };
        let package = home.package();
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
        self.create(&home, planned(package, name), page, &origin)
    }

    /// Adds the problem on `page` under a free name, as `naming` says. If the project has that
    /// problem, only the settings and samples that it lacks are added.
    pub fn import_problem(&self, page: &Page) -> Result<Added> {
        let is_described = |binary: &Binary| {
            page.is_described_in(&self.settings_file(binary), self.judges_for(binary))
        };
        let packages = self.chosen_packages()?;
        let mut programs = packages.iter().flat_map(|package| package.programs());
        if let Some(binary) = programs.find(|binary| is_described(binary)) {
            return self.furnish(binary.clone(), page);
        }

        let origin = Origin::of(page, self.judges());
        let home = self.home_by_naming(&origin, &self.naming().binary(&origin), page)?;
        let package = home.package();
        let naming = match home {
            Home::Member(_) if !self.naming().has_contests() => &package.layout.naming,
            _ => self.naming(),
        };
        let stem = naming.binary(&origin);
        let has_own_names = naming.has_contests() && package.layout.fixtures.parts_packages();
        let is_free = |binary: &Binary| {
            let is_rival = |other: &&Binary| !has_own_names || other.package == binary.package;
            let mut rivals = self.binaries().filter(is_rival);
            names::validate(&binary.name).is_ok()
                && !rivals.any(|other| names::clash(&other.name, &binary.name))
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
        self.create(&home, binary, page, &origin)
    }

    /// Fails if the project cannot take problems. Returns a warning if it will name them badly.
    pub fn check_intake(&self) -> Result<Option<String>> {
        let page = Page::default();
        let home = self.home_by_naming(&Origin::of(&page, self.judges()), "a", &page)?;
        let layout = &home.package().layout;
        template_of(home.package())?;
        let places = [
            ("fixtures", &layout.fixtures),
            ("submissions", &layout.submissions),
        ];
        let shared = (places.into_iter())
            .find(|(_, place)| self.naming().has_contests() && !place.parts_packages());
        Ok(shared.map(|(key, place)| {
            format!(
                "the contests share their {key}. To tell them apart, {}",
                place.advice(key)
            )
        }))
    }

    fn home_by_naming(&self, origin: &Origin, name: &str, page: &Page) -> Result<Home<'_>> {
        match self.naming().package(origin) {
            Some(contest) if self.cargo.packages.is_empty() => {
                let is_usable = names::validate_package(&contest).is_ok();
                self.home_called(if is_usable { &contest } else { NO_CONTEST }, page)
            }
            _ => self.likeliest_member(name).map(Home::Member),
        }
    }

    fn home_called(&self, name: &str, page: &Page) -> Result<Home<'_>> {
        let mut members: Vec<_> = self.packages.iter().collect();
        members.retain(|package| names::clash(&package.name, name));
        names::prefer(&mut members, |package| same_name(&package.name, name));
        let judge = page.url.as_ref().and_then(|url| self.judges().for_url(url));
        Ok(match members.first() {
            Some(member) => Home::Member(member),
            None => Home::Planned(self.planned_package(name, judge)?.into()),
        })
    }

    fn likeliest_member(&self, name: &str) -> Result<&Package> {
        let mut packages = self.chosen_packages()?;
        names::prefer(&mut packages, |package| package.admits(name));
        names::prefer(&mut packages, |package| self.is_current(package));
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

    fn create(
        &self,
        home: &Home<'_>,
        binary: Binary,
        page: &Page,
        origin: &Origin,
    ) -> Result<Added> {
        self.ensure_unshared(&binary, "fixtures", |layout| &layout.fixtures)?;
        let package = home.package();
        let contest = origin
            .contest
            .as_deref()
            .filter(|_| !self.naming().has_contests());
        let facts = Facts {
            title: page.title.as_deref().unwrap_or_default(),
            url: page.url.as_deref().unwrap_or_default(),
            contest: contest.unwrap_or(&package.name),
            index: &origin.index,
        };
        let source = facts.fill(&template_of(package)?);
        let taken = format!("{} exists already", shown(&binary.source));
        ensure!(!binary.source.exists(), taken);
        if let Home::Planned(package) = home {
            self.make_package(package, &binary, &source)?;
        }
        // In a package that exists the source comes last, so that a watcher finds its cases.
        let added = self.furnish(binary, page)?;
        let binary = &added.binary;
        if let Home::Member(package) = home {
            ensure!(files::create_new(&binary.source, source.as_bytes())?, taken);
            if !discovers_binaries(package) {
                declare(binary)?;
            }
        }
        Ok(Added {
            is_new: true,
            is_admitted: package.admits(&binary.name),
            ..added
        })
    }

    /// Gives `binary` the fixture folder, settings and samples of `page`.
    fn furnish(&self, binary: Binary, page: &Page) -> Result<Added> {
        let (fixtures, file) = (self.fixtures_of(&binary), self.settings_file(&binary));
        let judges = self.judges_for(&binary);
        let entries = page.entries(page.url.as_ref().and_then(|url| judges.for_url(url)));
        let fresh =
            DocumentMut::from(Table::from_iter(entries.clone())).to_string() + SETTINGS_HINT;
        let mut fault = None;
        if file.exists() || !files::create_new(&file, fresh.as_bytes())? {
            let edited = edit_toml(&file, |document| {
                for (key, value) in entries {
                    document.entry(key).or_insert(Item::Value(value));
                }
            });
            fault = edited.err();
        }
        // The sample of an interactive problem is a dialogue, and no input for an interactor.
        let samples = if page.interactive {
            &[]
        } else {
            &page.samples[..]
        };
        Ok(Added {
            samples: samples::save(samples, &fixtures)?,
            disagreements: page.disagreements(&Settings::read(&file).0, judges),
            binary,
            fixtures,
            fault,
            is_new: false,
            is_admitted: true,
        })
    }
}

fn template_of(package: &Package) -> Result<String> {
    let Some(path) = &package.layout.template else {
        return Ok(template::DEFAULT.to_owned());
    };
    files::read_text(path)?.with_context(|| format!("the template {} is missing", shown(path)))
}

/// Whether Cargo finds the files of `src/bin` by itself.
fn discovers_binaries(package: &Package) -> bool {
    let manifest = manifest_in(package.folder());
    let autobins = manifest
        .get("package")
        .and_then(|table| table.get("autobins")?.as_bool());
    autobins.unwrap_or(package.edition > Edition::E2015 || !manifest.contains_key("bin"))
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
