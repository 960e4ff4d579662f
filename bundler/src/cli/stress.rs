//! `cargo solo stress`: looks for a small input that a submission fails.

use anyhow::Result;

use super::judging::{JudgeFlags, SolutionFlag};
use crate::problem::{Settings, Tool};
use crate::session::{Status, stress, watch};
use crate::support::TimeSpan;
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo stress a                       inputs from the bounds in its `input!`
  cargo solo stress a --reference brute     wrong answers too; a_reference needs no flag
  cargo solo stress a --generator 'python3 gen.py' --checker check --duration 30s";

/// Judge generated inputs until one fails, and save that one as a case
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The binary to judge
    name: Option<String>,
    /// Prints an input when called as `CMD SEED SIZE` [default: NAME_generator, else the bounds in `input!`]
    #[arg(long, value_name = "CMD")]
    generator: Option<Tool>,
    /// Prints the answer to an input [default: NAME_reference]
    #[arg(long, value_name = "CMD")]
    reference: Option<Tool>,
    /// The first seed; each case takes the next [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many cases [default: 1000, unless there is a duration]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "TIME")]
    duration: Option<TimeSpan>,
    /// The size grows from 1 to this [default: 100, and also the largest that the bounds allow]
    #[arg(long, value_name = "N")]
    max_size: Option<u64>,
    #[command(flatten)]
    other: SolutionFlag,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    let mut options = args.flags.options(args.name.as_slice());
    options.solution.clone_from(&args.other.solution);
    options.flags = Settings {
        generator: args.generator.clone(),
        reference: args.reference.clone(),
        seed: args.seed,
        count: args.count,
        duration: args.duration,
        max_size: args.max_size,
        ..options.flags
    };
    args.flags
        .reporter()
        .attend(|reporter| watch::run(cargo, &options, args.flags.watch, reporter, stress::stress))
}
