//! Asking a supervisor to run programs.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;

use super::platform;
use super::supervisor::SUPERVISE;
use super::task::{Dialogue, Finished, Hosted, Request, Task};

/// The client of one supervisor, which runs one request at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
}

impl Runner {
    /// The supervisor removes `scratch` if this process is killed.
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
        runner.send(&Request::Scratch(Some(scratch.into())))?;
        Ok(runner)
    }

    /// Runs `task` from the file `input`, or from nothing, into the file `output`.
    pub fn batch(&mut self, task: Task, input: Option<&Path>, output: &Path) -> Result<Finished> {
        self.ask(&Request::Batch {
            task,
            input: input.map(Into::into),
            output: output.into(),
        })
    }

    /// Connects each one's output to the other's input. The interactor accepts by exiting with
    /// one of the codes `accepting`. In the file `transcript`, `<` marks its lines and `>` the
    /// solution's.
    pub fn dialogue(
        &mut self,
        solution: Task,
        interactor: Task,
        accepting: Vec<i32>,
        transcript: &Path,
    ) -> Result<Dialogue> {
        self.ask(&Request::Dialogue {
            solution,
            interactor,
            accepting,
            transcript: transcript.into(),
        })
    }

    /// Runs `tester` as [`Self::batch`] does, with one more argument: a program to start, which
    /// runs `solution` under its limits and notes in the file `account` how that went.
    pub fn hosted(
        &mut self,
        solution: Task,
        tester: Task,
        [input, output, account]: [&Path; 3],
    ) -> Result<Hosted> {
        self.ask(&Request::Hosted {
            solution,
            tester,
            input: input.into(),
            output: output.into(),
            account: account.into(),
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
        let _ = self.send(&Request::Scratch(None));
        // Waiting closes its input first, which is its cue to leave.
        let _ = self.supervisor.wait();
    }
}
