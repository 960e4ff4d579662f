//! `cargo solo test`: judges each submission on its fixtures.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::Outcome;
use super::judging::report::{self, Details};
use super::judging::{JudgeFlags, Preparation, Progress};
use super::ui::{self, Verbosity};
use super::watch::{self, Watched};
use crate::bundle::Bundle;
use crate::judge::fixtures::{self, Case};
use crate::judge::{Report, Usage, Verdict};
use crate::project::{ByteSize, CargoOptions, Problem, Workspace, files};

const EXAMPLES: &str = "\
Examples:
  cargo solo test                            judge every problem on tests/fixtures/NAME/
  cargo solo test a --watch                  judge `a` again at each save
  cargo solo test a --case 3 --debug         find the line where case 3 goes wrong
  cargo solo test a --tolerance 1e-6         allow for rounding
  cargo solo test a --checker 'python3 check.py'";

/// How many failures of one problem are shown in full, short of `-v`.
const DETAILED_FAILURES: usize = 3;

/// Bundle, compile as the judge does, and run the fixtures
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Binaries to judge [default: every problem]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Run only the cases whose name matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<glob::Pattern>,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Outcome> {
    watch::run(cargo, args.flags.watch, |workspace, watched| {
        round(args, workspace, watched)
    })
}

fn round(args: &Args, workspace: &Workspace, watched: &mut Watched) -> Result<Outcome> {
    let selection = args.flags.selection(&args.names);
    let (selected, mut outcome) = selection.problems(workspace, watched)?;
    let (mut problems, mut suites, mut not_ready) = (Vec::new(), Vec::new(), Vec::new());
    for problem in selected {
        watched.add(&problem.fixtures);
        match cases_of(&problem).map(|cases| choose(args, &problem, cases)) {
            Ok(Ok(cases)) => {
                suites.push(cases);
                problems.push(problem);
            }
            Ok(Err(reason)) => not_ready.push(reason),
            Err(error) => outcome = ui::settle(Err(error))?,
        }
    }
    for reason in not_ready {
        // A problem that nobody has asked for by name may simply not be started yet.
        if args.names.is_empty() && !problems.is_empty() {
            ui::warning(format_args!("skipped: {reason}"));
        } else {
            outcome = ui::settle(Err(reason))?;
        }
    }

    let mut preparation = Preparation {
        workspace,
        flags: &args.flags,
        watched,
    };
    let bundles = preparation.bundles(&problems);
    let (mut failed, some_were_not_judged) = (Vec::new(), outcome != Outcome::Yes);
    for ((problem, cases), bundle) in problems.iter().zip(&suites).zip(bundles) {
        let result =
            ui::settle(bundle.and_then(|bundle| test(&mut preparation, problem, bundle, cases)))?;
        failed.extend((result != Outcome::Yes).then_some(&*problem.label));
        outcome = outcome.max(result);
    }
    if problems.len() > 1 {
        let passed = problems.len() - failed.len();
        let mut parts = vec![format!("{passed} of {} problems passed", problems.len())];
        parts.extend((!failed.is_empty()).then(|| format!("not {}", failed.join(", "))));
        parts.extend(some_were_not_judged.then(|| "others could not be judged".into()));
        ui::status("Finished", parts.join("; "));
    }
    Ok(outcome)
}

fn cases_of(problem: &Problem) -> Result<Vec<Case>> {
    let found = fixtures::find(&problem.fixtures)?;
    for stray in &found.strays {
        ui::warning(format_args!(
            "{} is an answer without an input",
            files::shown(stray)
        ));
    }
    Ok(found.cases)
}

/// The cases to run, or the reason why there are none.
fn choose(args: &Args, problem: &Problem, mut cases: Vec<Case>) -> Result<Vec<Case>> {
    let (label, folder) = (&problem.label, files::shown(&problem.fixtures));
    Preparation::ensure_judgeable(problem)?;
    ensure!(
        !cases.is_empty(),
        "`{label}` has no cases; put files such as 1.in and 1.out in {folder}"
    );
    let first = cases[0].name.clone();
    if !args.cases.is_empty() {
        cases.retain(|case| args.cases.iter().any(|pattern| case.matches(pattern)));
    }
    ensure!(
        !cases.is_empty(),
        "no case of `{label}` matches `--case`; those in {folder} have names such as {first:?}"
    );
    for pattern in &args.cases {
        if !cases.iter().any(|case| case.matches(pattern)) {
            ui::warning(format_args!("no case of `{label}` matches `{pattern}`"));
        }
    }
    Ok(cases)
}

fn test(
    preparation: &mut Preparation<'_>,
    problem: &Problem,
    bundle: Option<Bundle>,
    cases: &[Case],
) -> Result<Outcome> {
    let Some(bench) = preparation.bench(problem, bundle)? else {
        return Ok(Outcome::No);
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

    flags.conclude(&format!("{label}: {}", tally.summary(total)))?;
    Ok(outcome)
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
