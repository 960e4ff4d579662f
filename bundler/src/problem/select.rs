//! Which binaries a command line means.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::package::compete::Entry;
use super::{Catalog, contests, edited, roles};
use crate::support::keys;
use crate::workspace::find::{listing, matches, qualified, spelled};
use crate::workspace::names::{self, prefer, same_name};
use crate::workspace::{Binary, Package};

/// What some NAMEs mean.
#[derive(Debug, Default)]
pub struct Selected<'a> {
    /// Each binary once.
    pub binaries: Vec<&'a Binary>,
    /// The contest edited last, if that decided what a NAME means.
    pub assumed_contest: Option<&'a Package>,
    /// The problem edited last, if a NAME could have meant others too.
    pub assumed_problem: Option<&'a Binary>,
}

/// The binaries that `names` mean; without names, every problem, or those of the current member.
pub fn select<'a>(catalog: &'a Catalog, names: &[String]) -> Result<Selected<'a>> {
    let mut selected = Selected::default();
    if names.is_empty() {
        selected.binaries = roles::every_problem(catalog)?;
        prefer(&mut selected.binaries, |binary| {
            catalog.workspace.is_in_member_here(binary)
        });
    }
    for name in names {
        let is_bare = !name.contains('/') && !Path::new(name).is_file();
        let contest = is_bare
            .then(|| contests::contest_in_work(catalog))
            .flatten();
        for binary in find(catalog, name, contest, &mut selected.assumed_problem)? {
            let is_assumed = |contest: &&Package| {
                contest.name == binary.package && !catalog.workspace.is_current(contest)
            };
            selected.assumed_contest = selected.assumed_contest.or(contest.filter(is_assumed));
            if !selected.binaries.contains(&binary) {
                selected.binaries.push(binary);
            }
        }
    }
    Ok(selected)
}

/// The problems of the contest in work, where there are other contests and the current folder does
/// not choose.
pub fn one_contest(catalog: &Catalog) -> Option<(&Package, Vec<&Binary>)> {
    let is_here = |binary| catalog.workspace.is_in_member_here(binary);
    if catalog.workspace.binaries().any(is_here) || contests::contests(catalog).len() < 2 {
        return None;
    }
    let contest = contests::contest_in_work(catalog)?;
    let problems = roles::problems_among(catalog, contest.programs().collect());
    (!problems.is_empty()).then_some((contest, problems))
}

/// What `name` means: a binary or an example, the path of a source, a glob, the start of one
/// problem's name, or a package.
fn find<'a>(
    catalog: &'a Catalog,
    name: &str,
    contest: Option<&Package>,
    assumed: &mut Option<&'a Binary>,
) -> Result<Vec<&'a Binary>> {
    let packages = catalog.workspace.chosen_packages()?;
    let all: Vec<_> = packages
        .iter()
        .flat_map(|package| package.programs())
        .collect();
    let current = catalog
        .workspace
        .implied_package()
        .map(|package| &*package.name);
    let contest = contest.map(|package| &*package.name);
    let is_near = |binary: &&Binary| [current, contest].contains(&Some(&binary.package));

    let mut exact = spelled(name, &all);
    exact.extend(
        aliased(catalog, name, &all)
            .filter(|binary| !same_name(&binary.name, names::split(name).1)),
    );
    prefer(&mut exact, |binary| !binary.is_example);
    prefer(&mut exact, |binary| Some(&*binary.package) == current);
    prefer(&mut exact, is_near);
    prefer(&mut exact, |binary| binary.name == names::split(name).1);
    if contest.is_some() && !exact.iter().any(is_near) {
        // In a contest with `c1` and `c2`, `c` is not some earlier contest's.
        let near: Vec<_> = all.iter().copied().filter(is_near).collect();
        let started = started_by(catalog, name, &near);
        exact = if started.is_empty() { exact } else { started };
    }
    if exact.is_empty() {
        exact = with_source(Path::new(name), &all);
    }
    if exact.is_empty() && name.contains(['*', '?', '[']) {
        let pattern = glob::Pattern::new(name).with_context(|| format!("invalid glob `{name}`"))?;
        let mut matched = all.clone();
        matched.retain(|binary| matches(&pattern, &binary.package, &binary.name));
        let mut problems = roles::problems_among(catalog, matched);
        if !name.contains('/') {
            prefer(&mut problems, |binary| {
                is_near(binary) && !catalog.workspace.is_in_root(binary)
            });
        }
        ensure!(!problems.is_empty(), "no problem matches `{name}`");
        return Ok(problems);
    }
    let whole_package = packages
        .iter()
        .find(|package| same_name(&package.name, name));
    if exact.is_empty() {
        exact = started_by(catalog, name, &all);
        prefer(&mut exact, is_near);
    }
    match exact[..] {
        [_] => Ok(exact),
        [] => whole_package
            .map(|package| roles::problems_among(catalog, package.programs().collect()))
            .filter(|problems| !problems.is_empty())
            .ok_or_else(|| unknown_name(catalog, name, all, contest)),
        _ if let Some(in_work) = edited::among(catalog, &exact) => {
            Ok(vec![*assumed.insert(in_work)])
        }
        [first, ..] if exact.iter().all(|other| other.package == first.package) => bail!(
            "`{name}` could be {}; write one of those",
            listing(exact.iter().map(|binary| catalog.label(binary)))
        ),
        _ => bail!(
            "`{name}` could be {}; write one of those, or choose the package with `-p`",
            listing(exact.iter().map(|binary| qualified(binary)))
        ),
    }
}

/// The candidates that cargo-compete calls `NAME` or `PACKAGE/NAME`.
fn aliased<'a>(
    catalog: &Catalog,
    name: &str,
    candidates: &[&'a Binary],
) -> impl Iterator<Item = &'a Binary> {
    let (package, name) = names::split(name);
    candidates.iter().copied().filter(move |binary| {
        let entry = (catalog.workspace.package_of(binary)).and_then(|own| Entry::of(own, binary));
        entry.is_some_and(|entry| names::clash(entry.alias, name))
            && package.is_none_or(|package| same_name(&binary.package, package))
    })
}

/// The problems whose names start with `name`, in either letter case.
fn started_by<'a>(catalog: &'a Catalog, name: &str, candidates: &[&'a Binary]) -> Vec<&'a Binary> {
    let (package, start) = names::split(name);
    let is_started = |binary: &&Binary| {
        let own = binary.name.get(..start.len()).filter(|own| !own.is_empty());
        own.is_some_and(|own| names::clash(own, start))
            && package.is_none_or(|package| same_name(&binary.package, package))
    };
    let mut found = roles::problems_among(
        catalog,
        candidates.iter().copied().filter(is_started).collect(),
    );
    prefer(&mut found, |binary| binary.name.len() == start.len());
    found
}

fn unknown_name(
    catalog: &Catalog,
    name: &str,
    mut candidates: Vec<&Binary>,
    contest: Option<&str>,
) -> Error {
    prefer(&mut candidates, |binary| !binary.is_example);
    prefer(&mut candidates, |binary| {
        Some(&*binary.package) == contest.or(names::split(name).0)
    });
    if candidates.is_empty() {
        return anyhow!(
            "no binary named `{name}`, nor any other; `cargo solo new NAME` or `cargo solo listen` makes one"
        );
    }
    let labels: Vec<_> = candidates
        .iter()
        .map(|binary| catalog.label(binary))
        .collect();
    // The path of a source may be right but for its folder.
    let stem = name
        .strip_suffix(".rs")
        .and_then(|path| path.rsplit(['/', '\\']).next());
    let hint = keys::suggestion(stem.unwrap_or(name), labels.iter().map(String::as_str));
    let whose = contest.map_or_else(String::new, |contest| format!(" of `{contest}`"));
    anyhow!(
        "no binary named `{name}`{hint}\nThe binaries{whose} are {}",
        listing(labels.into_iter())
    )
}

fn with_source<'a>(path: &Path, candidates: &[&'a Binary]) -> Vec<&'a Binary> {
    let Ok(real) = dunce::canonicalize(path) else {
        return Vec::new();
    };
    (candidates.iter().copied())
        .filter(|binary| [path.file_name(), real.file_name()].contains(&binary.source.file_name()))
        .filter(|binary| dunce::canonicalize(&binary.source).is_ok_and(|source| source == real))
        .collect()
}
