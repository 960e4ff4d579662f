//! Standard output, as [`output!`](crate::output) prints to it.
//!
//! Each back end has `put_text`, `put_number` and `flush`. Either way, all that a program prints
//! comes out in order.

mod adapt;
#[cfg(all(solo_owns_stdout, not(all(solo_owns_stdin, solo_threads_take_turns))))]
mod awaited;
#[cfg(all(solo_owns_stdout, not(solo_never_exits)))]
mod exit;
mod macros;
#[cfg(not(solo_owns_stdout))]
mod plain;
#[cfg(solo_owns_stdout)]
mod tuned;
mod values;

pub use crate::{__print as print, __println as println};
#[doc(hidden)]
pub use adapt::*;
#[cfg(not(solo_bundled))]
#[doc(hidden)]
pub use macros::refuse_format;
#[cfg(not(solo_owns_stdout))]
pub use plain::*;
#[cfg(solo_owns_stdout)]
pub use tuned::*;
pub use values::*;

use super::text::*;
use std::fmt::{self, Arguments, Display};

/// It becomes [`flush`] once something is printed. So a submission that only reads need not hold
/// the code that prints.
#[cfg(solo_threads_take_turns)]
static mut FLUSH: fn() = || ();
#[cfg(not(solo_threads_take_turns))]
static FLUSH: std::sync::Mutex<fn()> = std::sync::Mutex::new(|| ());

/// Sends what has been printed, which whoever writes the input may be waiting for.
#[cfg(solo_threads_take_turns)]
pub(crate) fn send_answers() {
    // SAFETY: no other thread is running.
    unsafe { FLUSH() }
}

#[cfg(not(solo_threads_take_turns))]
pub(crate) fn send_answers() {
    let flush = *FLUSH.lock().unwrap();
    flush()
}

#[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
fn note_first_answer() {
    // SAFETY: no other thread is running.
    #[cfg(solo_threads_take_turns)]
    unsafe {
        FLUSH = flush
    }
    #[cfg(not(solo_threads_take_turns))]
    {
        *FLUSH.lock().unwrap() = flush
    }
}

/// Keeps other threads from printing for as long as it lives.
#[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
pub(crate) fn take_turn() -> std::io::StdoutLock<'static> {
    std::io::stdout().lock()
}

#[doc(hidden)]
#[inline(always)]
pub fn print_line(values: impl Printable) {
    #[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
    let _turn = take_turn();
    values.print("\n")
}

/// Prints an integer, then `end`. It is what `output!` does with one, but leaves the code for all
/// other types out of a submission.
#[inline(always)]
pub fn print_integer(value: impl Integer, end: &str) {
    #[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
    let _turn = take_turn();
    put_number(value);
    put_text(end);
}

#[doc(hidden)]
pub fn print_formatted(text: Arguments) {
    struct Pieces;
    impl fmt::Write for Pieces {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            put_text(text);
            Ok(())
        }
    }
    #[cfg(not(all(solo_owns_stdout, solo_threads_take_turns)))]
    let _turn = take_turn();
    assert!(fmt::write(&mut Pieces, text).is_ok());
}
