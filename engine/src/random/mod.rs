//! Seeded random values of the shapes that `input!` knows, for a generator or a kind of your own.
//!
//! ```
//! let mut random = engine::random::Random::new(7);
//! let n = random.int(2..=10);
//! assert_eq!(random.tree(n).len(), n - 1);
//! ```
//!
//! Indices count from 1, as a statement's do. A draw that nothing can meet panics.

mod graphs;
pub(crate) mod style;

use crate::source::Bounds;
use crate::text::Integer;
use std::collections::VecDeque;
use style::{Bits, Style};

/// A source of values. The same seed gives the same ones on every machine.
pub struct Random {
    pub(crate) bits: Bits,
    /// How single integers lean, and how those of a sequence do.
    pub(crate) singles: Style,
    pub(crate) values: Style,
    /// Which form every permutation, interval and graph takes; otherwise each takes any.
    pub(crate) form: Option<usize>,
    /// Choices to make before any are drawn, by lane.
    pub(crate) replay: Vec<VecDeque<i128>>,
    /// The choices made, if somebody wants them.
    pub(crate) made: Option<Vec<(Lane, i128)>>,
}

/// Choices of one meaning. Each lane is replayed by itself, so that an edit of one shifts no other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lane {
    Single,
    Value,
    Label,
    Parent,
    End,
    Turn,
    Order,
}

impl Random {
    /// Starts from `seed`.
    pub fn new(seed: u64) -> Random {
        Random {
            bits: Bits(seed),
            singles: Style::Uniform,
            values: Style::Uniform,
            form: None,
            replay: Vec::new(),
            made: None,
        }
    }

    /// For a generator, which is called as `CMD SEED SIZE`. Also returns the size, at least 1.
    pub fn from_args() -> (Random, usize) {
        let numbers: Vec<_> = std::env::args().skip(1).map(|word| word.parse()).collect();
        match numbers[..] {
            [Ok(seed), Ok(size)] => (Random::new(seed), narrow(size.clamp(1, usize::MAX as u64))),
            _ => crate::fail("expected two numbers: SEED SIZE"),
        }
    }

    /// An integer in `range`.
    pub fn int<T: Integer>(&mut self, range: impl Bounds<T>) -> T {
        let (least, most) = ends(range);
        narrow(self.single(least, most))
    }

    /// `count` integers in `range`.
    pub fn ints<T: Integer>(&mut self, range: impl Bounds<T>, count: usize) -> Vec<T> {
        let (least, most) = ends(range);
        let values = self.sequence(least, most, count);
        values.into_iter().map(narrow).collect()
    }

    /// One of `choices`.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.int(0..choices.len())].clone()
    }

    /// A word of `length` letters from `alphabet`, such as `"a-z"` or `".#"`.
    pub fn letters(&mut self, alphabet: &str, length: usize) -> String {
        let letters = spell_out(alphabet);
        let places = self.sequence(0, letters.len() as i128 - 1, length);
        places.into_iter().map(|at| letters[at as usize]).collect()
    }

    /// The numbers from 1 to `n`, in any order.
    pub fn permutation(&mut self, n: usize) -> Vec<usize> {
        let mut numbers: Vec<_> = (1..=n).collect();
        let form = self.form(6);
        self.rearrange(Lane::Value, &mut numbers, |bits, at| match form {
            0 => 0,
            1 => (n - 1).saturating_sub(2 * at),
            4 => 1,
            _ => bits.below(n - at),
        });
        numbers
    }

    /// A pair with `1 <= l <= r <= n`.
    pub fn interval(&mut self, n: usize) -> (usize, usize) {
        let (first, second) = match self.form(8) {
            0 => (1, n),
            _ => (self.end(n), self.end(n)),
        };
        let [first, second] = [first, second].map(|end| self.index(Lane::End, 1, n, end));
        (first.min(second), first.max(second))
    }

    /// `count` integers in `range`, none less than the one before.
    pub fn sorted<T: Integer>(&mut self, range: impl Bounds<T>, count: usize) -> Vec<T> {
        let (least, most) = ends(range);
        let values = self.rising(least, most, count, false);
        values.into_iter().map(narrow).collect()
    }

    /// `count` integers in `range`, each greater than the one before.
    pub fn distinct<T: Integer>(&mut self, range: impl Bounds<T>, count: usize) -> Vec<T> {
        let (least, most) = ends(range);
        let values = self.rising(least, most, count, true);
        values.into_iter().map(narrow).collect()
    }

    pub(crate) fn single(&mut self, least: i128, most: i128) -> i128 {
        let proposal = self.singles.propose(&mut self.bits, least, most, (0, 1));
        self.choose(Lane::Single, least, most, proposal)
    }

    /// The value at `place.0` of `place.1` in a sequence.
    pub(crate) fn value(&mut self, least: i128, most: i128, place: (usize, usize)) -> i128 {
        let proposal = self.values.propose(&mut self.bits, least, most, place);
        self.choose(Lane::Value, least, most, proposal)
    }

    pub(crate) fn sequence(&mut self, least: i128, most: i128, count: usize) -> Vec<i128> {
        let value = |at| self.value(least, most, (at, count));
        (0..count).map(value).collect()
    }

    pub(crate) fn rising(
        &mut self,
        least: i128,
        most: i128,
        count: usize,
        is_strict: bool,
    ) -> Vec<i128> {
        let mut values = self.sequence(least, most, count);
        values.sort_unstable();
        if is_strict && count > 0 {
            assert!(span(least, most) >= count as u128 - 1, "too few values");
            for at in 0..count {
                let floor = at.checked_sub(1).map_or(least, |before| values[before] + 1);
                values[at] = values[at].clamp(floor, most - (count - 1 - at) as i128);
            }
        }
        values
    }

    /// Every choice ends here. Whatever is replayed or proposed, the result is in the range.
    pub(crate) fn choose(&mut self, lane: Lane, least: i128, most: i128, proposal: i128) -> i128 {
        assert!(least <= most, "no value is in {least}..={most}");
        let replayed = self.replay.get_mut(lane as usize);
        let value = match replayed.and_then(VecDeque::pop_front) {
            Some(value) => value,
            None if self.values == Style::Simplest => 0,
            None => proposal,
        };
        let value = value.clamp(least, most);
        if let Some(made) = &mut self.made {
            made.push((lane, value));
        }
        value
    }

    fn index(&mut self, lane: Lane, least: usize, most: usize, proposal: usize) -> usize {
        self.choose(lane, least as i128, most as i128, proposal as i128) as usize
    }

    /// A proposal from 1 to `n`, which leans as the values do.
    fn end(&mut self, n: usize) -> usize {
        let place = (self.bits.below(n), n.max(1));
        self.values
            .propose(&mut self.bits, 1, n as i128, place)
            .max(1) as usize
    }

    fn form(&mut self, count: usize) -> usize {
        self.form.unwrap_or_else(|| self.bits.below(count)) % count
    }

    /// Swaps each item with the one that lies `reach(bits, its index)` further on.
    fn rearrange<T>(
        &mut self,
        lane: Lane,
        items: &mut [T],
        reach: impl Fn(&mut Bits, usize) -> usize,
    ) {
        for at in 0..items.len().saturating_sub(1) {
            let proposal = reach(&mut self.bits, at);
            items.swap(at, at + self.index(lane, 0, items.len() - 1 - at, proposal));
        }
    }
}

/// The letters that `alphabet` stands for. A dash at either end is itself.
pub(crate) fn spell_out(alphabet: &str) -> Vec<char> {
    let (written, mut letters): (Vec<char>, _) = (alphabet.chars().collect(), Vec::new());
    let mut rest = &written[..];
    loop {
        rest = match rest {
            [first, '-', last, rest @ ..] if is_stretch(*first, *last) => {
                letters.extend(*first..=*last);
                rest
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                rest
            }
            [] => return letters,
        };
    }
}

/// Only letters and digits make a stretch, so that `"+-*/"` and `"+-?"` mean what they show.
fn is_stretch(first: char, last: char) -> bool {
    first <= last && first.is_alphanumeric() && last.is_alphanumeric()
}

/// How far `most` lies above `least`.
pub(crate) fn span(least: i128, most: i128) -> u128 {
    most.wrapping_sub(least) as u128
}

/// The ends of `range`. Nothing above `i128::MAX` is drawn.
pub(crate) fn ends<T: Integer>(range: impl Bounds<T>) -> (i128, i128) {
    let (least, most) = range.inclusive().into_inner();
    (widen(least), widen(most))
}

pub(crate) fn widen<T: Integer>(value: T) -> i128 {
    match TryInto::<i64>::try_into(value) {
        Ok(small) => small.into(),
        Err(_) => value.to_string().parse().unwrap_or(i128::MAX),
    }
}

fn narrow<T: Integer>(value: impl Into<i128>) -> T {
    let value = value.into();
    let small = i64::try_from(value)
        .ok()
        .and_then(|it| T::try_from(it).ok());
    (small.or_else(|| value.to_string().parse().ok())).expect("it was drawn within its type")
}
