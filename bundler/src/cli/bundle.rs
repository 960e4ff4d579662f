//! `cargo solo bundle`: writes or checks submissions.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::flags::BundleFlags;
use super::problems::{self, Selection};
use super::watch::{self, Watched};
use super::{Exit, notes, submission, ui};
use crate::bundle::Bundle;
use crate::contest::handover::clipboard;
use crate::problem::{Problem, Settings};
use crate::support::files;
use crate::workspace::{CargoOptions, Workspace};

const EXAMPLES: &str = "\
Examples:
  cargo solo bundle                          write every submissions/NAME/main.rs
  cargo solo bundle a --judge codeforces     fit problem `a` to a judge
  cargo solo bundle a --copy --watch         keep the clipboard up to date
  cargo solo bundle --check                  in CI: fail if a submission is stale";

/// Write each problem as one file, submissions/NAME/main.rs
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Binaries to bundle [default: every problem]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Take the problem whose source was edited last
    #[arg(long, conflicts_with = "names")]
    last: bool,
    /// Print the bundle instead
    #[arg(long, group = "elsewhere", conflicts_with = "check")]
    stdout: bool,
    /// Write the bundle to FILE instead
    #[arg(short, long, group = "elsewhere", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the bundle on the clipboard instead
    #[arg(long, group = "elsewhere", conflicts_with = "check")]
    copy: bool,
    /// Write nothing; fail, with a diff, if a submission is stale
    #[arg(long)]
    check: bool,
    /// Do not compile the bundle before writing it
    #[arg(long)]
    no_verify: bool,
    /// Bundle again whenever a source changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    flags: BundleFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Exit> {
    ensure!(
        args.output != Some("-".into()),
        "`-o` takes a file; to print the bundle, use `--stdout`"
    );
    watch::run(cargo, args.watch, |workspace, watched| {
        round(args, workspace, watched)
    })
}

fn round(args: &Args, workspace: &Workspace, watched: &mut Watched) -> Result<Exit> {
    let elsewhere = [
        (args.stdout, "--stdout"),
        (args.output.is_some(), "-o"),
        (args.copy, "--copy"),
    ];
    let selection = Selection {
        names: &args.names,
        last: args.last,
        flags: Settings {
            no_verify: args.no_verify.then_some(true),
            ..args.flags.settings()
        },
        fixtures: None,
        only_one_for: elsewhere
            .iter()
            .find_map(|&(given, flag)| given.then_some(flag)),
    };
    let (problems, mut outcome) = selection.problems(workspace, watched)?;
    let bundles = problems::bundle_all(workspace, &problems, watched);
    for (problem, bundle) in problems.iter().zip(bundles) {
        let delivered = bundle.and_then(|bundle| deliver(args, workspace, problem, &bundle));
        outcome = outcome.max(ui::settle(delivered)?);
    }
    Ok(outcome)
}

fn deliver(args: &Args, workspace: &Workspace, problem: &Problem, bundle: &Bundle) -> Result<Exit> {
    if !problems::fits(problem, bundle) {
        return Ok(Exit::No);
    }
    if !args.check && (args.last || !args.names.is_empty()) {
        notes::unknown_host(problem);
    }
    let summary = problems::summary(problem, bundle);
    if args.stdout {
        ui::verbatim(bundle.source.as_bytes())?;
        ui::status("Bundled", format_args!("{} ({summary})", problem.label));
        return Ok(Exit::Yes);
    }
    if args.copy {
        clipboard::copy(&bundle.source)
            .context("cannot copy the bundle, so use `--stdout` or `-o`")?;
        ui::status(
            "Copied",
            format_args!("{} to the clipboard ({summary})", problem.label),
        );
        return Ok(Exit::Yes);
    }
    let path = (args.output.clone()).map_or_else(|| workspace.submission(&problem.binary), Ok)?;
    if args.check {
        return submission::check(&path, bundle, &remedy(args, problem));
    }
    submission::write(&path, bundle)?;
    ui::status(
        "Bundled",
        format_args!("{} ({summary})", files::shown(&path)),
    );
    Ok(Exit::Yes)
}

/// This command line, but for one problem and without the flags that keep it from writing once.
fn remedy(args: &Args, problem: &Problem) -> String {
    let typed = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let mut words: Vec<_> = typed.skip(1).collect();
    let own = ["solo", "bundle", "--check", "--watch", "--last", "--"];
    for unwanted in own.into_iter().chain(args.names.iter().map(String::as_str)) {
        // In `bundle a -o a`, the NAME is the `a` that follows no flag.
        let mut places: Vec<_> = (0..words.len())
            .filter(|&at| words[at] == unwanted)
            .collect();
        places.sort_by_key(|&at| at > 0 && words[at - 1].starts_with('-'));
        if let Some(&at) = places.first() {
            words.remove(at);
        }
    }
    let line = ["cargo", "solo", "bundle", &problem.label]
        .into_iter()
        .chain(words.iter().map(String::as_str));
    shlex::try_join(line).unwrap_or_default()
}
