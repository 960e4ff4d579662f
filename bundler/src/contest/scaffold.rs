//! Adding a problem to a project. Nothing here replaces a file or a setting that exists.

use std::path::PathBuf;

use anyhow::{Context, Error, Result, bail, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::package;
use super::template::{self, Facts};
use crate::problem::layout::Layout;
use crate::problem::naming::{NO_CONTEST, Origin};
use crate::problem::{Catalog, Page, Settings, contests, samples};
use crate::support::Edition;
use crate::support::files::{self, edit_toml, shown};
use crate::workspace::find::listing;
use crate::workspace::manifest::manifest_in;
use crate::workspace::names::{self, same_name};
use crate::workspace::{Binary, Package};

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

/// Adds the problem `NAME` or `PACKAGE/NAME`, which must not exist yet.
pub fn add_problem(catalog: &Catalog, name: &str, page: &Page) -> Result<Added> {
    let (package, name) = names::split(name);
    names::validate(name)?;
    let mut origin = Origin::of(page, &catalog.layout_here().judges);
    origin.index = name.to_owned();
    let home = match (package, contests::present_contest(catalog)) {
        (Some(package), _) => home_called(catalog, package, page)?,
        (None, Some(contest))
            if origin.contest.is_none() || catalog.workspace.is_current(contest) =>
        {
            Home::Member(contest)
        }
        (None, _) => home_by_naming(catalog, &origin, name, page)?,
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
            shown(&catalog.fixtures_of(existing))
        );
    }
    create(catalog, &home, planned(package, name), page, &origin)
}

/// Adds the problem on `page` under a free name, as `naming` says. If the project has that
/// problem, only the settings and samples that it lacks are added.
pub fn import_problem(catalog: &Catalog, page: &Page) -> Result<Added> {
    let is_described = |binary: &Binary| {
        page.is_described_in(&catalog.settings_file(binary), catalog.judges_for(binary))
    };
    let packages = catalog.workspace.chosen_packages()?;
    let mut programs = packages.iter().flat_map(|package| package.programs());
    if let Some(binary) = programs.find(|binary| is_described(binary)) {
        return furnish(catalog, binary.clone(), page);
    }

    let origin = Origin::of(page, &catalog.layout_here().judges);
    let home = home_by_naming(
        catalog,
        &origin,
        &catalog.layout_here().naming.binary(&origin),
        page,
    )?;
    let package = home.package();
    let naming = match home {
        Home::Member(_) if !catalog.layout_here().naming.has_contests() => {
            &catalog.layout(package).naming
        }
        _ => &catalog.layout_here().naming,
    };
    let stem = naming.binary(&origin);
    let has_own_names = naming.has_contests() && catalog.layout(package).fixtures.parts_packages();
    let is_free = |binary: &Binary| {
        let is_rival = |other: &&Binary| !has_own_names || other.package == binary.package;
        let mut rivals = catalog.workspace.binaries().filter(is_rival);
        names::validate(&binary.name).is_ok()
            && !rivals.any(|other| names::clash(&other.name, &binary.name))
            && !binary.source.exists()
    };
    // A `fixtures` setting without `{name}` gives every name the same folder.
    let is_own_folder =
        catalog.fixtures_of(&planned(package, "a")) != catalog.fixtures_of(&planned(package, "b"));
    let mut binary = planned(package, &stem);
    for number in 2.. {
        let is_occupied =
            is_own_folder && catalog.fixtures_of(&binary).exists() && !is_described(&binary);
        if is_free(&binary) && !is_occupied {
            break;
        }
        binary = planned(package, &format!("{stem}_{number}"));
    }
    create(catalog, &home, binary, page, &origin)
}

/// Fails if the project cannot take problems. Returns a warning if it will name them badly.
pub fn check_intake(catalog: &Catalog) -> Result<Option<String>> {
    let page = Page::default();
    let home = home_by_naming(
        catalog,
        &Origin::of(&page, &catalog.layout_here().judges),
        "a",
        &page,
    )?;
    let layout = catalog.layout(home.package());
    template_of(layout)?;
    let places = [
        ("fixtures", &layout.fixtures),
        ("submissions", &layout.submissions),
    ];
    let shared = (places.into_iter())
        .find(|(_, place)| catalog.layout_here().naming.has_contests() && !place.parts_packages());
    Ok(shared.map(|(key, place)| {
        format!(
            "the contests share their {key}. To tell them apart, {}",
            place.advice(key)
        )
    }))
}

fn home_by_naming<'a>(
    catalog: &'a Catalog,
    origin: &Origin,
    name: &str,
    page: &Page,
) -> Result<Home<'a>> {
    match catalog.layout_here().naming.package(origin) {
        Some(contest) if catalog.workspace.cargo.packages.is_empty() => {
            let is_usable = names::validate_package(&contest).is_ok();
            home_called(catalog, if is_usable { &contest } else { NO_CONTEST }, page)
        }
        _ => likeliest_member(catalog, name).map(Home::Member),
    }
}

fn home_called<'a>(catalog: &'a Catalog, name: &str, page: &Page) -> Result<Home<'a>> {
    let mut members: Vec<_> = catalog.workspace.packages.iter().collect();
    members.retain(|package| names::clash(&package.name, name));
    names::prefer(&mut members, |package| same_name(&package.name, name));
    let judge = page
        .url
        .as_ref()
        .and_then(|url| catalog.layout_here().judges.for_url(url));
    Ok(match members.first() {
        Some(member) => Home::Member(member),
        None => Home::Planned(package::planned_package(catalog, name, judge)?.into()),
    })
}

fn likeliest_member<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Package> {
    let mut packages = catalog.workspace.chosen_packages()?;
    names::prefer(&mut packages, |package| {
        catalog.layout(package).admits(&package.name, name)
    });
    names::prefer(&mut packages, |package| {
        catalog.workspace.is_current(package)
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

fn create(
    catalog: &Catalog,
    home: &Home<'_>,
    binary: Binary,
    page: &Page,
    origin: &Origin,
) -> Result<Added> {
    catalog.ensure_unshared(&binary, "fixtures", |layout| &layout.fixtures)?;
    let package = home.package();
    let contest = origin
        .contest
        .as_deref()
        .filter(|_| !catalog.layout_here().naming.has_contests());
    let facts = Facts {
        title: page.title.as_deref().unwrap_or_default(),
        url: page.url.as_deref().unwrap_or_default(),
        contest: contest.unwrap_or(&package.name),
        index: &origin.index,
    };
    let source = facts.fill(&template_of(catalog.layout(package))?);
    let taken = format!("{} exists already", shown(&binary.source));
    ensure!(!binary.source.exists(), taken);
    if let Home::Planned(package) = home {
        package::make_package(catalog, package, &binary, &source)?;
    }
    // In a package that exists the source comes last, so that a watcher finds its cases.
    let added = furnish(catalog, binary, page)?;
    let binary = &added.binary;
    if let Home::Member(package) = home {
        ensure!(files::create_new(&binary.source, source.as_bytes())?, taken);
        if !discovers_binaries(package) {
            declare(binary)?;
        }
    }
    Ok(Added {
        is_new: true,
        is_admitted: catalog.layout(package).admits(&package.name, &binary.name),
        ..added
    })
}

/// Gives `binary` the fixture folder, settings and samples of `page`.
fn furnish(catalog: &Catalog, binary: Binary, page: &Page) -> Result<Added> {
    let (fixtures, file) = (catalog.fixtures_of(&binary), catalog.settings_file(&binary));
    let judges = catalog.judges_for(&binary);
    let entries = page.entries(judges);
    let fresh = DocumentMut::from(Table::from_iter(entries.clone())).to_string() + SETTINGS_HINT;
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

fn template_of(layout: &Layout) -> Result<String> {
    let Some(path) = &layout.template else {
        return Ok(template::DEFAULT.to_owned());
    };
    files::read_text(path)?.with_context(|| format!("the template {} is missing", shown(path)))
}

/// Whether Cargo finds the files of `src/bin` by itcatalog.
pub(super) fn discovers_binaries(package: &Package) -> bool {
    let manifest = manifest_in(package.folder());
    let autobins = manifest
        .get("package")
        .and_then(|table| table.get("autobins")?.as_bool());
    autobins.unwrap_or(package.edition > Edition::E2015 || !manifest.contains_key("bin"))
}

/// The binary that Cargo would find at `src/bin/NAME.rs`, as far as places depend on it.
pub(super) fn planned(package: &Package, name: &str) -> Binary {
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

/// Adds a `[[bin]]` entry, for a package where Cargo does not look for binaries itcatalog.
pub(super) fn declare(binary: &Binary) -> Result<()> {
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
