//! Judging one problem on its cases, for every command that does.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glob::Pattern;

use super::flags::{JudgeFlags, SuiteFlags};
use super::prepare::Preparation;
use super::progress::Progress;
use super::report::{self, Details};
use crate::bundle::Bundle;
use crate::cli::Outcome;
use crate::cli::ui::{self, Verbosity};
use crate::judge::fixtures::{self, Case};
use crate::judge::{Report, Usage, Verdict};
use crate::project::{ByteSize, Problem, files};

/// How many failures of one problem are shown in full, short of `-v`.
const DETAILED_FAILURES: usize = 3;

/// How one problem fared.
pub struct Judged {
    pub outcome: Outcome,
    /// Plain text, such as `3 AC, 1 WA; at most 2 ms and 1.8 MiB`.
    pub summary: String,
}

/// The cases that match one of `patterns`, or all without any. The inner error says why the
/// problem is not ready to be judged.
pub fn cases(problem: &Problem, patterns: &[Pattern]) -> Result<Result<Vec<Case>>> {
    let found = fixtures::find(&problem.fixtures)?;
    for stray in &found.strays {
        ui::warning(format_args!(
            "{} is an answer without an input",
            files::shown(stray)
        ));
    }
    Ok(choose(problem, patterns, found.cases))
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

/// Judges `bundle` on `cases`, or Cargo's dev build if there is none, and prints the results.
pub fn judge(
    preparation: &mut Preparation<'_>,
    problem: &Problem,
    bundle: Option<&Bundle>,
    cases: &[Case],
    _suite: &SuiteFlags,
) -> Result<Judged> {
    let Some(bench) = preparation.bench(problem, bundle)? else {
        return Ok(Judged {
            outcome: Outcome::No,
            summary: "over the size limit".into(),
        });
    };
    let (flags, label, total) = (preparation.flags, &problem.label, cases.len());
    let limits = format!("{:?}, {}", bench.rules.time, ByteSize(bench.rules.memory));
    ui::status(
        "Testing",
        format_args!("{label} ({}; {limits})", ui::counted(total, "case")),
    );

    let name_width = cases
        .iter()
        .map(|case| case.name.chars().count())
        .max()
        .unwrap_or(0);
    let (mut tally, mut outcome, mut done) = (Tally::default(), Outcome::Yes, 0);
    let mut progress = Progress::new();
    progress.show(0.0, format_args!("0/{total}"));
    bench.test(cases, |case, report| {
        progress.clear();
        let shown = report.and_then(|report| {
            tally.add(&report);
            if flags.json {
                ui::result(report::json(label, &case.name, &report))?;
            } else if report.verdict != Some(Verdict::Accepted)
                || ui::verbosity() != Verbosity::Quiet
            {
                let details = details(flags, &report, tally.failures).text;
                ui::result(report::line(&case.name, name_width, &report) + &details)?;
            }
            Ok(report::outcome(&report))
        });
        outcome = outcome.max(ui::settle(shown)?);
        done += 1;
        progress.show(done as f64 / total as f64, format_args!("{done}/{total}"));
        Ok(())
    })?;
    drop(progress);

    let summary = tally.summary(total);
    flags.conclude(&format!("{label}: {summary}"))?;
    let summary = anstream::adapter::strip_str(&summary).to_string();
    Ok(Judged { outcome, summary })
}

/// `failures` counts this case too.
fn details(flags: &JudgeFlags, report: &Report, failures: usize) -> Details {
    let is_wanted = match report.verdict {
        None => true,
        Some(Verdict::Accepted) => flags.debug && !report.stderr.is_empty(),
        Some(_) => failures <= DETAILED_FAILURES,
    };
    if !is_wanted && ui::verbosity() != Verbosity::Verbose {
        return Details::new();
    }
    let mut details = Details::of(report);
    if report.is_failure() && !flags.debug && report.stderr.contains("panicked at") {
        details.note("that line is the bundle's; `--debug` shows your own");
    }
    details
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<Option<Verdict>, usize>,
    failures: usize,
    most: Usage,
}

impl Tally {
    fn add(&mut self, report: &Report) {
        *self.counts.entry(report.verdict).or_default() += 1;
        self.failures += usize::from(report.is_failure());
        self.most.cpu = self.most.cpu.max(report.usage.cpu);
        self.most.memory = self.most.memory.max(report.usage.memory);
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
