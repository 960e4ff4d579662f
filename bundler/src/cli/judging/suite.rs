//! Judging one problem on its cases, for every command that does.

use std::collections::BTreeMap;
use std::mem::replace;
use std::ptr;

use anyhow::{Result, anyhow, ensure};
use glob::Pattern;

use super::details::{Details, FullOutputDir};
use super::flags::{JudgeFlags, SuiteFlags};
use super::outputs::Outputs;
use super::prepare::{self, Preparation};
use super::progress::Progress;
use super::report;
use super::scoring::Scoring;
use crate::bundle::Bundle;
use crate::cli::Exit;
use crate::cli::ui::{self, Verbosity};
use crate::judge::fixtures::{self, Case};
use crate::judge::{self, Report, Rules, Usage, Verdict};
use crate::problem::Problem;
use crate::support::{ByteSize, files};

/// How many failures of one problem are shown in full, short of `-v`.
const DETAILED_FAILURES: usize = 3;

/// How one problem fared.
pub struct Judged {
    pub outcome: Exit,
    /// Plain text, such as `3 AC, 1 WA; at most 2 ms and 1.8 MiB`.
    pub summary: String,
}

/// The cases that match one of `patterns`, or all without any. The inner error says why the
/// problem is not ready to be judged.
pub fn cases(problem: &Problem, patterns: &[Pattern]) -> Result<Result<Vec<Case>>> {
    if let Some(reason) = problem
        .package
        .as_ref()
        .filter(|package| package.gives_cases)
        .and_then(|package| package.unready.as_ref())
    {
        return Ok(Err(anyhow!(
            "`{}` cannot be judged: {reason}",
            problem.label
        )));
    }
    let mut cases = Vec::new();
    for folder in problem.case_folders() {
        let found = fixtures::find(folder)?;
        for stray in &found.strays {
            ui::warning(format_args!(
                "{} is an answer without an input",
                files::shown(stray)
            ));
        }
        cases.extend(found.cases);
    }
    Ok(choose(problem, patterns, cases))
}

fn choose(problem: &Problem, patterns: &[Pattern], mut cases: Vec<Case>) -> Result<Vec<Case>> {
    let (label, folder) = (&problem.label, files::shown(&problem.fixtures));
    Preparation::ensure_judgeable(problem)?;
    ensure!(
        !cases.is_empty(),
        "`{label}` has no cases; put files such as 1.in and 1.out in {folder}"
    );
    let first = cases[0].name.clone();
    if !patterns.is_empty() {
        cases.retain(|case| patterns.iter().any(|pattern| case.matches(pattern)));
    }
    ensure!(
        !cases.is_empty(),
        "no case of `{label}` matches `--case`; those in {folder} have names such as {first:?}"
    );
    for pattern in patterns {
        if !cases.iter().any(|case| case.matches(pattern)) {
            ui::warning(format_args!("no case of `{label}` matches `{pattern}`"));
        }
    }
    Ok(cases)
}

/// Compiles an interactive problem that has no interactor, which is all that can be tested of it.
pub fn compile_if_interactive(preparation: &mut Preparation<'_>, problem: &Problem) -> Result<()> {
    if Preparation::lacks_an_interactor(problem) {
        let bundle = preparation
            .bundles(std::slice::from_ref(problem))
            .remove(0)?;
        prepare::solution(preparation.workspace, problem, bundle.as_ref())?;
        ui::status(
            "Compiled",
            format_args!("{}, but ran no case", problem.label),
        );
    }
    Ok(())
}

/// Judges `bundle` on `cases`, or Cargo's dev build if there is none, and prints the results.
pub fn judge(
    preparation: &mut Preparation<'_>,
    problem: &Problem,
    bundle: Option<&Bundle>,
    cases: &[Case],
    suite: &SuiteFlags,
) -> Result<Judged> {
    let goal = Rules::new(&problem.settings, None).goal;
    let mut scoring = Scoring::start(preparation.workspace, problem, goal, suite)?;
    let mut outputs = Outputs::plan(problem, cases, suite, goal.is_some())?;
    let Some(harness) = preparation.harness(problem, bundle)? else {
        return Ok(Judged {
            outcome: Exit::No,
            summary: "over the size limit".into(),
        });
    };
    let mut benches = Vec::new();
    for exception in &problem.exceptions {
        let variant = Problem {
            settings: exception.settings.clone(),
            package: None,
            ..problem.clone()
        };
        benches.extend(
            preparation
                .harness(&variant, bundle)?
                .map(|harness| (&exception.inputs, harness)),
        );
    }
    let bench_for = |case: &Case| {
        let found = benches
            .iter()
            .find(|(inputs, _)| inputs.contains(&case.input));
        found.map_or(&harness, |(_, harness)| harness)
    };
    let (flags, label, total) = (preparation.flags, &problem.label, cases.len());
    let limits = format!(
        "{:?}, {}",
        harness.rules.time,
        ByteSize(harness.rules.memory)
    );
    ui::status(
        "Testing",
        format_args!("{label} ({}; {limits})", ui::counted(total, "case")),
    );

    let names = cases.iter().map(|case| case.name.chars().count());
    let mut printer = Printer {
        flags,
        label,
        name_width: names.max().unwrap_or(0),
        is_scored: goal.is_some(),
        overflow: FullOutputDir::of(preparation.workspace, problem),
        failures: 0,
        has_noted: false,
    };
    let (mut tally, mut outcome, mut done) = (Tally::default(), Exit::Yes, 0);
    let mut progress = Progress::new();
    progress.show(0.0, format_args!("0/{total}"));
    let mut show = |case: &Case, report: Result<Report>| {
        progress.clear();
        let shown = report.and_then(|report| {
            tally.add(&report);
            let standing = scoring.as_mut().map(|scoring| scoring.add(case, &report));
            printer.case(case, &report, standing.transpose()?.flatten())?;
            outputs.save(case, &report)?;
            Ok(report::outcome(&report))
        });
        outcome = outcome.max(ui::settle(shown)?);
        done += 1;
        progress.show(done as f64 / total as f64, format_args!("{done}/{total}"));
        Ok(())
    };
    for alike in cases.chunk_by(|left, right| ptr::eq(bench_for(left), bench_for(right))) {
        judge::test(bench_for(&alike[0]), alike, &mut show)?;
    }
    drop(progress);
    outputs.conclude();

    let summary = tally.summary(total);
    flags.conclude(&format!("{label}: {summary}"))?;
    if let Some(scoring) = scoring {
        scoring.conclude(label, bundle, flags)?;
    }
    let summary = anstream::adapter::strip_str(&summary).to_string();
    Ok(Judged { outcome, summary })
}

/// Prints the results of one problem's cases.
struct Printer<'a> {
    flags: &'a JudgeFlags,
    label: &'a str,
    name_width: usize,
    is_scored: bool,
    overflow: FullOutputDir,
    failures: usize,
    /// Whether an accepted case has had its notes shown; once is enough.
    has_noted: bool,
}

impl Printer<'_> {
    fn case(&mut self, case: &Case, report: &Report, standing: Option<String>) -> Result<()> {
        self.failures += usize::from(report.is_failure());
        if self.flags.json {
            return ui::result(report::json(self.label, &case.name, report));
        }
        if report.verdict == Some(Verdict::Accepted) && ui::verbosity() == Verbosity::Quiet {
            return Ok(());
        }
        let is_wanted = match report.verdict {
            None => true,
            Some(Verdict::Accepted) => {
                let is_news = !report.notes.is_empty() && !replace(&mut self.has_noted, true);
                is_news || self.flags.debug && report.stderr.is_some()
            }
            Some(_) => self.failures <= DETAILED_FAILURES,
        };
        let mut details = Details::new(&self.overflow, &case.name);
        if is_wanted || ui::verbosity() == Verbosity::Verbose {
            details.explain(report, self.is_scored);
        }
        ui::result(report::line(&case.name, self.name_width, report, standing) + &details.text)
    }
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<Option<Verdict>, usize>,
    most: Usage,
}

impl Tally {
    fn add(&mut self, report: &Report) {
        *self.counts.entry(report.verdict).or_default() += 1;
        self.most = self.most.max(report.usage);
    }

    fn summary(&self, total: usize) -> String {
        let count = |(&verdict, count): (&Option<Verdict>, &usize)| {
            let style = report::style(verdict);
            let name = verdict.map_or("unchecked".into(), |verdict| verdict.to_string());
            format!("{style}{count} {name}{style:#}")
        };
        let mut counts: Vec<_> = self.counts.iter().map(count).collect();
        let not_run = total - self.counts.values().sum::<usize>();
        counts.extend((not_run > 0).then(|| format!("{not_run} not run")));
        let (time, memory) = report::usage(self.most);
        format!("{}; at most {time} and {memory}", counts.join(", "))
    }
}
