//! Kinds that state a rule of the input. A submission only reads them; the checked build holds the
//! input to the rule, or draws one that meets it.

use super::{collect, Bounds, RuntimeReadable, Source};
#[cfg(solo_checked)]
use crate::checked::shapes as checked;
use crate::text::Integer;
use std::{io::BufRead, ops::RangeInclusive};

/// A `usize` in the range, all of whose reads add up to at most its end: `n: with Total(1..=200_000)`.
pub struct Total(pub RangeInclusive<usize>);

impl RuntimeReadable for Total {
    type Output = usize;
    #[inline]
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> usize {
        #[cfg(solo_checked)]
        let key = checked::draw_total(S::IS_STDIN, &self.0);
        let value = source.integer(0..=usize::MAX);
        #[cfg(solo_checked)]
        checked::total(key, &self.0, value);
        value
    }
}

/// A word from an alphabet, as a `Vec<u8>`: `Letters("a-z", n)`, or `Letters(".#", 1..=100)`.
pub struct Letters<'a, Length>(pub &'a str, pub Length);

impl<Length: Bounds<usize>> RuntimeReadable for Letters<'_, Length> {
    type Output = Vec<u8>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Vec<u8> {
        let length = self.1.inclusive();
        if length == (0..=0) {
            return Vec::new();
        }
        #[cfg(solo_checked)]
        checked::draw_letters(S::IS_STDIN, self.0, &length);
        let word = source.word("a word", |word| Some(word.to_owned()));
        #[cfg(solo_checked)]
        checked::letters(self.0, &length, &word);
        word.into()
    }
}

/// The numbers from 1 to `n` in any order, each less one.
pub struct Permutation(pub usize);

impl RuntimeReadable for Permutation {
    type Output = Vec<usize>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Vec<usize> {
        #[cfg(solo_checked)]
        checked::draw_permutation(S::IS_STDIN, self.0);
        let indices = collect((0..self.0).map(|_| index(source)));
        #[cfg(solo_checked)]
        checked::permutation(&indices);
        indices
    }
}

/// Two numbers with `1 <= l <= r <= n`, each less one.
pub struct Interval(pub usize);

impl RuntimeReadable for Interval {
    type Output = (usize, usize);
    #[inline]
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> (usize, usize) {
        #[cfg(solo_checked)]
        checked::draw_interval(S::IS_STDIN, self.0);
        let ends = (index(source), index(source));
        #[cfg(solo_checked)]
        checked::interval(self.0, ends);
        ends
    }
}

/// What [`Sorted()`] makes.
pub struct Sorted<T> {
    pub(crate) range: RangeInclusive<T>,
    pub(crate) count: usize,
    #[cfg(solo_checked)]
    pub(crate) is_distinct: bool,
}

/// `count` integers in `range`, none less than the one before.
#[allow(non_snake_case)]
pub fn Sorted<T: Integer>(range: impl Bounds<T>, count: usize) -> Sorted<T> {
    Sorted {
        range: range.inclusive(),
        count,
        #[cfg(solo_checked)]
        is_distinct: false,
    }
}

impl<T> Sorted<T> {
    /// No two are equal.
    pub fn distinct(self) -> Self {
        Sorted {
            #[cfg(solo_checked)]
            is_distinct: true,
            ..self
        }
    }
}

impl<T: Integer> RuntimeReadable for Sorted<T> {
    type Output = Vec<T>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Vec<T> {
        #[cfg(solo_checked)]
        checked::draw_sorted(S::IS_STDIN, &self);
        let values = collect((0..self.count).map(|_| source.integer(self.range.clone())));
        #[cfg(solo_checked)]
        checked::sorted(&self, &values);
        values
    }
}

/// What [`Graph()`] and [`Tree`] make. `Weights` is `()` or a range.
pub struct Edges<Weights> {
    #[cfg(solo_checked)]
    rule: checked::GraphRule,
    count: usize,
    weights: Weights,
}

/// `edges` pairs of vertices, each less one, with no loop and no pair twice in either order.
#[allow(non_snake_case, unused_variables)]
pub fn Graph(vertices: usize, edges: usize) -> Edges<()> {
    Edges {
        #[cfg(solo_checked)]
        rule: checked::GraphRule::new(vertices, edges),
        count: edges,
        weights: (),
    }
}

/// The edges of a tree, as pairs of vertices, each less one.
#[allow(non_snake_case)]
pub fn Tree(vertices: usize) -> Edges<()> {
    Graph(vertices, vertices.saturating_sub(1)).connected()
}

impl<Weights> Edges<Weights> {
    /// Every vertex can be reached from every other.
    pub fn connected(self) -> Self {
        Edges {
            #[cfg(solo_checked)]
            rule: self.rule.connected(),
            ..self
        }
    }

    /// Each pair is followed by an integer in `range`, and is read as a triple.
    pub fn weighted<T: Integer>(self, range: impl Bounds<T>) -> Edges<RangeInclusive<T>> {
        Edges {
            #[cfg(solo_checked)]
            rule: self.rule,
            count: self.count,
            weights: range.inclusive(),
        }
    }
}

impl RuntimeReadable for Edges<()> {
    type Output = Vec<(usize, usize)>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        #[cfg(solo_checked)]
        self.rule.draw(S::IS_STDIN, None);
        let edges = collect((0..self.count).map(|_| (index(source), index(source))));
        #[cfg(solo_checked)]
        self.rule.check(&mut edges.iter().copied());
        edges
    }
}

impl<T: Integer> RuntimeReadable for Edges<RangeInclusive<T>> {
    type Output = Vec<(usize, usize, T)>;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output {
        #[cfg(solo_checked)]
        (self.rule).draw(S::IS_STDIN, Some(crate::random::ends(self.weights.clone())));
        let edge = |_| {
            (
                index(source),
                index(source),
                source.integer(self.weights.clone()),
            )
        };
        let edges = collect((0..self.count).map(edge));
        #[cfg(solo_checked)]
        (self.rule).check(&mut edges.iter().map(|edge| (edge.0, edge.1)));
        edges
    }
}

#[inline(always)]
fn index<R: BufRead>(source: &mut impl Source<R>) -> usize {
    source.integer(1..=usize::MAX) - 1
}
