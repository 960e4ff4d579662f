//! Running a failed case again in the checked build, which can say more of it.

use super::{Event, Session};
use crate::judge::checked::{self, Checked};
use crate::judge::fixtures::Case;
use crate::judge::{Harness, Report, Rules, Verdict};
use crate::problem::Problem;

/// How many failures of one problem are worth the wait.
const MOST_EXPLAINED: usize = 3;

/// Explains the failures of one problem's bundle.
pub struct Explainer<'a> {
    problem: &'a Problem,
    left: usize,
    /// Made at the first failure.
    build: Option<(Harness, Checked)>,
}

impl<'a> Explainer<'a> {
    /// `None` if the problem is such that a second run on the case's input would show nothing.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let settings = &problem.settings;
        let runs_alone = settings.interactor.is_none() && settings.passes.is_none();
        runs_alone.then_some(Self {
            problem,
            left: MOST_EXPLAINED,
            build: None,
        })
    }

    /// Takes the verdict from a case that `stress` once found, if the declarations now rule it out.
    pub fn excuse(
        &mut self,
        session: &mut Session<'_>,
        rules: &Rules,
        case: &Case,
        report: &mut Report,
    ) {
        if !case.is_found() || !report.is_failure() {
            return;
        }
        self.prepare(session, rules, case);
        let refusal = |(harness, checked): &(_, Checked)| checked.refusal(harness, case).ok()?;
        if let Some(halt) = self.build.as_ref().and_then(refusal) {
            let usage = std::mem::take(report).usage;
            (report.usage, report.reason) = (usage, format!("ruled out by {halt}"));
        }
    }

    fn prepare(&mut self, session: &mut Session<'_>, rules: &Rules, case: &Case) {
        session.tell(Event::Explaining(case));
        if self.build.is_none() && self.left > 0 {
            let (workspace, problem) = (session.workspace(), self.problem);
            let built = checked::build(workspace, &problem.binary, problem).and_then(|built| {
                let harness = Harness::empty(workspace, rules.clone())?;
                let checked = Checked::install(workspace, &harness, &built)?;
                Ok((harness, checked))
            });
            self.build = built.inspect_err(|_| self.left = 0).ok();
        }
    }

    /// The verdict stands without it, so where this fails it says nothing.
    pub fn explain(
        &mut self,
        session: &mut Session<'_>,
        rules: &Rules,
        case: &Case,
        report: &Report,
    ) {
        let is_wanted = matches!(
            report.verdict,
            Some(Verdict::WrongAnswer | Verdict::RuntimeError)
        );
        if !is_wanted || self.left == 0 {
            return;
        }
        self.prepare(session, rules, case);
        let Some((harness, checked)) = &self.build else {
            return;
        };
        self.left -= 1;
        if let Ok(explanation) = checked.explain(harness, case, report) {
            session.tell(Event::Explained(case, &explanation));
        }
    }
}
