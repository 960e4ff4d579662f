//! Problem packages: the cases, limits and tools that a problem's setter has published, or that
//! another tool keeps.

pub mod compete;
pub(super) mod cph;
mod kattis;
mod kattis_flags;
mod library_checker;
mod listed;
mod polygon;
mod yaml;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Compare, Protocol, Settings, Tool};
use crate::support::files::{self, shown};
use crate::workspace::{Binary, Workspace};
pub use listed::Listed;

/// Fills in a package from the text of the file that marks it.
type Reader = fn(&mut ProblemPackage, &Path, &str) -> Result<()>;

const FORMATS: [(&str, Reader); 3] = [
    ("problem.yaml", kattis::read),
    ("problem.xml", polygon::read),
    ("info.toml", library_checker::read),
];

/// The kinds of source file that can be built or interpreted as a tool.
const TOOL_SOURCES: [&str; 8] = ["cpp", "cc", "cxx", "c++", "C", "c", "py", "rs"];

/// What a package says, in our terms.
#[derive(Clone, Debug, Default)]
pub struct ProblemPackage {
    pub root: PathBuf,
    /// Whether its cases are the ones to run, or only its rules count.
    pub gives_cases: bool,
    /// Its cases, if a file lists them and they are not found below `root`.
    pub listed: Option<Listed>,
    /// Why its cases cannot be run yet.
    unready: Option<String>,
    /// Why no case can be judged by its rules.
    refusal: Option<String>,
    /// What differs from the judge, though no verdict does.
    warnings: Vec<String>,
    settings: Settings,
    /// The largest first. A case that is in none counts as that one's.
    groups: Vec<Group>,
    /// Why its checker or interactor cannot be run. One of the user's own makes up for that.
    lacking_tool: Option<String>,
}

/// Cases that have the same rules.
#[derive(Clone, Debug, Default)]
struct Group {
    inputs: BTreeSet<PathBuf>,
    /// For a Kattis validator.
    flags: Vec<String>,
    /// Those that are not the whole package's.
    rules: Settings,
}

/// Cases that are judged under other settings than the rest of their problem's.
#[derive(Clone, Debug)]
pub struct CaseOverride {
    pub inputs: BTreeSet<PathBuf>,
    pub settings: Settings,
}

impl ProblemPackage {
    /// The package whose root is `folder`, if it is one's.
    pub(super) fn in_folder(folder: &Path) -> Result<Option<Self>> {
        for (name, read) in FORMATS {
            let file = folder.join(name);
            if let Some(text) = files::read_text(&file)? {
                let mut package = Self {
                    root: folder.to_owned(),
                    gives_cases: true,
                    ..Self::default()
                };
                read(&mut package, &file, &text)?;
                (package.groups).sort_by_key(|group| Reverse(group.inputs.len()));
                return Ok(Some(package));
            }
        }
        Ok(None)
    }

    /// What cargo-compete, or else CPH, keeps for `binary`.
    pub(super) fn of_another_tool(workspace: &Workspace, binary: &Binary) -> Result<Option<Self>> {
        let slot = binary.source.to_string_lossy();
        let scratch = workspace.results.cache.path("cases", &slot);
        let read = |package| compete::read(package, binary, &workspace.root, &scratch);
        match workspace
            .package_of(binary)
            .map(read)
            .transpose()?
            .flatten()
        {
            None => cph::read(&binary.source, &scratch),
            found => Ok(found),
        }
    }

    fn listing(listed: Listed, root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            gives_cases: true,
            listed: Some(listed),
            ..Self::default()
        }
    }

    /// The problem's page, if the package says.
    pub(super) fn url(&self) -> Option<&String> {
        self.settings.url.as_ref()
    }

    /// The package that a `package` setting names. A bundle can be made without its checkout.
    pub(super) fn named(path: &Path, gives_cases: bool) -> Result<Self> {
        let Ok(root) = dunce::canonicalize(path) else {
            return Ok(Self {
                root: path.to_owned(),
                refusal: Some(format!("the package {} does not exist", shown(path))),
                gives_cases,
                ..Self::default()
            });
        };
        let package = Self::in_folder(&root)?.with_context(|| {
            let marks = FORMATS.map(|(name, _)| name).join(", ");
            format!(
                "{} is not the root of a problem package: it has none of {marks}",
                shown(&root)
            )
        })?;
        Ok(Self {
            gives_cases,
            ..package
        })
    }

    /// The user's settings, with the gaps filled from the package. Those in `own` are meant for
    /// this problem alone, and are part of `all`.
    pub(super) fn under(
        &mut self,
        all: &Settings,
        own: &Settings,
    ) -> (Settings, Vec<CaseOverride>) {
        if !has_tool(all) && !compares(own) {
            self.refusal = self.refusal.take().or(self.lacking_tool.take());
        }
        let exception = |group: &Group| CaseOverride {
            inputs: group.inputs.clone(),
            settings: self.settings_for(group, all, own),
        };
        let usual = self.settings_for(self.groups.first().unwrap_or(&Group::default()), all, own);
        (usual, self.groups.iter().skip(1).map(exception).collect())
    }

    fn settings_for(&self, group: &Group, all: &Settings, own: &Settings) -> Settings {
        let mut rules = group.rules.clone().over(&self.settings);
        let is_kattis = rules.protocol == Some(Protocol::Kattis);
        if compares(own) && rules.interactor.is_none() {
            rules.checker = None;
        }
        // A Kattis package has one validator, and a tool of the user's own takes its place.
        if has_tool(all) && is_kattis {
            (rules.checker, rules.interactor) = (None, None);
        }
        // Another tool's checker is called in a way of its own.
        if has_tool(all) && self.listed.is_some() {
            rules.checker = None;
        }
        if rules.checker.is_none() && rules.interactor.is_none() {
            rules.protocol = None;
        }
        // Which passes have a dialogue is for the interactor's author to say.
        if all.interactor.is_some() && all.passes.is_some() {
            rules.from_package.dialogues = None;
        }
        if own.compare == Some(Compare::Exact) {
            rules.ignore_case = None;
        }
        let mut settings = all.clone().over(&rules);
        // A protocol for the whole project is meant for the project's own tools.
        if !has_tool(all) {
            settings.protocol = own.protocol.or(rules.protocol).or(settings.protocol);
        }
        if settings.protocol == Some(Protocol::Kattis) {
            for tool in settings.checker.iter_mut().chain(&mut settings.interactor) {
                tool.flags.clone_from(&group.flags);
            }
        }
        settings
    }

    /// Why a verdict under this package would not be the judge's, if so.
    pub fn obstacle(&self) -> Option<&str> {
        let unready = self.unready.as_ref().filter(|_| self.gives_cases);
        self.refusal.as_ref().or(unready).map(String::as_str)
    }

    /// Each way in which the figures differ from the judge's.
    pub fn shortcomings(&self) -> impl Iterator<Item = &String> {
        self.warnings.iter()
    }

    fn warn(&mut self, file: &Path, message: &str) {
        self.warnings.push(format!("{}: {message}", shown(file)));
    }

    fn refuse(&mut self, file: &Path, message: &str) {
        (self.refusal).get_or_insert_with(|| format!("{}: {message}", shown(file)));
    }

    fn lack_tool(&mut self, role: &str, source: &Path, fault: &str) {
        self.lacking_tool = Some(format!(
            "{}: the package's {role} {fault}; `--{role}` names another",
            shown(source)
        ));
    }

    /// The tool whose source is the file or folder `source`, unless it cannot be run here.
    fn tool(&mut self, role: &str, source: &Path, include: Vec<PathBuf>) -> Option<Tool> {
        let is_known = |end: &std::ffi::OsStr| TOOL_SOURCES.iter().any(|known| end == *known);
        let fault = if !source.exists() {
            "is missing"
        } else if source.is_file() && source.extension().is_some_and(|end| !is_known(end)) {
            "is not in C, C++, Python or Rust"
        } else {
            return Some(Tool {
                program: source.to_string_lossy().into_owned(),
                folder: Some(self.root.clone()),
                include,
                ..Tool::default()
            });
        };
        self.lack_tool(role, source, fault);
        None
    }
}

fn has_tool(settings: &Settings) -> bool {
    settings.checker.is_some() || settings.interactor.is_some()
}

fn compares(settings: &Settings) -> bool {
    settings.compare.is_some() || settings.tolerance.is_some() || settings.ignore_case.is_some()
}

/// Reads a number of `unit`s, such as `ms` or `MiB`, as a setting's value.
fn quantity<T: std::str::FromStr>(number: &str, unit: &str) -> Result<T> {
    let value = number
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|number| *number > 0.0);
    let value = value.and_then(|number| format!("{number}{unit}").parse().ok());
    value.with_context(|| format!("{number:?} is not a limit in {unit}"))
}

#[cfg(test)]
mod listed_tests;
#[cfg(test)]
mod tests;
