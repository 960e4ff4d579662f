//! Many A + B (Library Checker): given up to a million pairs of numbers from 0 to 10^18, print the
//! sum of each pair.

use engine::io;
use engine::many_aplusb::{sum, MAX_TERM};

fn main() {
    io::run(|input, output| {
        for _ in 0..input.read_int::<u64>()? {
            let first = input.read_int_in(0..=MAX_TERM)?;
            let second = input.read_int_in(0..=MAX_TERM)?;
            output.write_int(sum(first, second))?;
            output.write_text("\n")?;
        }
        Ok(())
    });
}
