//! Tower of Hanoi (CSES 2165): carry a tower of at most 16 disks from peg 1 to peg 3 in the fewest
//! moves. Print their number, then the two pegs of each.

use engine::hanoi::shortest_solution;
use engine::io;

fn main() {
    io::run(|input, output| {
        let moves = shortest_solution(input.read_int_in(1..=16)?);
        output.write_line([moves.len()])?;
        for step in moves {
            output.write_line([step.from, step.to].map(|peg| peg as u8 + 1))?;
        }
        Ok(())
    });
}
