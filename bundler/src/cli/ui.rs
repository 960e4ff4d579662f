//! The terminal: results on standard output; progress, warnings and errors on standard error.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Error, Result};
use clap::builder::Styles;
use similar::TextDiff;

use crate::session::Status;
pub use crate::support::words::{counted, grouped};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const NOTE: Style = AnsiColor::Cyan.on_default().bold();
pub const BOLD: Style = Style::new().bold();

/// Minified lines are as long as a whole library; a diff shows only their start.
const WIDEST_DIFF_LINE: usize = 200;

pub const HELP_STYLES: Styles = Styles::styled()
    .header(GOOD)
    .usage(GOOD)
    .literal(NOTE)
    .placeholder(AnsiColor::Cyan.on_default())
    .error(BAD);

/// How much is said besides results, warnings and errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

static VERBOSITY: OnceLock<Verbosity> = OnceLock::new();

pub fn set_verbosity(verbosity: Verbosity) {
    VERBOSITY.get_or_init(|| verbosity);
}

pub fn verbosity() -> Verbosity {
    VERBOSITY.get().copied().unwrap_or(Verbosity::Normal)
}

/// A progress line in Cargo's style, such as `     Bundled submissions/a/main.rs`.
pub fn status(verb: &str, message: impl Display) {
    if verbosity() != Verbosity::Quiet {
        say(format_args!("{GOOD}{verb:>12}{GOOD:#} {message}"));
    }
}

/// A progress line that only `-v` shows.
pub fn detail(verb: &str, message: impl Display) {
    if verbosity() == Verbosity::Verbose {
        status(verb, message);
    }
}

pub fn note(message: impl Display) {
    if verbosity() != Verbosity::Quiet {
        say(format_args!("{NOTE}note{NOTE:#}: {message}"));
    }
}

pub fn warning(message: impl Display) {
    say(format_args!("{WARN}warning{WARN:#}: {message}"));
}

/// Tells someone at a terminal that all of standard input is about to be read.
pub fn prompt(what: &str) {
    let end = if cfg!(windows) {
        "Ctrl-Z and Enter"
    } else {
        "Ctrl-D"
    };
    status(
        "Reading",
        format_args!("{what}; {end} on an empty line ends it"),
    );
}

/// Makes room for the next report, unless some of it goes elsewhere than to a terminal.
pub fn clear_screen() {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if io::stdout().is_terminal() && io::stderr().is_terminal() && !is_dumb {
        let _ = anstream::AutoStream::always_ansi(io::stderr()).write_all(b"\x1b[H\x1b[2J");
    }
}

/// A compiler's own words.
pub fn diagnostic(text: &str) {
    say(format_args!("{}\n", text.trim_end()));
}

/// Prints an error and its causes. A cause that is a compiler's own report starts a new line.
pub fn error(error: &Error) {
    let mut text = String::new();
    for cause in error.chain() {
        let cause = cause.to_string();
        let plain = anstream::adapter::strip_str(&cause).to_string();
        let is_report = ["error:", "error[", "warning:"]
            .iter()
            .any(|start| plain.starts_with(start));
        match (text.is_empty(), is_report) {
            (true, true) => {}
            (true, false) => text = format!("{BAD}error{BAD:#}: "),
            (false, true) => text.push('\n'),
            (false, false) => text.push_str(if text.contains('\n') { "\n" } else { ": " }),
        }
        text.push_str(cause.trim_end());
    }
    say(format_args!("{text}"));
}

/// Prints the error, if any, so that work on other problems can go on. Only a closed standard
/// output stays an error.
pub fn settle(result: Result<Status>) -> Result<Status> {
    match result {
        Err(failure) if !failure.is::<ClosedPipe>() => {
            error(&failure);
            Ok(Status::Failed)
        }
        result => result,
    }
}

/// Prints a line of results. Styles are dropped where colour is off.
pub fn result(line: impl Display) -> Result<()> {
    written(anstream::stdout().write_all(format!("{line}\n").as_bytes()))
}

/// Writes to standard output byte for byte.
pub fn verbatim(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    written(out.write_all(bytes).and_then(|()| out.flush()))
}

/// A coloured unified diff of two texts, under their `names`.
pub fn diff(names: [&str; 2], old: &str, new: &str) -> String {
    let diff = TextDiff::from_lines(old, new);
    let text = diff.unified_diff().header(names[0], names[1]).to_string();
    let styled = text.lines().map(|line| {
        let style = match line.chars().next() {
            Some('-') => AnsiColor::Red.on_default(),
            Some('+') => AnsiColor::Green.on_default(),
            Some('@') => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        match line.char_indices().nth(WIDEST_DIFF_LINE) {
            Some((end, _)) => format!("{style}{}...{style:#}", &line[..end]),
            None => format!("{style}{line}{style:#}"),
        }
    });
    styled.collect::<Vec<_>>().join("\n")
}

fn say(line: fmt::Arguments<'_>) {
    // There is nowhere left to report a failure of standard error.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

fn written(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(ClosedPipe.into()),
        result => result.context("cannot write to standard output"),
    }
}

/// Whoever read standard output has gone, so the command ends without a word.
#[derive(Debug)]
struct ClosedPipe;

impl Display for ClosedPipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("standard output was closed")
    }
}

impl std::error::Error for ClosedPipe {}
