//! Finding packages and programs by what a command line says.

use anyhow::{Context, Result, bail, ensure};

use super::names::{self, prefer, same_name};
use super::{Binary, Package, Workspace};

/// How many names an error lists before it only counts.
const MOST_LISTED: usize = 40;

impl Workspace {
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

    pub fn chosen_programs(&self) -> Result<Vec<&Binary>> {
        Ok(self
            .chosen_packages()?
            .into_iter()
            .flat_map(Package::programs)
            .collect())
    }

    /// Inside a member's folder Cargo takes that member alone.
    pub fn is_in_member_here(&self, binary: &Binary) -> bool {
        let is_here =
            (self.implied_package()).is_some_and(|package| package.name == binary.package);
        is_here && !self.is_in_root(binary)
    }
}

/// The candidates that are called `NAME` or `PACKAGE/NAME`.
pub fn spelled<'a>(name: &str, candidates: &[&'a Binary]) -> Vec<&'a Binary> {
    let (package, name) = names::split(name);
    (candidates.iter().copied())
        .filter(|binary| same_name(&binary.name, name))
        .filter(|binary| package.is_none_or(|package| same_name(&binary.package, package)))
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
