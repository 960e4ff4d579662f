//! A solution and all that judges it.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::program::{Executable, Profile, Program};
use super::rules::Rules;
use super::run::{Task, platform};
use super::worker::Worker;
use crate::bundle::Origins;
use crate::problem::Protocol;
use crate::support::store::Scratch;
use crate::workspace::Workspace;

/// A build for debugging gets our own value of it, which can change no verdict.
const BACKTRACE: &str = "RUST_BACKTRACE";

/// A solution and its tools, in a scratch folder. The streams of its reports go when it does.
pub struct Harness {
    pub rules: Rules,
    solution: PathBuf,
    profile: Profile,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub scorer: Option<Program>,
    /// Where the code of a bundle was written.
    pub origins: Origins,
    scratch: Scratch,
}

impl Harness {
    pub fn new(workspace: &Workspace, rules: Rules, solution: &Executable) -> Result<Self> {
        let scratch = workspace.results.cache.scratch()?;
        let path = scratch.path().join(format!("main{EXE_SUFFIX}"));
        platform::install(&solution.image, &path, rules.solution().stack)
            .context("cannot install the solution")?;
        Ok(Self {
            rules,
            solution: path,
            profile: solution.profile,
            checker: None,
            interactor: None,
            scorer: None,
            origins: Origins::default(),
            scratch,
        })
    }

    /// Installs a tool that has been built, and returns its path. Each needs its own `name`.
    pub fn install(&self, name: &str, tool: &Executable) -> Result<PathBuf> {
        let path = self.scratch().join(format!("{name}{EXE_SUFFIX}"));
        let installed = platform::install(&tool.image, &path, self.rules.tool().stack);
        installed.with_context(|| format!("cannot install the {name}"))?;
        Ok(path)
    }

    /// Whether a tool, and not a comparison with the answer, decides on an output.
    pub fn has_a_judge(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some() || self.rules.is_open_ended()
    }

    pub(super) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// A worker for each job, but no more than `cases`.
    pub(super) fn workers(&self, cases: u64) -> Result<Vec<Worker>> {
        let (rules, is_interactive) = (&self.rules, self.interactor.is_some());
        let is_kattis = rules.protocol == Protocol::Kattis;
        ensure!(
            !(is_kattis && is_interactive && self.checker.is_some()),
            "in the Kattis protocol the interactor alone decides, so there can be no checker"
        );
        ensure!(
            rules.passes <= Some(1) || is_interactive || is_kattis && self.checker.is_some(),
            "`passes` needs an interactor, or a checker in the Kattis protocol, to make each \
             pass's input"
        );
        ensure!(
            !(is_interactive && rules.names_a_file()),
            "an interactor talks on standard input and output, so there can be no `input-file` \
             or `output-file`"
        );
        let worker = |number| Worker::new(self.scratch(), number);
        (0..cases).take(rules.jobs).map(worker).collect()
    }

    pub(super) fn solution_task(&self, worker: &Worker) -> Task {
        let backtrace = (BACKTRACE.parse().ok()).filter(|_| self.profile == Profile::Dev);
        let variables = backtrace.into_iter().chain(self.rules.variables.clone());
        Task {
            program: self.solution.clone().into(),
            args: Vec::new(),
            folder: worker.working_folder().into(),
            inherits: false,
            variables: variables.collect(),
            log: None,
            output_file: None,
            limits: self.rules.solution(),
        }
    }
}
