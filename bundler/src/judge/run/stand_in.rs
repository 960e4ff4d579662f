//! Running a solution on streams that no supervisor holds: a terminal's, or a tester's pipes.
//!
//! Whoever holds them starts a *stand-in*, one more copy of this executable. That runs the
//! solution on its own standard input and output, holds it to its limits, and notes in a file,
//! the *account*, how it ended. The account is locked for as long as the solution runs.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::events::Events;
use super::platform::{self, Group};
use super::process::{self, Process};
use super::task::{Exit, Finished, Stop, Task};

/// Holds a stand-in's order. Not every tester would pass an argument on.
const VARIABLE: &str = "CARGO_SOLO_STAND_IN";

#[derive(Serialize, Deserialize)]
struct Order {
    task: Task,
    account: OsString,
}

/// Runs `task` in the foreground, and waits for it.
pub fn attached(
    task: Task,
    [stdin, stdout, stderr]: [Stdio; 3],
    account: &Path,
) -> Result<Finished> {
    let mut command = Command::new(env::current_exe()?);
    instruct(&mut command, task, account)?;
    platform::end_with_this_process(&mut command);
    let ran = command.stdin(stdin).stdout(stdout).stderr(stderr).status();
    ran.context("cannot start the solution")?;
    outcome(account).context("the solution was never started, or was killed from outside")
}

/// Makes a stand-in of any copy of this executable that `command` leads to.
pub fn instruct(command: &mut Command, task: Task, account: &Path) -> Result<()> {
    let account = account.into();
    command.env(VARIABLE, serde_json::to_string(&Order { task, account })?);
    Ok(())
}

pub fn is_running(account: &Path) -> bool {
    File::open(account).is_ok_and(|file| file.try_lock_shared().is_err())
}

/// The account's last word.
pub fn outcome(account: &Path) -> Option<Finished> {
    let lines = fs::read_to_string(account).ok()?;
    lines
        .lines()
        .rev()
        .find_map(|line| serde_json::from_str(line).ok())
}

/// Does the work of a stand-in, if this process is one. It fails if the solution does.
pub fn serve_if_asked() -> Option<ExitCode> {
    let order = serde_json::from_str(&env::var(VARIABLE).ok()?).ok()?;
    Some(match serve(&order) {
        Ok(Exit::Code(0)) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error:#}");
            ExitCode::FAILURE
        }
    })
}

fn serve(Order { task, account }: &Order) -> Result<Exit> {
    let mut account = File::create(account)?;
    account.lock()?;
    let mut note = |outcome: &Finished| {
        let line = serde_json::to_string(outcome)? + "\n";
        account.write_all(line.as_bytes())
    };
    // A tester may kill its stand-in at any moment, and what was used until then still counts.
    let is_hosted = task.log.is_some();
    let mut so_far = Finished {
        exit: Exit::Code(0),
        stop: Some(Stop::Cancelled),
        usage: Default::default(),
        stack: 0,
        reads: Default::default(),
        stderr: String::new(),
    };
    if is_hosted {
        note(&so_far)?;
    }
    let events = Events::new();
    let mut command = process::command(task);
    command.env_remove(VARIABLE);
    let mut process = Process::start(command, task, Group::Inherited, &events)?;
    let tester = || {
        if is_hosted {
            platform::parent_busy()
        } else {
            Duration::ZERO
        }
    };
    while events.next_exit()? != Some(process.id()) {
        let usage = process.enforce_limits(0, tester);
        so_far.usage = so_far.usage.max(usage);
        if is_hosted {
            note(&so_far)?;
        }
    }
    let outcome = process.reap()?.outcome(0);
    note(&outcome)?;
    Ok(outcome.exit)
}
