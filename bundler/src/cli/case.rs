//! `cargo solo case`: saves an input, and perhaps its answer, as a new case.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::ui;
use crate::judge::fixtures::{self, Added};
use crate::judge::read_clean;
use crate::session::{Options, Session, Status};
use crate::support::files::shown;
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo case a                                 type or paste the input, then the answer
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
    /// Take the answer from FILE [default: typed, or none until `test --accept`]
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

    let (folder, settings) = (&problem.fixtures, &problem.settings);
    let lacks_an_answer =
        answer.is_none() && settings.interactor.is_none() && settings.scorer.is_none();
    // The input is safe before the wait for its answer.
    let is_new = store(folder, &input, answer.as_deref())?;
    if lacks_an_answer && args.input.is_none() && io::stdin().is_terminal() {
        ui::prompt("the answer, if you have one");
        let typed = read_clean(io::stdin()).context("cannot read standard input")?;
        if !typed.trim_ascii().is_empty() {
            return store(folder, &input, Some(&typed)).map(|_| Status::Yes);
        }
    }
    if is_new && lacks_an_answer {
        ui::note(format_args!(
            "it has no answer; `cargo solo test {} --accept` takes the solution's",
            problem.label
        ));
    }
    Ok(Status::Yes)
}

/// Returns whether the case is new.
fn store(folder: &Path, input: &[u8], answer: Option<&[u8]>) -> Result<bool> {
    let added = fixtures::add(folder, input, answer)?;
    match &added {
        Added::Known(path) => ui::note(format!("that case is there already, as {}", shown(path))),
        Added::Answered(path) => ui::status("Saved", format!("the answer to {}", shown(path))),
        Added::New(path) => ui::status("Saved", shown(path)),
    }
    Ok(matches!(added, Added::New(_)))
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let read = File::open(path).map_err(Into::into).and_then(read_clean);
    read.with_context(|| format!("cannot read {}", shown(path)))
}

fn read_typed() -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        ui::prompt("the input");
    }
    let input = read_clean(io::stdin()).context("cannot read standard input")?;
    ensure!(
        !input.trim_ascii().is_empty(),
        "standard input is empty, so nothing was saved; `--input FILE` takes an empty file"
    );
    Ok(input)
}
