//! The workloads, with the engine. Many A + B is its submission instead.

use engine::{input, marker::Word, output, stdout::Fixed};

fn signed() {
    input! { count: usize }
    let mut sum = 0;
    for _ in 0..count {
        input! { value: i64 }
        sum += value;
    }
    output!(sum);
}

fn small() {
    input! { count: usize }
    let mut sum = 0;
    for _ in 0..count {
        input! { value: u32 }
        sum += u64::from(value);
    }
    output!(sum);
}

fn words() {
    input! { count: usize }
    let mut sum = 0;
    for _ in 0..count {
        input! { weight: with Word("a word", |word| Some(bench::weigh(word))) }
        sum += weight;
    }
    output!(sum);
}

fn floats() {
    input! { count: usize }
    let mut sum = 0.0;
    for _ in 0..count {
        input! { value: f64 }
        sum += value;
    }
    output!(Fixed(sum, 6));
}

fn write() {
    input! { count: usize }
    for value in bench::mixed_integers(count) {
        output!(value);
    }
}

fn main() {
    bench::dispatch!(signed, small, words, floats, write);
}
