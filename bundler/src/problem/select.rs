//! Which binaries a command line means.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use crate::support::keys;
use crate::workspace::names::{self, prefer, same_name};
use crate::workspace::{Binary, Package, Workspace};

/// How many names an error lists before it only counts.
const MOST_LISTED: usize = 40;

/// What some NAMEs mean.
#[derive(Debug, Default)]
pub struct Selected<'a> {
    /// Each binary once.
    pub binaries: Vec<&'a Binary>,
    /// The contest edited last, if that decided what a NAME means.
    pub assumed_contest: Option<&'a Package>,
}

impl Workspace {
    /// The binaries that `names` mean; without names, every problem.
    pub fn select(&self, names: &[String]) -> Result<Selected<'_>> {
        let mut selected = Selected::default();
        if names.is_empty() {
            selected.binaries = self.every_problem()?;
        }
        for name in names {
            let is_bare = !name.contains('/') && !Path::new(name).is_file();
            let contest = is_bare.then(|| self.present_contest()).flatten();
            for binary in self.find(name, contest)? {
                let is_assumed = |contest: &&Package| {
                    contest.name == binary.package && !self.is_current(contest)
                };
                selected.assumed_contest = selected.assumed_contest.or(contest.filter(is_assumed));
                if !selected.binaries.contains(&binary) {
                    selected.binaries.push(binary);
                }
            }
        }
        Ok(selected)
    }

    /// What `name` means: a binary or an example, the path of a source, a glob, the start of one
    /// problem's name, or a package.
    fn find(&self, name: &str, contest: Option<&Package>) -> Result<Vec<&Binary>> {
        let packages = self.chosen_packages()?;
        let all: Vec<_> = packages
            .iter()
            .flat_map(|package| package.programs())
            .collect();
        let current = self.implied_package().map(|package| &*package.name);
        let contest = contest.map(|package| &*package.name);
        let is_near = |binary: &&Binary| [current, contest].contains(&Some(&binary.package));

        let mut exact = spelled(name, &all);
        prefer(&mut exact, |binary| !binary.is_example);
        prefer(&mut exact, |binary| Some(&*binary.package) == current);
        prefer(&mut exact, is_near);
        prefer(&mut exact, |binary| binary.name == names::split(name).1);
        if contest.is_some() && !exact.iter().any(is_near) {
            // In a contest with `c1` and `c2`, `c` is not some earlier contest's.
            let near: Vec<_> = all.iter().copied().filter(is_near).collect();
            let started = self.started_by(name, &near);
            exact = if started.is_empty() { exact } else { started };
        }
        if exact.is_empty() {
            exact = with_source(Path::new(name), &all);
        }
        if exact.is_empty() && name.contains(['*', '?', '[']) {
            let pattern =
                glob::Pattern::new(name).with_context(|| format!("invalid glob `{name}`"))?;
            let mut matched = all.clone();
            matched.retain(|binary| matches(&pattern, &binary.package, &binary.name));
            let mut problems = self.problems_among(matched);
            if !name.contains('/') {
                prefer(&mut problems, |binary| {
                    is_near(binary) && !self.is_in_root(binary)
                });
            }
            ensure!(!problems.is_empty(), "no problem matches `{name}`");
            return Ok(problems);
        }
        let whole_package = packages
            .iter()
            .find(|package| same_name(&package.name, name));
        if exact.is_empty() {
            exact = self.started_by(name, &all);
            prefer(&mut exact, is_near);
        }
        match exact[..] {
            [_] => Ok(exact),
            [] => whole_package
                .map(|package| self.problems_among(package.programs().collect()))
                .filter(|problems| !problems.is_empty())
                .ok_or_else(|| self.unknown_name(name, all, contest)),
            [first, ..] if exact.iter().all(|other| other.package == first.package) => bail!(
                "`{name}` could be {}; write one of those",
                listing(exact.iter().map(|binary| self.label(binary)))
            ),
            _ => bail!(
                "`{name}` could be {}; write one of those, or choose the package with `-p`",
                listing(exact.iter().map(|binary| qualified(binary)))
            ),
        }
    }

    /// The problems whose names start with `name`, in either letter case.
    fn started_by<'a>(&'a self, name: &str, candidates: &[&'a Binary]) -> Vec<&'a Binary> {
        let (package, start) = names::split(name);
        let is_started = |binary: &&Binary| {
            let own = binary.name.get(..start.len()).filter(|own| !own.is_empty());
            own.is_some_and(|own| names::clash(own, start))
                && package.is_none_or(|package| same_name(&binary.package, package))
        };
        let mut found =
            self.problems_among(candidates.iter().copied().filter(is_started).collect());
        prefer(&mut found, |binary| binary.name.len() == start.len());
        found
    }

    /// The binary or example that the first word of a CMD names, if any. Those in the package
    /// of `problem` come first.
    pub fn tool(&self, word: &str, problem: &Binary) -> Result<Option<&Binary>> {
        let candidates: Vec<_> = self.packages.iter().flat_map(Package::programs).collect();
        let mut found = spelled(word, &candidates);
        prefer(&mut found, |binary| binary.package == problem.package);
        prefer(&mut found, |binary| binary.name == names::split(word).1);
        match found[..] {
            [] => Ok(None),
            [tool] => Ok(Some(tool)),
            [tool, example] if tool.package == example.package && example.is_example => {
                Ok(Some(tool))
            }
            ref several => bail!(
                "`{word}` could be {}; write one of those",
                listing(several.iter().map(|binary| qualified(binary)))
            ),
        }
    }

    /// A NAME that means `binary` anywhere in the workspace, and will when more contests come.
    pub fn label(&self, binary: &Binary) -> String {
        let mut rivals = (self.packages.iter().flat_map(Package::programs)).filter(|other| {
            other.package != binary.package && (binary.is_example || !other.is_example)
        });
        match self.layout_of(binary).naming.has_contests()
            || rivals.any(|other| other.name == binary.name)
        {
            true => qualified(binary),
            false => binary.name.clone(),
        }
    }

    /// The package of the current folder, unless `-p` chooses.
    pub fn implied_package(&self) -> Option<&Package> {
        self.current_package()
            .filter(|_| self.cargo.packages.is_empty())
    }

    pub fn is_current(&self, package: &Package) -> bool {
        (self.implied_package()).is_some_and(|current| current.name == package.name)
    }

    pub fn is_in_root(&self, binary: &Binary) -> bool {
        binary.manifest_path.parent() == Some(&self.root)
    }

    /// The packages that `-p` names; without it, all.
    pub fn chosen_packages(&self) -> Result<Vec<&Package>> {
        let mut patterns = Vec::new();
        for spec in &self.cargo.packages {
            let name = spec
                .split_once('@')
                .map_or(&**spec, |(name, _version)| name);
            let pattern =
                glob::Pattern::new(name).with_context(|| format!("invalid package `{spec}`"))?;
            ensure!(
                self.packages
                    .iter()
                    .any(|package| pattern.matches(&package.name)),
                "no package named `{spec}`; the workspace has {}",
                listing(self.packages.iter().map(|package| package.name.clone()))
            );
            patterns.push(pattern);
        }
        let is_chosen = |package: &&Package| {
            patterns.is_empty()
                || patterns
                    .iter()
                    .any(|pattern| pattern.matches(&package.name))
        };
        Ok(self.packages.iter().filter(is_chosen).collect())
    }

    fn unknown_name(
        &self,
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
        let labels: Vec<_> = candidates.iter().map(|binary| self.label(binary)).collect();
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
}

/// The candidates that are called `NAME` or `PACKAGE/NAME`.
fn spelled<'a>(name: &str, candidates: &[&'a Binary]) -> Vec<&'a Binary> {
    let (package, name) = names::split(name);
    (candidates.iter().copied())
        .filter(|binary| same_name(&binary.name, name))
        .filter(|binary| package.is_none_or(|package| same_name(&binary.package, package)))
        .collect()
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

/// Whether a `NAME` or `PACKAGE/NAME` pattern matches, with `-` and `_` taken as one.
pub fn matches(pattern: &glob::Pattern, package: &str, name: &str) -> bool {
    let spellings = [
        name.to_owned(),
        name.replace('-', "_"),
        name.replace('_', "-"),
    ];
    spellings
        .iter()
        .any(|name| match pattern.as_str().contains('/') {
            true => pattern.matches(&format!("{package}/{name}")),
            false => pattern.matches(name),
        })
}

pub fn qualified(binary: &Binary) -> String {
    format!("{}/{}", binary.package, binary.name)
}

pub fn listing(names: impl ExactSizeIterator<Item = String>) -> String {
    let unlisted = names.len().saturating_sub(MOST_LISTED);
    let mut listed: Vec<_> = names
        .take(MOST_LISTED)
        .map(|name| format!("`{name}`"))
        .collect();
    listed.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
    listed.join(", ")
}
