//! The scores of a run: each against the best so far, their totals, and keeping them.

use std::cmp::Ordering;
use std::fs::File;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use super::suite::Keep;
use super::{Event, Session, tool_files};
use crate::bundle::Bundle;
use crate::judge::fixtures::{self, Case};
use crate::judge::scores::{
    Best, Digest, History, KeptRun, Run, Score, ScoredCase, Standard, Totals, ensure_free_label,
};
use crate::judge::{Report, Rules, read_clean};
use crate::problem::{Goal, Problem};

/// One case's score.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub score: Score,
    /// The score to beat, if there is one, and how this one ranks against it.
    pub best: Option<(Score, Ordering)>,
    pub share: f64,
}

/// A finished run in which some case has a score.
pub struct RunScores<'a> {
    pub run: &'a Run,
    pub totals: Totals,
    /// The run that the shares are of, if not of the best so far.
    pub rival: Option<&'a KeptRun>,
}

/// The scores of one `test`, as they come.
pub(super) struct Scoring {
    goal: Goal,
    history: History,
    /// The number of the run that `--against` names.
    against: Option<u64>,
    best: Best,
    label: Option<String>,
    cases: Vec<ScoredCase>,
}

impl Scoring {
    /// `None` for a problem without a `goal`, which is not scored.
    pub fn start(
        session: &mut Session<'_>,
        problem: &Problem,
        goal: Option<Goal>,
        keep: &Keep,
    ) -> Result<Option<Self>> {
        let Some(goal) = goal else {
            ensure!(
                keep.label.is_none() && keep.against.is_none(),
                "`--label` and `--against` are for scores, and `{}` has none; see `--scorer` and `--score`",
                problem.label
            );
            return Ok(None);
        };
        keep.label.as_deref().map_or(Ok(()), ensure_free_label)?;
        let mut standard = standard(session, problem);
        // Without a tool, it is the solution that gives the scores.
        standard.scorer.get_or_insert_default();
        let history = history_by(session, problem, standard);
        let against = keep
            .against
            .as_ref()
            .map(|label| history.find(label, goal))
            .transpose()?;
        Ok(Some(Self {
            goal,
            best: match against {
                Some(kept) => Best::among([kept], goal),
                None => history.best_scores(goal),
            },
            against: against.map(|kept| kept.number),
            history,
            label: keep.label.clone(),
            cases: Vec::new(),
        }))
    }

    /// Returns the case's score and standing, if it has a score.
    pub fn add(&mut self, case: &Case, report: &Report) -> Result<Option<Standing>> {
        let input = report.input.as_ref().context("the input is gone")?;
        let case = ScoredCase {
            name: case.name.clone(),
            input: Digest::spelled(input.digest()?),
            verdict: report
                .verdict
                .map(|verdict| verdict.to_string())
                .unwrap_or_default(),
            score: report.score,
            cpu_ms: report.usage.cpu.as_millis() as u64,
            memory_kib: Some(report.usage.memory >> 10),
        };
        let standing = case.score.map(|score| Standing {
            score,
            best: self
                .best
                .score(&case)
                .map(|best| (best, score.rank(best, self.goal))),
            share: self.best.share(&case),
        });
        self.cases.push(case);
        Ok(standing)
    }

    /// Keeps the run, unless it is a debug build's or has no score. It was to have `planned` cases.
    pub fn conclude(
        self,
        session: &mut Session<'_>,
        problem: &Problem,
        bundle: Option<&Bundle>,
        rules: &Rules,
        planned: usize,
    ) -> Result<()> {
        let totals = self.best.totals(&self.cases);
        if totals.mean.zip(totals.mean_share).is_none() {
            session.note("no case has a score, so the run is not kept");
            return Ok(());
        }
        let run = &Run {
            label: self.label,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            goal: self.goal,
            scorer: self.history.scorer().cloned(),
            is_partial: self.cases.len() < planned || self.history.leaves_out(&self.cases),
            stack: Some(rules.stack),
            env: Standard::env(rules),
            cases: self.cases,
        };
        let kept = bundle.map(|bundle| self.history.keep(run.clone(), &bundle.source));
        let rival = (self.history.runs.iter()).find(|kept| Some(kept.number) == self.against);
        session.tell(Event::Scored(problem, &RunScores { run, totals, rival }));
        if let Some(kept) = kept.transpose()? {
            session.tell(Event::KeptRun(&kept));
        }
        Ok(())
    }
}

/// The kept runs of a problem, with a warning for each that cannot be read.
pub fn history(session: &mut Session<'_>, problem: &Problem) -> History {
    let standard = standard(session, problem);
    history_by(session, problem, standard)
}

fn standard(session: &mut Session<'_>, problem: &Problem) -> Standard {
    let identity = |case: Case| {
        let mut digest = Digest::default();
        digest.add(&read_clean(File::open(&case.input).ok()?).ok()?);
        Some((case.name, Digest::spelled(digest.finish())))
    };
    let found = fixtures::of(problem).into_iter();
    let (settings, judge) = (&problem.settings, problem.judge.as_ref());
    Standard {
        rules: Rules::new(settings, judge),
        max_bytes: (settings.max_bytes.map(|size| size.0))
            .or(judge.and_then(|judge| judge.max_bytes)),
        cases: found
            .flat_map(|found| found.cases)
            .filter_map(identity)
            .collect(),
        scorer: tool_files::scorer_digest(session, problem),
    }
}

fn history_by(session: &mut Session<'_>, problem: &Problem, standard: Standard) -> History {
    let history = History::of(session.workspace(), &problem.binary, standard);
    for fault in &history.faults {
        session.warn(format!("a kept run is passed over: {fault:#}"));
    }
    history
}
