//! `cargo solo run`: the submission on the terminal, on a pipe or on files.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::flags::BundleFlags;
use super::judging::SolutionFlag;
use crate::problem::{Settings, Variable, Variables};
use crate::session::run::{self, Streams};
use crate::session::{Options, Status};
use crate::support::{ByteSize, MemorySize, Stack, TimeLimit};
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo run a                                  type the input, or play an interactive problem
  python3 gen.py | cargo solo run a --time-limit 2s
  cargo solo run a --input big.txt --output out.txt a failed run leaves out.txt as it was";

/// Run the submission on the terminal, a pipe or files, with the judge's flags and stack
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The binary to run [default: the one edited last]
    name: Option<String>,
    /// Arguments for the solution
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<OsString>,
    /// Read the input from FILE
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the output to FILE, if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Run Cargo's dev build instead: overflow checks, the compiler's warnings
    #[arg(long)]
    debug: bool,

    #[command(flatten)]
    other: SolutionFlag,

    /// Stop after this much CPU time [default: never]
    #[arg(long, value_name = "TIME", help_heading = "Limits")]
    time_limit: Option<TimeLimit>,
    /// Stop at this much memory [default: never]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    memory_limit: Option<MemorySize>,
    /// Stop at this much output [default: never]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    output_limit: Option<ByteSize>,
    /// The main thread's stack, or `unlimited` [default: the judge's, or 8MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    stack: Option<Stack>,

    /// Set a variable for the solution: NAME=VALUE, or NAME for your shell's; may be repeated
    #[arg(long, value_name = "VARIABLE")]
    env: Vec<Variable>,

    #[command(flatten)]
    bundling: BundleFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    let options = Options {
        flags: Settings {
            time_limit: args.time_limit,
            memory_limit: args.memory_limit,
            output_limit: args.output_limit,
            stack: args.stack,
            env: Variables::of_flags(&args.env),
            ..args.bundling.settings()
        },
        debug: args.debug,
        solution: args.other.solution.clone(),
        ..Options::one(args.name.as_deref())
    };
    let streams = Streams {
        input: args.input.clone(),
        output: args.output.clone(),
    };
    super::once(cargo, &options, |session| {
        run::run(session, &streams, &args.arguments)
    })
}
