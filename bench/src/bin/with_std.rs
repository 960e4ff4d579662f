//! The workloads, with `read_to_string`, `parse` and `BufWriter`; and `read` alone.

use std::fmt::{Debug, Display};
use std::io::{BufWriter, Read, Write, read_to_string, stdin, stdout};
use std::str::FromStr;

fn input() -> String {
    read_to_string(stdin()).unwrap()
}

/// The values after the count.
fn values<T: FromStr<Err: Debug>>(text: &str) -> impl Iterator<Item = T> {
    (text.split_ascii_whitespace().skip(1)).map(|token| token.parse().unwrap())
}

fn print_lines(values: impl Iterator<Item: Display>) {
    let mut output = BufWriter::new(stdout().lock());
    for value in values {
        writeln!(output, "{value}").unwrap();
    }
    output.flush().unwrap();
}

fn aplusb() {
    let text = input();
    let mut terms = values::<u64>(&text);
    print_lines(std::iter::from_fn(|| Some(terms.next()? + terms.next()?)));
}

fn signed() {
    println!("{}", values::<i64>(&input()).sum::<i64>());
}

fn small() {
    println!("{}", values::<u32>(&input()).map(u64::from).sum::<u64>());
}

fn words() {
    let text = input();
    let words = text.split_ascii_whitespace().skip(1);
    println!("{}", words.map(bench::weigh).sum::<usize>());
}

fn floats() {
    println!("{:.6}", values::<f64>(&input()).sum::<f64>());
}

fn write() {
    print_lines(bench::mixed_integers(input().trim().parse().unwrap()));
}

fn read() {
    let mut buffer = vec![0; 1 << 16];
    while stdin().read(&mut buffer).unwrap() > 0 {}
}

fn main() {
    bench::dispatch!(aplusb, signed, small, words, floats, write, read);
}
