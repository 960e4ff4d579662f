//! Many A + B (Library Checker): print the sum of each of up to a million pairs of numbers.

use engine::many_aplusb::{sum, MAX_TERM};
use engine::{input, stdout::print_integer};

fn main() {
    input! { pairs: u32 in 0..=1_000_000 }
    for _ in 0..pairs {
        input! { first: u64 in 0..=MAX_TERM, second: u64 in 0..=MAX_TERM }
        print_integer(sum(first, second), "\n");
    }
}
