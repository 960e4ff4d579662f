//! What follows `with` in `input!`.

use super::Source;
use crate::random::Random;
use std::io::BufRead;

/// A value that says how to read, as [`Word`] does.
pub trait RuntimeReadable {
    /// What the variable gets.
    type Output;
    /// Reads one value.
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output;

    /// As [`Readable::draw_text`](super::Readable::draw_text).
    fn draw_text(&self, _random: &mut Random) -> Option<String> {
        None
    }
}

#[inline(always)]
pub fn read_with<R: BufRead, S: Source<R>, T: RuntimeReadable>(
    how: T,
    source: &mut S,
) -> T::Output {
    #[cfg(solo_checked)]
    crate::checked::draw_own(S::IS_STDIN, &|random| how.draw_text(random));
    how.read(source)
}

/// A token through a function that may refuse it, and what the error then says was expected:
/// `digit: with Word("a hex digit", |word| u8::from_str_radix(word, 16).ok())`.
///
/// The function borrows the token, so nothing is allocated. It may see a refused token twice.
pub struct Word<'a, T, F: Fn(&str) -> Option<T>>(pub &'a str, pub F);

impl<T, F: Fn(&str) -> Option<T>> RuntimeReadable for Word<'_, T, F> {
    type Output = T;
    #[inline(always)]
    fn read<R, S: Source<R>>(self, source: &mut S) -> T {
        source.word(self.0, self.1)
    }
}
