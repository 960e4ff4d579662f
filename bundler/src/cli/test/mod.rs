//! `cargo solo test`: judges each submission on its fixtures.

mod passed;
mod summary;

use std::path::PathBuf;

use anyhow::{Error, Result};

use super::judging::{JudgeFlags, Preparation, SuiteFlags, suite};
use super::problems::{self, Selection};
use super::watch::{self, Watched};
use super::{Exit, submission, ui};
use crate::bundle::{self, Bundle};
use crate::judge::fixtures::Case;
use crate::problem::Problem;
use crate::workspace::{CargoOptions, Workspace};
use passed::{Inputs, Tools};
use summary::{Fate, Row};

const EXAMPLES: &str = "\
Examples:
  cargo solo test                            judge every problem on tests/fixtures/NAME/
  cargo solo test a --watch                  judge `a` again at each save
  cargo solo test a --case 3 --debug         find the line where case 3 goes wrong
  cargo solo test a --tolerance 1e-6         allow for rounding
  cargo solo test a --scorer vis --label greedy
  cargo solo test a --checker 'python3 check.py'";

/// Bundle, compile as the judge does, and run the fixtures
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Binaries to judge [default: every problem]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Take the problem whose source was edited last; with --watch, follow the edits
    #[arg(long, conflicts_with = "names")]
    last: bool,
    /// Run only the cases whose name matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<glob::Pattern>,
    /// Run only the problems that have not passed with this bundle, these cases and these rules
    #[arg(long, help_heading = "Many problems")]
    #[arg(conflicts_with_all = ["cases", "debug", "label", "against", "save_output"])]
    changed: bool,
    /// Fail if a problem has no cases to run, and do not skip it
    #[arg(long, help_heading = "Many problems")]
    require_cases: bool,
    /// Write a Markdown table of the results to FILE
    #[arg(long, value_name = "FILE", help_heading = "Many problems")]
    summary: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Exit> {
    args.summary
        .as_deref()
        .map_or(Ok(()), summary::ensure_replaceable)?;
    watch::run(cargo, args.flags.watch, |workspace, watched| {
        round(args, workspace, watched)
    })
}

fn round(args: &Args, workspace: &Workspace, watched: &mut Watched) -> Result<Exit> {
    let selection = Selection {
        last: args.last,
        only_one_for: args.suite.save_output.as_ref().map(|_| "--save-output"),
        ..args.flags.selection(&args.names)
    };
    let (selected, unreadable) = selection.problems(workspace, watched)?;
    let (mut problems, mut suites, mut not_ready, mut rows) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for problem in &selected {
        problem
            .case_folders()
            .for_each(|folder| watched.add_cases(folder));
        match suite::cases(problem, &args.cases) {
            Ok(Ok(cases)) => {
                suites.push(cases);
                problems.push(problem.clone());
            }
            Ok(Err(reason)) => not_ready.push((problem, reason)),
            Err(error) => rows.push(failure(problem, error)?),
        }
    }
    let preparation = &mut Preparation {
        workspace,
        flags: &args.flags,
        watched,
    };
    // A problem that nobody has asked for by name may simply not be started yet.
    let may_skip = args.names.is_empty() && !problems.is_empty() && !args.require_cases;
    for (problem, reason) in not_ready {
        rows.push(match suite::compile_if_interactive(preparation, problem) {
            Ok(()) if may_skip => {
                ui::warning(format_args!("skipped: {reason}"));
                Row::new(problem, Fate::Skipped, reason)
            }
            compiled => failure(problem, compiled.err().unwrap_or(reason))?,
        });
    }
    let some_were_not_judged =
        unreadable != Exit::Yes || rows.iter().any(|row| row.outcome() != Exit::Yes);

    let judged = test_all(args, preparation, &problems, &suites)?;
    let conclusion = conclusion(&judged, some_were_not_judged);
    if problems.len() > 1 || args.changed {
        ui::status("Finished", &conclusion);
    }
    rows.extend(judged);
    if let Some(path) = &args.summary {
        rows.sort_by_key(|row| &row.problem.label);
        summary::write(path, &rows, &conclusion)?;
    }
    Ok(rows.iter().map(Row::outcome).fold(unreadable, Exit::max))
}

fn test_all<'p>(
    args: &Args,
    preparation: &mut Preparation<'_>,
    problems: &'p [Problem],
    suites: &[Vec<Case>],
) -> Result<Vec<Row<'p>>> {
    let workspace = preparation.workspace;
    // Bundling a tool only to record a pass is not worth a contestant's wait.
    let tools = match args.changed || problems.len() > 1 && !args.flags.debug {
        true => Tools::of(workspace, problems),
        false => Tools::default(),
    };
    let (mut judged, mut pending) = (Vec::new(), Vec::new());
    let mut drafts = drafts(workspace, if args.changed { problems } else { &[] }).into_iter();
    for (problem, cases) in problems.iter().zip(suites) {
        let row = drafts.next().flatten().and_then(|draft| {
            let mut inputs = Inputs::of(workspace, problem, &draft, cases, &tools)?;
            let details = inputs.passed_before()?;
            if args.flags.watch {
                inputs.watch(preparation.watched);
                draft
                    .inputs
                    .iter()
                    .for_each(|input| preparation.watched.add(input));
            }
            Some(Row::new(problem, Fate::Unchanged, details))
        });
        match row {
            Some(row) => judged.push(row),
            None => pending.push((problem, cases)),
        }
    }
    let bundles = preparation.bundles(&Vec::from_iter(
        pending.iter().map(|&(problem, _)| problem.clone()),
    ));
    for ((problem, cases), bundle) in pending.into_iter().zip(bundles) {
        let row = bundle
            .and_then(|bundle| test(args, preparation, problem, bundle.as_ref(), cases, &tools));
        judged.push(row.or_else(|error| failure(problem, error))?);
    }
    Ok(judged)
}

/// Judges one problem, unless `--changed` finds that it need not be.
fn test<'p>(
    args: &Args,
    preparation: &mut Preparation<'_>,
    problem: &'p Problem,
    bundle: Option<&Bundle>,
    cases: &[Case],
    tools: &Tools,
) -> Result<Row<'p>> {
    let workspace = preparation.workspace;
    let mut inputs = bundle
        .filter(|_| args.cases.is_empty())
        .and_then(|bundle| Inputs::of(workspace, problem, bundle, cases, tools));
    // Asking also reads the cases as they are before the run, which is what a pass records.
    if let Some(inputs) = &mut inputs
        && let Some(details) = inputs.passed_before().filter(|_| args.changed)
    {
        inputs.watch(preparation.watched);
        return Ok(Row::new(problem, Fate::Unchanged, details));
    }
    let judged = suite::judge(preparation, problem, bundle, cases, &args.suite)?;
    match (judged.outcome, inputs) {
        (Exit::Yes, Some(inputs)) => inputs.remember(&judged.summary),
        (Exit::Yes, None) => {}
        _ => passed::forget(workspace, problem),
    }
    bundle.inspect(|bundle| submission::warn_if_stale(workspace, problem, bundle));
    Ok(Row::new(
        problem,
        Fate::Judged(judged.outcome),
        judged.summary,
    ))
}

/// Each problem's bundle before any compiler has seen it. That is quick to make, and one that is
/// the very text which has passed needs no verifying.
fn drafts(workspace: &Workspace, problems: &[Problem]) -> Vec<Option<Bundle>> {
    let unverified = |problem| {
        let mut request = problems::request(problem, false);
        request.options.verify = false;
        request
    };
    let requests: Vec<_> = problems.iter().map(unverified).collect();
    let drafts = bundle::bundle_all(workspace, &requests).into_iter();
    drafts.map(Result::ok).collect()
}

/// Reports why `problem` could not be judged.
fn failure(problem: &Problem, error: Error) -> Result<Row<'_>> {
    let text = anstream::adapter::strip_str(&format!("{error:#}")).to_string();
    let outcome = ui::settle(Err(error))?;
    Ok(Row::new(
        problem,
        Fate::Judged(outcome),
        text.lines().next().unwrap_or_default(),
    ))
}

fn conclusion(judged: &[Row<'_>], some_were_not_judged: bool) -> String {
    let failed = judged.iter().filter(|row| row.outcome() != Exit::Yes);
    let failed: Vec<_> = failed.map(|row| &*row.problem.label).collect();
    let mut text = format!(
        "{} of {} passed",
        judged.len() - failed.len(),
        ui::counted(judged.len(), "problem")
    );
    match judged
        .iter()
        .filter(|row| row.fate == Fate::Unchanged)
        .count()
    {
        0 => {}
        unchanged => text += &format!(", {unchanged} of them unchanged"),
    }
    if !failed.is_empty() {
        text += &format!("; not {}", failed.join(", "));
    }
    if some_were_not_judged {
        text += "; others could not be judged";
    }
    text
}
