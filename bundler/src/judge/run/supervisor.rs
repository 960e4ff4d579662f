//! The supervisor's side: requests come in as lines of JSON, and replies go out the same way.

use std::fs::{self, File};
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::process::Process;
use super::{Outcome, Request, Task, dialogue, platform};

/// The only argument of a process that is to be a supervisor.
pub const SUPERVISE: &str = "--internal-supervisor";

/// How often a running process is checked against its limits. Its exit is seen at once.
const TICK: Duration = Duration::from_millis(10);

pub enum Event {
    Request(Box<Request>),
    /// The process with this id has ended.
    Exited(u32),
    ClientGone,
}

/// Everything that the supervisor waits for.
pub struct Events {
    pub sender: Sender<Event>,
    receiver: Receiver<Event>,
}

impl Events {
    /// Waits for at most a tick, and returns the id of a process that has ended.
    pub fn next_exit(&self) -> Result<Option<u32>> {
        match self.receiver.recv_timeout(TICK) {
            Ok(Event::Exited(id)) => Ok(Some(id)),
            Ok(Event::ClientGone | Event::Request(_)) => {
                let _ = self.sender.send(Event::ClientGone);
                bail!("interrupted")
            }
            Err(_) => Ok(None),
        }
    }
}

/// Serves a [`super::Runner`] over standard input and `replies` until it goes away.
pub fn supervise(mut replies: impl Write) {
    platform::adopt_orphans();
    let (sender, receiver) = channel();
    let events = Events { sender, receiver };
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
                scratch = Some(folder);
                continue;
            }
            Request::Batch {
                task,
                input,
                output,
            } => {
                let input = input.as_ref().map(Path::new);
                encode(batch(&task, input, output.as_ref(), &events))
            }
            Request::Dialogue {
                solution,
                interactor,
                accepting,
            } => encode(dialogue::run(&solution, &interactor, accepting, &events)),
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

/// Input and output are files, so no size of either can fill a pipe and block.
fn batch(task: &Task, input: Option<&Path>, output: &Path, events: &Events) -> Result<Outcome> {
    let stdin = match input {
        Some(path) => File::open(path)
            .with_context(|| format!("cannot read {}", path.display()))?
            .into(),
        None => Stdio::null(),
    };
    // ext4 writes a truncated file out to disk when it is closed, and a new one only later.
    let _ = fs::remove_file(output);
    let file =
        File::create(output).with_context(|| format!("cannot write {}", output.display()))?;
    let written = || file.metadata().map_or(0, |metadata| metadata.len());

    let mut process = Process::start(task, stdin, file.try_clone()?.into(), events)?;
    while events.next_exit()? != Some(process.id()) {
        process.enforce_limits(written());
    }
    let ended = process.reap()?;
    platform::kill_orphans();
    Ok(ended.outcome(written()))
}
