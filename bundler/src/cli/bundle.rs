//! `cargo solo bundle`: writes or checks submissions.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::flags::BundleFlags;
use super::render::Reporter;
use crate::problem::{Problem, Settings};
use crate::session::deliver::{self, Delivery};
use crate::session::{Options, Scope, Session, Status, watch};
use crate::workspace::CargoOptions;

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

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    ensure!(
        args.output != Some("-".into()),
        "`-o` takes a file; to print the bundle, use `--stdout`"
    );
    let options = Options {
        names: args.names.clone(),
        scope: if args.last { Scope::Last } else { Scope::Here },
        flags: Settings {
            no_verify: args.no_verify.then_some(true),
            ..args.flags.settings()
        },
        ..Options::default()
    };
    let remedy = |problem: &Problem| remedy(args, problem);
    let delivery = match args {
        Args { stdout: true, .. } => Delivery::Print,
        Args { copy: true, .. } => Delivery::Copy,
        Args { check: true, .. } => Delivery::Check(args.output.clone(), &remedy),
        _ => Delivery::Write(args.output.clone()),
    };
    let round = |session: &mut Session<'_>| deliver::bundle(session, &delivery);
    Reporter::default().attend(|reporter| watch::run(cargo, &options, args.watch, reporter, round))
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
