//! The problem, in your own words.

use engine::io;

fn main() {
    io::run(|input, output| {
        let count = input.read_int()?;
        let values: Vec<i64> = input.read_vec(count)?;
        output.write_line(&values)?;
        Ok(())
    });
}
