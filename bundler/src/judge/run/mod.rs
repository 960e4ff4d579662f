//! Running programs under limits.
//!
//! Programs are not started by this process but by a *supervisor*, a second copy of the
//! executable that does nothing else. Being tiny, it forks quickly and passes no peak memory on
//! to its children, as a process that has just bundled would on Linux. And it outlives its
//! client: however that ends, the supervisor sees its input close and kills what is running.

mod background;
mod capture;
mod dialogue;
pub mod platform;
mod process;
mod supervisor;

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use supervisor::{SUPERVISE, supervise};

/// What one process may use. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Elapsed time, less what was spent queueing for a core where the system tells.
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    pub stack: u64,
}

/// One program to run. Paths are `OsString`s, which serialize whatever their encoding.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    pub program: OsString,
    pub args: Vec<OsString>,
    pub folder: OsString,
    /// Environment variables that it must not inherit.
    pub unset: Vec<String>,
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

/// CPU time and peak resident memory in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
}

/// A finished process.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub exit: Exit,
    pub stop: Option<Stop>,
    pub usage: Usage,
    /// The start and the end of its standard error.
    pub stderr: String,
}

/// A finished conversation between a solution and an interactor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Dialogue {
    pub solution: Outcome,
    pub interactor: Outcome,
    /// Its start and end; `<` marks the interactor's lines and `>` the solution's.
    pub transcript: String,
}

#[derive(Debug, Serialize, Deserialize)]
enum Request {
    /// Names the folder to remove when the client has gone.
    Scratch(OsString),
    Batch {
        task: Task,
        input: Option<OsString>,
        output: OsString,
    },
    Dialogue {
        solution: Task,
        interactor: Task,
        accepting: i32,
    },
}

/// The client of one supervisor, which runs one request at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
}

impl Runner {
    /// The supervisor removes `scratch` when the runner is dropped or this process is killed.
    pub fn start(scratch: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(SUPERVISE);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        platform::shield_from_ctrl_c(&mut command);
        let mut supervisor = command.spawn().context("cannot start the supervisor")?;
        let replies = BufReader::new(supervisor.stdout.take().expect("it is piped"));
        let mut runner = Self {
            supervisor,
            replies,
        };
        runner.send(&Request::Scratch(scratch.into()))?;
        Ok(runner)
    }

    /// Runs `task` from the file `input`, or from nothing, into the file `output`.
    pub fn batch(&mut self, task: Task, input: Option<&Path>, output: &Path) -> Result<Outcome> {
        self.ask(&Request::Batch {
            task,
            input: input.map(Into::into),
            output: output.into(),
        })
    }

    /// Connects each one's output to the other's input. The interactor accepts by exiting with
    /// the code `accepting`.
    pub fn dialogue(
        &mut self,
        solution: Task,
        interactor: Task,
        accepting: i32,
    ) -> Result<Dialogue> {
        self.ask(&Request::Dialogue {
            solution,
            interactor,
            accepting,
        })
    }

    fn send(&mut self, request: &Request) -> Result<()> {
        let line = serde_json::to_string(request)? + "\n";
        let requests = self.supervisor.stdin.as_mut().expect("it is piped");
        requests
            .write_all(line.as_bytes())
            .map_err(|error| anyhow!("the supervisor has died: {error}"))
    }

    fn ask<Reply: DeserializeOwned>(&mut self, request: &Request) -> Result<Reply> {
        self.send(request)?;
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        let reply: Result<Reply, String> =
            serde_json::from_str(&line).context("the supervisor has died")?;
        reply.map_err(anyhow::Error::msg)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Waiting closes its input first, which is its cue to leave.
        let _ = self.supervisor.wait();
    }
}
