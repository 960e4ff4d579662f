//! How `input!` reads a value of your own, and how it reads from elsewhere than standard input.

mod bounds;
pub(crate) mod runtime;
pub(crate) mod shapes;
mod streams;

use crate::random::Random;
use crate::stdin::fail;
use crate::text::Integer;
pub use bounds::{Bounded, Bounds};
#[doc(hidden)]
pub use runtime::read_with;
pub use runtime::RuntimeReadable;
pub use shapes::Edges;
use std::{io::BufRead, ops::RangeInclusive, str::FromStr};
pub use streams::Stdin;

/// Where tokens come from: [`Stdin`], a [`Reader`](crate::io::Reader), or a type of your own that
/// has the first two methods. Bad input ends the program, as [`fail`] does.
///
/// `R` serves only to give [`Readable`] the signature that it has in proconio.
pub trait Source<R> {
    /// Whether the checked build may draw what this reads.
    #[cfg(solo_checked)]
    #[doc(hidden)]
    const IS_STDIN: bool = false;

    /// Reads a token, unless the input has ended.
    fn next_token(&mut self) -> Option<&str>;

    /// Whether only blanks remain.
    fn is_empty(&mut self) -> bool;

    /// Reads a token.
    fn next_token_unwrap(&mut self) -> &str {
        (self.next_token()).unwrap_or_else(|| fail("the input has ended"))
    }

    /// Reads a token through `parse`. If that refuses it, the error says what was `expected`.
    fn word<T>(&mut self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> T {
        let word = self.next_token_unwrap();
        parse(word).unwrap_or_else(|| fail(format!("expected {expected}, found {word:?}")))
    }

    /// Reads an integer that must lie in `range`.
    fn integer<T: Integer>(&mut self, range: RangeInclusive<T>) -> T {
        let parse = |word: &str| word.parse().ok().filter(|n| range.contains(n));
        self.word("an integer in the declared range", parse)
    }

    /// Reads a [`Line`](crate::marker::Line).
    fn rest_of_line(&mut self) -> String {
        fail("this source has tokens, and no lines")
    }
}

/// What follows `from`: a source, or a reference to one. That gets no second reference around it,
/// or a kind that holds itself would need a type without end.
#[doc(hidden)]
pub struct Lent<T>(pub T);

impl<S> Lent<&mut S> {
    pub fn reborrow(&mut self) -> &mut S {
        self.0
    }
}

#[doc(hidden)]
pub trait Reborrow<S> {
    fn reborrow(&mut self) -> &mut S;
}

impl<S> Reborrow<S> for Lent<S> {
    fn reborrow(&mut self) -> &mut S {
        &mut self.0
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

    /// Text for `read` to read under `cargo solo stress`. A kind that reads through `input!` with
    /// bounds needs none. No submission holds this method.
    fn draw_text(_random: &mut Random) -> Option<String> {
        None
    }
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
        #[cfg(solo_checked)]
        crate::checked::draw_own(S::IS_STDIN, &T::draw_text);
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
    #[cfg(solo_checked)]
    let values = crate::checked::Array::enter(values.size_hint().0).around(values);
    values.for_each(|value| array.push(value));
    array
}

/// proconio's name for a source that suits every use.
pub mod auto {
    pub use super::streams::LineSource as AutoSource;
}

/// proconio's name for a source that never reads further ahead than it can without waiting.
pub mod line {
    pub use super::streams::LineSource;
}

/// proconio's name for a source of input that is all there.
pub mod once {
    pub use super::streams::LineSource as OnceSource;
}
