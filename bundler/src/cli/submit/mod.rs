//! `cargo solo submit`: tests a submission, writes it, and hands that very file over.

mod handover;
mod kept;

use anyhow::{Result, anyhow, ensure};

use super::judging::{JudgeFlags, Preparation, SuiteFlags, suite};
use super::problems::{self, Selection};
use super::watch::Watched;
use super::{Exit, notes, submission, ui};
use crate::workspace::{CargoOptions, Workspace};

const EXAMPLES: &str = "\
Examples:
  cargo solo submit             the problem that was edited last
  cargo solo submit a --force   an interactive problem, which has no cases

It copies the file and opens the judge's page. To run a program instead, set in Cargo.toml:
  [workspace.metadata.solo]
  submit = \"oj submit {url} {file}\"";

/// The flags of `test` under which it is not the submission that is judged once, for a person.
const FLAGS_OF_TEST_ALONE: [&str; 3] = ["debug", "watch", "json"];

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
    /// Submit although a case fails, or there is none
    #[arg(long)]
    force: bool,
    /// Hand over the bundle of a kept scored run: a label, a number, `best` or `last`
    #[arg(long, value_name = "LABEL")]
    label: Option<String>,
    #[command(flatten)]
    flags: JudgeFlags,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Exit> {
    let flags = &args.flags;
    ensure!(
        !(flags.debug || flags.watch || flags.json),
        "`--debug`, `--watch` and `--json` are for `test`, not for `submit`"
    );
    let (workspace, watched) = (&Workspace::load(cargo)?, &mut Watched::default());
    let selection = Selection {
        last: true,
        only_one_for: Some("submit"),
        ..flags.selection(args.name.as_slice())
    };
    let (problems, outcome) = selection.problems(workspace, watched)?;
    let [problem] = &problems[..] else {
        return Ok(outcome);
    };
    if let Some(label) = &args.label {
        return kept::submit(workspace, problem, label, args.force);
    }
    let (label, path) = (&problem.label, workspace.submission(&problem.binary)?);
    let handover = handover::plan(workspace, problem, &path)?;
    let cases = match suite::cases(problem, &[])? {
        Err(reason) if !args.force => {
            return Err(anyhow!(
                "{reason:#}\nNothing was submitted; `--force` submits it untested."
            ));
        }
        cases => cases,
    };

    let bundle = problems::bundle_to_run(workspace, &problems, watched).remove(0)?;
    if !problems::fits(problem, &bundle) {
        return Ok(Exit::No);
    }
    let preparation = &mut Preparation {
        workspace,
        flags,
        watched,
    };
    match cases {
        Err(_) => ui::warning(format_args!("`{label}` is submitted untested")),
        Ok(cases) => {
            let judged = suite::judge(
                preparation,
                problem,
                Some(&bundle),
                &cases,
                &SuiteFlags::default(),
            )?;
            match (judged.outcome, args.force) {
                (Exit::Yes, _) => {}
                (_, true) => ui::warning(format_args!(
                    "`{label}` is submitted although it does not pass"
                )),
                (outcome, false) => {
                    ui::error(&anyhow!(
                        "`{label}` does not pass, so nothing was written or submitted; `--force` submits it all the same"
                    ));
                    return Ok(outcome);
                }
            }
        }
    }

    submission::write(&path, &bundle)?;
    ui::status(
        "Bundled",
        format_args!("{label} ({})", problems::summary(problem, &bundle)),
    );
    notes::unknown_host(problem);
    if let Some(judge) = problem
        .judge
        .as_ref()
        .filter(|judge| judge.editions.len() > 1)
    {
        ui::note(format_args!(
            "on {}, choose edition {} of Rust",
            judge.id, bundle.edition
        ));
    }
    handover::perform(handover, &bundle.source)?;
    Ok(Exit::Yes)
}
