//! The problem, in your own words.

use engine::{input, output};

fn main() {
    input! { n: usize, values: [i64; n] }
    output!(values);
}
