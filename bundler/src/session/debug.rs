//! `--debug`: a build for debugging is many times slower, so only the bundle can be too slow.

use anyhow::{Context, Result};

use super::Session;
use super::bundles::Purpose;
use crate::judge::fixtures::Case;
use crate::judge::{self, Harness, Report, Rules, Verdict};
use crate::problem::Problem;

/// The bundle under the problem's own limits.
pub fn timed_harness(session: &mut Session<'_>, problem: &Problem) -> Result<Harness> {
    let bundle = session.bundle(problem, Purpose::Running)?;
    let harness = session.harness(problem, Some(&bundle))?;
    let mut harness = harness.context("only the bundle can be timed, and it is too large")?;
    harness.rules = Rules::new(&problem.settings, problem.judge.as_ref());
    Ok(harness)
}

/// The bundle of a problem, which is made only if a case calls for it.
#[derive(Default)]
pub struct SecondOpinion(Option<Harness>);

impl SecondOpinion {
    /// `report`, unless the build for debugging ran out of time: then that of the bundle.
    pub fn on(
        &mut self,
        session: &mut Session<'_>,
        problem: &Problem,
        case: &Case,
        report: Report,
    ) -> Result<Report> {
        if !session.options.debug || report.verdict != Some(Verdict::TimeLimit) {
            return Ok(report);
        }
        let harness = match &mut self.0 {
            Some(harness) => harness,
            none => none.insert(timed_harness(session, problem)?),
        };
        let exception = (problem.exceptions.iter()).find(|own| own.inputs.contains(&case.input));
        let settings = exception.map_or(&problem.settings, |own| &own.settings);
        harness.rules = Rules::new(settings, problem.judge.as_ref());
        let mut second = report;
        judge::test(harness, std::slice::from_ref(case), |_, report| {
            second = report?;
            Ok(())
        })?;
        (second.notes)
            .push("the debug build was too slow for this case, so the bundle was judged".into());
        Ok(second)
    }
}
