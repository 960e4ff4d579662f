//! Judging a solution on its fixtures.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;

use super::bench::Bench;
use super::fixtures::Case;
use super::referee::{self, Material};
use super::seat::Seat;
use super::verdict::{Report, Verdict};
use crate::pool;

/// Judges `cases`, and hands each result to `judged` in their order. A case that cannot be read
/// is an error of its own; any other error ends the run.
pub fn test(
    bench: &Bench,
    cases: &[Case],
    mut judged: impl FnMut(&Case, Result<Report>) -> Result<()>,
) -> Result<()> {
    let work = |seat: &mut Seat, number| {
        let case: &Case = &cases[number as usize];
        (case, judge_fixture(bench, seat, case))
    };
    let consume = |(case, report): (_, Result<_>)| judged(case, report?).map(ControlFlow::Continue);
    let count = cases.len() as u64;
    pool::in_order(&mut bench.seats(count)?, count, work, consume)
}

fn judge_fixture(bench: &Bench, seat: &mut Seat, case: &Case) -> Result<Result<Report>> {
    let clean = |path: &PathBuf| seat.fixture(path);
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
    let mut report = referee::judge(bench, seat, &material)?;
    let needs_no_answer = bench.interactor.is_some() || bench.rules.goal.is_some();
    if answer.is_none() && report.verdict == Some(Verdict::Fail) && !needs_no_answer {
        report.verdict = None;
        report.reason = format!("no answer, and without one {}", report.reason);
    }
    Ok(Ok(report))
}
