//! Shortest Path (Library Checker): the input is the numbers of vertices and edges, a source and a
//! target, then each directed edge with its weight. Print `-1` if the target cannot be reached.
//! Otherwise print the length and the number of edges of a shortest path, then those edges.

use engine::graph::{shortest_path, Edge, Graph};
use engine::{input, stdout::print_integer};

const MAX_SIZE: u32 = 500_000;
const MAX_WEIGHT: u32 = 1_000_000_000;

fn main() {
    input! { vertices: u32 in 1..=MAX_SIZE, edge_count: u32 in 0..=MAX_SIZE }
    let last = vertices - 1;
    input! { source: u32 in 0..=last, target: u32 in 0..=last }
    let read_edge = |_| {
        input! { from: u32 in 0..=last, to: u32 in 0..=last, weight: u32 in 0..=MAX_WEIGHT }
        Edge { from, to, weight }
    };
    let edges: Vec<_> = (0..edge_count).map(read_edge).collect();
    match shortest_path(&Graph::new(vertices, &edges), source, target) {
        None => print_integer(-1, "\n"),
        Some(path) => {
            print_integer(path.distance, " ");
            print_integer(path.vertices.len() - 1, "\n");
            for step in path.vertices.windows(2) {
                print_integer(step[0], " ");
                print_integer(step[1], "\n");
            }
        }
    }
}
