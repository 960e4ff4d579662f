//! A solution and all that judges it.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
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
    pub arguments: Vec<OsString>,
    /// Whether it is not our own build but, say, an interpreter, which needs its environment.
    is_foreign: bool,
    profile: Profile,
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub scorer: Option<Program>,
    /// Where the code of a bundle was written.
    pub origins: Origins,
    scratch: Scratch,
}

impl Harness {
    /// The name under which a solution is installed.
    pub const SOLUTION: &str = "solution";

    pub fn new(workspace: &Workspace, rules: Rules, solution: &Executable) -> Result<Self> {
        let mut harness = Self::empty(workspace, rules)?;
        harness.replace_solution(solution)?;
        Ok(harness)
    }

    pub fn replace_solution(&mut self, solution: &Executable) -> Result<()> {
        self.solution = self.install(Self::SOLUTION, solution)?;
        (self.profile, self.origins) = (solution.profile, Origins::default());
        Ok(())
    }

    /// One that has no solution yet.
    pub fn empty(workspace: &Workspace, rules: Rules) -> Result<Self> {
        Ok(Self {
            rules,
            solution: PathBuf::new(),
            arguments: Vec::new(),
            is_foreign: false,
            profile: Profile::Release,
            checker: None,
            interactor: None,
            scorer: None,
            origins: Origins::default(),
            scratch: workspace.results.cache.scratch()?,
        })
    }

    /// Makes `command` the solution. It runs in a folder of its own, so its files get whole paths.
    pub fn take_command(&mut self, command: Program) {
        let whole = |word: &String| match command.folder.join(word) {
            file if file.is_file() => file.into(),
            _ => word.into(),
        };
        self.arguments = command.arguments.iter().map(whole).collect();
        self.is_foreign = !command.path.starts_with(self.scratch());
        self.solution = command.path;
    }

    /// Installs a program that has been built, and returns its path. Each needs its own `name`.
    pub fn install(&self, name: &str, built: &Executable) -> Result<PathBuf> {
        let path = self.scratch().join(format!("{name}{EXE_SUFFIX}"));
        let limits = match name {
            Self::SOLUTION => self.rules.solution(),
            _ => self.rules.tool(),
        };
        let installed = platform::install(&built.image, &path, limits.stack);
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
            args: self.arguments.clone(),
            folder: worker.working_folder().into(),
            inherits: self.is_foreign,
            variables: variables.collect(),
            log: None,
            output_file: None,
            limits: self.rules.solution(),
        }
    }
}
