//! `cargo solo run`: the submission on the terminal, on a pipe or on files.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::flags::BundleFlags;
use super::judging::{bare_bench, report};
use super::problems::{self, Selection};
use super::watch::Watched;
use super::{Exit, ui};
use crate::bundle::Bundle;
use crate::judge::{Report, Rules, by_hand};
use crate::problem::{Problem, Settings};
use crate::support::{ByteSize, MemorySize, Stack, TimeLimit, files};
use crate::workspace::{CargoOptions, Workspace};

const EXAMPLES: &str = "\
Examples:
  cargo solo run a                                  type the input, or play an interactive problem
  python3 gen.py | cargo solo run a --time-limit 2s
  cargo solo run a --input big.txt --output out.txt a failed run leaves out.txt as it was";

/// How the report of a Rust program's panic ends.
const PANICKED: &str = "code 101";

/// Run the submission on the terminal, a pipe or files, with the judge's flags and stack
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The binary to run [default: the one edited last]
    name: Option<String>,
    /// Read the input from FILE
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the output to FILE, if the run succeeds
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Run Cargo's dev build instead: overflow checks, the compiler's warnings
    #[arg(long)]
    debug: bool,

    /// Stop after this much CPU time [default: never]
    #[arg(long, value_name = "TIME", help_heading = "Limits")]
    time_limit: Option<TimeLimit>,
    /// Stop at this much resident memory [default: never]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    memory_limit: Option<MemorySize>,
    /// Hold the output back until the end, and stop at this size [default: never]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    output_limit: Option<ByteSize>,
    /// The main thread's stack, or `unlimited` [default: the judge's, or 8MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    stack: Option<Stack>,

    #[command(flatten)]
    bundling: BundleFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Exit> {
    ensure_sound_files(args)?;
    let workspace = &Workspace::load(cargo)?;
    let selection = Selection {
        names: args.name.as_slice(),
        last: true,
        flags: Settings {
            time_limit: args.time_limit,
            memory_limit: args.memory_limit,
            output_limit: args.output_limit,
            stack: args.stack,
            ..args.bundling.settings()
        },
        only_one_for: Some("run"),
        ..Selection::default()
    };
    let (problems, outcome) = selection.problems(workspace, &mut Watched::default())?;
    let [problem] = &problems[..] else {
        return Ok(outcome);
    };
    let mut rules = Rules::new(&problem.settings, problem.judge.as_ref());
    if args.debug {
        rules = rules.for_dev_build(&selection.flags);
    }
    let bundle = (!args.debug)
        .then(|| bundle(workspace, problem))
        .transpose()?;
    let rules = rules.only_as_asked(&selection.flags);
    let harness = bare_bench(workspace, problem, bundle.as_ref(), rules)?;

    ui::status("Running", &problem.label);
    if args.input.is_none() && problem.settings.input_file.is_some() && io::stdin().is_terminal() {
        ui::prompt_for_input();
    }
    let holds_output = args.output.is_some() || args.output_limit.is_some();
    let report = by_hand::run(&harness, args.input.as_deref(), holds_output)?;
    deliver(&report, args.output.as_deref())?;
    Ok(conclude(problem, &report, &harness.rules, args))
}

/// A slip in a name should not come to light only after a long run.
fn ensure_sound_files(args: &Args) -> Result<()> {
    if let Some(input) = &args.input {
        ensure!(input.exists(), "there is no file {}", files::shown(input));
    }
    if let Some(output) = &args.output {
        let name = files::shown(output);
        ensure!(
            *output != Path::new("-"),
            "`--output` takes a file; without it the output is printed"
        );
        ensure!(
            !output.is_dir(),
            "`--output` takes a file, and {name} is a folder"
        );
        let path = std::path::absolute(output)?;
        let nearest = path.ancestors().skip(1).find(|folder| folder.exists());
        if let Some(folder) = nearest.filter(|_| path.is_file() || !path.exists()) {
            tempfile::tempfile_in(folder).with_context(|| format!("cannot write {name}"))?;
        }
        let real = |path: &PathBuf| dunce::canonicalize(path).ok().filter(|path| path.is_file());
        ensure!(
            real(output).is_none() || args.input.as_ref().and_then(real) != real(output),
            "the output would replace the input, {name}"
        );
    }
    Ok(())
}

fn bundle(workspace: &Workspace, problem: &Problem) -> Result<Bundle> {
    let problems = std::slice::from_ref(problem);
    let bundle = problems::bundle_to_run(workspace, problems, &mut Watched::default()).remove(0)?;
    if bundle
        .limit
        .is_some_and(|limit| bundle.source.len() as u64 > limit)
    {
        let summary = problems::summary(problem, &bundle);
        ui::warning(format_args!(
            "`{}` is too large to submit ({summary})",
            problem.label
        ));
    }
    Ok(bundle)
}

/// Passes on an output that was held back.
fn deliver(report: &Report, file: Option<&Path>) -> Result<()> {
    match (&report.output, file) {
        (Some(output), None) => ui::verbatim(&fs::read(output.path())?),
        (Some(output), Some(file)) if !report.is_failure() => {
            files::write_atomically(file, &fs::read(output.path())?)?;
            let size = ui::counted(output.length() as usize, "byte");
            ui::status("Saved", format_args!("{} ({size})", files::shown(file)));
            Ok(())
        }
        _ => Ok(()),
    }
}

fn conclude(problem: &Problem, report: &Report, rules: &Rules, args: &Args) -> Exit {
    let ((time, memory), label) = (report::usage(report.usage), &problem.label);
    if !report.is_failure() {
        ui::status("Finished", format_args!("{label} ({time}, {memory})"));
        return Exit::Yes;
    }
    let untouched = args.output.as_deref().map(files::shown);
    let untouched = untouched.map_or_else(String::new, |file| format!("; {file} was not written"));
    ui::error(&anyhow!(
        "`{label}` {} ({time}, {memory}){untouched}",
        report.reason
    ));
    if !args.debug && report.reason.ends_with(PANICKED) {
        ui::note("a place in `main.rs` is the bundle's; `--debug` shows your own");
    }
    // Its standard error was the user's, so only they know whether it spoke of its stack.
    if ["SIGABRT", "SIGSEGV", "STACK_OVERFLOW"]
        .iter()
        .any(|name| report.reason.contains(name))
    {
        let unknown = rules
            .stack_note
            .as_ref()
            .map_or_else(String::new, |note| format!(": {note}"));
        let stack = match rules.stack {
            u64::MAX => Stack::Unlimited,
            bytes => Stack::Bytes(bytes),
        };
        ui::note(format_args!(
            "its stack was {stack} (see `--stack`){unknown}"
        ));
    }
    Exit::No
}
