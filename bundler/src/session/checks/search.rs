//! A few seconds of `stress`, if the problem has bounds or a generator.

use std::time::Duration;

use anyhow::Result;

use super::{Audit, Check, Gap, Objection};
use crate::bundle::Bundle;
use crate::judge::fixtures::Case;
use crate::judge::stress::{Finding, Obstacle, Plan};
use crate::judge::{Executable, Verdict};
use crate::problem::Problem;
use crate::session::Session;
use crate::session::stress::{self, Tools};
use crate::support::store::{self, Fingerprint};

/// What has passed is not searched again.
const SEARCHES: &str = "searches";
const DEFAULT_TIME: Duration = Duration::from_secs(3);

/// `None` if the search is off.
pub fn time_for(problem: &Problem) -> Option<Duration> {
    (problem.settings.search).map_or(Some(DEFAULT_TIME), |search| search.0)
}

/// Only a failure of the solution is an objection. Whatever else goes wrong leaves a gap.
pub fn audit(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
    built: &Executable,
) -> Result<Audit> {
    let Some(time) = time_for(problem) else {
        return Ok(Gap::NoSearch("`search` is off".into()).into());
    };
    let plan = Plan {
        count: None,
        duration: Some(time),
        ..Plan::new(&problem.settings)
    };
    let searched = search(session, problem, bundle, cases, built, plan);
    session.ensure_observed()?;
    Ok(searched.unwrap_or_else(|error| {
        let text = format!("{error:#}");
        Gap::NoSearch(text.lines().next().unwrap_or_default().into()).into()
    }))
}

fn search(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
    built: &Executable,
    plan: Plan,
) -> Result<Audit> {
    let gap = |why: String| Ok(Audit::from(Gap::NoSearch(why)));
    let tools = Tools::find(session, problem);
    if !tools.can_serve(problem) {
        return gap("no generator".into());
    }
    let Some(harness) = session.harness(problem, Some(bundle))? else {
        return gap("too large".into());
    };
    let largest = tools.has_generator().then_some(plan.max_size);
    let mut search = tools.into_search(session, problem, harness, Some(built), plan)?;
    search.samples = stress::samples(cases);
    let (results, slot) = (
        &session.workspace().results,
        &format!("{:?}", problem.binary),
    );
    let key = &store::digest((
        &bundle.source,
        format!("{:?}", problem.settings),
        search.digest(),
    ));
    let passed = |inputs, answered| {
        let mut audit = Audit::from(Check::Search(inputs, answered));
        // Nothing tells whether a generator's sizes come near the problem's.
        audit.gaps.extend(largest.map(Gap::LargerSizes));
        audit
    };
    if let Some((inputs, answered)) = results.recall(SEARCHES, slot, key) {
        return Ok(passed(inputs, answered));
    }
    let (tried, finding) = stress::hunt(session, &search, problem)?;
    let mut audit = passed(tried.passed, tried.answered.0);
    match finding {
        None => {
            results.remember(
                SEARCHES,
                slot,
                key,
                &Fingerprint::begin(),
                &(tried.passed, tried.answered.0),
            );
            Ok(audit)
        }
        Some(Finding::Counterexample(_, found)) if found.report.verdict == Some(Verdict::Fail) => {
            gap(found.report.reason)
        }
        Some(found @ Finding::Counterexample(..)) => {
            stress::present(session, problem, &tried, found)?;
            Ok(Objection::Counterexample.into())
        }
        Some(Finding::Broken(_, broken)) => gap(broken.what),
        Some(Finding::Obstacle(Obstacle::Undeclared)) => {
            gap("no bounds in an `engine::input!`".into())
        }
        Some(Finding::Obstacle(Obstacle::Unbounded(halt) | Obstacle::Unmeetable(halt, _))) => {
            gap(halt.to_string())
        }
        Some(Finding::Obstacle(Obstacle::Oversized(halt))) => {
            audit.add(Gap::NoSearch(format!("{halt}; is a `Total` missing?")));
            Ok(audit)
        }
    }
}
