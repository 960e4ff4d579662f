//! The cases of a problem as text, their tally, and the last line of a `test` of many.

use std::mem::replace;

use super::details::{Details, FullOutputDir};
use super::screen::{columns, escaped};
use super::{report, scores};
use crate::cli::ui::{self, Verbosity};
use crate::judge::checked::Explanation;
use crate::judge::fixtures::Case;
use crate::judge::{Report, Rules, Verdict};
use crate::problem::Problem;
use crate::session::Status;
use crate::session::scoring::Standing;
use crate::session::suite::{Fate, Slowest, Tally};
use crate::session::test::{Results, Row};
use crate::support::files::shown;

/// How many failures of one problem are shown in full, short of `-v`.
const DETAILED_FAILURES: usize = 3;

/// What the text of a case depends on besides its report.
pub struct Suite {
    pub label: String,
    settings_file: String,
    name_width: usize,
    is_scored: bool,
    full_outputs: FullOutputDir,
    failures: usize,
    /// Whether an accepted case has had its notes shown; once is enough.
    has_noted: bool,
}

impl Suite {
    pub fn new(
        problem: &Problem,
        cases: &[Case],
        rules: &Rules,
        full_outputs: FullOutputDir,
    ) -> Self {
        let names = cases
            .iter()
            .map(|case| columns(&escaped(case.name.as_bytes())));
        Self {
            label: problem.label.clone(),
            settings_file: shown(&problem.settings_file),
            name_width: names.max().unwrap_or(0),
            is_scored: rules.is_open_ended(),
            full_outputs,
            failures: 0,
            has_noted: false,
        }
    }

    /// Further lines under a failed case, each led by a newline.
    pub fn explanation(&self, case: &Case, explanation: &Explanation) -> String {
        let mut details = Details::new(&self.full_outputs, &case.name);
        if let Some((number, input)) = &explanation.test {
            details.input(&format!("test {number}"), input);
        }
        let cause = explanation
            .cause
            .iter()
            .map(|phrase| format!("it {phrase}"));
        let halt = explanation
            .halt
            .iter()
            .map(|halt| format!("the input breaks {halt}"));
        cause.chain(halt).for_each(|note| details.note(&note));
        details.text
    }

    /// `None` for a case that `-q` hides.
    pub fn case(
        &mut self,
        case: &Case,
        report: &Report,
        standing: Option<Standing>,
        is_debug: bool,
    ) -> Option<String> {
        self.failures += usize::from(report.is_failure());
        if report.verdict == Some(Verdict::Accepted) && ui::verbosity() == Verbosity::Quiet {
            return None;
        }
        let is_wanted = match report.verdict {
            // Nobody can tell by eye whether the answer to a found case is right.
            None => !case.is_found(),
            Some(Verdict::Accepted) => {
                let is_news = !report.notes.is_empty() && !replace(&mut self.has_noted, true);
                is_news || is_debug && report.stderr.is_some()
            }
            Some(_) => self.failures <= DETAILED_FAILURES,
        };
        let mut details = Details::new(&self.full_outputs, &case.name);
        if is_wanted || ui::verbosity() == Verbosity::Verbose {
            details.explain(report, self.is_scored);
            if !report.forgiving_settings.is_empty() {
                let lines = report.forgiving_settings.join("\n           ");
                let file = &self.settings_file;
                details.note(&format!(
                    "to allow it from now on, put this in {file}:\n           {lines}"
                ));
            }
        }
        let standing = standing.map(scores::standing);
        Some(report::line(&case.name, self.name_width, report, standing) + &details.text)
    }
}

/// Such as `3 AC, 1 WA; at most 2 ms and 1.8 MiB`.
pub fn tally(tally: &Tally) -> String {
    let count = |&(verdict, count): &(Option<Verdict>, usize)| {
        let style = report::style(verdict);
        let name = verdict.map_or("unchecked".into(), |verdict| verdict.to_string());
        format!("{style}{count} {name}{style:#}")
    };
    let mut counts: Vec<_> = tally.counts.iter().map(count).collect();
    counts.extend((tally.not_run > 0).then(|| format!("{} not run", tally.not_run)));
    let (time, memory) = report::usage(tally.most);
    let slowest = tally
        .slowest
        .as_ref()
        .map(|Slowest { name, limit, share }| {
            let (name, percent) = (escaped(name.as_bytes()), share * 100.0);
            format!("; the slowest, {name}, took {percent:.0}% of {limit:?}")
        });
    format!(
        "{}; at most {time} and {memory}{}",
        counts.join(", "),
        slowest.unwrap_or_default()
    )
}

pub fn conclusion(results: &Results) -> String {
    let judged = &results.judged;
    let failed = judged.iter().filter(|row| !row.fate.is_pass());
    let failed: Vec<_> = failed.map(|row| &*row.problem.label).collect();
    let all = ui::counted(judged.len(), "problem");
    let mut text = format!("{} of {all} passed", judged.len() - failed.len());
    let is_unchanged = |row: &&Row| matches!(row.fate, Fate::Unchanged(_));
    if let unchanged @ 1.. = judged.iter().filter(is_unchanged).count() {
        text += &format!(", {unchanged} of them unchanged");
    }
    if !failed.is_empty() {
        text += &format!("; not {}", failed.join(", "));
    }
    if results.status_of_others() != Status::Yes {
        text += "; others could not be judged";
    }
    text
}
