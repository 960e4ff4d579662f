//! Positions of at most 12 disks: from the shortest solution, or a disk or two away from it.

mod support;

use support::hanoi::{naive_positions, stacks_of};

fn main() {
    support::generate(|random, size, output| {
        let cases = random.int(1..=size.min(10));
        output.write_line([cases])?;
        for _ in 0..cases {
            let disks = random.int(1..=size.min(12)) as u8;
            let positions = naive_positions(disks);
            let position = &positions[random.int(0..positions.len())];
            let peg_of = |disk| position.iter().position(|stack| stack.contains(&disk));
            let mut pegs: Vec<_> = (1..=disks).filter_map(peg_of).collect();
            for _ in 0..random.int(0..3) {
                pegs[random.int(0..usize::from(disks))] = random.int(0..3);
            }
            output.write_line([disks])?;
            for stack in stacks_of(&pegs) {
                output.write_line([stack.len() as u8].iter().chain(&stack))?;
            }
        }
        Ok(())
    });
}
