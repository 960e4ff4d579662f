//! Relaying between a solution and an interactor.
//!
//! When both fail, the order in which they end says little: a rejected solution often crashes
//! on the rejection before the interactor is gone. So the interactor sees the end of its input
//! only after the solution has succeeded. If it rejects, it has therefore rejected something
//! that the solution said, and never merely the silence after a crash.

use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::background::{self, lock};
use super::capture::Capture;
use super::disk::ensure_room_beside;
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
    log: PathBuf,
    events: &Events,
) -> Result<Dialogue> {
    let start = |task| {
        let mut command = process::command(task);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        Process::start(command, task, Group::Own, events)
    };
    let queued_before = platform::helpers_queued();
    let relays = || platform::helpers_queued().saturating_sub(queued_before);
    let mut interactor = start(interactor)?;
    let mut solution = start(solution)?;
    let (to_interactor, from_interactor) = interactor.pipes();
    let (to_solution, from_solution) = solution.pipes();
    let transcript = Arc::new(Mutex::new(Transcript {
        text: Capture::new(log.clone()),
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
    let mut failed = None;
    let (solution, interactor) = loop {
        let exited = events.next_exit()?;
        solution = solution.advance(exited, questions.bytes(), || interactor.busy() + relays())?;
        interactor = interactor.advance(exited, replies.bytes(), || solution.busy() + relays())?;
        (solution, interactor) = match (solution, interactor) {
            (Side::Ended(solution, _), Side::Ended(interactor, _)) => break (solution, interactor),
            sides => sides,
        };
        match (&mut solution, &mut interactor) {
            (Side::Ended(solution, _), Side::Running(interactor)) => {
                let patience = match (solution.stop(questions.bytes()), solution.exit()) {
                    (None, Exit::Code(0)) => {
                        let _ = succeeded.send(());
                        continue;
                    }
                    (Some(Stop::Cpu | Stop::Wall), _) => Duration::ZERO,
                    _ => LAST_WORD,
                };
                let queued = interactor.queued() + relays();
                let (since, queued_then) = *failed.get_or_insert((Instant::now(), queued));
                if since.elapsed() >= patience + queued.saturating_sub(queued_then) {
                    interactor.stop(Stop::Cancelled);
                }
            }
            (Side::Running(solution), Side::Ended(interactor, _)) if !matches!(interactor.exit(), Exit::Code(code) if accepting.contains(&code)) =>
            {
                solution.stop(Stop::Cancelled);
            }
            _ => {}
        }
    };
    drop(succeeded);
    platform::kill_orphans();
    let dialogue = Dialogue {
        solution: solution.outcome(questions.finish()?),
        interactor: interactor.outcome(replies.finish()?),
    };
    lock(&transcript).text.finish();
    ensure_room_beside(&log)?;
    Ok(dialogue)
}

enum Side {
    Running(Process),
    /// With how long it was busy.
    Ended(Ended, Duration),
}

impl Side {
    fn advance(
        self,
        exited: Option<u32>,
        written: u64,
        others: impl FnOnce() -> Duration,
    ) -> Result<Self> {
        Ok(match self {
            Self::Running(process) if exited == Some(process.id()) => {
                let busy = process.busy();
                Self::Ended(process.reap()?, busy)
            }
            Self::Running(mut process) => {
                process.enforce_limits(written, others);
                Self::Running(process)
            }
            ended => ended,
        })
    }

    fn busy(&self) -> Duration {
        match self {
            Self::Running(process) => process.busy(),
            Self::Ended(_, busy) => *busy,
        }
    }
}

/// A thread that copies one direction of the dialogue.
struct Relay {
    bytes: Arc<AtomicU64>,
    done: Receiver<io::Result<()>>,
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
            let relayed = loop {
                let length = match from.read(&mut buffer) {
                    Ok(length @ 1..) => length,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    end => break end.map(drop),
                };
                counter.fetch_add(length as u64, Relaxed);
                lock(&transcript).record(mark, &buffer[..length]);
                // The listener may have ended, which must not break the speaker's pipe.
                let _ = to.write_all(&buffer[..length]);
            };
            before_closing();
            let _ = running.send(relayed);
        });
        Self { bytes, done }
    }

    fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    fn finish(self) -> Result<u64> {
        let relayed = self.done.recv_timeout(PIPE_PATIENCE).unwrap_or(Ok(()));
        relayed.context("cannot relay the dialogue")?;
        Ok(self.bytes())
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails once, and then has nothing more.
    struct Failing(Option<ErrorKind>);

    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
        }
    }

    #[test]
    fn an_interrupted_read_is_repeated_and_a_failed_one_is_our_error() {
        let folder = tempfile::tempdir().unwrap();
        let relay = |kind| {
            let transcript = Arc::new(Mutex::new(Transcript {
                text: Capture::new(folder.path().join("dialogue")),
                speaking: None,
            }));
            let from = b"1\n".chain(Failing(Some(kind))).chain(&b"2\n"[..]);
            Relay::start(from, io::sink(), SOLUTION_MARK, &transcript, || ()).finish()
        };
        assert_eq!(relay(ErrorKind::Interrupted).unwrap(), 4);
        assert!(relay(ErrorKind::Other).is_err());
    }
}
