//! Shortest Path (Library Checker): the input is the numbers of vertices and edges, a source and a
//! target, then each directed edge with its weight. Print `-1` if the target cannot be reached.
//! Otherwise print the length and the number of edges of a shortest path, then those edges.

use engine::graph::{shortest_path, Edge, Graph};
use engine::io;

const MAX_SIZE: u32 = 500_000;
const MAX_WEIGHT: u32 = 1_000_000_000;

fn main() {
    io::run(|input, output| {
        let vertices = input.read_int_in(1..=MAX_SIZE)?;
        let edge_count = input.read_int_in(0..=MAX_SIZE)?;
        let source = input.read_int_in(0..=vertices - 1)?;
        let target = input.read_int_in(0..=vertices - 1)?;
        let mut edges = Vec::with_capacity(edge_count as usize);
        for _ in 0..edge_count {
            edges.push(Edge {
                from: input.read_int_in(0..=vertices - 1)?,
                to: input.read_int_in(0..=vertices - 1)?,
                weight: input.read_int_in(0..=MAX_WEIGHT)?,
            });
        }
        match shortest_path(&Graph::new(vertices, &edges), source, target) {
            None => output.write_text("-1\n"),
            Some(path) => {
                let mut steps = path.vertices.windows(2);
                output.write_line([path.distance, steps.len() as u64])?;
                steps.try_for_each(|step| output.write_line(step))
            }
        }
    });
}
