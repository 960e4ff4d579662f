//! Uses standard input and output in the way that its first argument names.

// A bundle drops the `allow` on the import that `read_value!` makes.
#![allow(unused_imports)]

use engine::marker::{Bytes, Chars, Isize1, Line, Usize1};
use engine::stdout::{Fixed, Joined};
use engine::{input, is_stdin_empty, output, read_value};
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::thread;

/// Reads a value of the kind that `letter` stands for, and prints it.
fn echo(letter: char) {
    match letter {
        'b' => output!(read_value!(u8)),
        'h' => output!(read_value!(i16)),
        'i' => output!(read_value!(i32)),
        'I' => output!(read_value!(u32)),
        'l' => output!(read_value!(i64)),
        'L' => output!(read_value!(u64)),
        'x' => output!(read_value!(i128)),
        'X' => output!(read_value!(u128)),
        '1' => output!(read_value!(Usize1)),
        '2' => output!(read_value!(Isize1)),
        'r' => output!(read_value!(u8 in 1..=6)),
        'f' => output!(read_value!(f64).to_bits()),
        'g' => output!(read_value!(f32).to_bits()),
        'c' => output!(read_value!(char)),
        's' => output!(read_value!(String)),
        'C' => output!(read_value!(Chars)),
        'B' => output!(String::from_utf8(read_value!(Bytes)).unwrap()),
        'a' => output!(read_value!([u8]).len()),
        'n' => output!(read_value!(Line)),
        'e' => output!(is_stdin_empty()),
        _ => unreachable!(),
    }
}

fn shapes() {
    let (word, row) = (String::from("é"), vec![3_u64, 1, 2]);
    output!(&mut -7);
    output!("YES", word, 'x', true, 0.25, Fixed(-2.0 / 3.0, 4),);
    output!((1, "a", 2.5_f32), row[1..], &row, [[0_u8; 0]; 0]);
    output!();
    output!(vec![vec![1, 2], vec![], vec![3]]);
    output!([['#', '.'], ['.', '#']]);
    output!(vec![(1, "a"), (2, "b")]);
    output!(
        Joined(row.iter().map(|value| value + 1), ","),
        Joined(0..0, ",")
    );
    output!(format_args!("{:>3}", 7));
}

/// It is not `Clone`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Peg(u8);

impl std::fmt::Display for Peg {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "#{}", self.0)
    }
}

fn others() {
    let (pegs, mut sum) = (vec![Peg(2), Peg(1)], 0);
    output!(Peg(1), pegs, pegs[1..], 'ß'.to_uppercase(), Joined(&pegs, ","));
    output!(BTreeSet::from([2, 1]), VecDeque::from([3, 4]), HashSet::from([5]));
    output!(vec![BTreeSet::from([2, 1]), BTreeSet::new()]);
    output!(pegs.iter().collect::<BTreeSet<_>>(), pegs.iter().rev());
    output!(1..=3, "ab".chars().rev(), "{", "}");
    output!((1..4).map(|value| {
        sum += value;
        (value, sum)
    }));
    output!(pegs.into_iter().skip(1));
    let mut stack = Vec::new();
    // Nothing has said yet what the stack holds.
    while stack.len() < 2 {
        if let Some(top) = stack.pop() {
            output!(top);
            output!(stack.pop().unwrap_or(top));
            break;
        }
        stack.push(9);
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let letters = arguments.get(2).map_or("", String::as_str).chars();
    match &*arguments[1] {
        "echo" => letters.for_each(echo),
        "repeat" => (letters.cycle().take_while(|_| !is_stdin_empty())).for_each(echo),
        // Every other value is a new thread's.
        "relay" => {
            while !is_stdin_empty() {
                thread::spawn(|| echo('l')).join().unwrap();
                echo('l');
            }
        }
        "scoped" => thread::scope(|scope| scope.spawn(|| letters.for_each(echo)).join().unwrap()),
        "quit" => {
            letters.for_each(echo);
            thread::spawn(|| std::process::exit(4)).join().unwrap()
        }
        "panic" => {
            letters.for_each(echo);
            panic!("on purpose");
        }
        "exit" => {
            letters.for_each(echo);
            std::process::exit(3);
        }
        "files" => {
            engine::use_files("milk.in", "milk.out");
            println!("first");
            letters.for_each(echo);
        }
        "reader" => {
            let mut reader = engine::io::Reader::new(std::io::stdin());
            while !reader.at_end().unwrap() {
                input! { from &mut reader, integer: i64 }
                output!(integer);
                output!(read_value!(from &mut reader, String));
                output!(read_value!(from &mut reader, f64).to_bits());
            }
        }
        "shapes" => shapes(),
        "others" => others(),
        _ => unreachable!(),
    }
}
