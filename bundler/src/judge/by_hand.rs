//! One run of a solution for the user, who supplies the input and reads the output.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::captured::CapturedFile;
use super::harness::Harness;
use super::rules::UNLIMITED_TIME;
use super::run::{self, platform};
use super::verdict::{Report, Verdict};
use super::worker::Worker;
use crate::bundle::Origins;
use crate::support::files;

/// How often an output that goes through a file is passed on.
const PACE: Duration = Duration::from_millis(10);

/// Runs the solution on the file `input`, or on our standard input. It writes to our standard
/// output, unless it must `hold_output` or write a named file: then the report has the output.
pub fn run(harness: &Harness, input: Option<&Path>, hold_output: bool) -> Result<Report> {
    // Its supervisor only removes the scratch folder, after the Ctrl-C that ends many a run.
    let worker = Worker::new(harness.scratch(), 0)?;
    let (rules, mut task) = (&harness.rules, harness.solution_task(&worker));
    let input = match input {
        Some(path) if path.is_file() => Some(worker.fixture(path)?),
        Some(path) => {
            let failed = || format!("cannot read {}", files::shown(path));
            let read = File::open(path)
                .map_err(Into::into)
                .and_then(|pipe| spool(pipe, &worker));
            Some(read.with_context(failed)?)
        }
        None if rules.input_file.is_some() || platform::is_stdin_a_file() => {
            Some(spool(io::stdin(), &worker)?)
        }
        None => None,
    };
    if rules.names_a_file() {
        let input = input.as_ref().map_or(Path::new(""), CapturedFile::path);
        worker.lay_out(&mut task, rules, input)?;
    } else {
        task.folder = std::env::current_dir()?.into();
    }
    let stdin = match &input {
        _ if rules.input_file.is_some() => Stdio::null(),
        Some(input) => File::open(input.path())?.into(),
        None => Stdio::inherit(),
    };
    if input.is_none() && io::stdin().is_terminal() {
        // The time that it waits for typing is not the solution's.
        task.limits.wall = UNLIMITED_TIME;
    }
    let named = task.output_file.clone();
    // Only a file's size can be held against a limit.
    let is_limited = task.limits.output < u64::MAX;
    let held = ((hold_output || is_limited) && named.is_none()).then(|| worker.file("output"));
    // Beside a named file, what it prints is no part of its output.
    let mut stdout = named
        .as_ref()
        .map_or_else(Stdio::inherit, |_| io::stderr().into());
    if let Some(held) = &held {
        stdout = File::create(held.path())?.into();
        task.output_file = Some(held.path().into());
    }

    let (mut stderr, mut messages) = (Stdio::inherit(), None);
    if !harness.origins.is_empty() {
        let (reader, writer) = io::pipe()?;
        if held.is_none() && io::stdout().is_terminal() && io::stderr().is_terminal() {
            // On one screen, the two streams must keep their order.
            stdout = writer.try_clone()?.into();
        }
        (stderr, messages) = (writer.into(), Some(reader));
    }

    let limits = task.limits;
    let shown = held.as_ref().filter(|_| !hold_output);
    let shown = shown.map(|held| File::open(held.path())).transpose()?;
    let outcome = thread::scope(|scope| {
        let (_running, ended) = channel();
        shown.map(|file| scope.spawn(move || pass_on(file.take(limits.output), &ended)));
        messages.map(|pipe| scope.spawn(move || relay(pipe, &harness.origins)));
        run::attached(task, [stdin, stdout, stderr], worker.file("account").path())
    })?;
    if held.is_some() || named.is_some() {
        run::ensure_room_beside(worker.file("output").path())?;
    }
    let mut report = Report::of(&outcome, worker.file("stderr"), &limits)?;
    report.output = held
        .filter(|_| hold_output)
        .or_else(|| worker.collect(named?.as_ref()));
    if let (Some(name), None, None) = (&rules.output_file, &report.output, report.verdict) {
        report.conclude(Verdict::WrongAnswer, format!("wrote no file `{name}`"));
    }
    Ok(report)
}

/// Copies a file to standard output as it grows, until its writer has `ended`.
fn pass_on(mut file: impl Read, ended: &Receiver<()>) -> io::Result<()> {
    loop {
        let is_last = ended.recv_timeout(PACE) != Err(RecvTimeoutError::Timeout);
        io::copy(&mut file, &mut io::stdout())?;
        io::stdout().flush()?;
        if is_last {
            return Ok(());
        }
    }
}

/// Copies messages to standard error as they come, with the user's own places for the bundle's.
fn relay(pipe: impl Read, origins: &Origins) -> io::Result<()> {
    let mut pipe = BufReader::with_capacity(1 << 16, pipe);
    while let chunk @ [_, ..] = pipe.fill_buf()? {
        // Rust writes the first line of a panic at once, so no place is cut in two.
        let translated = str::from_utf8(chunk).map(|text| origins.translate(text));
        io::stderr().write_all(translated.as_ref().map_or(chunk, String::as_bytes))?;
        let length = chunk.len();
        pipe.consume(length);
    }
    Ok(())
}

/// All that `source` has to give, as a judge would have it.
fn spool(mut source: impl Read, worker: &Worker) -> Result<CapturedFile> {
    let spooled = worker.file("input");
    io::copy(&mut source, &mut File::create(spooled.path())?)?;
    worker.cleaned(spooled)
}
