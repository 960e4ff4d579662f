//! `--save-output` and `--accept`: what becomes of each case's output.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::suite::Keep;
use super::{Event, Session};
use crate::judge::Report;
use crate::judge::fixtures::{self, Case};
use crate::problem::Problem;
use crate::support::files;

pub struct Outputs<'a> {
    keep: &'a Keep,
    /// For each input, the file that gets its output.
    places: HashMap<&'a Path, PathBuf>,
    saved: usize,
    accepted: usize,
}

impl<'a> Outputs<'a> {
    pub fn plan(
        problem: &Problem,
        cases: &'a [Case],
        keep: &'a Keep,
        is_scored: bool,
    ) -> Result<Self> {
        ensure!(
            !keep.accept || problem.settings.interactor.is_none(),
            "`{}` is interactive, so it has no output for `--accept` to take",
            problem.label
        );
        let folder = keep.save_output.as_deref();
        let places = folder.map(|folder| places(problem, cases, &resolved(folder), is_scored));
        Ok(Self {
            keep,
            places: places.transpose()?.unwrap_or_default(),
            saved: 0,
            accepted: 0,
        })
    }

    pub fn save(&mut self, session: &mut Session<'_>, case: &Case, report: &Report) -> Result<()> {
        let Some(output) = &report.output else {
            return Ok(());
        };
        if let Some(place) = self.places.get(&*case.input) {
            files::write_atomically(place, &fs::read(output.path())?)?;
            self.saved += 1;
        }
        if self.keep.accept && case.answer.is_none() && !report.is_failure() {
            let path = fixtures::accept(case, &fs::read(output.path())?)?;
            session.tell(Event::Accepted(&path));
            self.accepted += 1;
        }
        Ok(())
    }

    pub fn conclude(self, session: &mut Session<'_>) {
        if let Some(folder) = &self.keep.save_output {
            let count = self.saved;
            session.tell(Event::SavedOutputs { count, folder });
        }
        if self.keep.accept && self.accepted == 0 {
            session.note(
                "`--accept` saved nothing: it takes only a clean run of a case without an answer",
            );
        }
    }
}

/// The file in `folder` for the output of each input. Refuses a folder in which outputs would
/// replace cases, or be taken for them.
fn places<'a>(
    problem: &Problem,
    cases: &'a [Case],
    folder: &Path,
    is_scored: bool,
) -> Result<HashMap<&'a Path, PathBuf>> {
    let all = fixtures::of(problem)?.cases;
    // A scored problem has no answers: in its `out/` are the outputs of an earlier run.
    let answers = all
        .iter()
        .filter_map(|case| case.answer.as_ref().filter(|_| !is_scored));
    let inputs = all.iter().map(|case| &case.input);
    let taken: HashSet<_> = inputs.chain(answers).map(|path| resolved(path)).collect();
    let homes: Vec<_> = problem.case_folders().map(resolved).collect();
    let names: HashSet<_> = all.iter().map(|case| case.input.file_name()).collect();
    let place = |case: &'a Case| {
        // Inputs of one name keep their folders.
        let base = case.input.parent().filter(|_| names.len() == all.len());
        let place = folder.join(case.input.strip_prefix(base.unwrap_or(&case.folder))?);
        let is_a_case = taken.contains(&resolved(&place))
            || homes
                .iter()
                .any(|home| fixtures::would_be_an_input(home, &place));
        ensure!(
            !is_a_case,
            "`--save-output` would write {} among the cases; name another folder",
            files::shown(&place)
        );
        Ok((&*case.input, place))
    };
    cases.iter().map(place).collect()
}

/// `path` with links followed, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = |known: &Path| {
        let rest = path.strip_prefix(known).ok()?;
        let known = dunce::canonicalize(known).ok()?;
        Some(known.components().chain(rest.components()).collect())
    };
    path.ancestors()
        .find_map(real)
        .unwrap_or_else(|| path.clone())
}
