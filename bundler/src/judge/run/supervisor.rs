//! The supervisor's side: requests come in as lines of JSON, and replies go out the same way.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};
use serde::Serialize;

use super::disk::ensure_room_beside;
use super::events::{Event, Events};
use super::platform::{self, Group};
use super::process::{self, Process};
use super::task::{Finished, Hosted, Request, Task};
use super::{dialogue, stand_in};

/// The only argument of a process that is to be a supervisor.
pub const SUPERVISE: &str = "--internal-supervisor";

/// Does the work of a supervisor or of a stand-in, if this process was started as one.
pub fn serve_if_asked() -> Option<ExitCode> {
    if env::args_os().nth(1).is_some_and(|word| word == SUPERVISE) {
        supervise(io::stdout());
        return Some(ExitCode::SUCCESS);
    }
    stand_in::serve_if_asked()
}

/// Serves a client over standard input and `replies` until it goes away.
fn supervise(mut replies: impl Write) {
    platform::adopt_orphans();
    let events = Events::new();
    let sender = events.sender.clone();
    thread::spawn(move || {
        let lines = io::stdin().lock().lines();
        for request in lines.map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
            let _ = sender.send(Event::Request(request));
        }
        let _ = sender.send(Event::ClientGone);
    });

    let mut scratch = None;
    for event in &events.receiver {
        let request = match event {
            Event::Request(request) => request,
            Event::Exited(_) => continue,
            Event::ClientGone => break,
        };
        let reply = match *request {
            Request::Scratch(folder) => {
                scratch = folder;
                continue;
            }
            Request::Batch {
                task,
                input,
                output,
            } => encode(batch(&task, input.as_deref(), &output, &events)),
            Request::Dialogue {
                solution,
                interactor,
                accepting,
                transcript,
            } => {
                let tasks = [&solution, &interactor];
                encode(dialogue::run(tasks, &accepting, transcript.into(), &events))
            }
            Request::Hosted {
                solution,
                tester,
                input,
                output,
                account,
            } => {
                let files = [&*input, &output, &account];
                encode(hosted(solution, &tester, files, &events))
            }
        };
        platform::kill_orphans();
        let sent = replies.write_all(reply.as_bytes());
        if sent.and_then(|()| replies.flush()).is_err() {
            break;
        }
    }
    if let Some(folder) = scratch {
        let _ = fs::remove_dir_all(folder);
    }
}

fn encode(reply: Result<impl Serialize>) -> String {
    let reply = reply.map_err(|error| format!("{error:#}"));
    serde_json::to_string(&reply).expect("replies are plain data") + "\n"
}

fn batch(task: &Task, input: Option<&OsStr>, output: &OsStr, events: &Events) -> Result<Finished> {
    let command = process::command(task);
    let (process, output) = run_to_its_end(command, task, input, output, events)?;
    finish(process, &output)
}

fn hosted(
    solution: Task,
    tester: &Task,
    [input, output, account]: [&OsStr; 3],
    events: &Events,
) -> Result<Hosted> {
    let (mut command, account) = (process::command(tester), Path::new(account));
    command.arg(env::current_exe()?);
    stand_in::instruct(&mut command, solution, account)?;
    let (process, output) = run_to_its_end(command, tester, Some(input), output, events)?;
    // A tester need not wait for the solution, but the verdict must.
    let solution_ended_first = !stand_in::is_running(account);
    let deadline = Instant::now() + tester.limits.wall;
    while stand_in::is_running(account) && Instant::now() < deadline {
        events.next_exit()?;
    }
    Ok(Hosted {
        tester: finish(process, &output)?,
        solution: stand_in::outcome(account),
        solution_ended_first,
    })
}

/// Input and output are files, so no size of either can fill a pipe and block.
fn run_to_its_end(
    mut command: Command,
    task: &Task,
    input: Option<&OsStr>,
    output: &OsStr,
    events: &Events,
) -> Result<(Process, File)> {
    command.stdin(match input {
        Some(path) => File::open(path)
            .with_context(|| format!("cannot read {}", path.display()))?
            .into(),
        None => Stdio::null(),
    });
    let file =
        File::create(output).with_context(|| format!("cannot write {}", output.display()))?;
    command.stdout(file.try_clone()?);

    let mut process = Process::start(command, task, Group::Own, events)?;
    while events.next_exit()? != Some(process.id()) {
        process.enforce_limits(length(&file), Duration::default);
        // Space may come free again before the end.
        ensure_room_beside(output.as_ref())?;
    }
    ensure_room_beside(output.as_ref())?;
    Ok((process, file))
}

fn finish(process: Process, output: &File) -> Result<Finished> {
    let ended = process.reap()?;
    platform::kill_orphans();
    Ok(ended.outcome(length(output)))
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}
