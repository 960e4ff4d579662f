//! `run`: the submission on the terminal, on a pipe or on files.

use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::bundles::{Purpose, is_oversized};
use super::guard::Guard;
use super::{Event, Session, Status};
use crate::judge::{Report, Rules, by_hand};
use crate::support::{Stack, files};

/// The files that stand in for the standard streams.
#[derive(Debug, Default)]
pub struct Streams {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

pub fn run(session: &mut Session<'_>, streams: &Streams, arguments: &[OsString]) -> Result<Status> {
    ensure_sound_files(streams)?;
    let (problem, flags) = (&session.problem("run")?, &session.options.flags);
    if let Some(output) = &streams.output {
        Guard::new(session.catalog, std::slice::from_ref(problem))
            .ensure_fit_for_output("--output", output)?;
    }
    // Writing line by line takes longer, so a run that is timed has the very submission.
    let is_shown = streams.output.is_none() && flags.time_limit.is_none() && !is_stdout_a_file();
    let bundle = match is_shown && !session.options.debug && session.options.solution.is_none() {
        true => Some(session.bundle(problem, Purpose::Showing)?),
        false => session.bundle_to_judge(problem)?,
    };
    if let Some(bundle) = bundle.as_ref().filter(|bundle| is_oversized(bundle)) {
        session.tell(Event::TooLargeToSubmit(problem, bundle));
    }
    let rules = session.rules(problem).only_as_asked(flags);
    let mut harness = session.bare_harness(problem, bundle.as_ref(), rules)?;
    harness.arguments.extend_from_slice(arguments);

    session.tell(Event::Running(problem));
    if streams.input.is_none() && problem.settings.input_file.is_some() && io::stdin().is_terminal()
    {
        session.tell(Event::AwaitingInput);
    }
    let file = streams.output.as_deref();
    let report = &by_hand::run(&harness, streams.input.as_deref(), file.is_some())?;
    match (&report.output, file) {
        (Some(output), None) => session.tell(Event::Output(&fs::read(output.path())?)),
        (Some(output), Some(file)) if !report.is_failure() => {
            files::write_atomically(file, &fs::read(output.path())?)?;
            session.tell(Event::SavedOutput(file, output.length()));
        }
        _ => {}
    }
    session.ensure_observed()?;
    session.tell(Event::Ran {
        problem,
        report,
        file,
    });
    explain_crash(session, report, &harness.rules);
    Ok(if report.is_failure() {
        Status::No
    } else {
        Status::Yes
    })
}

fn is_stdout_a_file() -> bool {
    let file = same_file::Handle::stdout().and_then(|stdout| stdout.as_file().metadata());
    !io::stdout().is_terminal() && file.is_ok_and(|file| file.is_file())
}

fn explain_crash(session: &mut Session<'_>, report: &Report, rules: &Rules) {
    // Its standard error was the user's, so only they know whether it spoke of its stack.
    if report.may_lack_stack {
        let unknown =
            (rules.stack_note.as_ref()).map_or_else(String::new, |note| format!(": {note}"));
        let stack = match rules.stack_shortfall().unwrap_or(rules.stack) {
            u64::MAX => Stack::Unlimited,
            bytes => Stack::Bytes(bytes),
        };
        session.note(format!("its stack was {stack} (see `--stack`){unknown}"));
    }
}

/// A slip in a name should not come to light only after a long run.
fn ensure_sound_files(streams: &Streams) -> Result<()> {
    if let Some(input) = &streams.input {
        ensure!(input.exists(), "there is no file {}", files::shown(input));
    }
    if let Some(output) = &streams.output {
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
            real(output).is_none() || streams.input.as_ref().and_then(real) != real(output),
            "the output would replace the input, {name}"
        );
    }
    Ok(())
}
