//! `test`: judging problems on their cases.

use anyhow::{Error, Result, ensure};
use glob::Pattern;

use super::bundles::Purpose;
use super::passed::{self, Inputs, Tools};
use super::suite::{self, Fate, Keep};
use super::sweep::Sweep;
use super::{Event, Session, Status, bundles, prepare, rehearsal, seeds};
use crate::bundle::{self, Bundle};
use crate::judge::Seeds;
use crate::judge::fixtures::Case;
use crate::problem::Problem;

/// Which problems and cases to run.
#[derive(Debug, Default)]
pub struct Plan {
    /// Without any, every case.
    pub cases: Vec<Pattern>,
    /// Only the problems that have not passed as they are now.
    pub changed: bool,
    /// A problem that is not ready fails, and is not skipped.
    pub require_cases: bool,
    /// Cases from the generator, in place of the problem's own.
    pub seeds: Option<Seeds>,
    pub sweep: Sweep,
    pub keep: Keep,
}

#[derive(Debug)]
pub struct Row {
    pub problem: Problem,
    pub fate: Fate,
}

/// How each problem fared.
#[derive(Debug)]
pub struct Results {
    /// Those of which something could be judged.
    pub judged: Vec<Row>,
    pub others: Vec<Row>,
    /// Fails if the settings of some problem could not be read, so that it has no row.
    reading: Status,
}

impl Results {
    pub fn status(&self) -> Status {
        let judged = self.judged.iter().map(|row| row.fate.status());
        judged.fold(self.status_of_others(), Status::max)
    }

    pub fn status_of_others(&self) -> Status {
        let others = self.others.iter().map(|row| row.fate.status());
        others.fold(self.reading, Status::max)
    }
}

pub fn test(session: &mut Session<'_>, plan: &Plan) -> Result<Results> {
    session.logs_reads = plan.changed;
    ensure!(
        !(plan.sweep.has_many() && (plan.changed || plan.keep.accept)),
        "`--changed` and `--accept` are for one run, so `--env` can list only one value"
    );
    let only_one_for = plan.keep.save_output.as_ref().map(|_| "--save-output");
    let only_one_for = only_one_for.or(plan.seeds.as_ref().map(|_| "--seeds"));
    let (selected, reading) = session.problems(only_one_for)?;
    let (mut problems, mut suites) = (Vec::new(), Vec::new());
    let (mut not_ready, mut others) = (Vec::new(), Vec::new());
    for problem in selected {
        (problem.case_folders()).for_each(|folder| session.watched.add_cases(folder));
        if let Some(listed) = problem.listed() {
            (listed.sources.iter().chain([&listed.file]))
                .for_each(|path| session.watched.add(path));
        }
        let cases = match &plan.seeds {
            Some(own) => seeds::cases(session, &problem, own)
                .map(|cases| suite::choose(session, &problem, &plan.cases, cases)),
            None => suite::cases(session, &problem, &plan.cases),
        };
        match cases {
            Ok(Ok(cases)) => {
                suites.push(cases);
                problems.push(problem);
            }
            Ok(Err(reason)) => not_ready.push((problem, reason)),
            Err(error) => {
                let fate = failure(session, error)?;
                others.push(Row { problem, fate });
            }
        }
    }
    // A problem that nobody has asked for by name may simply not be started yet.
    let may_skip = session.options.names.is_empty() && !problems.is_empty() && !plan.require_cases;
    for (problem, reason) in not_ready {
        let may_skip = may_skip && (problem.package.iter()).all(|own| own.obstacle().is_none());
        let fate = match compile_if_interactive(session, &problem) {
            Ok(()) if may_skip => {
                session.warn(format!("skipped: {reason}"));
                Fate::Skipped(reason.to_string())
            }
            compiled => failure(session, compiled.err().unwrap_or(reason))?,
        };
        others.push(Row { problem, fate });
    }

    let mut judged = test_all(session, plan, problems, &suites)?;
    let is_unchecked = |row: &Row| matches!(row.fate, Fate::Unchecked(_));
    let may_skip = may_skip && !judged.iter().all(is_unchecked);
    for Row { problem, fate } in judged.extract_if(.., |row| is_unchecked(row)) {
        let reason = suite::nothing_checked(&problem);
        let fate = if may_skip {
            session.warn(format!("skipped: {reason}"));
            Fate::Skipped(reason)
        } else {
            session.tell(Event::Error(&Error::msg(reason)));
            fate
        };
        others.push(Row { problem, fate });
    }
    let results = Results {
        judged,
        others,
        reading,
    };
    if results.judged.len() > 1 || plan.changed {
        session.tell(Event::Finished(&results));
    }
    Ok(results)
}

/// Compiles an interactive problem that has no interactor, which is all that can be tested of it.
fn compile_if_interactive(session: &mut Session<'_>, problem: &Problem) -> Result<()> {
    if prepare::lacks_an_interactor(problem) {
        let bundle = session.bundle_to_judge(problem)?;
        session.solution(problem, bundle.as_ref())?;
        session.tell(Event::OnlyCompiled(problem));
    }
    Ok(())
}

fn test_all(
    session: &mut Session<'_>,
    plan: &Plan,
    problems: Vec<Problem>,
    suites: &[Vec<Case>],
) -> Result<Vec<Row>> {
    // Bundling a tool only to record a pass is not worth a contestant's wait.
    let tools = match plan.changed {
        true => Tools::of(session, &problems),
        false => Tools::default(),
    };
    let (mut rows, mut pending, mut pending_suites) = (Vec::new(), Vec::new(), Vec::new());
    let mut drafts = drafts(session, if plan.changed { &problems } else { &[] }).into_iter();
    for (problem, cases) in problems.into_iter().zip(suites) {
        let fate = drafts.next().flatten().and_then(|draft| {
            let mut inputs = Inputs::of(session, &problem, &draft, cases, &tools)?;
            let tally = inputs.passed_before(&mut session.watched)?;
            (draft.inputs.into_iter()).for_each(|input| session.watched.add(input));
            Some(Fate::Unchanged(tally))
        });
        match fate {
            Some(fate) => rows.push(Row { problem, fate }),
            None => {
                pending.push(problem);
                pending_suites.push(cases);
            }
        }
    }
    let purpose = match (&pending[..], &pending_suites[..]) {
        ([problem], [cases])
            if !plan.sweep.has_many() && rehearsal::is_promising(session, problem, cases) =>
        {
            Purpose::Rehearsing
        }
        _ => Purpose::Running,
    };
    let bundles = session.bundles_to_judge(&pending, purpose);
    for ((problem, cases), bundle) in pending.into_iter().zip(pending_suites).zip(bundles) {
        let fate = bundle.and_then(|bundle| {
            test_one(
                session,
                plan,
                &problem,
                bundle.as_ref(),
                cases,
                &tools,
                purpose,
            )
        });
        let fate = fate.or_else(|error| failure(session, error))?;
        rows.push(Row { problem, fate });
    }
    Ok(rows)
}

/// Judges one problem, unless `--changed` finds that it need not be.
fn test_one(
    session: &mut Session<'_>,
    plan: &Plan,
    problem: &Problem,
    bundle: Option<&Bundle>,
    cases: &[Case],
    tools: &Tools,
    purpose: Purpose,
) -> Result<Fate> {
    if plan.sweep.has_many() {
        return plan
            .sweep
            .judge(session, problem, bundle, cases, &plan.keep);
    }
    let mut inputs = bundle
        .filter(|_| plan.cases.is_empty() && plan.seeds.is_none())
        .and_then(|bundle| Inputs::of(session, problem, bundle, cases, tools));
    let watched = if plan.changed {
        &mut session.watched
    } else {
        &mut Default::default()
    };
    // Asking also reads the cases as they are before the run, which is what a pass records.
    if let Some(inputs) = &mut inputs
        && let Some(tally) = (inputs.passed_before(watched)).filter(|_| plan.changed)
    {
        return Ok(Fate::Unchanged(tally));
    }
    let fate = suite::judge(session, problem, bundle, cases, &plan.keep, purpose)?;
    match &fate {
        Fate::Judged(tally) if fate.is_pass() => {
            let logged = session.logs_reads.then_some(&tally.reads);
            inputs.and_then(|inputs| inputs.remember(tally, logged));
        }
        _ => passed::forget(session.workspace(), problem),
    }
    Ok(fate)
}

/// Each problem's bundle before any compiler has seen it. That is quick to make, and one that is
/// the very text which has passed needs no verifying.
fn drafts(session: &Session<'_>, problems: &[Problem]) -> Vec<Option<Bundle>> {
    let unverified = |problem| {
        let mut request = bundles::request(problem, Purpose::Text, session.observer.fitting());
        request.options.verify = false;
        request
    };
    let requests: Vec<_> = problems.iter().map(unverified).collect();
    let drafts = bundle::bundle_all(session.workspace(), &requests).into_iter();
    drafts.map(Result::ok).collect()
}

/// Reports why a problem could not be judged.
fn failure(session: &mut Session<'_>, error: Error) -> Result<Fate> {
    let text = format!("{error:#}");
    session.settle(Err(error))?;
    Ok(Fate::Error(text))
}
