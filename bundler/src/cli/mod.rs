//! Arguments in, text out. Only this layer prints.

mod added;
mod bundle;
mod case;
mod completions;
mod explain;
mod flags;
mod init;
mod judges;
mod judging;
mod listen;
mod new;
mod render;
mod run;
mod scores;
mod stress;
mod submit;
mod test;
mod ui;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::judge;
use crate::session::{Options, Session, Status, watch};
use crate::workspace::CargoOptions;
use flags::CargoFlags;
use render::Reporter;

const EXAMPLES: &str = "\
Examples:
  cargo solo init cp          make a workspace for contests
  cargo solo listen           take problems and their samples from the browser
  cargo solo test a --watch   judge problem `a` on every save
  cargo solo submit a         test it, copy it, and open the judge's page

Exit codes: 0 all is well; 1 the answer is no; 2 the command could not do its job.";

/// Turns a Cargo binary into one small, readable file for an online judge, and judges that file
#[derive(Debug, Parser)]
#[command(name = "cargo-solo", bin_name = "cargo solo", version, styles = ui::HELP_STYLES)]
#[command(after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    cargo: CargoFlags,
}

#[derive(Debug, Subcommand)]
enum Command {
    Init(init::Args),
    Bundle(bundle::Args),
    Test(test::Args),
    Submit(submit::Args),
    Run(run::Args),
    Case(case::Args),
    Stress(stress::Args),
    Scores(scores::Args),
    Explain(explain::Args),
    New(new::Args),
    Listen(listen::Args),
    Judges(judges::Args),
    Completions(completions::Args),
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    if let Some(code) = judge::serve_if_asked() {
        return code;
    }
    let mut words: Vec<_> = std::env::args_os().collect();
    // Cargo passes the subcommand's own name on; a direct call does not.
    if words.get(1).is_some_and(|word| word == "solo") {
        words.remove(1);
    }
    let cli = Cli::parse_from(words);
    // What is left of an error after `settle` is a reader that has seen enough. Judging that
    // is cut short must not pass for judging that found nothing.
    let status = ui::settle(dispatch(&cli)).unwrap_or(match cli.command {
        Command::Test(_) | Command::Submit(_) | Command::Stress(_) => Status::Failed,
        _ => Status::Yes,
    });
    ExitCode::from(status as u8)
}

fn dispatch(cli: &Cli) -> Result<Status> {
    let cargo = &cli.cargo.apply();
    match &cli.command {
        Command::Init(args) => init::run(args),
        Command::Bundle(args) => bundle::run(args, cargo),
        Command::Test(args) => test::run(args, cargo),
        Command::Submit(args) => submit::run(args, cargo),
        Command::Run(args) => run::run(args, cargo),
        Command::Case(args) => case::run(args, cargo),
        Command::Stress(args) => stress::run(args, cargo),
        Command::Scores(args) => scores::run(args, cargo),
        Command::Explain(args) => explain::run(args, cargo),
        Command::New(args) => new::run(args, cargo),
        Command::Listen(args) => listen::run(args, cargo),
        Command::Judges(args) => judges::run(args, cargo),
        Command::Completions(args) => completions::run(args),
    }
}

/// Does `work` in one session, whose events are shown as text.
fn once(
    cargo: &CargoOptions,
    options: &Options,
    work: impl FnMut(&mut Session<'_>) -> Result<Status>,
) -> Result<Status> {
    Reporter::default().attend(|reporter| watch::run(cargo, options, false, reporter, work))
}
