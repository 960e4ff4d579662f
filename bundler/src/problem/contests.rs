//! Which packages are contests.

use std::path::PathBuf;

use super::{Catalog, edited};
use crate::workspace::manifest::member_patterns;
use crate::workspace::{Binary, Package};

const USUAL_FOLDER: &str = "contests";

/// The contest that a new problem joins, where `naming` makes a package a contest: that of the
/// current folder, or else the one with the newest source.
pub fn present_contest(catalog: &Catalog) -> Option<&Package> {
    here_or(catalog, edited_last)
}

/// The contest that a bare NAME means. It is the present one, unless that has only been opened
/// while another is being worked on.
pub fn contest_in_work(catalog: &Catalog) -> Option<&Package> {
    here_or(catalog, |contests| {
        let programs: Vec<_> = contests
            .iter()
            .flat_map(|contest| contest.programs())
            .collect();
        let last = (contests.len() > 1).then(|| edited::last(catalog, &programs));
        let in_work = last
            .flatten()
            .and_then(|binary| catalog.workspace.package_of(binary));
        in_work.or_else(|| edited_last(contests))
    })
}

fn here_or<'a>(
    catalog: &'a Catalog,
    choose: impl FnOnce(Vec<&'a Package>) -> Option<&'a Package>,
) -> Option<&'a Package> {
    if !catalog.layout_here().naming.has_contests() || !catalog.workspace.cargo.packages.is_empty()
    {
        return None;
    }
    let contests = contests(catalog);
    let current = catalog
        .workspace
        .current_package()
        .map(|package| &package.name);
    let around = contests
        .iter()
        .find(|contest| Some(&contest.name) == current);
    around.copied().or_else(|| choose(contests))
}

pub fn contests(catalog: &Catalog) -> Vec<&Package> {
    let folder = contests_folder(catalog);
    let is_contest = |package: &&Package| {
        package.folder().parent() == Some(&folder) && has_problems(catalog, package)
    };
    catalog
        .workspace
        .packages
        .iter()
        .filter(is_contest)
        .collect()
}

/// `contests`, if `members` has `contests/*`. Otherwise the folder with the most members that
/// hold problems or, before there is one, that of another such entry.
pub fn contests_folder(catalog: &Catalog) -> PathBuf {
    let packages = catalog
        .workspace
        .packages
        .iter()
        .filter(|package| has_problems(catalog, package));
    let mut parents: Vec<_> = packages
        .filter_map(|package| package.folder().parent())
        .collect();
    parents.retain(|parent| parent.starts_with(&catalog.workspace.root));
    let patterns = member_patterns(&catalog.workspace.root);
    let open: Vec<_> = (patterns.iter())
        .filter_map(|entry| entry.strip_suffix("/*"))
        .filter(|folder| !folder.contains(['*', '?', '[']))
        .map(|folder| catalog.workspace.root.join(folder))
        .collect();
    let usual = catalog.workspace.root.join(USUAL_FOLDER);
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

pub fn edited_last(packages: Vec<&Package>) -> Option<&Package> {
    (packages.into_iter()).max_by_key(|package| package.binaries.iter().map(Binary::edited).max())
}

fn has_problems(catalog: &Catalog, package: &Package) -> bool {
    let admits = |binary: &Binary| catalog.layout(package).admits(&package.name, &binary.name);
    package.binaries.iter().any(admits)
}
