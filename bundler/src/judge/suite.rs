//! Judging a solution on its fixtures.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;

use super::fixtures::Case;
use super::harness::Harness;
use super::referee::{self, Material};
use super::verdict::{Report, Verdict};
use super::worker::Worker;
use crate::support::pool;

/// Judges `cases`, and hands each result to `judged` in their order. A case that cannot be read
/// is an error of its own; any other error ends the run.
pub fn test(
    harness: &Harness,
    cases: &[Case],
    mut judged: impl FnMut(&Case, Result<Report>) -> Result<()>,
) -> Result<()> {
    let work = |worker: &mut Worker, number| {
        let case: &Case = &cases[number as usize];
        (case, judge_fixture(harness, worker, case))
    };
    let consume = |(case, report): (_, Result<_>)| judged(case, report?).map(ControlFlow::Continue);
    let count = cases.len() as u64;
    pool::in_order(&mut harness.workers(count)?, count, work, consume)
}

fn judge_fixture(harness: &Harness, worker: &mut Worker, case: &Case) -> Result<Result<Report>> {
    let clean = |path: &PathBuf| worker.fixture(path);
    let (input, answer) = match (
        clean(&case.input),
        case.answer.as_ref().map(clean).transpose(),
    ) {
        (Ok(input), Ok(answer)) => (input, answer),
        (Err(error), _) | (_, Err(error)) => return Ok(Err(error)),
    };
    let extras = case.extras();
    let material = Material {
        input: &input,
        answer: answer.as_ref(),
        extras: extras.as_deref(),
    };
    let mut report = referee::judge(harness, worker, &material)?;
    let needs_no_answer = harness.interactor.is_some() || harness.rules.is_open_ended();
    let is_refused = report.has_a_broken_tool || report.verdict == Some(Verdict::WrongAnswer);
    if answer.is_none() && is_refused && harness.checker.is_some() && !needs_no_answer {
        // If the output passes as its own answer, the checker only minded the empty one.
        let own = Material {
            answer: report.output.as_ref(),
            ..material
        };
        let second = referee::judge(harness, worker, &own)?;
        if second.is_failure() {
            report.reads.add(&second.reads);
        } else {
            report = Report {
                verdict: None,
                reason: "no answer, and the checker needs one".into(),
                score: None,
                feedback: None,
                ..second
            };
        }
    }
    Ok(Ok(report))
}
