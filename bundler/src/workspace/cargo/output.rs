//! Running Cargo, and telling when it waits for another Cargo.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const BLOCKING: &str = "Blocking waiting for file lock on ";
/// Our own calls of Cargo pass each other within this time.
const PATIENCE: Duration = Duration::from_millis(500);
/// Cargo's progress lines start with a word that ends at this column.
const VERB_WIDTH: usize = 12;

/// What `--quiet` would have left of the output. With that flag Cargo would wait in silence; here
/// `waiting` gets the name of what is locked.
pub fn of(mut command: Command, waiting: Option<fn(&str)>) -> io::Result<Output> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stderr(writer);
    let child = command.stdout(Stdio::piped()).spawn()?;
    // It holds the pipe open.
    drop(command);
    let (sender, lines) = mpsc::channel();
    thread::scope(|threads| {
        let finishing = threads.spawn(|| child.wait_with_output());
        threads.spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        let (mut stderr, mut locked, mut has_failed) = (Vec::new(), None::<String>, false);
        loop {
            match lines.recv_timeout(PATIENCE) {
                Ok(line) => {
                    let text = String::from_utf8_lossy(&line);
                    let plain = anstream::adapter::strip_str(&text).to_string();
                    locked = (plain.trim_start().strip_prefix(BLOCKING)).map(String::from);
                    has_failed |= plain.starts_with("error");
                    if has_failed || !is_progress(&plain) {
                        stderr.extend(line.into_iter().chain([b'\n']));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {
                    if let Some((what, tell)) = locked.take().zip(waiting) {
                        tell(&what);
                    }
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let output = finishing.join().expect("waiting does not panic")?;
        Ok(Output { stderr, ..output })
    })
}

fn is_progress(line: &str) -> bool {
    line.split_at_checked(VERB_WIDTH)
        .is_some_and(|(verb, rest)| {
            verb.starts_with(' ')
                && verb.trim_start().starts_with(char::is_uppercase)
                && verb.trim_start().chars().all(char::is_alphabetic)
                && rest.starts_with(' ')
        })
}
