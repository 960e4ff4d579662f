//! Many A + B with `output!`, and the standard `println!` in a branch that is never taken.

use engine::many_aplusb::MAX_TERM;
use engine::{input, output};

fn main() {
    input! { pairs: u64 }
    for _ in 0..pairs {
        input! { first: u64 in 0..=MAX_TERM, second: u64 in 0..=MAX_TERM }
        match first + second {
            0 => println!("0"),
            sum => output!(sum),
        }
    }
}
