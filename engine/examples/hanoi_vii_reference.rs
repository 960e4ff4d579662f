//! Hanoi VII, by playing every move.

mod support;

use support::hanoi::{naive_positions, Stacks};

fn main() {
    engine::io::run(|input, output| {
        for _ in 0..input.read_int::<u64>()? {
            let disks = input.read_int_in(0..=20)?;
            let mut stacks = Stacks::default();
            for stack in &mut stacks {
                let count = input.read_int()?;
                *stack = input.read_vec(count)?;
            }
            output.write_line([naive_positions(disks).contains(&stacks).to_string()])?;
        }
        Ok(())
    });
}
