//! `cargo solo test`: judges each submission on its cases.

use std::path::PathBuf;

use anyhow::Result;

use super::judging::{JudgeFlags, SolutionFlag, SuiteFlags};
use super::render::summary;
use crate::judge::Seeds;
use crate::problem::Tool;
use crate::session::guard::Guard;
use crate::session::sweep::Sweep;
use crate::session::{Options, Scope, Session, Status, test, watch};
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo test                            judge every problem, or the present contest
  cargo solo test a --watch                  judge `a` again at each save
  cargo solo test a --case 3 --debug         find the line where case 3 goes wrong
  cargo solo test a --tolerance 1e-6         allow for rounding
  cargo solo test a --scorer vis --label greedy
  cargo solo test a --seeds 0..100 --env T=10,20
  cargo solo test a --checker 'python3 check.py'";

/// Bundle, compile as the judge does, and run the cases
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Binaries to judge [default: every problem, or those of the present contest]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Take the problem whose source was edited last; with --watch, follow the edits
    #[arg(long, conflicts_with = "names")]
    last: bool,
    /// Take every problem of the workspace
    #[arg(long, conflicts_with_all = ["names", "last"], help_heading = "Many problems")]
    all: bool,
    /// Run only the cases whose name matches; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<glob::Pattern>,
    /// Run only the problems that have not passed with this bundle, these cases and these rules
    #[arg(long, help_heading = "Many problems")]
    #[arg(conflicts_with_all = ["cases", "debug", "solution", "label", "against", "save_output"])]
    changed: bool,
    /// Fail if a problem has no cases to run, and do not skip it
    #[arg(long, help_heading = "Many problems")]
    require_cases: bool,
    /// Write a Markdown table of the results to FILE
    #[arg(long, value_name = "FILE", help_heading = "Many problems")]
    summary: Option<PathBuf>,
    /// Run the generator's inputs for these seeds, such as 0..1000, in place of the cases
    #[arg(long, value_name = "RANGE", help_heading = "Scores")]
    #[arg(conflicts_with_all = ["changed", "fixtures", "accept"])]
    seeds: Option<Seeds>,
    /// Prints an input when called as `CMD SEED SIZE` [default: NAME_generator]
    #[arg(long, value_name = "CMD", requires = "seeds", help_heading = "Scores")]
    generator: Option<Tool>,
    #[command(flatten)]
    other: SolutionFlag,
    #[command(flatten)]
    suite: SuiteFlags,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    let (flags, summary) = (&args.flags, args.summary.as_deref());
    summary.map_or(Ok(()), summary::ensure_replaceable)?;
    let mut options = Options {
        scope: match () {
            _ if args.all => Scope::All,
            _ if args.last || args.other.solution.is_some() || args.seeds.is_some() => Scope::Last,
            // These are for checking a whole library, where less would pass for all.
            _ if args.changed || args.require_cases || summary.is_some() => Scope::Here,
            _ => Scope::Contest,
        },
        solution: args.other.solution.clone(),
        ..flags.options(&args.names)
    };
    options.flags.generator.clone_from(&args.generator);
    let plan = test::Plan {
        seeds: args.seeds.clone(),
        sweep: Sweep::of(&flags.env)?,
        cases: args.cases.clone(),
        changed: args.changed,
        require_cases: args.require_cases,
        keep: args.suite.keep(),
    };
    let round = |session: &mut Session<'_>| {
        let guard = Guard::new(session.catalog, &[]);
        summary.map_or(Ok(()), |path| guard.ensure_replaceable("--summary", path))?;
        let results = test::test(session, &plan)?;
        summary.map_or(Ok(()), |path| summary::write(path, &results))?;
        Ok(results.status())
    };
    flags
        .reporter()
        .attend(|reporter| watch::run(cargo, &options, flags.watch, reporter, round))
}
