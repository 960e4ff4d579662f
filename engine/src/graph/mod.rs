//! Directed graphs with weights that are not negative.

mod dijkstra;

pub use dijkstra::{shortest_path, Path};

/// A vertex, numbered from 0.
pub type Vertex = u32;

/// A directed edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Where it starts.
    pub from: Vertex,
    /// Where it ends.
    pub to: Vertex,
    /// Its length.
    pub weight: u32,
}

/// A graph with each vertex's edges stored side by side. Loops and parallel edges are allowed.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The edges from vertex `v` are `targets[starts[v]..starts[v + 1]]`.
    starts: Vec<usize>,
    targets: Vec<(Vertex, u32)>,
}

impl Graph {
    /// Builds the graph in O(n + m).
    ///
    /// # Panics
    /// If an edge names a vertex that is not below `vertices`.
    pub fn new(vertices: u32, edges: &[Edge]) -> Graph {
        let mut starts = vec![0; vertices as usize + 1];
        for edge in edges {
            assert!(edge.from.max(edge.to) < vertices, "no such vertex");
            starts[edge.from as usize] += 1;
        }
        // Each entry becomes its vertex's end, and counts down to the start as the edges go in.
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut targets = vec![(0, 0); edges.len()];
        for edge in edges.iter().rev() {
            starts[edge.from as usize] -= 1;
            targets[starts[edge.from as usize]] = (edge.to, edge.weight);
        }
        Graph { starts, targets }
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The edges that leave `from`, in the order given.
    pub fn edges_from(&self, from: Vertex) -> impl Iterator<Item = Edge> + '_ {
        let targets = &self.targets[self.starts[from as usize]..self.starts[from as usize + 1]];
        (targets.iter()).map(move |&(to, weight)| Edge { from, to, weight })
    }
}
