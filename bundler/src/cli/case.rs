//! `cargo solo case`: saves an input, and perhaps its answer, as a new case.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::ui;
use crate::judge::fixtures::{self, Added};
use crate::judge::read_clean;
use crate::session::{Options, Session, Status};
use crate::support::files;
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo case a                                 type or paste the input
  python3 gen.py | cargo solo case a                take it from a program
  cargo solo case a --input big.txt --answer big.ans";

/// Save a new case for a problem
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The problem [default: the one edited last]
    name: Option<String>,
    /// Take the input from FILE [default: standard input]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the answer from FILE [default: none, until `test --accept`]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    super::once(cargo, &Options::one(args.name.as_deref()), |session| {
        save(args, session)
    })
}

fn save(args: &Args, session: &mut Session<'_>) -> Result<Status> {
    let problem = &session.problem("case")?;
    // A slip in this name should not cost an input that was typed.
    let answer = args.answer.as_deref().map(read_file).transpose()?;
    let input = args.input.as_deref().map_or_else(read_typed, read_file)?;

    let (label, folder) = (&problem.label, &problem.fixtures);
    match fixtures::add(folder, &input, answer.as_deref())? {
        Added::Known(path) => {
            ui::note(format_args!(
                "that case is there already, as {}",
                files::shown(&path)
            ));
        }
        Added::Answered(path) => {
            ui::status(
                "Saved",
                format_args!("the answer to {}", files::shown(&path)),
            );
        }
        Added::New(path) => {
            ui::status("Saved", files::shown(&path));
            if answer.is_none() {
                ui::note(format_args!(
                    "it has no answer; `cargo solo test {label} --accept` takes the solution's"
                ));
            }
        }
    }
    Ok(Status::Yes)
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = File::open(path).map_err(Into::into).and_then(read_clean);
    read.with_context(|| format!("cannot read {}", files::shown(path)))
}

fn read_typed() -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        ui::prompt_for_input();
    }
    let input = read_clean(io::stdin()).context("cannot read standard input")?;
    ensure!(
        !input.trim_ascii().is_empty(),
        "standard input is empty, so nothing was saved; `--input FILE` takes an empty file"
    );
    Ok(input)
}
