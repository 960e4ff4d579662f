//! From NAMEs and flags to problems.

use anyhow::{Result, ensure};

use super::{Event, Scope, Session, Status};
use crate::problem::{Problem, edited, roles, select};
use crate::workspace::Binary;

impl<'a> Session<'a> {
    /// The one problem that `command` needs.
    pub fn problem(&mut self, command: &str) -> Result<Problem> {
        let binaries = self.binaries(Some(command))?;
        self.read(binaries[0])
    }

    /// The problems whose settings are sound. The others are reported, and fail the status.
    /// `only_one_for` is a flag that needs exactly one problem.
    pub fn problems(&mut self, only_one_for: Option<&str>) -> Result<(Vec<Problem>, Status)> {
        let (mut problems, mut status) = (Vec::new(), Status::Yes);
        for binary in self.binaries(only_one_for)? {
            let read = self.read(binary).map(|problem| problems.push(problem));
            status = status.max(self.settle(read.map(|()| Status::Yes))?);
        }
        Ok((problems, status))
    }

    fn read(&mut self, binary: &Binary) -> Result<Problem> {
        self.watched.add(self.catalog.settings_file(binary));
        self.watched.add(&binary.manifest_path);
        let options = self.options;
        Problem::read(
            self.catalog,
            binary,
            &options.flags,
            options.fixtures.as_deref(),
        )
    }

    /// At least one.
    fn binaries(&mut self, only_one_for: Option<&str>) -> Result<Vec<&'a Binary>> {
        let (binaries, options) = (self.meant()?, self.options);
        let only_one_for = only_one_for.or(options.solution.as_ref().map(|_| "--solution"));
        if let Some(flag) = only_one_for.or(options.fixtures.as_ref().map(|_| "--fixtures")) {
            ensure!(
                binaries.len() == 1,
                "`{flag}` needs exactly one problem, not {}; name one, such as `{}`",
                binaries.len(),
                self.catalog.label(binaries[0])
            );
        }
        if let Some(id) = &options.flags.judge {
            // A slip in a flag is one error, not one for each problem.
            self.catalog.judges_for(binaries[0]).get(id)?;
        }
        Ok(binaries)
    }

    /// Says which binaries it takes wherever that depends on what was edited last.
    fn meant(&mut self) -> Result<Vec<&'a Binary>> {
        let (catalog, names) = (self.catalog, &self.options.names);
        if names.is_empty() {
            for package in &catalog.workspace.packages {
                self.watched.add(package.folder().join("src/bin"));
                let sources = package
                    .programs()
                    .flat_map(|program| edited::sources(&program.source));
                sources.for_each(|source| self.watched.add(source));
            }
        }
        match self.options.scope {
            _ if !names.is_empty() => {}
            Scope::Last => {
                let binary = roles::last_edited(catalog)?;
                self.tell(Event::AssumedProblem(&catalog.label(binary)));
                return Ok(vec![binary]);
            }
            Scope::Contest if let Some((contest, problems)) = select::one_contest(catalog) => {
                self.tell(Event::AssumedContest(&contest.name));
                self.note_once("all", "`--all` takes every contest");
                return Ok(problems);
            }
            Scope::Contest | Scope::Here => {}
            Scope::All => return roles::every_problem(catalog),
        }
        let selected = select::select(catalog, names)?;
        if let Some(contest) = selected.assumed_contest {
            self.tell(Event::AssumedContest(&contest.name));
        }
        if let Some(binary) = selected.assumed_problem {
            self.tell(Event::AssumedProblem(&catalog.label(binary)));
        }
        Ok(selected.binaries)
    }
}
