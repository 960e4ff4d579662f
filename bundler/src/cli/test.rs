//! `cargo solo test`: judges each submission on its fixtures.

use anyhow::Result;

use super::judging::{JudgeFlags, Preparation, SuiteFlags, suite};
use super::problems::Selection;
use super::watch::{self, Watched};
use super::{Outcome, submission, ui};
use crate::project::{CargoOptions, Workspace};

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
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Outcome> {
    watch::run(cargo, args.flags.watch, |workspace, watched| {
        round(args, workspace, watched)
    })
}

fn round(args: &Args, workspace: &Workspace, watched: &mut Watched) -> Result<Outcome> {
    let selection = Selection {
        last: args.last,
        ..args.flags.selection(&args.names)
    };
    let (selected, mut outcome) = selection.problems(workspace, watched)?;
    let (mut problems, mut suites, mut not_ready) = (Vec::new(), Vec::new(), Vec::new());
    for problem in selected {
        watched.add_cases(&problem.fixtures);
        match suite::cases(&problem, &args.cases) {
            Ok(Ok(cases)) => {
                suites.push(cases);
                problems.push(problem);
            }
            Ok(Err(reason)) => not_ready.push((problem, reason)),
            Err(error) => outcome = ui::settle(Err(error))?,
        }
    }
    let mut preparation = Preparation {
        workspace,
        flags: &args.flags,
        watched,
    };
    for (problem, reason) in not_ready {
        if let Err(error) = suite::compile_if_interactive(&mut preparation, &problem) {
            outcome = ui::settle(Err(error))?;
            continue;
        }
        // A problem that nobody has asked for by name may simply not be started yet.
        if args.names.is_empty() && !problems.is_empty() {
            ui::warning(format_args!("skipped: {reason}"));
        } else {
            outcome = ui::settle(Err(reason))?;
        }
    }

    let bundles = preparation.bundles(&problems);
    let (mut failed, some_were_not_judged) = (Vec::new(), outcome != Outcome::Yes);
    for ((problem, cases), bundle) in problems.iter().zip(&suites).zip(bundles) {
        let judged = bundle.and_then(|bundle| {
            let bundle = bundle.as_ref();
            let judged = suite::judge(&mut preparation, problem, bundle, cases, &args.suite)?;
            bundle.inspect(|bundle| submission::warn_if_stale(workspace, problem, bundle));
            Ok(judged)
        });
        let result = ui::settle(judged.map(|judged| judged.outcome))?;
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
