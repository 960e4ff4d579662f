//! Judging one problem on its cases, for every command that does.

use std::path::PathBuf;
use std::ptr;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use glob::Pattern;
use serde::{Deserialize, Serialize};

use super::bundles::Purpose;
use super::debug::SecondOpinion;
use super::explain::Explainer;
use super::outputs::Outputs;
use super::scoring::Scoring;
use super::{Event, Session, Status, checks, prepare, rehearsal};
use crate::bundle::Bundle;
use crate::judge::fixtures::{self, Case};
use crate::judge::{self, Reads, Report, Rules, Usage, Verdict};
use crate::problem::Problem;
use crate::support::files;

/// What to keep of a problem's run.
#[derive(Clone, Debug, Default)]
pub struct Keep {
    /// Each output becomes the answer of a case that has none.
    pub accept: bool,
    pub save_output: Option<PathBuf>,
    /// Names the run among the scored ones.
    pub label: Option<String>,
    /// The run that its scores are held against, in place of the best so far.
    pub against: Option<String>,
}

/// How one problem fared.
#[derive(Clone, Debug)]
pub enum Fate {
    /// Some case got a verdict, or could not be run.
    Judged(Tally),
    /// Every case ran cleanly, and none had anything to be held against.
    Unchecked(Tally),
    /// The same, and `--accept` has made answers of the outputs.
    Answered(Tally),
    /// It has passed before, just as it is now.
    Unchanged(Tally),
    Oversized,
    /// It is not ready to be judged, and that is no error.
    Skipped(String),
    /// It could not be judged.
    Error(String),
}

impl Fate {
    pub fn status(&self) -> Status {
        match self {
            Self::Judged(tally) => tally.status(),
            Self::Answered(_) | Self::Unchanged(_) | Self::Skipped(_) => Status::Yes,
            Self::Oversized => Status::No,
            Self::Unchecked(_) | Self::Error(_) => Status::Failed,
        }
    }

    /// Whether something was checked, and nothing was wrong.
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Judged(_) | Self::Unchanged(_)) && self.status() == Status::Yes
    }
}

/// The verdicts of a problem's cases.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Tally {
    /// In the order of the verdicts.
    pub counts: Vec<(Option<Verdict>, usize)>,
    pub not_run: usize,
    /// Whether something went wrong around a case, such as saving its output.
    has_errors: bool,
    pub most: Usage,
    /// Only of a scored problem, or where it matters.
    pub slowest: Option<Slowest>,
    #[serde(skip)]
    pub(super) reads: Reads,
}

/// The case that came nearest to its time limit.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Slowest {
    pub name: String,
    pub limit: Duration,
    pub share: f64,
}

impl Tally {
    fn time(&mut self, case: &Case, report: &Report, rules: &Rules) {
        /// A judge's machine may well be a few times slower.
        const NOTABLE: f64 = 0.25;
        let (name, limit) = (case.name.clone(), rules.time);
        let share = report.usage.cpu.div_duration_f64(limit);
        let least = if rules.goal.is_some() { 0.0 } else { NOTABLE };
        if share >= self.slowest.as_ref().map_or(least, |slowest| slowest.share) {
            self.slowest = Some(Slowest { name, limit, share });
        }
    }

    fn add(&mut self, report: &Report) {
        match (self.counts).binary_search_by_key(&report.verdict, |&(verdict, _)| verdict) {
            Ok(at) => self.counts[at].1 += 1,
            Err(at) => self.counts.insert(at, (report.verdict, 1)),
        }
        self.not_run -= 1;
        self.reads.add(&report.reads);
        self.most = self.most.max(report.usage);
    }

    fn status(&self) -> Status {
        let verdicts = self.counts.iter().map(|&(verdict, _)| Status::of(verdict));
        let errors = self.has_errors.then_some(Status::Failed);
        verdicts.chain(errors).fold(Status::Yes, Status::max)
    }

    fn into_fate(self, has_new_answers: bool) -> Fate {
        match self.counts[..] {
            [(None, _)] if has_new_answers => Fate::Answered(self),
            [(None, _)] if !self.has_errors => Fate::Unchecked(self),
            _ => Fate::Judged(self),
        }
    }
}

/// Why a problem whose fate is [`Fate::Unchecked`] has not passed.
pub(super) fn nothing_checked(problem: &Problem) -> String {
    format!(
        "nothing was checked, since no case of `{0}` has an answer; if the output is right, \
         `cargo solo test {0} --accept` keeps it",
        problem.label
    )
}

/// The cases that match one of `patterns`, or all without any. The inner error says why the
/// problem is not ready to be judged.
pub(super) fn cases(
    session: &mut Session<'_>,
    problem: &Problem,
    patterns: &[Pattern],
) -> Result<Result<Vec<Case>>> {
    if let Some(reason) = problem
        .package
        .as_ref()
        .and_then(|package| package.obstacle())
    {
        return Ok(Err(anyhow!(
            "`{}` cannot be judged: {reason}",
            problem.label
        )));
    }
    let found = fixtures::of(problem)?;
    for stray in &found.strays {
        session.warn(format!(
            "{} is an answer without an input",
            files::shown(stray)
        ));
    }
    Ok(choose(session, problem, patterns, found.cases))
}

pub(super) fn choose(
    session: &mut Session<'_>,
    problem: &Problem,
    patterns: &[Pattern],
    mut cases: Vec<Case>,
) -> Result<Vec<Case>> {
    let (label, folder) = (&problem.label, files::shown(&problem.fixtures));
    prepare::ensure_judgeable(problem)?;
    if let Some(listed) = problem.listed().filter(|_| cases.is_empty()) {
        let state = if listed.file.exists() {
            "lists none"
        } else {
            "is missing"
        };
        bail!(
            "`{label}` has no cases: {} {state}, and {folder} has none",
            files::shown(&listed.file)
        );
    }
    let wanted = match problem.settings.interactor {
        Some(_) => "the interactor's inputs, such as 1.in,",
        None => "files such as 1.in and 1.out",
    };
    ensure!(
        !cases.is_empty(),
        "`{label}` has no cases; put {wanted} in {folder}"
    );
    let first = cases[0].name.clone();
    if !patterns.is_empty() {
        cases.retain(|case| patterns.iter().any(|pattern| case.matches(pattern)));
    }
    ensure!(
        !cases.is_empty(),
        "no case of `{label}` matches `--case`; they have names such as {first:?}"
    );
    for pattern in patterns {
        if !cases.iter().any(|case| case.matches(pattern)) {
            session.warn(format!("no case of `{label}` matches `{pattern}`"));
        }
    }
    Ok(cases)
}

/// Judges `bundle` on `cases`, or Cargo's dev build if there is none.
pub(super) fn judge(
    session: &mut Session<'_>,
    problem: &Problem,
    bundle: Option<&Bundle>,
    cases: &[Case],
    keep: &Keep,
    purpose: Purpose,
) -> Result<Fate> {
    let goal = Rules::new(&problem.settings, None).goal;
    let mut scoring = Scoring::start(session, problem, goal, keep)?;
    let mut outputs = Outputs::plan(session.catalog, problem, cases, keep)?;
    let (harness, rehearsed) = (bundle.filter(|_| purpose.rehearses()))
        .and_then(|bundle| rehearsal::judge(session, problem, bundle, cases))
        .unzip();
    let harness = harness.map_or_else(|| session.harness(problem, bundle), |it| Ok(Some(it)))?;
    let Some(harness) = harness else {
        return Ok(Fate::Oversized);
    };
    let mut overrides = Vec::new();
    for exception in &problem.exceptions {
        let variant = Problem {
            settings: exception.settings.clone(),
            package: None,
            ..problem.clone()
        };
        let harness = session.harness(&variant, bundle)?;
        overrides.extend(harness.map(|harness| (&exception.inputs, harness)));
    }
    let harness_for = |case: &Case| {
        let found = overrides
            .iter()
            .find(|(inputs, _)| inputs.contains(&case.input));
        found.map_or(&harness, |(_, harness)| harness)
    };
    let (rules, spill) = (&harness.rules, &session.spill(problem));
    session.tell(Event::Testing {
        problem,
        cases,
        rules,
        spill,
    });
    let (mut done, of) = (0, cases.len());
    session.tell(Event::CasesDone { done, of });

    let mut tally = Tally {
        not_run: cases.len(),
        ..Tally::default()
    };
    let mut explainer = bundle.and_then(|_| Explainer::new(problem));
    let mut second_opinion = SecondOpinion::default();
    let mut take = |case: &Case, report: Result<Report>| {
        let report = report.and_then(|report| second_opinion.on(session, problem, case, report));
        let taken = report.and_then(|mut report| {
            if let Some(explainer) = &mut explainer {
                explainer.excuse(session, rules, case, &mut report);
            }
            let report = &report;
            tally.add(report);
            tally.time(case, report, &harness_for(case).rules);
            let standing = scoring.as_mut().map(|scoring| scoring.add(case, report));
            let standing = standing.transpose()?.flatten();
            session.tell(Event::CaseJudged {
                case,
                report,
                standing,
            });
            if let Some(explainer) = &mut explainer {
                explainer.explain(session, rules, case, report);
            }
            outputs.save(case, report)
        });
        if let Err(error) = taken {
            tally.has_errors = true;
            session.tell(Event::Error(&error));
        }
        done += 1;
        session.tell(Event::CasesDone { done, of });
        session.ensure_observed()
    };
    let rehearsed = rehearsed.unwrap_or_default();
    let waiting = &cases[rehearsed.len()..];
    (cases.iter().zip(rehearsed)).try_for_each(|(case, report)| take(case, Ok(report)))?;
    for alike in waiting.chunk_by(|left, right| ptr::eq(harness_for(left), harness_for(right))) {
        judge::test(harness_for(&alike[0]), alike, &mut take)?;
    }
    let mut is_faultless = tally.status() == Status::Yes;
    if let Some(bundle) = bundle.filter(|_| is_faultless && outputs.has_answers_to_give()) {
        is_faultless = !checks::doubts_outputs(session, problem, bundle, cases)?;
    }
    let has_new_answers = outputs.conclude(session, is_faultless)?;
    rehearsal::remember(session, problem, &tally);
    session.tell(Event::Tested(problem, &tally));
    if let Some(scoring) = scoring {
        scoring.conclude(session, problem, bundle, &harness.rules, cases.len())?;
    }
    Ok(tally.into_fate(has_new_answers))
}
