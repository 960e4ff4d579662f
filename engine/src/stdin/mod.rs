//! Standard input, as `input!` reads it.
//!
//! Each back end has a `lock()` that lends out the one `Buffer`. No code of the caller's may run
//! while it is held, since that code might read too.

#[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
mod plain;
#[cfg(all(solo_owns_stdin, solo_threads_take_turns))]
mod tuned;

#[cfg(not(all(solo_owns_stdin, solo_threads_take_turns)))]
pub(crate) use plain::*;
#[cfg(all(solo_owns_stdin, solo_threads_take_turns))]
pub(crate) use tuned::*;

use super::{stdout::send_answers, text::*};

/// Reads an integer that must lie in `range`.
#[inline(always)]
pub fn read_integer<T: Integer>(range: std::ops::RangeInclusive<T>) -> T {
    let (least, most) = range.into_inner();
    if let Some(value) = lock().quick_integer(least, most) {
        return value;
    }
    let value = read_odd_integer(least, most);
    keep_cursor(|| ());
    value
}

#[cold]
fn read_odd_integer<T: Integer>(least: T, most: T) -> T {
    let input = &mut *lock();
    let place = input.take_token();
    let token = &input.bytes[place];
    let parsed = std::str::from_utf8(token).map(str::parse);
    match parsed {
        Ok(Ok(n)) if least <= n && n <= most && token.len() < CAPACITY => n,
        _ => fail(input.mismatch(&format!("an integer from {least} to {most}"), token)),
    }
}

/// Reads a float, rounded as `str::parse` rounds it.
#[inline(always)]
pub fn read_float() -> f64 {
    let value = lock().quick_float();
    value.unwrap_or_else(|| read_word("a number", |word| word.parse().ok()))
}

/// Reads a token through `parse`. If that refuses it, the error says what was `expected`.
#[inline(always)]
pub fn read_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
    let word = lock().quick_word();
    match &word {
        Some((block, length)) => {
            // SAFETY: the block is ASCII.
            let word = unsafe { std::str::from_utf8_unchecked(&block[..*length]) };
            parse(word).unwrap_or_else(|| refuse(expected, word.as_bytes()))
        }
        None => read_odd_word(expected, parse),
    }
}

#[cold]
fn read_odd_word<T>(expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
    let mut token = Vec::new();
    lock().take_word(&mut token);
    let word = std::str::from_utf8(&token)
        .ok()
        .filter(|word| !word.is_empty());
    word.and_then(parse)
        .unwrap_or_else(|| refuse(expected, &token))
}

/// Reads the rest of the line, or the next line if a token has just ended this one.
pub fn read_line() -> String {
    let mut line = Vec::new();
    if !lock().take_any_line(&mut line) {
        refuse("a line", b"")
    }
    String::from_utf8(line).unwrap_or_else(|error| refuse("UTF-8 text", error.as_bytes()))
}

/// Whether only blanks remain. It waits for the next byte that is not one.
pub fn is_stdin_empty() -> bool {
    lock().is_at_end()
}

/// Prints the answers so far, then `error: MESSAGE` on standard error, and exits with status 1.
#[cfg_attr(solo_never_exits, doc = "It leaves nothing waiting.")]
pub fn fail(message: impl std::fmt::Display) -> ! {
    send_answers();
    eprintln!("error: {message}");
    std::process::exit(1)
}

#[cold]
fn refuse(expected: &str, token: &[u8]) -> ! {
    let message = lock().mismatch(expected, token);
    fail(message)
}
