//! Shortest Path, by relaxing every edge until nothing improves.

mod support;

use support::graph::Query;

fn main() {
    engine::io::run(|input, output| match Query::read(input)?.naive_path() {
        None => output.write_line([-1]),
        Some((distance, vertices)) => {
            output.write_line([distance, vertices.len() as u64 - 1])?;
            (vertices.windows(2)).try_for_each(|step| output.write_line(step))
        }
    });
}
