//! What is asked of a supervisor, and what it answers.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::problem::{MemoryCounts, Variable};

/// What one process may use. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Elapsed time, less what was spent queueing for a core where the system tells, and less
    /// the time of the other side of a dialogue.
    pub wall: Duration,
    pub memory: u64,
    pub memory_counts: MemoryCounts,
    pub output: u64,
    pub stack: u64,
    /// Whether the files that it reads are noted.
    pub logs_reads: bool,
}

/// What some programs have read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reads {
    /// Each was read, or looked for.
    pub paths: BTreeSet<PathBuf>,
    /// Folders whose entries were read.
    pub listed: BTreeSet<PathBuf>,
    /// There may be more, which could not be seen.
    pub has_gaps: bool,
}

impl Reads {
    pub fn add(&mut self, more: &Self) {
        self.paths.extend(more.paths.iter().cloned());
        self.listed.extend(more.listed.iter().cloned());
        self.has_gaps |= more.has_gaps;
    }
}

/// One program to run. Paths are `OsString`s, which serialize whatever their encoding.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub folder: OsString,
    /// Whether it gets our own environment besides `variables`.
    pub inherits: bool,
    pub variables: Vec<Variable>,
    /// The file that gets its standard error, and is made only if there is any. Without one it
    /// writes to ours.
    pub log: Option<OsString>,
    /// A file that it writes by name, and that counts against the output limit.
    pub output_file: Option<OsString>,
    pub limits: Limits,
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

/// Why a process was stopped, or would have been had it not ended first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// The other side of a dialogue had already settled the verdict.
    Cancelled,
}

/// CPU time and peak memory in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

impl Usage {
    /// The greater time and the greater memory.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            memory: self.memory.max(other.memory),
        }
    }
}

/// A finished process.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub usage: Usage,
    /// How much of its memory was stack when it was stopped, where the system tells.
    pub stack: u64,
    /// Empty unless its limits ask for them.
    pub reads: Reads,
    /// The start and the end of its standard error.
    pub stderr: String,
}

/// A finished conversation between a solution and an interactor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Finished,
    pub interactor: Finished,
}

/// A finished run of a tester, which has started the solution itself.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hosted {
    pub tester: Finished,
    /// `None` if the tester never started it.
    pub solution: Option<Finished>,
    pub solution_ended_first: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Names the folder to remove when the client has gone, if any.
    Scratch(Option<OsString>),
    Batch {
        task: Task,
        input: Option<OsString>,
        output: OsString,
    },
    Dialogue {
        solution: Task,
        interactor: Task,
        accepting: Vec<i32>,
        transcript: OsString,
    },
    Hosted {
        solution: Task,
        tester: Task,
        input: OsString,
        output: OsString,
        account: OsString,
    },
}
