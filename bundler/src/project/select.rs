//! Which binaries a command line means.

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::names::{prefer, same_name};
use super::{Binary, Package, Workspace, keys};

/// How many names an error lists before it only counts.
const MOST_LISTED: usize = 40;

impl Workspace {
    /// The binaries that `names` mean, each once; without names, every problem.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Binary>> {
        if names.is_empty() {
            return self.every_problem();
        }
        let mut chosen = Vec::new();
        for name in names {
            let binary = self.binary(name)?;
            if !chosen.contains(&binary) {
                chosen.push(binary);
            }
        }
        Ok(chosen)
    }

    /// The problem whose source was edited last.
    pub fn last_edited(&self) -> Result<&Binary> {
        let edited = |binary: &&Binary| {
            binary
                .source
                .metadata()
                .and_then(|file| file.modified())
                .ok()
        };
        let problems = self.every_problem()?.into_iter();
        problems.max_by_key(edited).context("there is no problem")
    }

    /// The binary that `NAME` or `PACKAGE/NAME` means.
    pub fn binary(&self, name: &str) -> Result<&Binary> {
        let packages = self.chosen_packages()?;
        let candidates: Vec<_> = packages
            .iter()
            .flat_map(|package| &package.binaries)
            .collect();
        let current = self.implied_package();
        match best_matches(name, &candidates, current.map(|package| &*package.name))[..] {
            [binary] => Ok(binary),
            [] => Err(self.unknown_name(name, &candidates)),
            ref several => bail!(
                "`{name}` could be {}; write one of those, or choose the package with `-p`",
                listing(several.iter().map(|binary| qualified(binary)))
            ),
        }
    }

    /// The binary or example that the first word of a CMD names, if any. Those in the package
    /// of `problem` come first.
    pub fn tool(&self, word: &str, problem: &Binary) -> Result<Option<&Binary>> {
        let examples = self.packages.iter().flat_map(|package| &package.examples);
        let candidates: Vec<_> = self.binaries().chain(examples).collect();
        match best_matches(word, &candidates, Some(&problem.package))[..] {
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

    /// The shortest NAME that means `binary` anywhere in the workspace.
    pub fn label(&self, binary: &Binary) -> String {
        match self
            .binaries()
            .filter(|other| other.name == binary.name)
            .count()
        {
            0 | 1 => binary.name.clone(),
            _ => qualified(binary),
        }
    }

    /// The package of the current folder, unless `-p` chooses.
    pub(super) fn implied_package(&self) -> Option<&Package> {
        self.current_package()
            .filter(|_| self.cargo.packages.is_empty())
    }

    /// The packages that `-p` names; without it, all.
    pub(super) fn chosen_packages(&self) -> Result<Vec<&Package>> {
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

    fn every_problem(&self) -> Result<Vec<&Binary>> {
        let tools = self.tool_binaries();
        let packages = self.chosen_packages()?;
        let mut problems: Vec<_> = (packages.iter())
            .flat_map(|package| {
                package
                    .binaries
                    .iter()
                    .filter(|binary| package.admits(&binary.name))
            })
            .filter(|binary| !tools.contains(binary))
            .collect();
        // Inside a member's folder Cargo takes that member alone.
        let member = self.implied_package();
        if let Some(member) = member.filter(|package| package.folder() != self.root) {
            prefer(&mut problems, |binary| binary.package == member.name);
        }
        if problems.is_empty() {
            let has_binaries = packages.iter().any(|package| !package.binaries.is_empty());
            ensure!(
                has_binaries,
                "there is no binary to work on; `cargo solo new NAME` makes one"
            );
            bail!(
                "no binary is a problem: each is a tool, or is left out by the `problems` setting"
            );
        }
        Ok(problems)
    }

    /// The binaries that serve another as checker, interactor, generator or reference.
    fn tool_binaries(&self) -> Vec<&Binary> {
        let mut tools = Vec::new();
        for binary in self.binaries() {
            for mut layer in self.readable_layers(binary) {
                let named = layer
                    .tools_mut()
                    .filter_map(|tool| self.tool(&tool.program, binary).ok()?);
                tools.extend(named.filter(|tool| *tool != binary));
            }
        }
        tools
    }

    fn unknown_name(&self, name: &str, candidates: &[&Binary]) -> Error {
        if candidates.is_empty() {
            return anyhow!(
                "no binary named `{name}`, nor any other; `cargo solo new NAME` makes one"
            );
        }
        let labels: Vec<_> = candidates.iter().map(|binary| self.label(binary)).collect();
        // A shell completes the path of a source, but not a NAME.
        let stem = name
            .strip_suffix(".rs")
            .and_then(|path| path.rsplit(['/', '\\']).next());
        let hint = keys::suggestion(stem.unwrap_or(name), labels.iter().map(String::as_str));
        anyhow!(
            "no binary named `{name}`{hint}\nThe binaries are {}",
            listing(labels.into_iter())
        )
    }
}

impl Package {
    /// Whether the `problems` setting lets a binary of this name be a problem.
    pub fn admits(&self, name: &str) -> bool {
        let spellings = [
            name.to_owned(),
            name.replace('-', "_"),
            name.replace('_', "-"),
        ];
        let matches = |pattern: &glob::Pattern| {
            let is_qualified = pattern.as_str().contains('/');
            spellings.iter().any(|name| match is_qualified {
                true => pattern.matches(&format!("{}/{name}", self.name)),
                false => pattern.matches(name),
            })
        };
        (self.layout.problems.as_ref()).is_none_or(|patterns| patterns.iter().any(matches))
    }
}

/// The candidates that `name` could mean. Those of package `home` hide the rest, and within a
/// package the exact spelling hides the others.
fn best_matches<'a>(name: &str, candidates: &[&'a Binary], home: Option<&str>) -> Vec<&'a Binary> {
    let (package, name) = name
        .split_once('/')
        .map_or((None, name), |(package, name)| (Some(package), name));
    let mut found: Vec<_> = (candidates.iter().copied())
        .filter(|binary| same_name(&binary.name, name))
        .filter(|binary| package.is_none_or(|package| same_name(&binary.package, package)))
        .collect();
    prefer(&mut found, |binary| Some(&*binary.package) == home);
    prefer(&mut found, |binary| binary.name == name);
    found
}

pub(super) fn qualified(binary: &Binary) -> String {
    format!("{}/{}", binary.package, binary.name)
}

pub(super) fn listing(names: impl ExactSizeIterator<Item = String>) -> String {
    let unlisted = names.len().saturating_sub(MOST_LISTED);
    let mut listed: Vec<_> = names
        .take(MOST_LISTED)
        .map(|name| format!("`{name}`"))
        .collect();
    listed.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
    listed.join(", ")
}
