//! Verdicts, and what goes with one.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::captured::CapturedFile;
use super::compare::Mismatch;
use super::run::{Exit, Finished, Limits, Stop, Usage, platform};
use super::scores::Score;
use crate::support::ByteSize;

const OVERFLOWED: &str = "overflowed its stack";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// A tool broke or a score is missing, which says nothing of the solution.
    Fail,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::Fail => "FAIL",
        })
    }
}

/// What the way in which a program died suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crash {
    Panic,
    /// A stack overflow ends so, but other faults do too.
    PerhapsOfStack,
}

impl Crash {
    fn of(exit: Exit) -> Option<Self> {
        const PANIC: Exit = Exit::Code(101);
        match exit {
            PANIC => Some(Self::Panic),
            _ => platform::STACK_CRASHES
                .contains(&exit)
                .then_some(Self::PerhapsOfStack),
        }
    }
}

/// All that is known of one run of the solution.
#[derive(Debug, Default)]
pub struct Report {
    /// `None` if it ran cleanly and there is nothing to hold its output against.
    pub verdict: Option<Verdict>,
    pub usage: Usage,
    pub crash: Option<Crash>,
    /// One line on the verdict, which a `mismatch` completes. It may be empty.
    pub reason: String,
    pub mismatch: Option<Mismatch>,
    /// Only an accepted case has one.
    pub score: Option<Score>,
    pub input: Option<CapturedFile>,
    /// The input of the last pass, if there were several. All else is of that pass too.
    pub later_input: Option<CapturedFile>,
    pub output: Option<CapturedFile>,
    pub transcript: Option<CapturedFile>,
    /// These two are absent if empty. The second is what the tools said.
    pub stderr: Option<CapturedFile>,
    pub feedback: Option<CapturedFile>,
    /// Likely causes that lie outside the solution.
    pub notes: Vec<String>,
}

impl Report {
    /// Has a verdict only if the solution did not end cleanly.
    pub(super) fn of(solution: &Finished, stderr: CapturedFile, limits: &Limits) -> Self {
        let (verdict, reason) = fault(solution, limits).unzip();
        Self {
            verdict,
            usage: solution.usage,
            crash: Crash::of(solution.exit).filter(|_| verdict == Some(Verdict::RuntimeError)),
            reason: reason.unwrap_or_default(),
            stderr: stderr.unless_empty(),
            ..Self::default()
        }
    }

    pub(super) fn conclude(&mut self, verdict: Verdict, reason: String) {
        (self.verdict, self.reason) = (Some(verdict), reason);
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(super) fn has_overflowed_its_stack(&self) -> bool {
        self.reason.contains(OVERFLOWED)
    }

    pub fn is_failure(&self) -> bool {
        self.verdict
            .is_some_and(|verdict| verdict != Verdict::Accepted)
    }
}

/// What went wrong with a process, if anything, as a phrase with the process as its subject.
/// A broken limit counts before the crash or the kill that it led to.
pub(super) fn fault(outcome: &Finished, limits: &Limits) -> Option<(Verdict, String)> {
    let Limits { cpu, wall, .. } = limits;
    let said = |words| outcome.stderr.contains(words);
    Some(match (outcome.stop, outcome.exit) {
        (Some(Stop::Cpu), _) => (
            Verdict::TimeLimit,
            format!("used more than {cpu:?} of CPU time"),
        ),
        (Some(Stop::Wall), _) => (
            Verdict::TimeLimit,
            format!("was still asleep or waiting after {wall:?}"),
        ),
        (Some(Stop::Memory), _) => (
            Verdict::MemoryLimit,
            format!("used more than {} of memory", ByteSize(limits.memory)),
        ),
        (Some(Stop::Output), _) => (
            Verdict::OutputLimit,
            format!("wrote more than {}", ByteSize(limits.output)),
        ),
        (Some(Stop::Cancelled), _) | (None, Exit::Code(0)) => return None,
        // Rust's runtime says these two things before it aborts.
        _ if said("memory allocation of ") && said(" bytes failed") => (
            Verdict::MemoryLimit,
            "asked for more memory than the system has".into(),
        ),
        _ if said("thread 'main'") && said("has overflowed its stack") => (
            Verdict::RuntimeError,
            format!("{OVERFLOWED} of {}; see `--stack`", ByteSize(limits.stack)),
        ),
        (None, exit) => (Verdict::RuntimeError, describe(exit)),
    })
}

pub(super) fn describe(exit: Exit) -> String {
    match (platform::crash_name(exit), exit) {
        (Some(name), _) => format!("died of {name}"),
        (None, Exit::Signal(signal)) => format!("died of signal {signal}"),
        (None, Exit::Code(code)) => format!("exited with code {code}"),
    }
}
