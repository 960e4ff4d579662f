//! Hanoi VII (HDOJ 1997): each case gives a number of disks, at most 64, and then for each of the
//! pegs A, B and C a count and its disks, bottom first. Print whether the shortest way to carry
//! the tower from A to C passes through that position.

use engine::hanoi::Position;
use engine::{fail, input};

const MAX_DISKS: u8 = 64;

fn main() {
    input! { cases: u64 }
    for case in 1..=cases {
        input! { disks: u8 in 0..=MAX_DISKS }
        let stacks = [(); 3].map(|()| {
            input! { count: u8 in 0..=disks, stack: [u8 in 1..=disks; count] }
            stack
        });
        match Position::new(disks, &stacks) {
            Ok(position) => println!("{}", position.occurs_by_descent()),
            Err(error) => fail(format!("case {case}: {error}")),
        }
    }
}
