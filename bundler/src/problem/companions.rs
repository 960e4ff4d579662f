//! The tools that a problem finds by their names, such as `a_checker`.

use std::fmt;
use std::path::Path;

use super::Tool;
use super::package::compete::Entry;
use crate::support::files;
use crate::workspace::find::qualified;
use crate::workspace::names::same_name;
use crate::workspace::{Binary, Package};

/// What a tool does for its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Generator,
    Reference,
    Checker,
    Interactor,
    Scorer,
}

impl Role {
    const ALL: [Self; 5] = [
        Self::Generator,
        Self::Reference,
        Self::Checker,
        Self::Interactor,
        Self::Scorer,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Scorer => "scorer",
        }
    }

    /// The program of `package` that one called `name` would serve, and in which role.
    pub fn of<'p>(name: &str, package: &'p Package) -> Option<(&'p Binary, Self)> {
        let (stem, ending) = name.rsplit_once(['_', '-'])?;
        let role = Self::ALL.into_iter().find(|role| role.name() == ending)?;
        Some((
            package
                .programs()
                .find(|other| names_of(other, Some(package)).any(|name| same_name(name, stem)))?,
            role,
        ))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// A tool that no setting names.
#[derive(Clone, Debug)]
pub struct Companion {
    pub role: Role,
    pub tool: Tool,
    /// For a message.
    pub name: String,
}

impl Companion {
    /// `NAME_ROLE`: a binary or example of the problem's package, or a source file beside the
    /// solution or among its cases.
    pub fn find(
        role: Role,
        problem: &Binary,
        package: Option<&Package>,
        fixtures: &Path,
    ) -> Option<Self> {
        let mut names = names_of(problem, package).map(|name| format!("{name}_{role}"));
        names.find_map(|name| Self::called(&name, role, problem, package, fixtures))
    }

    fn called(
        name: &str,
        role: Role,
        problem: &Binary,
        package: Option<&Package>,
        fixtures: &Path,
    ) -> Option<Self> {
        let mut programs = package.into_iter().flat_map(Package::programs);
        let (program, name) = match programs.find(|other| same_name(&other.name, name)) {
            Some(tool) => (qualified(tool), tool.name.clone()),
            None => {
                let folders = problem.source.parent().into_iter().chain([fixtures]);
                let mut files = folders.flat_map(|folder| {
                    ["py", "cpp", "rs"].map(|extension| folder.join(format!("{name}.{extension}")))
                });
                let file = files.find(|file| file.is_file())?;
                (file.to_str()?.to_owned(), files::shown(&file))
            }
        };
        let tool = Tool {
            program,
            ..Tool::default()
        };
        Some(Self { role, tool, name })
    }
}

/// The name of `program`, and its alias if cargo-compete has one.
fn names_of<'a>(
    program: &'a Binary,
    package: Option<&'a Package>,
) -> impl Iterator<Item = &'a str> {
    let entry = package.and_then(|package| Entry::of(package, program));
    std::iter::once(&*program.name).chain(entry.map(|entry| entry.alias))
}
