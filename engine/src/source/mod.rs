//! How `input!` reads a value of your own, and how it reads from elsewhere than standard input.

pub(crate) mod runtime;

use crate::io::{self, Reader};
use crate::stdin::{fail, read_integer, read_word};
use crate::text::Integer;
pub use runtime::RuntimeReadable;
use std::io::{BufRead, BufReader, Read, StdinLock};
use std::{ops::RangeInclusive, str::FromStr};

/// Where tokens come from: [`Stdin`], or a [`Reader`]. Bad input ends the program, as [`fail`] does.
///
/// `R` serves only to give [`Readable`] the signature that it has in proconio.
pub trait Source<R> {
    /// Reads a token through `parse`. If that refuses it, the error says what was `expected`.
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T;

    /// Reads an integer that must lie in `range`.
    fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T;

    /// Reads a token.
    fn next_token_unwrap(&mut self) -> String {
        self.word("a word", |word| Some(word.to_owned()))
    }

    /// Lets `from` take a source, or a reference to one.
    #[doc(hidden)]
    fn reborrow(&mut self) -> &mut Self {
        self
    }
}

/// A type that `input!` can read. Every [`FromStr`] type is one, and takes one token.
///
/// ```
/// use engine::source::{once::OnceSource, Readable, Source};
/// use engine::{input, marker::Usize1};
/// use std::io::BufRead;
///
/// struct Edge(usize, usize);
///
/// impl Readable for Edge {
///     type Output = Edge;
///     fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Edge {
///         input! { from source, tail: Usize1, head: Usize1 }
///         Edge(tail, head)
///     }
/// }
///
/// input! { from OnceSource::from("3 5"), Edge(tail, head): Edge }
/// assert_eq!((tail, head), (2, 4));
/// ```
pub trait Readable {
    /// What the variable gets. For a marker, this is another type.
    type Output;
    /// Reads one value.
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output;
}

impl<T: FromStr> Readable for T {
    type Output = T;
    #[inline]
    fn read<R, S: Source<R>>(source: &mut S) -> T {
        source.word("a value of the declared type", |word| word.parse().ok())
    }
}

/// Reads a `T` for the macros. An inherent function wins over a trait's, so integers get the fast
/// parser although they are `FromStr` too.
#[doc(hidden)]
pub struct Kind<T>(T);

impl<T: Integer> Kind<T> {
    #[inline(always)]
    pub fn read<R>(source: &mut impl Source<R>) -> T {
        source.integer(T::RANGE)
    }
}

impl<T: Readable> Readable for Kind<T> {
    type Output = T::Output;
    fn read<R: BufRead, S: Source<R>>(source: &mut S) -> T::Output {
        T::read(source)
    }
}

/// Collects an array for the macros. A wild length reserves only so much, and fails where the
/// input ends.
#[doc(hidden)]
#[inline]
pub fn collect<T>(values: impl Iterator<Item = T>) -> Vec<T> {
    const MOST_RESERVED: usize = 1 << 20;
    let mut array = Vec::with_capacity(values.size_hint().0.min(MOST_RESERVED));
    values.for_each(|value| array.push(value));
    array
}

/// Standard input, where `input!` reads unless it is told otherwise.
pub struct Stdin;

impl Source<StdinLock<'static>> for Stdin {
    #[inline(always)]
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        read_word(expected, parse)
    }

    #[inline(always)]
    fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        read_integer(range)
    }
}

impl<R: Read> Source<BufReader<R>> for Reader<R> {
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        let value = parse(or_fail(self.read_word()));
        or_fail(value.ok_or_else(|| self.unexpected(expected)))
    }

    #[inline(always)]
    fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        or_fail(self.read_int_in(range))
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

/// proconio's name for a [`Reader`], which suits every use.
pub mod auto {
    pub use crate::io::Reader as AutoSource;
}

/// proconio's name for a [`Reader`], which never reads further ahead than it can without waiting.
pub mod line {
    pub use crate::io::Reader as LineSource;
}

/// proconio's name for a [`Reader`] of input that is all there.
pub mod once {
    pub use crate::io::Reader as OnceSource;
}
