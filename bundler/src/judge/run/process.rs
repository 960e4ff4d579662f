//! One running program and its limits.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow};

use super::background;
use super::capture::Capture;
use super::events::{Event, Events};
use super::platform::{Group, ReadLog, Tree};
use super::task::{Exit, Finished, Limits, Stop, Task, Usage};
use crate::support::files;

/// How long to wait for the end of a dead process's pipe, which an escaped child may hold open.
pub const PIPE_PATIENCE: Duration = Duration::from_secs(2);

const SYSTEM_ROOT: &str = "SystemRoot";

/// Dropping it kills the program and its children.
pub struct Process {
    tree: Tree,
    started: Instant,
    record: Record,
}

/// What is known of a process before it ends.
struct Record {
    limits: Limits,
    stop: Option<Stop>,
    stack: u64,
    read_log: Option<ReadLog>,
    stderr: Receiver<String>,
    output_file: Option<OsString>,
}

/// A process that has ended, though its children may still hold its pipes.
pub struct Ended {
    exit: Exit,
    usage: Usage,
    record: Record,
}

/// The command for `task`, still without its standard input and output.
pub fn command(task: &Task) -> Command {
    let mut command = Command::new(&task.program);
    command.args(&task.args).current_dir(&task.folder);
    if task.log.is_some() {
        command.stderr(Stdio::piped());
    }
    if !task.inherits {
        command.env_clear();
        // Windows finds its own libraries by it.
        let root = std::env::var_os(SYSTEM_ROOT).filter(|_| cfg!(windows));
        command.envs(root.map(|root| (SYSTEM_ROOT, root)));
    }
    command.envs(task.variables.iter().map(|own| (&own.name, &own.value)));
    command
}

impl Process {
    /// Starts the [`command`] of `task`. Its end arrives in `events`.
    pub fn start(mut command: Command, task: &Task, group: Group, events: &Events) -> Result<Self> {
        let read_log = (task.limits.logs_reads.then(|| ReadLog::of(&mut command))).transpose()?;
        let mut tree = Tree::spawn(command, &task.limits, group)
            .map_err(|error| cannot_run(task.program.as_ref(), &error))?;
        let started = Instant::now();

        let (captured, stderr) = channel();
        if let Some((mut pipe, log)) = tree.child.stderr.take().zip(task.log.clone()) {
            background::run(move || {
                let mut capture = Capture::new(log.into());
                let _ = io::copy(&mut pipe, &mut capture);
                let _ = captured.send(capture.finish());
            });
        }
        let (id, wait, sender) = (tree.child.id(), tree.waiter()?, events.sender.clone());
        background::run(move || {
            wait();
            let _ = sender.send(Event::Exited(id));
        });
        let record = Record {
            limits: task.limits,
            stop: None,
            stack: 0,
            read_log,
            stderr,
            output_file: task.output_file.clone(),
        };
        Ok(Self {
            tree,
            started,
            record,
        })
    }

    pub fn id(&self) -> u32 {
        self.tree.child.id()
    }

    /// The ends of a process that was started with both piped.
    pub fn pipes(&mut self) -> (ChildStdin, ChildStdout) {
        let child = &mut self.tree.child;
        let pipes = child.stdin.take().zip(child.stdout.take());
        pipes.expect("both are piped")
    }

    /// Stops the process if it is over a limit, having written `written` bytes of output. It is
    /// not to blame for the time that `others` have kept it waiting. Returns what it has used.
    pub fn enforce_limits(&mut self, written: u64, others: impl FnOnce() -> Duration) -> Usage {
        let (elapsed, usage) = (self.started.elapsed(), self.tree.usage());
        let overtime = elapsed.saturating_sub(self.record.limits.wall);
        if let Some(stop) = self.record.exceeded(usage, written) {
            self.record.stack = self.record.stack.max(self.tree.stack_in_use());
            self.stop(stop);
        } else if !overtime.is_zero() && overtime > self.tree.queued() + others() {
            self.stop(Stop::Wall);
        }
        usage
    }

    /// How long it has been ready to run with no core free.
    pub fn queued(&self) -> Duration {
        self.tree.queued()
    }

    /// How long it has been running, or ready to run.
    pub fn busy(&self) -> Duration {
        self.tree.busy()
    }

    /// The first reason is the one that counts.
    pub fn stop(&mut self, reason: Stop) {
        self.record.stop.get_or_insert(reason);
        self.tree.kill();
    }

    /// To be called once its end has arrived.
    pub fn reap(self) -> Result<Ended> {
        let (exit, usage) = self.tree.reap().context("cannot wait for a program")?;
        Ok(Ended {
            exit,
            usage,
            record: self.record,
        })
    }
}

impl Ended {
    pub fn exit(&self) -> Exit {
        self.exit
    }

    /// A process that ends between two checks is held to its limits all the same.
    pub fn stop(&self, written: u64) -> Option<Stop> {
        (self.record.stop).or_else(|| self.record.exceeded(self.usage, written))
    }

    pub fn outcome(self, written: u64) -> Finished {
        let stderr = self.record.stderr.recv_timeout(PIPE_PATIENCE);
        Finished {
            exit: self.exit,
            stop: self.stop(written),
            usage: self.usage,
            stack: self.record.stack,
            reads: (self.record.read_log.as_ref().map(ReadLog::reads)).unwrap_or_default(),
            stderr: stderr.unwrap_or_default(),
        }
    }
}

impl Record {
    fn exceeded(&self, usage: Usage, written: u64) -> Option<Stop> {
        let file = (self.output_file.as_ref()).and_then(|path| fs::metadata(path).ok());
        if written + file.map_or(0, |file| file.len()) > self.limits.output {
            Some(Stop::Output)
        } else if usage.memory > self.limits.memory {
            Some(Stop::Memory)
        } else {
            (usage.cpu > self.limits.cpu).then_some(Stop::Cpu)
        }
    }
}

/// `program` is a file that exists.
fn cannot_run(program: &Path, error: &io::Error) -> Error {
    let advice = match error.kind() {
        ErrorKind::PermissionDenied => {
            "\nPut a script's interpreter before it, as in `sh check.sh`"
        }
        ErrorKind::NotFound => {
            "\nIf it is a script, its `#!` line names no program or ends in CRLF"
        }
        _ => "",
    };
    anyhow!("cannot run `{}`: {error}{advice}", files::shown(program))
}
