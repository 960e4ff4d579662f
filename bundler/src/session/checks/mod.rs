//! What `submit` asks of a solution that has passed its cases.

mod cases;
mod compiler;
mod search;

use std::thread;

use anyhow::Result;

use super::{Event, Session};
use crate::bundle::{Bundle, TooNew};
use crate::judge::Executable;
use crate::judge::checked::{self, Halt};
use crate::judge::fixtures::Case;
use crate::problem::Problem;
pub(super) use search::time_for;

/// Something that was checked, and is well.
#[derive(Debug, PartialEq, Eq)]
pub enum Check {
    /// So many cases had no overflow.
    Overflow(usize),
    DebugPrints,
    InputIsRead,
    /// All that it uses of std is in this release.
    Compiler(String),
    /// So many generated inputs had no crash and broke no limit; so many of them had an answer.
    Search(usize, usize),
}

/// Why something could not be checked.
#[derive(Debug, PartialEq, Eq)]
pub enum Gap {
    /// The `checked` setting is off.
    Wraps,
    /// With the first line of the error.
    NoCheckedBuild(String),
    /// So many cases were too slow to be run again, or did not end cleanly then.
    CasesLeftOut(usize),
    NoTrace,
    /// The generator was asked for no size above this.
    LargerSizes(u64),
    NoJudge,
    UnknownCompiler,
    /// With the judge's release.
    NoClippy(String),
    /// Why no inputs were generated, or no large ones.
    NoSearch(String),
}

/// A reason to expect that the judge would not accept the file.
#[derive(Debug)]
pub enum Objection {
    Overflow {
        case: String,
        phrase: String,
    },
    DebugPrint {
        case: String,
        place: String,
    },
    Unread {
        case: String,
        line: usize,
    },
    BrokenBound {
        case: String,
        halt: Halt,
    },
    TooNew {
        judge: String,
        version: String,
        uses: Vec<TooNew>,
    },
    /// The search has shown and saved an input.
    Counterexample,
}

#[derive(Debug, Default)]
pub struct Audit {
    pub checks: Vec<Check>,
    pub gaps: Vec<Gap>,
    pub objections: Vec<Objection>,
}

impl Audit {
    fn add(&mut self, other: impl Into<Self>) {
        let other = other.into();
        self.checks.extend(other.checks);
        self.gaps.extend(other.gaps);
        self.objections.extend(other.objections);
    }
}

impl From<Check> for Audit {
    fn from(check: Check) -> Self {
        Self {
            checks: vec![check],
            ..Self::default()
        }
    }
}

impl From<Gap> for Audit {
    fn from(gap: Gap) -> Self {
        Self {
            gaps: vec![gap],
            ..Self::default()
        }
    }
}

impl From<Objection> for Audit {
    fn from(objection: Objection) -> Self {
        Self {
            objections: vec![objection],
            ..Self::default()
        }
    }
}

/// `checked` waits for the checked build.
pub(super) fn audit(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
    checked: impl FnOnce() -> Result<Executable>,
) -> Result<Audit> {
    let mut audit = Audit::default();
    thread::scope(|scope| {
        let compiler = scope.spawn(|| compiler::audit(problem, bundle));
        let built = checked();
        match &built {
            Ok(built) => audit.add(cases::audit(session, problem, bundle, cases, built)?),
            Err(error) => {
                let text = format!("{error:#}");
                audit.add(Gap::NoCheckedBuild(
                    text.lines().next().unwrap_or_default().into(),
                ));
            }
        }
        audit.add(compiler.join().expect("the audit does not panic")?);
        if let (Ok(built), []) = (&built, &audit.objections[..]) {
            audit.add(search::audit(session, problem, bundle, cases, built)?);
        }
        anyhow::Ok(())
    })?;
    Ok(audit)
}

/// Whether the checked build casts doubt on the outputs for `cases`. If so, it says why.
pub(super) fn doubts_outputs(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
) -> Result<bool> {
    let Ok(built) = checked::build(session.workspace(), &problem.binary, problem) else {
        return Ok(false);
    };
    let mut objections = cases::audit(session, problem, bundle, cases, &built)?.objections;
    objections.retain(|objection| !matches!(objection, Objection::DebugPrint { .. }));
    let audit = Audit {
        objections,
        ..Audit::default()
    };
    if !audit.objections.is_empty() {
        session.tell(Event::Audited(problem, &audit));
    }
    Ok(!audit.objections.is_empty())
}
