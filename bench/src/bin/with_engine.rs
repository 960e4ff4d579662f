//! The workloads, with the engine. Many A + B is its submission instead.

use engine::io;

fn signed() {
    io::run(|input, output| {
        let mut sum = 0;
        for _ in 0..input.read_int::<usize>()? {
            sum += input.read_int::<i64>()?;
        }
        output.write_line([sum])
    });
}

fn small() {
    io::run(|input, output| {
        let mut sum = 0;
        for _ in 0..input.read_int::<usize>()? {
            sum += u64::from(input.read_int::<u32>()?);
        }
        output.write_line([sum])
    });
}

fn words() {
    io::run(|input, output| {
        let mut sum = 0;
        for _ in 0..input.read_int::<usize>()? {
            sum += bench::weigh(input.read_word()?);
        }
        output.write_line([sum])
    });
}

fn floats() {
    io::run(|input, output| {
        let mut sum = 0.0;
        for _ in 0..input.read_int::<usize>()? {
            sum += input.read_float()?;
        }
        output.write_float(sum, 6)?;
        output.write_text("\n")
    });
}

fn write() {
    io::run(|input, output| {
        for value in bench::mixed_integers(input.read_int()?) {
            output.write_line([value])?;
        }
        Ok(())
    });
}

fn main() {
    bench::dispatch!(signed, small, words, floats, write);
}
