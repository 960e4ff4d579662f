//! For any program. It prints through std's handle, as `println!` does.

use super::*;
use std::io::{self, Write};

#[doc(hidden)]
pub fn put_text(text: impl AsRef<[u8]>) {
    print_with(|handle| handle.write_all(text.as_ref()))
}

#[doc(hidden)]
pub fn put_number(value: impl Integer) {
    print_with(|handle| write!(handle, "{value}"))
}

fn print_with(write: impl FnOnce(&mut io::StdoutLock) -> io::Result<()>) {
    static FIRST_ANSWER: std::sync::Once = std::sync::Once::new();
    FIRST_ANSWER.call_once(note_first_answer);
    check(write(&mut take_turn()));
    // A stack overflow would lose a line that has no end yet.
    if cfg!(debug_assertions) {
        flush()
    }
}

/// Sends all that has been printed.
pub fn flush() {
    check(io::stdout().flush());
}

fn check(written: io::Result<()>) {
    if let Err(error) = written {
        eprintln!("error: cannot write the output: {error}");
        std::process::exit(1)
    }
}
