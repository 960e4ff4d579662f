//! The Tower of Hanoi, by recursion.

mod support;

fn main() {
    engine::io::run(|input, output| {
        let moves = support::hanoi::naive_moves(input.read_int_in(1..=16)?, 0, 2);
        output.write_line([moves.len()])?;
        (moves.iter()).try_for_each(|[from, to]| output.write_line([from + 1, to + 1]))
    });
}
