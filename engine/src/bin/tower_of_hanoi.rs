//! Tower of Hanoi (CSES 2165): carry a tower of at most 16 disks from peg 1 to peg 3 in the fewest
//! moves. Print their number, then the two pegs of each.

use engine::hanoi::shortest_solution;
use engine::{input, stdout::print_integer};

fn main() {
    input! { disks: u32 in 1..=16 }
    let moves = shortest_solution(disks);
    print_integer(moves.len(), "\n");
    for step in moves {
        print_integer(step.from as u8 + 1, " ");
        print_integer(step.to as u8 + 1, "\n");
    }
}
