//! A quicker verdict after an edit, for cases that take no time to speak of.
//!
//! Most of the wait is rustc optimising the libraries again. An incremental build with the same
//! flags skips that, but divides the code otherwise than the judge's, and so may differ in speed and
//! in its use of the stack. Its reports count only if every case ends cleanly and at once.

use std::time::Duration;

use anyhow::ensure;

use super::suite::Tally;
use super::{Event, Session};
use crate::bundle::Bundle;
use crate::judge::fixtures::Case;
use crate::judge::{self, Executable, Harness, Report, Usage, Verdict};
use crate::problem::Problem;

/// A run that uses this much of the processor is timed in the judge's own build.
pub const NOTICEABLE: Duration = Duration::from_millis(10);
/// The inputs of a rehearsal are few and small, as samples are.
const MOST_CASES: usize = 32;
const MOST_BYTES: u64 = 256 << 10;

/// Marks the problems whose last run would have been rehearsed in vain.
const NOT_BRIEF: &str = "not-brief";

fn is_brief(verdict: Option<Verdict>, usage: Usage) -> bool {
    matches!(
        verdict,
        None | Some(Verdict::Accepted | Verdict::WrongAnswer)
    ) && usage.cpu < NOTICEABLE
}

fn slot(problem: &Problem) -> String {
    format!("{:?}", problem.binary)
}

/// Whether the solution runs by itself, and its cases are likely to be brief.
pub(super) fn is_promising(session: &Session<'_>, problem: &Problem, cases: &[Case]) -> bool {
    let (settings, rules) = (&problem.settings, session.rules(problem));
    let is_plain = [&settings.checker, &settings.interactor]
        .iter()
        .all(|tool| tool.is_none())
        && problem.exceptions.is_empty()
        && problem.package.is_none()
        && rules.goal.is_none()
        && rules.stack_shortfall().is_none();
    let size = |case: &Case| case.input.metadata().map_or(0, |file| file.len());
    let cache = &session.workspace().results.cache;
    is_plain
        && cases.len() <= MOST_CASES
        && cases.iter().map(size).sum::<u64>() <= MOST_BYTES
        && cache.get(NOT_BRIEF, &slot(problem), "") != Some(vec![1])
}

/// Notes how the problem's cases went, for [`is_promising`].
pub(super) fn remember(session: &Session<'_>, problem: &Problem, tally: &Tally) {
    let was_brief = (tally.counts.iter()).all(|&(verdict, _)| is_brief(verdict, tally.most));
    let cache = &session.workspace().results.cache;
    cache.put(NOT_BRIEF, &slot(problem), "", &[u8::from(!was_brief)]);
}

/// A report on each case, unless the judge's own build is at hand or has to decide.
pub(super) fn judge(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
) -> Option<(Harness, Vec<Report>)> {
    let builds = bundle.builds(&problem.binary);
    let image = (builds.known_incremental()).filter(|_| builds.known().is_none())?;
    let (rules, solution) = (session.rules(problem), Executable::of_bundle(image));
    let mut harness = Harness::new(session.workspace(), rules.clone(), &solution).ok()?;
    harness.origins = bundle.origins.clone();
    harness.rules.time = rules.time.min(NOTICEABLE);
    let mut reports = Vec::new();
    let judged = judge::test(&harness, cases, |_, report| {
        let report = report?;
        ensure!(is_brief(report.verdict, report.usage), "it is not brief");
        reports.push(report);
        Ok(())
    });
    judged.ok()?;
    harness.rules = rules;
    session.tell(match bundle.is_newly_built {
        true => Event::CompilingBundle(problem, bundle),
        false => Event::FreshBuild(problem),
    });
    Some((harness, reports))
}
