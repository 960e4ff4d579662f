//! `cargo solo submit`: tests a submission, writes it, and hands that very file over.

use anyhow::{Result, ensure};

use super::judging::JudgeFlags;
use crate::session::{Options, Scope, Status, submit};
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo submit             the problem that was edited last
  cargo solo submit a --force   an interactive problem, which has no cases

It copies the file and opens the judge's page. To run a program instead, set in Cargo.toml:
  [workspace.metadata.solo]
  submit = \"oj submit {url} {file}\"";

/// The flags of `test` under which it is not the submission that is judged once, for a person.
const FLAGS_OF_TEST_ALONE: [&str; 4] = ["debug", "watch", "json", "env"];

/// Test a problem, write its submission, and hand that over to the judge
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args = |flag: clap::Arg| match FLAGS_OF_TEST_ALONE.contains(&flag.get_id().as_str()) {
    true => flag.hide(true),
    false => flag,
})]
pub struct Args {
    /// The binary to submit [default: the problem edited last]
    name: Option<String>,
    /// Submit without testing or checking
    #[arg(long)]
    force: bool,
    /// Hand over the bundle of a kept scored run: a label, a number, `best` or `last`
    #[arg(long, value_name = "LABEL")]
    label: Option<String>,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    let flags = &args.flags;
    ensure!(
        !(flags.debug || flags.watch || flags.json) && flags.env.is_empty(),
        "`--debug`, `--env`, `--watch` and `--json` are for `test`, not for `submit`"
    );
    let options = Options {
        scope: Scope::Last,
        ..flags.options(args.name.as_slice())
    };
    let plan = submit::Plan {
        force: args.force,
        label: args.label.clone(),
    };
    super::once(cargo, &options, |session| {
        Ok(submit::submit(session, &plan)?.status())
    })
}
