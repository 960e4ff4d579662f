//! Prints the length of a round trip as its score. It is called as `CMD INPUT OUTPUT`, and any
//! exit but 0 rejects the output.

use std::fs::File;

use engine::io::Reader;
use engine::{fail, input};

fn main() {
    let open = |at| match std::env::args_os().nth(at).map(File::open) {
        Some(Ok(file)) => Reader::new(file),
        _ => fail("expected two files: INPUT OUTPUT"),
    };
    let (mut problem, mut output) = (open(1), open(2));
    input! { from &mut problem, n: usize, points: [(i64, i64); n] }

    let (mut trip, mut is_visited) = (Vec::new(), vec![false; n]);
    for _ in 0..n {
        input! { from &mut output, number: usize in 1..=n }
        if std::mem::replace(&mut is_visited[number - 1], true) {
            fail(format!("point {number} is visited twice"));
        }
        trip.push(points[number - 1]);
    }
    if !matches!(output.at_end(), Ok(true)) {
        fail("the output goes on after the last point");
    }
    let legs = trip.iter().zip(trip.iter().cycle().skip(1));
    let length: i64 = legs
        .map(|(from, to)| (from.0 - to.0).abs() + (from.1 - to.1).abs())
        .sum();
    println!("Score = {length}");
}
