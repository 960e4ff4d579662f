//! Hanoi VII (HDOJ 1997): each case gives a number of disks, at most 64, and then for each of the
//! pegs A, B and C a count and its disks, bottom first. Print whether the shortest way to carry
//! the tower from A to C passes through that position.

use engine::hanoi::Position;
use engine::io;

const MAX_DISKS: u8 = 64;

fn main() {
    io::run(|input, output| {
        for case in 1..=input.read_int::<u64>()? {
            let disks = input.read_int_in(0..=MAX_DISKS)?;
            let mut stacks = [Vec::new(), Vec::new(), Vec::new()];
            for stack in &mut stacks {
                for _ in 0..input.read_int_in(0..=disks)? {
                    stack.push(input.read_int_in(1..=disks)?);
                }
            }
            let position =
                Position::new(disks, &stacks).map_err(|error| format!("case {case}: {error}"))?;
            let occurs = position.occurs_by_descent();
            output.write_text(if occurs { "true\n" } else { "false\n" })?;
        }
        Ok(())
    });
}
