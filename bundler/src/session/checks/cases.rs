//! The cases once more, in the checked build.

use std::fs;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Audit, Check, Gap, Objection};
use crate::bundle::Bundle;
use crate::judge::checked::{self, Checked, Reading, Trace};
use crate::judge::fixtures::Case;
use crate::judge::{self, Executable, Harness};
use crate::problem::Problem;
use crate::session::Session;

/// No case is begun after this long. A heuristic has many, and each takes its whole limit.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
struct Findings {
    clean: usize,
    is_traced: bool,
    objection: Option<Objection>,
    /// Each case that ends before its input does, with the first line that is left.
    cut_short: Vec<(String, usize)>,
}

pub fn audit(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
    built: &Executable,
) -> Result<Audit> {
    let (workspace, started, mut found) =
        (session.workspace(), Instant::now(), Findings::default());
    let mut take = |case: &Case, reading: Reading| {
        found.add(case, reading)?;
        Ok(
            match found.objection.is_some() || started.elapsed() > PATIENCE {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            },
        )
    };
    if problem.settings.interactor.is_none() && problem.settings.passes.is_none() {
        let harness = Harness::empty(workspace, session.rules(problem))?;
        Checked::install(workspace, &harness, built)?.read_each(&harness, cases, take)?;
    } else if let Some(mut harness) = session.harness(problem, Some(bundle))? {
        harness.replace_solution(built)?;
        for case in cases.chunks(1) {
            let mut flow = ControlFlow::Continue(());
            judge::test(&harness, case, |case, report| {
                let (report, trace) = (report?, Trace::default());
                take(
                    case,
                    Reading {
                        report,
                        trace,
                        caller: None,
                    },
                )
                .map(|next| flow = next)
            })?;
            if flow.is_break() {
                break;
            }
        }
    }

    if let Some(objection) = found.objection {
        return Ok(objection.into());
    }
    if let Some((case, line)) = found.cut_short.first() {
        session.note(format!(
            "`{}` leaves the input of case {case} unread from line {line} on",
            problem.label
        ));
    }
    let mut audit = Audit::default();
    if found.clean > 0 {
        match problem.settings.checked {
            Some(false) => audit.add(Gap::Wraps),
            _ => audit.add(Check::Overflow(found.clean)),
        }
        audit.add(Check::DebugPrints);
        match (found.is_traced, found.cut_short.is_empty()) {
            (true, true) => audit.add(Check::InputIsRead),
            (false, _) if problem.settings.interactor.is_none() => audit.add(Gap::NoTrace),
            _ => {}
        }
    }
    if found.clean < cases.len() {
        audit.add(Gap::CasesLeftOut(cases.len() - found.clean));
    }
    Ok(audit)
}

impl Findings {
    fn add(&mut self, case: &Case, Reading { report, trace, .. }: Reading) -> Result<()> {
        let name = case.name.clone();
        let stderr = report
            .stderr
            .as_ref()
            .map(|stderr| stderr.start())
            .unwrap_or_default();
        if let Some(halt) = trace.halt {
            self.objection =
                (!case.is_home_made()).then_some(Objection::BrokenBound { case: name, halt });
        } else if let Some(phrase) = checked::overflow(&report) {
            self.objection = Some(Objection::Overflow { case: name, phrase });
        } else if let Some(place) = checked::debug_print(&stderr) {
            self.objection = Some(Objection::DebugPrint {
                case: name,
                place: place.into(),
            });
        } else if !report.is_failure() {
            self.clean += 1;
            self.is_traced |= trace.end.is_some();
            let input = report.input.as_ref().map(|input| fs::read(input.path()));
            match trace.unread(&input.transpose()?.unwrap_or_default()) {
                Some(unread) if unread.is_of_many => {
                    self.objection = Some(Objection::Unread {
                        case: name,
                        line: unread.line,
                    });
                }
                Some(unread) => self.cut_short.push((name, unread.line)),
                None => {}
            }
        }
        Ok(())
    }
}
