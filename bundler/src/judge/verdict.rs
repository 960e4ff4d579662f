//! Verdicts, and what goes with one.

use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::captured::CapturedFile;
use super::compare::Mismatch;
use super::run::{Exit, Finished, Limits, Reads, Stop, Usage, platform};
use super::scores::Score;
use crate::support::ByteSize;

const OVERFLOWED: &str = "overflowed its stack";
/// More stack than a search of a million nodes takes.
const RUNAWAY_STACK: u64 = 128 << 20;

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

/// All that is known of one run of the solution.
#[derive(Debug, Default)]
pub struct Report {
    /// `None` if it ran cleanly and there is nothing to hold its output against.
    pub verdict: Option<Verdict>,
    pub usage: Usage,
    /// It died as a stack overflow ends, though other faults end so too.
    pub may_lack_stack: bool,
    /// One line on the verdict, which a `mismatch` completes. It may be empty.
    pub reason: String,
    pub mismatch: Option<Mismatch>,
    /// A tool has ended without a ruling.
    pub(super) has_a_broken_tool: bool,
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
    /// The lines of a `problem.toml` under which the output would have been right.
    pub forgiving_settings: Vec<String>,
    /// What the tools have read in all passes, if the rules ask for that.
    pub reads: Reads,
}

impl Report {
    /// Has a verdict only if the solution did not end cleanly.
    pub(super) fn of(solution: &Finished, stderr: CapturedFile, limits: &Limits) -> Result<Self> {
        ensure_not_the_machines_fault(solution, limits)?;
        let (verdict, reason) = fault(solution, limits).unzip();
        Ok(Self {
            verdict,
            usage: solution.usage,
            may_lack_stack: verdict == Some(Verdict::RuntimeError)
                && platform::STACK_CRASHES.contains(&solution.exit),
            reason: reason.unwrap_or_default(),
            stderr: stderr.unless_empty(),
            ..Self::default()
        })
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

/// Fails if the solution was within its limits, and the machine ended it all the same.
pub(super) fn ensure_not_the_machines_fault(solution: &Finished, limits: &Limits) -> Result<()> {
    if solution.stop.is_some() || solution.exit == Exit::Code(0) {
        return Ok(());
    }
    ensure!(
        platform::crash_name(solution.exit) != Some("SIGKILL"),
        "there is no verdict: the solution was killed from outside, as when the machine runs out of memory"
    );
    // Growing a vector holds the old block and the new.
    let was_due = |bytes: u64| {
        bytes
            .saturating_mul(2)
            .saturating_add(solution.usage.memory)
            <= limits.memory
    };
    ensure!(
        !refused_allocation(solution).is_some_and(was_due),
        "there is no verdict: this machine refused the solution memory that its limit allows"
    );
    Ok(())
}

/// The size that Rust's runtime names before it aborts.
fn refused_allocation(outcome: &Finished) -> Option<u64> {
    let (_, rest) = outcome.stderr.rsplit_once("memory allocation of ")?;
    rest.split_once(" bytes failed")?.0.parse().ok()
}

/// What went wrong with a process, if anything, as a phrase with the process as its subject.
/// A broken limit counts before the crash or the kill that it led to.
pub(super) fn fault(outcome: &Finished, limits: &Limits) -> Option<(Verdict, String)> {
    let Limits { cpu, wall, .. } = limits;
    let overflow = outcome
        .stderr
        .lines()
        .find(|line| line.ends_with("has overflowed its stack"));
    // Where the stack is large, recursion meets another limit first.
    let is_runaway = overflow.is_some()
        || outcome.stack > RUNAWAY_STACK.max(outcome.usage.memory / 2)
        || outcome.stack > limits.memory / 2;
    let cause = match is_runaway {
        true => " in a stack overflow: its recursion is too deep, or never ends",
        false => "",
    };
    Some(match (outcome.stop, outcome.exit) {
        (Some(Stop::Cpu), _) => (
            Verdict::TimeLimit,
            format!("used more than {cpu:?} of CPU time{cause}"),
        ),
        (Some(Stop::Wall), _) => (
            Verdict::TimeLimit,
            format!("was still asleep or waiting after {wall:?}"),
        ),
        (Some(Stop::Memory), _) => (
            Verdict::MemoryLimit,
            format!(
                "used more than {} of memory{cause}",
                ByteSize(limits.memory)
            ),
        ),
        (Some(Stop::Output), _) => (
            Verdict::OutputLimit,
            format!("wrote more than {}", ByteSize(limits.output)),
        ),
        (Some(Stop::Cancelled), _) | (None, Exit::Code(0)) => return None,
        _ if refused_allocation(outcome).is_some() => (
            Verdict::MemoryLimit,
            "asked for more memory than the system has".into(),
        ),
        _ if overflow.is_some_and(|line| line.contains("thread 'main'")) => (
            Verdict::RuntimeError,
            format!("{OVERFLOWED} of {}; see `--stack`", ByteSize(limits.stack)),
        ),
        _ if overflow.is_some() => (
            Verdict::RuntimeError,
            "had a stack overflow in a thread that it started".into(),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Rules;

    /// The verdict and reason, under the default limits, of a run that took `[memory, stack]` MiB.
    fn ruling(stop: Option<Stop>, exit: Exit, mib: [u64; 2], stderr: &str) -> String {
        let [memory, stack] = mib.map(|mib| mib << 20);
        let usage = Usage {
            memory,
            ..Usage::default()
        };
        let finished = Finished {
            exit,
            stop,
            usage,
            stack,
            reads: Reads::default(),
            stderr: stderr.into(),
        };
        let limits = Rules::new(&Default::default(), None).solution();
        match Report::of(&finished, CapturedFile::new("".into(), None), &limits) {
            Ok(report) => format!("{} {}", report.verdict.unwrap(), report.reason),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn runaway_recursion_is_named_whichever_limit_it_meets() {
        let said = "\nthread '<unknown>' (7) has overflowed its stack\n";
        for (stop, mib, stderr, is_named) in [
            (Some(Stop::Memory), [260, 250], "", true),
            (Some(Stop::Memory), [260, 0], said, true),
            (Some(Stop::Cpu), [200, 190], "", true),
            (None, [4, 0], said, true),
            (Some(Stop::Memory), [260, 20], "", false),
            (Some(Stop::Cpu), [30, 28], "", false),
        ] {
            let ruling = ruling(stop, Exit::Code(1), mib, stderr);
            assert_eq!(ruling.contains("stack overflow"), is_named, "{ruling}");
        }
    }

    #[test]
    fn the_machines_lack_of_memory_is_no_verdict() {
        let refused = |bytes: u64| {
            let said = format!("memory allocation of {bytes} bytes failed");
            ruling(None, Exit::Code(1), [10, 0], &said)
        };
        assert!(refused(1 << 40).starts_with("MLE"));
        assert!(refused(1 << 20).contains("no verdict"));
        #[cfg(unix)]
        assert!(ruling(None, Exit::Signal(libc::SIGKILL), [10, 0], "").contains("no verdict"));
    }
}
