//! The files that no flag may replace: any problem's sources, tools and cases, and what is being read.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use same_file::Handle;

use crate::judge::scores::History;
use crate::judge::{Rules, fixtures};
use crate::problem::{Catalog, Problem, Settings, edited};
use crate::support::files::shown;

/// No program's output belongs in a file with one of these endings.
const SOURCE_ENDINGS: &[&str] = &[
    "rs", "toml", "lock", "yaml", "yml", "xml", "py", "sh", "c", "cc", "cpp", "cxx", "h", "hpp",
    "java", "js", "rb", "pl",
];

pub struct Guard<'a> {
    catalog: &'a Catalog,
    /// As the command line sets them up, perhaps with other cases than their own.
    problems: &'a [Problem],
    /// What each file is. It is worked out only when some file is in the way.
    known: OnceCell<HashMap<PathBuf, &'static str>>,
}

impl<'a> Guard<'a> {
    pub fn new(catalog: &'a Catalog, problems: &'a [Problem]) -> Self {
        let known = OnceCell::new();
        Self {
            catalog,
            problems,
            known,
        }
    }

    /// Refuses to have `flag` write a program's output over the file at `path`.
    pub fn ensure_fit_for_output(&self, flag: &str, path: &Path) -> Result<()> {
        let is_source = |path: &Path| {
            (path.extension()).is_some_and(|end| SOURCE_ENDINGS.iter().any(|own| end == *own))
        };
        if path.is_file() && (is_source(path) || is_source(&real(path))) {
            return refuse(flag, path, "a source or its settings");
        }
        self.ensure_replaceable(flag, path)
    }

    /// Refuses to have `flag` write anything over the file at `path`.
    pub fn ensure_replaceable(&self, flag: &str, path: &Path) -> Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let (file, scores) = (
            real(path),
            self.catalog.workspace.root.join(History::FOLDER),
        );
        if Handle::from_path(path).is_ok_and(|own| Handle::stdin().is_ok_and(|stdin| own == stdin))
        {
            return refuse(flag, path, "the input");
        }
        match self.known.get_or_init(|| self.survey()).get(&file) {
            Some(what) => refuse(flag, path, what),
            None if file.starts_with(real(&scores)) => refuse(flag, path, "a kept run"),
            None => Ok(()),
        }
    }

    fn survey(&self) -> HashMap<PathBuf, &'static str> {
        let (catalog, mut known) = (self.catalog, HashMap::new());
        let mut add = |path: &Path, what| _ = known.insert(real(path), what);
        let mut problems = self.problems.to_vec();
        for binary in catalog
            .workspace
            .packages
            .iter()
            .flat_map(|package| package.programs())
        {
            edited::sources(&binary.source)
                .iter()
                .for_each(|path| add(path, "a source"));
            add(&catalog.settings_file(binary), "a problem's settings");
            match Problem::read(catalog, binary, &Settings::default(), None) {
                // A flag may make a problem scored.
                Ok(own) if problems.iter().any(|given| given.fixtures == own.fixtures) => {}
                Ok(own) => problems.push(own),
                Err(_) => cases_in(&catalog.fixtures_of(binary), true)
                    .iter()
                    .for_each(|path| add(path, "a case")),
            }
        }
        for problem in &mut problems {
            // A scored problem has no answers: in its `out/` are the outputs of an earlier run.
            let has_answers =
                !Rules::new(&problem.settings, None).is_open_ended() || problem.package.is_some();
            let cases = problem
                .case_folders()
                .flat_map(|folder| cases_in(folder, has_answers));
            cases.for_each(|path| add(&path, "a case"));
            if let Some(listed) = problem.listed() {
                add(&listed.file, "a list of cases");
                let cases = fixtures::of(problem)
                    .into_iter()
                    .flat_map(|found| found.cases);
                let paths = cases.flat_map(|case| case.answer.into_iter().chain([case.input]));
                paths.for_each(|path| add(&path, "a case"));
            }
            for tool in problem.settings.tools_mut() {
                let folder = tool.folder.clone().unwrap_or_default();
                let words = tool.arguments.iter().chain([&tool.program]);
                words.for_each(|word| add(&folder.join(word), "a tool's file"));
            }
        }
        known
    }
}

/// The files of the cases in `folder`; all that it holds, if they cannot be told.
fn cases_in(folder: &Path, has_answers: bool) -> Vec<PathBuf> {
    let Ok(found) = fixtures::find(folder) else {
        return super::tool_files::files_in(folder);
    };
    let mut paths = Vec::new();
    for case in found.cases {
        paths.extend(
            case.extras()
                .iter()
                .flat_map(|extras| super::tool_files::files_in(extras)),
        );
        paths.extend(
            case.answer
                .filter(|_| has_answers)
                .into_iter()
                .chain([case.input]),
        );
    }
    paths
}

fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn refuse(flag: &str, path: &Path, what: &str) -> Result<()> {
    bail!(
        "`{flag}` would replace {what}, {}; name another place",
        shown(path)
    )
}
