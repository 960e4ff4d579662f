//! Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Graph, Vertex};

/// A path that visits no vertex twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// The sum of its weights.
    pub distance: u64,
    /// From the source to the target, both included.
    pub vertices: Vec<Vertex>,
}

/// A shortest path from `source` to `target`, if there is any path, in O(n + m log m).
///
/// # Panics
/// If `source` is not a vertex of the graph.
pub fn shortest_path(graph: &Graph, source: Vertex, target: Vertex) -> Option<Path> {
    let mut distances = vec![u64::MAX; graph.vertex_count()];
    let mut parents = vec![source; graph.vertex_count()];
    let mut queue = BinaryHeap::from([Reverse((0, source))]);
    distances[source as usize] = 0;
    while let Some(Reverse((distance, vertex))) = queue.pop() {
        if vertex == target {
            let parent = |&child: &Vertex| (child != source).then_some(parents[child as usize]);
            let mut vertices: Vec<_> = std::iter::successors(Some(target), parent).collect();
            vertices.reverse();
            return Some(Path { distance, vertices });
        }
        if distance > distances[vertex as usize] {
            continue;
        }
        for edge in graph.edges_from(vertex) {
            let through = distance + u64::from(edge.weight);
            if through < distances[edge.to as usize] {
                distances[edge.to as usize] = through;
                parents[edge.to as usize] = vertex;
                queue.push(Reverse((through, edge.to)));
            }
        }
    }
    None
}
