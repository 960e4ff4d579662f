//! The flags that say how a solution is judged.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::flags::BundleFlags;
use super::render::Reporter;
use crate::problem::{Compare, Goal, Protocol, Settings, Tolerance, Tool, Variables};
use crate::session::suite::Keep;
use crate::session::sweep::Choices;
use crate::session::{Options, Scope};
use crate::support::{ByteSize, MemorySize, Stack, TimeLimit};

#[derive(Debug, clap::Args)]
#[command(about = None)]
pub struct JudgeFlags {
    /// The folder of the problem's cases [default: its own]
    #[arg(long, value_name = "DIR")]
    fixtures: Option<PathBuf>,
    /// Run this many cases at once [default: 1]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run Cargo's dev build instead: overflow checks, the compiler's warnings
    #[arg(long)]
    pub debug: bool,
    /// Print results as JSON, one object a line
    #[arg(long)]
    pub json: bool,
    /// Run again whenever a source or a case changes
    #[arg(long)]
    pub watch: bool,
    /// Set a variable for the solution: NAME=VALUE, or NAME for your shell's; may be repeated. `test` runs once for each value of NAME=A,B
    #[arg(long, value_name = "VARIABLE")]
    pub env: Vec<Choices>,

    /// CPU time for one case [default: 2s]
    #[arg(long, value_name = "TIME", help_heading = "Limits")]
    time_limit: Option<TimeLimit>,
    /// Peak memory [default: 256MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    memory_limit: Option<MemorySize>,
    /// Size of the output [default: 256MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    output_limit: Option<ByteSize>,
    /// The main thread's stack, or `unlimited` [default: the judge's, or 8MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    stack: Option<Stack>,

    /// What must be equal in the output and the answer [default: tokens]
    #[arg(long, value_name = "MODE", help_heading = "Checking")]
    compare: Option<Compare>,
    /// Allow numbers this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", help_heading = "Checking")]
    tolerance: Option<Tolerance>,
    /// Take `YES` and `yes` as equal
    #[arg(long, help_heading = "Checking")]
    ignore_case: bool,
    /// Let a binary, an example or a command line judge each output
    #[arg(long, value_name = "CMD", help_heading = "Checking")]
    checker: Option<Tool>,
    /// Let a binary, an example or a command line talk to the solution
    #[arg(long, value_name = "CMD", help_heading = "Checking")]
    interactor: Option<Tool>,
    /// How the checker or the interactor is called [default: testlib]
    #[arg(long, value_name = "NAME", help_heading = "Checking")]
    protocol: Option<Protocol>,

    /// Prints `Score = N` when called as `CMD INPUT OUTPUT`; a non-zero exit rejects
    #[arg(long, value_name = "CMD", help_heading = "Scores")]
    scorer: Option<Tool>,
    /// Which is better. Without a scorer, a checker or the solution's standard error gives it
    #[arg(long, value_name = "GOAL", help_heading = "Scores")]
    score: Option<Goal>,

    #[command(flatten)]
    bundling: BundleFlags,
}

#[derive(Debug, clap::Args)]
#[command(about = None)]
pub struct SolutionFlag {
    /// Judge this C++, Python or Rust file, or this command, in place of your solution
    #[arg(long, value_name = "FILE", conflicts_with = "debug")]
    pub solution: Option<Tool>,
}

/// What to do with the results of a problem's cases.
#[derive(Debug, Default, clap::Args)]
#[command(about = None)]
pub struct SuiteFlags {
    /// Save the output as the answer of each case that has none
    #[arg(long)]
    pub accept: bool,
    /// Write each case's output to DIR, under its input's file name, and its standard error beside it
    #[arg(long, value_name = "DIR")]
    pub save_output: Option<PathBuf>,
    /// Name this run among those that are kept
    #[arg(
        long,
        value_name = "TEXT",
        help_heading = "Scores",
        conflicts_with = "debug"
    )]
    pub label: Option<String>,
    /// Compare with that run, and not with the best scores so far
    #[arg(long, value_name = "LABEL", help_heading = "Scores")]
    pub against: Option<String>,
}

impl SuiteFlags {
    pub fn keep(&self) -> Keep {
        Keep {
            accept: self.accept,
            save_output: self.save_output.clone(),
            label: self.label.clone(),
            against: self.against.clone(),
        }
    }
}

impl JudgeFlags {
    /// The problems called `names`, under these flags.
    pub fn options(&self, names: &[String]) -> Options {
        Options {
            names: names.to_vec(),
            scope: Scope::Here,
            flags: self.settings(),
            fixtures: self.fixtures.clone(),
            debug: self.debug,
            solution: None,
        }
    }

    pub fn reporter(&self) -> Reporter {
        Reporter::new(self.json, self.debug)
    }

    /// The flags as the top layer of settings.
    fn settings(&self) -> Settings {
        Settings {
            jobs: self.jobs,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            stack: self.stack,
            env: Variables::of_flags(&Vec::from_iter(
                self.env.iter().map(|own| own.variable.clone()),
            )),
            compare: self.compare,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            checker: self.checker.clone(),
            interactor: self.interactor.clone(),
            protocol: self.protocol,
            scorer: self.scorer.clone(),
            score: self.score,
            ..self.bundling.settings()
        }
    }
}
