//! `kind in range`.

use super::Source;
use crate::marker::{Isize1, Usize1};
use crate::text::Integer;
use std::io::BufRead;
use std::ops::{Range, RangeInclusive, Sub};

/// What may stand for a range: `a..=b`, `a..b`, or one `usize` alone.
pub trait Bounds<T> {
    /// The same values.
    fn inclusive(self) -> RangeInclusive<T>;
}

impl<T> Bounds<T> for RangeInclusive<T> {
    #[inline(always)]
    fn inclusive(self) -> Self {
        self
    }
}

impl<T: Integer + Sub<Output = T> + From<bool>> Bounds<T> for Range<T> {
    #[inline(always)]
    fn inclusive(self) -> RangeInclusive<T> {
        match self.start < self.end {
            true => self.start..=self.end - true.into(),
            false => true.into()..=false.into(),
        }
    }
}

impl Bounds<usize> for usize {
    fn inclusive(self) -> RangeInclusive<usize> {
        self..=self
    }
}

/// A kind that may come before `in`. The range is one of `Text`, as the statement has it.
pub trait Bounded<Text> {
    /// Reads a value whose text must lie in `range`.
    fn read_in<R: BufRead, S: Source<R>>(source: &mut S, range: impl Bounds<Text>) -> Text;
}

impl<T: Integer> Bounded<T> for T {
    #[inline(always)]
    fn read_in<R: BufRead, S: Source<R>>(source: &mut S, range: impl Bounds<T>) -> T {
        let range = range.inclusive();
        #[cfg(solo_checked)]
        crate::checked::draw_integer(S::IS_STDIN, crate::random::ends(range.clone()));
        source.integer(range)
    }
}

impl Bounded<usize> for Usize1 {
    #[inline(always)]
    fn read_in<R: BufRead, S: Source<R>>(source: &mut S, range: impl Bounds<usize>) -> usize {
        let (least, most) = range.inclusive().into_inner();
        usize::read_in(source, least.max(1)..=most) - 1
    }
}

impl Bounded<isize> for Isize1 {
    #[inline(always)]
    fn read_in<R: BufRead, S: Source<R>>(source: &mut S, range: impl Bounds<isize>) -> isize {
        let (least, most) = range.inclusive().into_inner();
        isize::read_in(source, least.max(isize::MIN + 1)..=most) - 1
    }
}

impl Bounded<f64> for f64 {
    fn read_in<R: BufRead, S: Source<R>>(source: &mut S, range: impl Bounds<f64>) -> f64 {
        let range = range.inclusive();
        #[cfg(solo_checked)]
        crate::checked::draw_float(S::IS_STDIN, range.clone());
        source.word("a number in the declared range", |word| {
            word.parse().ok().filter(|value| range.contains(value))
        })
    }
}

impl Bounded<char> for char {
    fn read_in<R: BufRead, S: Source<R>>(source: &mut S, range: impl Bounds<char>) -> char {
        let range = range.inclusive();
        #[cfg(solo_checked)]
        crate::checked::draw_char(S::IS_STDIN, range.clone());
        source.word("a character in the declared range", |word| {
            word.parse().ok().filter(|value| range.contains(value))
        })
    }
}
