//! Which binaries and examples are problems, and which only serve one.

use std::cmp::Reverse;

use anyhow::{Error, Result, anyhow};

use super::select::matches;
use crate::workspace::names::{prefer, same_name};
use crate::workspace::{Binary, Package, Workspace};

/// What follows a problem's name in that of a tool which `stress` finds by itself.
const TOOL_ENDINGS: [&str; 4] = ["_generator", "_reference", "-generator", "-reference"];

impl Workspace {
    /// The problem whose source was edited last.
    pub fn last_edited(&self) -> Result<&Binary> {
        let mut programs = self.chosen_programs()?;
        programs.reverse();
        programs.sort_by_cached_key(|binary| {
            (!self.is_in_member_here(binary), Reverse(binary.edited()))
        });
        let mut problems = programs
            .into_iter()
            .flat_map(|binary| self.problems_among(vec![binary]));
        problems.next().ok_or_else(|| self.no_problem())
    }

    pub fn every_problem(&self) -> Result<Vec<&Binary>> {
        let tools = self.tools_of(self.packages.iter());
        let mut problems = self.chosen_programs()?;
        problems.retain(|binary| self.is_problem(binary, &tools));
        prefer(&mut problems, |binary| self.is_in_member_here(binary));
        match problems.is_empty() {
            true => Err(self.no_problem()),
            false => Ok(problems),
        }
    }

    /// Those of `candidates` that are problems. Of a large workspace, few settings are read.
    pub fn problems_among<'a>(&'a self, mut candidates: Vec<&'a Binary>) -> Vec<&'a Binary> {
        // A program with a `problem.toml` of its own is not another package's tool.
        let may_serve_others =
            (candidates.iter()).any(|binary| !self.settings_file(binary).exists());
        let tools = self.tools_of(self.packages.iter().filter(|package| {
            may_serve_others
                || candidates
                    .iter()
                    .any(|binary| binary.package == package.name)
        }));
        candidates.retain(|binary| self.is_problem(binary, &tools));
        candidates
    }

    /// Whether the `problems` setting lets `program` be a problem. An example must be listed; and
    /// where the pattern is there for binaries, it must have a fixture folder too.
    pub fn admits(&self, package: &Package, program: &Binary) -> bool {
        if !program.is_example {
            return package.admits(&program.name);
        }
        let lists = |pattern: &glob::Pattern| {
            let is_match = |binary: &Binary| matches(pattern, &binary.package, &binary.name);
            is_match(program)
                && (self.fixtures_of(program).exists() || !self.binaries().any(is_match))
        };
        let is_hidden = package
            .binaries
            .iter()
            .any(|binary| same_name(&binary.name, &program.name));
        !is_hidden && package.layout.problems.iter().flatten().any(lists)
    }

    fn is_problem(&self, program: &Binary, tools: &[&Binary]) -> bool {
        self.package_of(program).is_some_and(|package| {
            let mut stems = TOOL_ENDINGS
                .iter()
                .filter_map(|ending| program.name.strip_suffix(ending));
            let is_helper = stems
                .any(|stem| package.programs().any(|other| same_name(&other.name, stem)))
                && !self.fixtures_of(program).exists();
            self.admits(package, program) && !is_helper && !tools.contains(&program)
        })
    }

    /// The programs that the settings of `packages` name as a tool of another.
    fn tools_of<'a>(&'a self, packages: impl Iterator<Item = &'a Package>) -> Vec<&'a Binary> {
        let mut tools = Vec::new();
        for binary in packages.flat_map(Package::programs) {
            for mut layer in self.readable_layers(binary) {
                let named = layer
                    .tools_mut()
                    .filter_map(|tool| self.tool(&tool.program, binary).ok()?);
                tools.extend(named.filter(|tool| *tool != binary));
            }
        }
        tools
    }

    fn chosen_programs(&self) -> Result<Vec<&Binary>> {
        Ok(self
            .chosen_packages()?
            .into_iter()
            .flat_map(Package::programs)
            .collect())
    }

    /// Inside a member's folder Cargo takes that member alone.
    fn is_in_member_here(&self, binary: &Binary) -> bool {
        let is_here =
            (self.implied_package()).is_some_and(|package| package.name == binary.package);
        is_here && !self.is_in_root(binary)
    }

    fn no_problem(&self) -> Error {
        let programs = self.chosen_programs().unwrap_or_default();
        match programs.iter().any(|program| !program.is_example) {
            true => anyhow!(
                "no binary is a problem: each is a tool, or is left out by the `problems` setting"
            ),
            false if programs.is_empty() => {
                anyhow!("there is no binary to work on; `cargo solo new NAME` makes one")
            }
            false => anyhow!(
                "there is no binary to work on; `cargo solo new NAME` makes one, and an example \
                 is a problem when it is named or the `problems` setting lists it"
            ),
        }
    }
}

impl Package {
    /// Whether the `problems` setting lets a binary of this name be a problem.
    pub fn admits(&self, name: &str) -> bool {
        let is_match = |pattern| matches(pattern, &self.name, name);
        (self.layout.problems.as_ref()).is_none_or(|patterns| patterns.iter().any(is_match))
    }
}
