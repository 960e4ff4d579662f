//! For each shape, how it is drawn and how it is checked.

use super::drawing::Stream;
use super::lines::Layout;
use super::{if_wanted, refuse, with, State, Sum};
use crate::random::{ends, span, spell_out, style::Style, Lane, Random};
use crate::source::shapes::Sorted;
use crate::text::Integer;
use std::collections::HashSet;
use std::fmt::{Display, Write};
use std::ops::RangeInclusive;

/// A word counts as a value a letter up to this length, and then as one for every four.
const LONG_WORD: usize = 10_000;

impl State {
    fn draw_shape(
        &mut self,
        values: usize,
        layout: Layout,
        draw: impl FnOnce(&mut Random) -> String,
    ) {
        self.spend(values);
        let key = self.next_key();
        let text = self.with_random(key, |stream| draw(&mut stream.random));
        self.append(layout, text.trim_end());
    }

    fn sum(&mut self, key: u32) -> &mut Sum {
        let known = self.sums.iter().position(|sum| sum.key == key);
        let at = known.unwrap_or(self.sums.len());
        self.sums.extend(known.is_none().then_some(Sum {
            key,
            reads: 0,
            sum: 0,
        }));
        &mut self.sums[at]
    }
}

fn spaced(values: Vec<impl Display>) -> String {
    let mut text = String::new();
    for value in values {
        let _ = write!(text, "{value} ");
    }
    text
}

/// Returns the key of the sum, whether or not it draws.
pub fn draw_total(is_stdin: bool, range: &RangeInclusive<usize>) -> u32 {
    let (least, most) = ends(range.clone());
    with(|state| {
        let key = state.next_key();
        if !state.wants_text(is_stdin) {
            return key;
        }
        let &mut Sum { reads, sum, .. } = state.sum(key);
        let left = most - sum as i128;
        if left < least {
            state.give_up(format_args!(
                "needs {least} more, after a total of {sum} out of {most}"
            ));
        }
        state.spend(1);
        let drawing = state.drawing();
        let to_come = drawing.repeats.saturating_sub(reads).max(1) as i128;
        // Each read that may follow is left its least.
        let room = (left.min(drawing.plan.cap - sum as i128) - (to_come - 1) * least).max(least);
        let share = least + (room - least) / to_come;
        let is_large = drawing.plan.large > 0;
        let value = state.with_random(key, |Stream { random, .. }| {
            // A large run shares the total out evenly, unless its shapes are left to chance.
            let most = if is_large && random.form.is_some() {
                share
            } else {
                room
            };
            let proposal = random
                .singles
                .propose(&mut random.bits, least, most, (0, 1));
            random.choose(Lane::Single, least, room, proposal)
        });
        state.append(Layout::Number, &value.to_string());
        key
    })
}

pub fn total(key: u32, range: &RangeInclusive<usize>, value: usize) {
    let (least, most) = (range.start(), range.end());
    let sum = with(|state| {
        let sum = state.sum(key);
        (sum.reads, sum.sum) = (sum.reads + 1, sum.sum + value as u128);
        sum.sum
    });
    if !range.contains(&value) {
        refuse(&format_args!("is {value}, and not from {least} to {most}"));
    } else if sum > *most as u128 {
        refuse(&format_args!("adds up to {sum}, which is more than {most}"));
    }
}

pub fn draw_letters(is_stdin: bool, alphabet: &str, length: &RangeInclusive<usize>) {
    let (least, most) = ends(length.clone());
    if_wanted(is_stdin, |state| {
        if least > most || alphabet.is_empty() || alphabet.contains(char::is_whitespace) {
            state.give_up(format_args!(
                "allows no word of {length:?} letters from {alphabet:?}"
            ));
        }
        let (key, least) = (state.next_key(), least.max(1));
        let most = most.min(state.drawing().plan.cap.max(least));
        let length = match least == most {
            true => most,
            false => state.with_random(key, |stream| stream.random.single(least, most)),
        } as usize;
        state.spend(length.min(LONG_WORD + length / 4));
        let word = state.with_random(key, |Stream { random, .. }| {
            // Letters have no digits to vary, but a word may repeat itself.
            if matches!(random.values, Style::Round | Style::AnyLength) {
                let period = (1 + random.bits.below(4)).min(length);
                let (letters, mut unit) = (spell_out(alphabet), Vec::new());
                unit.resize_with(period, || random.bits.below(letters.len().min(3)) as i128);
                let last = letters.len() as i128 - 1;
                let letter = |at| random.choose(Lane::Value, 0, last, unit[at % period]);
                return (0..length)
                    .map(letter)
                    .map(|at| letters[at as usize])
                    .collect();
            }
            random.letters(alphabet, length)
        });
        state.append(Layout::Word, &word);
    });
}

pub fn letters(alphabet: &str, length: &RangeInclusive<usize>, word: &str) {
    let (count, least, most) = (word.chars().count(), length.start(), length.end());
    let mut allowed = spell_out(alphabet);
    allowed.sort_unstable();
    match word
        .chars()
        .find(|letter| allowed.binary_search(letter).is_err())
    {
        Some(letter) => refuse(&format_args!(
            "holds {letter:?}, which is not in {alphabet:?}"
        )),
        None if length.contains(&count) => {}
        None if least == most => refuse(&format_args!("has {count} letters, and not {most}")),
        None => refuse(&format_args!(
            "has {count} letters, and not {least} to {most}"
        )),
    }
}

pub fn draw_permutation(is_stdin: bool, n: usize) {
    if_wanted(is_stdin, |state| {
        state.draw_shape(n, Layout::Word, |random| spaced(random.permutation(n)))
    });
}

pub fn permutation(indices: &[usize]) {
    let (n, mut is_seen) = (indices.len(), vec![false; indices.len()]);
    for &index in indices {
        match is_seen
            .get_mut(index)
            .map(|seen| std::mem::replace(seen, true))
        {
            Some(false) => {}
            Some(true) => refuse(&format_args!("holds {} twice", index + 1)),
            None => refuse(&format_args!("holds {}, which is more than {n}", index + 1)),
        }
    }
}

pub fn draw_interval(is_stdin: bool, n: usize) {
    if_wanted(is_stdin, |state| {
        if n == 0 {
            state.give_up("is an interval of nothing");
        }
        state.draw_shape(2, Layout::Number, |random| {
            let (first, last) = random.interval(n);
            format!("{first} {last}")
        });
        // As a pair, it ends its line in an array.
        state.next_key();
    });
}

pub fn interval(n: usize, (first, last): (usize, usize)) {
    if first > last || last >= n {
        let (first, last) = (first + 1, last + 1);
        refuse(&format_args!(
            "is {first} {last}, which is no interval of 1 to {n}"
        ));
    }
}

pub fn draw_sorted<T: Integer>(is_stdin: bool, shape: &Sorted<T>) {
    draw_rising(
        is_stdin,
        ends(shape.range.clone()),
        shape.count,
        shape.is_distinct,
    );
}

fn draw_rising(is_stdin: bool, (least, most): (i128, i128), count: usize, is_strict: bool) {
    if_wanted(is_stdin && count > 0, |state| {
        if least > most || is_strict && span(least, most) < count as u128 - 1 {
            state.give_up(format_args!(
                "cannot have {count} such values from {least} to {most}"
            ));
        }
        state.draw_shape(count, Layout::Word, |random| {
            spaced(random.rising(least, most, count, is_strict))
        });
    });
}

pub fn sorted<T: Integer>(shape: &Sorted<T>, values: &[T]) {
    let is_wrong = |pair: &&[T]| pair[0] > pair[1] || shape.is_distinct && pair[0] == pair[1];
    if let Some(pair) = values.windows(2).find(is_wrong) {
        refuse(&format_args!("has {} after {}", pair[1], pair[0]));
    }
}

#[derive(Clone, Copy)]
pub struct GraphRule {
    vertices: usize,
    edges: usize,
    is_connected: bool,
}

impl GraphRule {
    pub fn new(vertices: usize, edges: usize) -> GraphRule {
        GraphRule {
            vertices,
            edges,
            is_connected: false,
        }
    }

    pub fn connected(mut self) -> GraphRule {
        self.is_connected = true;
        self
    }

    pub fn draw(self, is_stdin: bool, weights: Option<(i128, i128)>) {
        let (n, m) = (self.vertices, self.edges);
        if_wanted(is_stdin, |state| {
            let is_too_few = self.is_connected && m < n.saturating_sub(1);
            if is_too_few || m as u128 > n as u128 * n.saturating_sub(1) as u128 / 2 {
                state.give_up(format_args!("cannot have {m} edges between {n} vertices"));
            }
            if let Some((least, most)) = weights.filter(|(least, most)| least > most) {
                state.give_up(format_args!("has the empty range {least}..={most}"));
            }
            let values = m.saturating_mul(2 + usize::from(weights.is_some()));
            state.draw_shape(values, Layout::Lines, |random| {
                let edges = match self.is_connected {
                    true => random.connected_graph(n, m),
                    false => random.graph(n, m),
                };
                let mut text = String::new();
                for (at, (one, other)) in edges.into_iter().enumerate() {
                    let _ = match weights.map(|(least, most)| random.value(least, most, (at, m))) {
                        Some(weight) => writeln!(text, "{one} {other} {weight}"),
                        None => writeln!(text, "{one} {other}"),
                    };
                }
                text
            });
        });
    }

    pub fn check(self, edges: &mut dyn Iterator<Item = (usize, usize)>) {
        let n = self.vertices;
        if self.is_connected && self.edges < n.saturating_sub(1) {
            refuse(&"is not connected");
        }
        let mut seen = HashSet::with_capacity(self.edges);
        let mut leaders: Vec<_> = (0..if self.is_connected { n } else { 0 }).collect();
        let mut parts = leaders.len();
        for (one, other) in edges {
            let fault = match (one.min(other), one.max(other)) {
                (_, last) if last >= n => "with a vertex that it lacks",
                (first, last) if first == last => "which is a loop",
                pair if !seen.insert(pair) => "twice",
                _ => "",
            };
            if !fault.is_empty() {
                refuse(&format_args!(
                    "has the edge {} {} {fault}",
                    one + 1,
                    other + 1
                ));
            }
            if self.is_connected {
                let [one, other] = [one, other].map(|vertex| leader(&mut leaders, vertex));
                parts -= usize::from(one != other);
                leaders[one] = other;
            }
        }
        if parts > 1 {
            refuse(&"is not connected");
        }
    }
}

fn leader(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}
