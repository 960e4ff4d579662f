//! Relaying between a solution and an interactor.
//!
//! When both fail, the order in which they end says little: a rejected solution often crashes
//! on the rejection before the interactor is gone. So the interactor sees the end of its input
//! only after the solution has succeeded. If it rejects, it has therefore rejected something
//! that the solution said, and never merely the silence after a crash.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::background::{self, lock};
use super::capture::Capture;
use super::events::Events;
use super::platform::{self, Group};
use super::process::{self, Ended, PIPE_PATIENCE, Process};
use super::task::{Dialogue, Exit, Stop, Task};

/// How long an interactor gets to reject the last words of a solution that has crashed.
const LAST_WORD: Duration = Duration::from_secs(1);

const SOLUTION_MARK: &[u8] = b"> ";
const INTERACTOR_MARK: &[u8] = b"< ";

pub fn run(
    [solution, interactor]: [&Task; 2],
    accepting: &[i32],
    transcript: PathBuf,
    events: &Events,
) -> Result<Dialogue> {
    let start = |task| {
        let mut command = process::command(task);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Process::start(command, task, Group::Own, events)
    };
    let mut interactor = start(interactor)?;
    let mut solution = start(solution)?;
    let (to_interactor, from_interactor) = interactor.pipes();
    let (to_solution, from_solution) = solution.pipes();
    let transcript = Arc::new(Mutex::new(Transcript {
        text: Capture::new(transcript),
        speaking: None,
    }));
    let (succeeded, success) = channel();
    let questions = Relay::start(from_solution, to_interactor, SOLUTION_MARK, &transcript, {
        move || success.recv().unwrap_or(())
    });
    let replies = Relay::start(
        from_interactor,
        to_solution,
        INTERACTOR_MARK,
        &transcript,
        || (),
    );

    let mut solution = Side::Running(solution);
    let mut interactor = Side::Running(interactor);
    let mut deadline = None;
    let (solution, interactor) = loop {
        let exited = events.next_exit()?;
        (solution, interactor) = match (
            solution.advance(exited, questions.bytes())?,
            interactor.advance(exited, replies.bytes())?,
        ) {
            (Side::Ended(solution), Side::Ended(interactor)) => break (solution, interactor),
            sides => sides,
        };
        match (&mut solution, &mut interactor) {
            (Side::Ended(solution), Side::Running(interactor)) => {
                let patience = match (solution.stop(questions.bytes()), solution.exit()) {
                    (None, Exit::Code(0)) => {
                        let _ = succeeded.send(());
                        continue;
                    }
                    (Some(Stop::Cpu | Stop::Wall), _) => Duration::ZERO,
                    _ => LAST_WORD,
                };
                if *deadline.get_or_insert(Instant::now() + patience) <= Instant::now() {
                    interactor.stop(Stop::Cancelled);
                }
            }
            (Side::Running(solution), Side::Ended(interactor)) if !matches!(interactor.exit(), Exit::Code(code) if accepting.contains(&code)) =>
            {
                solution.stop(Stop::Cancelled);
            }
            _ => {}
        }
    };
    drop(succeeded);
    platform::kill_orphans();
    let dialogue = Dialogue {
        solution: solution.outcome(questions.finish()),
        interactor: interactor.outcome(replies.finish()),
    };
    lock(&transcript).text.finish();
    Ok(dialogue)
}

enum Side {
    Running(Process),
    Ended(Ended),
}

impl Side {
    fn advance(self, exited: Option<u32>, written: u64) -> Result<Self> {
        Ok(match self {
            Self::Running(process) if exited == Some(process.id()) => Self::Ended(process.reap()?),
            Self::Running(mut process) => {
                process.enforce_limits(written);
                Self::Running(process)
            }
            ended => ended,
        })
    }
}

/// A thread that copies one direction of the dialogue.
struct Relay {
    bytes: Arc<AtomicU64>,
    /// Disconnects when the thread ends.
    done: Receiver<()>,
}

impl Relay {
    /// `to` stays open until `before_closing` returns.
    fn start(
        mut from: impl Read + Send + 'static,
        mut to: impl Write + Send + 'static,
        mark: &'static [u8],
        transcript: &Arc<Mutex<Transcript>>,
        before_closing: impl FnOnce() + Send + 'static,
    ) -> Self {
        let (running, done) = channel();
        let bytes = Arc::new(AtomicU64::new(0));
        let (counter, transcript) = (bytes.clone(), transcript.clone());
        background::run(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                counter.fetch_add(length as u64, Relaxed);
                lock(&transcript).record(mark, &buffer[..length]);
                // The listener may have ended, which must not break the speaker's pipe.
                let _ = to.write_all(&buffer[..length]);
            }
            before_closing();
            drop(running);
        });
        Self { bytes, done }
    }

    fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    fn finish(self) -> u64 {
        let _ = self.done.recv_timeout(PIPE_PATIENCE);
        self.bytes()
    }
}

struct Transcript {
    text: Capture,
    /// The mark of whoever is in the middle of a line.
    speaking: Option<&'static [u8]>,
}

impl Transcript {
    fn record(&mut self, mark: &'static [u8], bytes: &[u8]) {
        let mut marked = Vec::new();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(mark) {
                marked.extend(self.speaking.map(|_| b'\n'));
                marked.extend_from_slice(mark);
            }
            marked.extend_from_slice(line);
            self.speaking = (!line.ends_with(b"\n")).then_some(mark);
        }
        self.text.push(&marked);
    }
}
