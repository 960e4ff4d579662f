//! The work of each command as a function. Nothing here prints: an [`Observer`] gets typed events
//! on the way, and the caller a typed result.

pub mod bundles;
pub mod checks;
mod debug;
pub mod deliver;
mod event;
mod explain;
pub mod guard;
mod outputs;
mod passed;
mod prepare;
mod rehearsal;
pub mod run;
pub mod scoring;
mod seeds;
mod select;
pub mod stress;
pub mod submit;
pub mod suite;
pub mod sweep;
pub mod test;
mod tool_files;

pub mod watch;
mod watched;

pub use event::{Destination, Event, Observer};

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::judge::Verdict;
use crate::problem::{Catalog, Problem, Settings, Tool};
use crate::workspace::Workspace;
use watched::Watched;

/// How some work ended, which is also the exit code. Of several the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well.
    Yes = 0,
    /// The answer is no: a failed case, a stale or oversized submission, a counterexample.
    No = 1,
    /// The command could not do its job.
    Failed = 2,
}

impl Status {
    fn of(verdict: Option<Verdict>) -> Self {
        match verdict {
            None | Some(Verdict::Accepted) => Self::Yes,
            Some(Verdict::Fail) => Self::Failed,
            Some(_) => Self::No,
        }
    }
}

/// The problems that a command takes when none is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    /// The one that was edited last.
    Last,
    /// As `Here`, but of several contests only the one in work.
    Contest,
    /// Those of the member in whose folder the command runs, or else all.
    #[default]
    Here,
    All,
}

/// Which problems a command line means, and how it wants them built.
#[derive(Debug, Default)]
pub struct Options {
    pub names: Vec<String>,
    /// What no names mean.
    pub scope: Scope,
    /// The top layer of settings.
    pub flags: Settings,
    /// Stands in for the folder of cases of the one problem.
    pub fixtures: Option<PathBuf>,
    /// Run Cargo's dev build in place of the bundle.
    pub debug: bool,
    /// Another program, to be judged in the place of the problem's own.
    pub solution: Option<Tool>,
}

impl Options {
    /// The problem called `name`, or else the one edited last.
    pub fn one(name: Option<&str>) -> Self {
        Self {
            names: name.into_iter().map(String::from).collect(),
            scope: Scope::Last,
            ..Self::default()
        }
    }
}

/// One round of a command's work.
pub struct Session<'a> {
    pub catalog: &'a Catalog,
    pub options: &'a Options,
    observer: &'a mut dyn Observer,
    watched: Watched,
    /// The steps that have been told of, and that are told only once.
    announced: HashSet<String>,
    /// Whether reports say which files the tools have read.
    logs_reads: bool,
}

impl<'a> Session<'a> {
    pub fn new(catalog: &'a Catalog, options: &'a Options, observer: &'a mut dyn Observer) -> Self {
        Self {
            catalog,
            options,
            observer,
            watched: Watched::default(),
            announced: HashSet::new(),
            logs_reads: false,
        }
    }

    fn workspace(&self) -> &'a Workspace {
        &self.catalog.workspace
    }

    /// Where the whole of a problem's texts go that are shown only in part.
    fn spill(&self, problem: &Problem) -> PathBuf {
        let all = self.workspace().target_dir.join("solo").join("output");
        all.join(&problem.binary.package).join(&problem.binary.name)
    }

    pub fn tell(&mut self, event: Event<'_>) {
        self.observer.on(event);
    }

    fn tell_once(&mut self, key: String, event: Event<'_>) {
        if self.announced.insert(key) {
            self.tell(event);
        }
    }

    fn warn(&mut self, message: impl AsRef<str>) {
        self.tell(Event::Warning(message.as_ref()));
    }

    fn note(&mut self, message: impl AsRef<str>) {
        self.tell(Event::Note(message.as_ref()));
    }

    /// A note that a workspace gets only once for each `topic`.
    fn note_once(&mut self, topic: &str, message: impl AsRef<str>) {
        const KIND: &str = "said";
        let cache = &self.workspace().results.cache;
        if self.observer.shows_notes() && cache.get(KIND, topic, "").is_none() {
            cache.put(KIND, topic, "", b"");
            self.note(message);
        }
    }

    /// Ends work whose results nobody would get.
    fn ensure_observed(&self) -> Result<()> {
        ensure!(!self.observer.has_left(), event::Abandoned);
        Ok(())
    }

    /// Reports the error, if any, so that work on other problems can go on.
    fn settle(&mut self, result: Result<Status>) -> Result<Status> {
        event::settle(self.observer, result)
    }
}
