//! For a program in which nothing else prints. What is printed waits in a buffer until that is
//! full, more input is needed, or the program ends by a return, a panic or `exit`.

#![allow(static_mut_refs)]

use super::*;
use crate::stdin::*;
use std::io::*;

// The bundler sends the standard macros of these names here.
#[allow(unused_imports)]
pub use crate::{__print as print, __println as println};

/// The first `USED` bytes are waiting. Until the first [`send`], that is more than there are.
/// Only the thread whose turn it is may touch these three.
static mut BYTES: [u8; CAPACITY] = [0; CAPACITY];
static mut USED: usize = CAPACITY + 1;
static mut DIGITS: [u32; 10_000] = [0; 10_000];

extern "C" {
    fn atexit(callback: extern "C" fn()) -> i32;
    fn _exit(status: i32) -> !;
}

#[doc(hidden)]
#[inline(always)]
pub fn put_text(text: impl AsRef<[u8]>) {
    let text = text.as_ref();
    #[cfg(not(solo_threads_take_turns))]
    let _turn = take_turn();
    // SAFETY: it is this thread's turn.
    let room = unsafe { BYTES.get_mut(USED..USED + text.len()) };
    match room {
        Some(room) => unsafe { USED += put(room, text) },
        None => keep_cursor(|| send(text)),
    }
    #[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
    if awaited::may_be_awaited(text) {
        flush()
    }
}

#[doc(hidden)]
#[inline(always)]
pub fn put_number(value: impl Integer) {
    #[cfg(not(solo_threads_take_turns))]
    let _turn = take_turn();
    // SAFETY: it is this thread's turn.
    unsafe {
        if USED > CAPACITY - NUMBER_ROOM {
            keep_cursor(flush);
            // It is 0 already. Told so, the compiler checks no bounds below.
            USED = 0;
        }
        USED += format_integer(value, &mut BYTES[USED..][..NUMBER_ROOM], &DIGITS);
    }
}

/// Sends all that has been printed.
pub fn flush() {
    send(&[])
}

/// Sends what is waiting, then `more`.
#[cold]
fn send(more: &[u8]) {
    extern "C" fn at_exit() {
        flush()
    }
    #[cfg(not(solo_threads_take_turns))]
    let _turn = take_turn();
    // SAFETY: it is this thread's turn, and the C runtime has these functions on every system.
    unsafe {
        if USED > CAPACITY {
            USED = 0;
            fill_digits(&mut DIGITS);
            #[cfg(solo_threads_take_turns)]
            (FLUSH = flush);
            #[cfg(not(solo_threads_take_turns))]
            note_first_answer();
            atexit(at_exit);
            #[cfg(not(solo_never_exits))]
            exit::watch_thread();
        }
        let mut out = stdout();
        let sent = out.write_all(&BYTES[..USED]).and(out.write_all(more));
        if let Err(error) = sent.and(out.flush()) {
            eprintln!("error: cannot write the output: {error}");
            // This may be running inside `exit`, which must not be called again.
            _exit(1)
        }
        USED = 0;
    }
}
