//! Kinds for `input!` that say how to read, where the type alone does not.

pub use crate::source::runtime::Word;
pub use crate::source::shapes::{Graph, Interval, Letters, Permutation, Sorted, Total, Tree};
use crate::source::{Readable, Source};

/// A token, as a `Vec<char>`.
pub enum Chars {}

impl Readable for Chars {
    type Output = Vec<char>;
    fn read<R, S: Source<R>>(source: &mut S) -> Vec<char> {
        source.word("a word", |word| match word.is_ascii() {
            true => Some(word.bytes().map(char::from).collect()),
            false => Some(word.chars().collect()),
        })
    }
}

/// A token, as a `Vec<u8>`.
pub enum Bytes {}

impl Readable for Bytes {
    type Output = Vec<u8>;
    fn read<R, S: Source<R>>(source: &mut S) -> Vec<u8> {
        source.word("a word", |word| Some(word.into()))
    }
}

/// The rest of the line, or the next line if a token has just ended this one, as a `String`. It
/// keeps its spaces, and may be empty.
pub enum Line {}

impl Readable for Line {
    type Output = String;
    fn read<R, S: Source<R>>(source: &mut S) -> String {
        source.rest_of_line()
    }
}

/// An index that counts from 1, as a `usize` that counts from 0.
pub enum Usize1 {}

impl Readable for Usize1 {
    type Output = usize;
    #[inline(always)]
    fn read<R, S: Source<R>>(source: &mut S) -> usize {
        source.integer(1..=usize::MAX) - 1
    }
}

/// An `isize`, less one.
pub enum Isize1 {}

impl Readable for Isize1 {
    type Output = isize;
    #[inline(always)]
    fn read<R, S: Source<R>>(source: &mut S) -> isize {
        source.integer(isize::MIN + 1..=isize::MAX) - 1
    }
}
