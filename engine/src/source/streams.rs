//! The sources: standard input, and any other stream.

use super::Source;
#[cfg(solo_checked)]
use crate::checked::{is_stdin_empty, read_integer, read_line, read_word};
use crate::io::{self, Reader};
use crate::stdin::fail;
#[cfg(not(solo_checked))]
use crate::stdin::{is_stdin_empty, read_integer, read_line, read_word};
use crate::text::Integer;
use std::io::{BufRead, BufReader, Read, StdinLock};
use std::ops::{Deref, DerefMut, RangeInclusive};

/// Standard input, where `input!` reads unless it is told otherwise. It holds the token it lent last.
#[derive(Default)]
pub struct Stdin(String);

impl Source<StdinLock<'static>> for Stdin {
    #[cfg(solo_checked)]
    const IS_STDIN: bool = true;

    fn next_token(&mut self) -> Option<&str> {
        // No closure: in a bundle of edition 2018 it could not lend from `self`.
        match is_stdin_empty() {
            true => None,
            false => Some(self.next_token_unwrap()),
        }
    }

    fn is_empty(&mut self) -> bool {
        is_stdin_empty()
    }

    fn next_token_unwrap(&mut self) -> &str {
        self.0 = read_word("a word", |word| Some(word.to_owned()));
        &self.0
    }

    #[inline(always)]
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        read_word(expected, parse)
    }

    #[inline(always)]
    fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        read_integer(range)
    }

    fn rest_of_line(&mut self) -> String {
        read_line()
    }
}

impl<R: Read> Source<BufReader<R>> for Reader<R> {
    fn next_token(&mut self) -> Option<&str> {
        match or_fail(self.at_end()) {
            true => None,
            false => Some(self.next_token_unwrap()),
        }
    }

    fn is_empty(&mut self) -> bool {
        or_fail(self.at_end())
    }

    fn next_token_unwrap(&mut self) -> &str {
        or_fail(self.read_word())
    }

    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        let value = parse(or_fail(self.read_word()));
        or_fail(value.ok_or_else(|| self.unexpected(expected)))
    }

    #[inline(always)]
    fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        or_fail(self.read_int_in(range))
    }

    fn rest_of_line(&mut self) -> String {
        or_fail(self.read_any_line()).to_owned()
    }
}

#[inline(always)]
fn or_fail<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|error| fail(error))
}

impl<'a> From<&'a str> for Reader<&'a [u8]> {
    fn from(text: &'a str) -> Self {
        Reader::new(text.as_bytes())
    }
}

/// A [`Reader`] with the name and the type parameter that proconio's sources have.
pub struct LineSource<R>(Reader<R>);

impl<R: Read> LineSource<R> {
    /// Wraps `stream`.
    #[cfg_attr(
        solo_owns_stdin,
        doc = "Given std's handle, it reads as `input!` does."
    )]
    pub fn new(stream: R) -> Self {
        LineSource(Reader::new(stream))
    }
}

impl<'a> From<&'a str> for LineSource<BufReader<&'a [u8]>> {
    fn from(text: &'a str) -> Self {
        LineSource::new(BufReader::new(text.as_bytes()))
    }
}

impl<R> Deref for LineSource<R> {
    type Target = Reader<R>;
    fn deref(&self) -> &Reader<R> {
        &self.0
    }
}

impl<R> DerefMut for LineSource<R> {
    fn deref_mut(&mut self) -> &mut Reader<R> {
        &mut self.0
    }
}

/// The methods of a source that hands every call on to the one that it dereferences to.
macro_rules! hand_on {
    () => {
        fn next_token(&mut self) -> Option<&str> {
            (**self).next_token()
        }

        fn is_empty(&mut self) -> bool {
            Source::is_empty(&mut **self)
        }

        fn next_token_unwrap(&mut self) -> &str {
            (**self).next_token_unwrap()
        }

        fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
            (**self).word(expected, parse)
        }

        #[inline(always)]
        fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
            (**self).integer(range)
        }

        fn rest_of_line(&mut self) -> String {
            (**self).rest_of_line()
        }
    };
}

impl<R: Read> Source<R> for LineSource<R> {
    hand_on!();
}

impl<R: BufRead, S: Source<R>> Source<R> for &mut S {
    #[cfg(solo_checked)]
    const IS_STDIN: bool = S::IS_STDIN;

    hand_on!();
}
