//! What a session tells while it works.

use std::fmt;
use std::path::Path;

use anyhow::{Error, Result, ensure};

use super::Status;
use super::checks::Audit;
use super::scoring::{RunScores, Standing};
use super::stress::{Counterexample, Tried};
use super::suite::Tally;
use super::test::Results;
use crate::bundle::{Bundle, Progress};
use crate::contest::handover;
use crate::judge::checked::Explanation;
use crate::judge::fixtures::Case;
use crate::judge::scores::{KeptRun, Totals};
use crate::judge::stress::{Broken, Plan, Trial};
use crate::judge::{Report, Rules};
use crate::problem::{JudgeProfile, Problem, Variables};
use crate::workspace::Binary;

/// Whoever shows or records a session.
pub trait Observer {
    fn on(&mut self, event: Event<'_>);

    /// Whether results can no longer be delivered, as after a closed pipe.
    fn has_left(&self) -> bool {
        false
    }

    /// A note that is given only once waits for an observer that shows it.
    fn shows_notes(&self) -> bool {
        true
    }

    /// Hears of the slow steps of fitting, on the bundler's threads.
    fn fitting(&self) -> Progress {
        Progress(|_, _| {})
    }
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Note(&'a str),
    Warning(&'a str),
    /// Some part of the work has failed, and the rest goes on.
    Error(&'a Error),
    /// A compiler's warning, in its own words.
    Diagnostic(&'a str),

    /// The problem edited last was taken.
    AssumedProblem(&'a str),
    /// A NAME was looked up in the contest edited last.
    AssumedContest(&'a str),
    /// A tool was found by its name.
    FoundTool {
        role: &'a str,
        name: &'a str,
    },

    /// Cargo is about to build it.
    Building(&'a Binary),
    CompilingTool(&'a Path),
    CompilingBundle(&'a Problem, &'a Bundle),
    /// The executable of its bundle was at hand.
    FreshBuild(&'a Problem),
    /// It compiles, and has nothing to be run against.
    OnlyCompiled(&'a Problem),
    /// This release of rustc stood in for the judge's.
    Verified {
        rustc: &'a str,
        judge: &'a JudgeProfile,
    },
    Oversized(&'a Problem, &'a Bundle),
    /// It is oversized, and is run all the same.
    TooLargeToSubmit(&'a Problem, &'a Bundle),
    Bundled {
        problem: &'a Problem,
        bundle: &'a Bundle,
        to: Destination<'a>,
    },
    FreshSubmission(&'a Path),
    StaleSubmission {
        path: &'a Path,
        old: &'a str,
        new: &'a str,
    },

    /// `spill` is a folder for the whole of texts that are shown only in part.
    Testing {
        problem: &'a Problem,
        cases: &'a [Case],
        rules: &'a Rules,
        spill: &'a Path,
    },
    /// So many inputs were written to this folder.
    Generated(usize, &'a Path),
    /// The next run of a sweep has these.
    Sweeping(&'a Variables),
    /// Its scored runs, the best first, each with its shares of the best among them.
    Swept(&'a [(&'a KeptRun, Totals)]),
    CasesDone {
        done: usize,
        of: usize,
    },
    CaseJudged {
        case: &'a Case,
        report: &'a Report,
        standing: Option<Standing>,
    },

    /// The checked build is about to run the case that has just failed.
    Explaining(&'a Case),
    Explained(&'a Case, &'a Explanation),
    /// An output became the answer in this file.
    Accepted(&'a Path),
    SavedOutputs {
        count: usize,
        folder: &'a Path,
    },
    Tested(&'a Problem, &'a Tally),
    Scored(&'a Problem, &'a RunScores<'a>),
    KeptRun(&'a KeptRun),
    /// The end of a `test` of many problems.
    Finished(&'a Results),

    Stressing(&'a Problem, &'a Plan, &'a Tried),
    /// Another generated input has passed, or one is being looked into.
    Passed(&'a Tried),
    NoCounterexample(&'a Problem, &'a Plan, &'a Tried),
    Counterexample(&'a Problem, &'a Counterexample<'a>),
    BrokenTool {
        trial: Trial,
        broken: &'a Broken,
        spill: &'a Path,
    },
    Saved(&'a Path),

    /// The solution now has the terminal, or the files that were named.
    Running(&'a Problem),
    /// All of standard input is about to be read from a terminal.
    AwaitingInput,
    /// An output that was held back until the end.
    Output(&'a [u8]),
    /// With its size in bytes.
    SavedOutput(&'a Path, u64),
    /// `file` was to get the output.
    Ran {
        problem: &'a Problem,
        report: &'a Report,
        file: Option<&'a Path>,
    },

    Audited(&'a Problem, &'a Audit),
    SubmittingRun(&'a Problem, &'a KeptRun),
    Handover(&'a handover::Step),

    /// Waiting for one of so many files to change.
    Watching(usize),
    Changed(&'a Path),
}

/// Where a bundle has gone.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    File(&'a Path),
    /// The observer is to pass the text on.
    Observer,
    Clipboard,
    /// Its usual file, on the way to the judge.
    Judge,
}

/// The error with which work ends once its observer has left.
#[derive(Debug)]
pub(super) struct Abandoned;

impl fmt::Display for Abandoned {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("nobody reads the results")
    }
}

impl std::error::Error for Abandoned {}

/// Hands an error to `observer`. Only its having left stays an error.
pub(super) fn settle(observer: &mut dyn Observer, result: Result<Status>) -> Result<Status> {
    ensure!(!observer.has_left(), Abandoned);
    Ok(result.unwrap_or_else(|error| {
        observer.on(Event::Error(&error));
        Status::Failed
    }))
}
