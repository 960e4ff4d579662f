//! `submit`: testing a submission, writing it, and handing that very file over.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow};

use super::bundles::{Purpose, unknown_host};
use super::event::Destination;
use super::passed::{Inputs, Tools};
use super::suite::{self, Fate, Keep};
use super::{Event, Session, Status, checks, deliver, rehearsal, scoring};
use crate::bundle::Bundle;
use crate::contest::handover::{Handover, Step};
use crate::judge::checked;
use crate::judge::fixtures::Case;
use crate::judge::scores::Objection;
use crate::problem::{Catalog, Problem};
use crate::support::{Edition, files};

#[derive(Debug, Default)]
pub struct Plan {
    /// Hand the file over without any test or check.
    pub force: bool,
    /// The kept scored run whose bundle is to go, as it was judged then.
    pub label: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Submitted {
    File(PathBuf),
    /// The events have said why.
    Nothing(Status),
}

impl Submitted {
    pub fn status(&self) -> Status {
        match self {
            Self::File(_) => Status::Yes,
            Self::Nothing(status) => *status,
        }
    }
}

pub fn submit(session: &mut Session<'_>, plan: &Plan) -> Result<Submitted> {
    let problem = &session.problem("submit")?;
    if let Some(label) = &plan.label {
        return submit_kept(session, problem, label, plan.force);
    }
    let path = session.catalog.submission(&problem.binary)?;
    let handover = plan_handover(session.catalog, problem, &path)?;
    let bundle = &match plan.force {
        true => unchecked_bundle(session, problem)?,
        false => checked_bundle(session, problem)?,
    };
    let bundle = match bundle {
        Ok(bundle) => bundle,
        Err(status) => return Ok(Submitted::Nothing(*status)),
    };

    session.ensure_observed()?;
    deliver::write_submission(session, &path, bundle)?;
    warn_of_variables(
        session,
        problem.settings.env.clone().unwrap_or_default().to_string(),
    );
    let to = Destination::Judge;
    session.tell(Event::Bundled {
        problem,
        bundle,
        to,
    });
    unknown_host(problem).inspect(|text| session.note(text));
    hand_over(
        session,
        problem,
        handover,
        &bundle.source,
        Some(bundle.edition),
    )?;
    Ok(Submitted::File(path))
}

/// The inner error is the status of a refusal, whose reason has been told.
fn unchecked_bundle(
    session: &mut Session<'_>,
    problem: &Problem,
) -> Result<Result<Bundle, Status>> {
    let bundle = session.bundle(problem, Purpose::Text)?;
    if !session.fits(problem, &bundle) {
        return Ok(Err(Status::No));
    }
    session.warn(format!("`{}` is submitted untested", problem.label));
    Ok(Ok(bundle))
}

fn checked_bundle(session: &mut Session<'_>, problem: &Problem) -> Result<Result<Bundle, Status>> {
    let cases = suite::cases(session, problem, &[])?.map_err(|reason| {
        anyhow!("{reason:#}\nNothing was submitted; `--force` submits it untested.")
    })?;
    // A search needs the judge's own build in any case.
    let rehearses =
        checks::time_for(problem).is_none() && rehearsal::is_promising(session, problem, &cases);
    let (workspace, purpose) = (session.workspace(), Purpose::Submitting { rehearses });
    thread::scope(|scope| {
        let building = scope.spawn(|| checked::build(workspace, &problem.binary, problem));
        let bundle = session.bundle(problem, purpose)?;
        if !session.fits(problem, &bundle) {
            return Ok(Err(Status::No));
        }
        let fate = judge_unless_passed(session, problem, &bundle, &cases, purpose)?;
        if matches!(fate, Fate::Unchecked(_)) {
            session.tell(Event::Error(&anyhow!(suite::nothing_checked(problem))));
        }
        let mut status = fate.status();
        if status == Status::Yes {
            let built = || building.join().expect("building does not panic");
            let audit = checks::audit(session, problem, &bundle, &cases, built)?;
            session.tell(Event::Audited(problem, &audit));
            if audit.objections.is_empty() {
                return Ok(Ok(bundle));
            }
            status = Status::No;
        }
        session.tell(Event::Error(&anyhow!(
            "`{}` does not pass, so nothing was written or submitted; `--force` submits it all the same",
            problem.label
        )));
        Ok(Err(status))
    })
}

fn judge_unless_passed(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: &Bundle,
    cases: &[Case],
    purpose: Purpose,
) -> Result<Fate> {
    let mut inputs = Inputs::of(session, problem, bundle, cases, &Tools::default());
    let passed = inputs
        .as_mut()
        .and_then(|inputs| inputs.passed_before(&mut session.watched));
    // A brief pass may be a rehearsal's, and costs nothing to repeat.
    if let Some(tally) = passed.filter(|tally| tally.most.cpu >= rehearsal::NOTICEABLE) {
        session.tell(Event::Tested(problem, &tally));
        return Ok(Fate::Unchanged(tally));
    }
    let fate = suite::judge(
        session,
        problem,
        Some(bundle),
        cases,
        &Keep::default(),
        purpose,
    )?;
    if let (Fate::Judged(tally), Some(inputs)) = (&fate, inputs)
        && fate.is_pass()
    {
        inputs.remember(tally, None);
    }
    Ok(fate)
}

fn submit_kept(
    session: &mut Session<'_>,
    problem: &Problem,
    label: &str,
    force: bool,
) -> Result<Submitted> {
    let history = scoring::history(session, problem);
    let goal = history.goal(problem.settings.score);
    let goal = goal.with_context(|| format!("`{}` has no scored run to submit", problem.label))?;
    let kept = history.find(label, goal)?;
    if let Some(objection) = history.objection(kept) {
        let can_be_forced = !matches!(objection, Objection::Oversized { .. });
        if !(force && can_be_forced) {
            let advice = if can_be_forced {
                "; `--force` submits it all the same"
            } else {
                ""
            };
            session.tell(Event::Error(&anyhow!(
                "{kept} {objection}, so it was not submitted{advice}"
            )));
            return Ok(Submitted::Nothing(Status::No));
        }
    }
    let source = files::read_text(&kept.bundle)?;
    let source = source.with_context(|| format!("{} is missing", files::shown(&kept.bundle)))?;
    session.tell(Event::SubmittingRun(problem, kept));
    warn_of_variables(session, kept.run.variables());
    let handover = plan_handover(session.catalog, problem, &kept.bundle)?;
    hand_over(session, problem, handover, &source, None)?;
    Ok(Submitted::File(kept.bundle.clone()))
}

fn warn_of_variables(session: &mut Session<'_>, variables: String) {
    if !variables.is_empty() {
        session.warn(format!(
            "it has run with {variables}, and the file does not carry that to the judge"
        ));
    }
}

fn plan_handover(catalog: &Catalog, problem: &Problem, file: &Path) -> Result<Handover> {
    let (binary, url) = (&problem.binary, problem.settings.url.as_deref());
    Handover::plan(file, url, catalog.layout_of(binary)).with_context(|| {
        let settings = files::shown(&catalog.settings_file(binary));
        format!("the `submit` command cannot take the `url` of {settings}")
    })
}

fn hand_over(
    session: &mut Session<'_>,
    problem: &Problem,
    handover: Handover,
    source: &str,
    edition: Option<Edition>,
) -> Result<()> {
    let mut is_taken = false;
    handover.perform(source, edition, |step| {
        is_taken |= matches!(step, Step::Taken);
        session.tell(Event::Handover(&step));
        session.ensure_observed()
    })?;
    if let (Some(judge), Some(edition)) = (&problem.judge, edition)
        && judge.editions.len() > 1
        && !is_taken
    {
        session.note(format!("on {}, choose edition {edition} of Rust", judge.id));
    }
    Ok(())
}
