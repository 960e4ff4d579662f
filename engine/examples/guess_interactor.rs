//! The judge of Guess the Number, called as Kattis calls a validator: `CMD INPUT ANSWER FEEDBACK/`.
//! INPUT holds the secret.

use std::cmp::Ordering;
use std::io::{stdin, stdout};
use std::{fs, path::PathBuf, process::ExitCode};

use engine::io::{Reader, Result, Writer};

const GUESSES: usize = 10;
const ACCEPTED: u8 = 42;
const REJECTED: u8 = 43;

fn main() -> Result<ExitCode> {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (input, feedback) = match &paths[..] {
        [input, _, feedback, ..] => (input, feedback),
        _ => return Err("expected INPUT ANSWER FEEDBACK/".into()),
    };
    let secret = Reader::new(fs::File::open(input)?).read_int_in(1..=1000)?;
    match play(secret) {
        Ok(()) => Ok(ExitCode::from(ACCEPTED)),
        Err(mistake) => {
            fs::write(feedback.join("judgemessage.txt"), format!("{mistake}\n"))?;
            Ok(ExitCode::from(REJECTED))
        }
    }
}

/// An error is the solution's mistake.
fn play(secret: u32) -> Result {
    let (mut guesses, mut replies) = (Reader::new(stdin()), Writer::new(stdout()));
    for _ in 0..GUESSES {
        let order = secret.cmp(&guesses.read_int_in(1..=1000)?);
        replies.write_text(match order {
            Ordering::Less => "lower\n",
            Ordering::Greater => "higher\n",
            Ordering::Equal => "correct\n",
        })?;
        replies.flush()?;
        if order.is_eq() {
            return Ok(());
        }
    }
    Err(format!("{GUESSES} guesses did not find {secret}").into())
}
