//! Reads the shape of input that its first argument names, and does nothing with it.

#![allow(unused_variables)]

use engine::marker::*;
use engine::random::Random;
use engine::source::{Readable, RuntimeReadable, Source};
use engine::{assume, input, is_stdin_empty};
use std::io::BufRead;

/// Generates through its declarations.
struct Query;

impl Readable for Query {
    type Output = ();
    fn read<R: BufRead, S: Source<R>>(source: &mut S) {
        input! { from &mut *source, kind: u8 in 1..=2 }
        if kind == 1 {
            input! { from source, value: i16 in -5..5 }
        } else {
            input! { from source, letter: char in 'x'..='z', share: f64 in 0.0..=0.5 }
        }
    }
}

/// Generates by hand.
struct Brackets(usize);

impl RuntimeReadable for Brackets {
    type Output = String;
    fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> String {
        String::read(source)
    }

    fn draw_text(&self, random: &mut Random) -> Option<String> {
        let mut text = String::new();
        for _ in 0..self.0 {
            text.insert_str(random.int(0..=text.len()), "()");
        }
        Some(text)
    }
}

fn main() {
    match &*std::env::args().nth(1).unwrap() {
        "ranges" => {
            input! {
                n: usize in 1..=300,
                wide: (i128 in i128::MIN..=i128::MAX, u64 in 0..=u64::MAX),
                rows: [(Usize1 in 1..=n, [engine::marker::Isize1 in -3..=3; 2]); n],
            }
        }
        "total" => {
            input! { tests: usize in 1..=150 }
            for _ in 0..tests {
                input! { n: with Total(3..=400), values: [u32 in 7..=1_000_000_000; n] }
            }
        }
        "letters" => {
            input! {
                (h, w): (usize in 1..=20, usize in 1..=20),
                grid: [with Letters(".#", w); h],
                word: with Letters("a-c+-", 2..=50),
            }
        }
        "orders" => {
            input! {
                n: usize in 0..=200,
                order: with Permutation(n),
                sorted: with Sorted(-50..=50, n),
                distinct: with Sorted(1..=200_u8, n).distinct(),
                spans: [with Interval(n); n],
            }
        }
        "tree" => {
            input! { n: usize in 1..=300, edges: with Tree(n).weighted(-9..=9) }
        }
        "graph" => {
            input! { n: usize in 1..=25, m: usize in 0..=300, edges: with Graph(n, m) }
        }
        "connected" => {
            input! {
                n: usize in 1..=25,
                m: usize in n - 1..=n * (n - 1) / 2,
                edges: with Graph(n, m).connected(),
            }
        }
        "own" => {
            input! { n: usize in 1..=30, queries: [Query; n], text: with Brackets(n) }
        }
        "cases" => {
            while !is_stdin_empty() {
                input! { one: u8 in 1..=9, other: u8 in 1..=9 }
                assume!(one != other);
            }
        }
        _ => unreachable!(),
    }
}
