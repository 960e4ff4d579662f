//! `--save-output` and `--accept`: what becomes of each case's output.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::guard::Guard;
use super::suite::Keep;
use super::{Event, Session};
use crate::judge::fixtures::{self, Case};
use crate::judge::{CapturedFile, Report};
use crate::problem::{Catalog, Problem};
use crate::support::files;

pub struct Outputs<'a> {
    keep: &'a Keep,
    cases: &'a [Case],
    /// For each input, the file that gets its output.
    places: HashMap<&'a Path, PathBuf>,
    saved: usize,
    /// The output for each input that has no answer.
    unanswered: HashMap<PathBuf, CapturedFile>,
}

impl<'a> Outputs<'a> {
    pub fn plan(
        catalog: &Catalog,
        problem: &Problem,
        cases: &'a [Case],
        keep: &'a Keep,
    ) -> Result<Self> {
        ensure!(
            !keep.accept || problem.settings.interactor.is_none(),
            "`{}` is interactive, so it has no output for `--accept` to take",
            problem.label
        );
        let folder = keep.save_output.as_deref();
        let places = folder.map(|folder| places(catalog, problem, cases, &resolved(folder)));
        Ok(Self {
            keep,
            cases,
            places: places.transpose()?.unwrap_or_default(),
            saved: 0,
            unanswered: HashMap::new(),
        })
    }

    pub fn save(&mut self, case: &Case, report: &Report) -> Result<()> {
        let place = self.places.get(&*case.input);
        if let Some(log) = place.map(|place| log_of(place)) {
            let said = report.stderr.as_ref().map(|stderr| fs::read(stderr.path()));
            // An earlier run's must not pass for this one's.
            if said.is_some() || log.exists() {
                files::write_atomically(&log, &said.transpose()?.unwrap_or_default())?;
            }
        }
        let Some(output) = &report.output else {
            return Ok(());
        };
        if let Some(place) = place {
            files::write_atomically(place, &fs::read(output.path())?)?;
            self.saved += 1;
        }
        if self.keep.accept && case.answer.is_none() {
            self.unanswered.insert(case.input.clone(), output.clone());
        }
        Ok(())
    }

    pub fn has_answers_to_give(&self) -> bool {
        !self.unanswered.is_empty()
    }

    /// A solution that has failed anywhere gives no answers. Returns whether it gave any.
    pub fn conclude(self, session: &mut Session<'_>, is_faultless: bool) -> Result<bool> {
        if let Some(folder) = &self.keep.save_output {
            let count = self.saved;
            session.tell(Event::SavedOutputs { count, folder });
        }
        if !self.keep.accept {
            return Ok(false);
        }
        if !is_faultless || !self.has_answers_to_give() {
            session.note("`--accept` saved nothing: it takes the outputs of cases without an answer, if no check fails");
            return Ok(false);
        }
        for case in self.cases {
            if let Some(output) = self.unanswered.get(&case.input) {
                let path = fixtures::accept(case, &fs::read(output.path())?)?;
                session.tell(Event::Accepted(&path));
            }
        }
        Ok(true)
    }
}

/// The file in `folder` for the output of each input. Refuses a folder in which outputs would
/// replace cases, or be taken for them.
fn places<'a>(
    catalog: &Catalog,
    problem: &Problem,
    cases: &'a [Case],
    folder: &Path,
) -> Result<HashMap<&'a Path, PathBuf>> {
    let all = fixtures::of(problem)?.cases;
    let guard = Guard::new(catalog, std::slice::from_ref(problem));
    let homes: Vec<_> = problem.case_folders().map(resolved).collect();
    // Generated cases are not among the problem's own.
    let is_own = all
        .iter()
        .any(|own| cases.first().is_some_and(|case| case.input == own.input));
    let all = if is_own { &all[..] } else { cases };
    let names: HashSet<_> = all.iter().map(|case| case.input.file_name()).collect();
    let place = |case: &'a Case| {
        // Inputs of one name keep their folders.
        let base = case.input.parent().filter(|_| names.len() == all.len());
        let place = folder.join(case.input.strip_prefix(base.unwrap_or(&case.folder))?);
        // A folder of inputs that only a flag ever names is known by its name.
        let is_a_case = place.exists() && folder.ends_with("in")
            || (homes.iter()).any(|home| fixtures::would_be_an_input(home, &place));
        ensure!(
            !is_a_case,
            "`--save-output` would write {} among the cases; name another folder",
            files::shown(&place)
        );
        guard.ensure_fit_for_output("--save-output", &place)?;
        guard.ensure_fit_for_output("--save-output", &log_of(&place))?;
        Ok((&*case.input, place))
    };
    cases.iter().map(place).collect()
}

/// Where standard error goes, beside the output at `place`.
fn log_of(place: &Path) -> PathBuf {
    place.with_added_extension("err")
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
