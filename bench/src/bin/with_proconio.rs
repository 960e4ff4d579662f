//! The workloads, with proconio and its `fastout`.

use proconio::{fastout, input};

#[fastout]
fn aplusb() {
    input!(pairs: [(u64, u64)]);
    for (first, second) in pairs {
        println!("{}", first + second);
    }
}

fn signed() {
    input!(values: [i64]);
    println!("{}", values.iter().sum::<i64>());
}

fn small() {
    input!(values: [u32]);
    println!("{}", values.into_iter().map(u64::from).sum::<u64>());
}

fn words() {
    input!(words: [String]);
    println!(
        "{}",
        words.iter().map(|word| bench::weigh(word)).sum::<usize>()
    );
}

fn floats() {
    input!(values: [f64]);
    println!("{:.6}", values.iter().sum::<f64>());
}

#[fastout]
fn write() {
    input!(count: usize);
    for value in bench::mixed_integers(count) {
        println!("{value}");
    }
}

fn main() {
    bench::dispatch!(aplusb, signed, small, words, floats, write);
}
