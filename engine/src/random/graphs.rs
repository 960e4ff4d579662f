//! Trees and graphs, with no loops and no repeated edges.

use super::{Lane, Random};
use std::collections::HashSet;

type Edges = Vec<(usize, usize)>;

impl Random {
    /// The `n - 1` edges of a tree: a star, a path, a binary tree, a broom or any other.
    pub fn tree(&mut self, n: usize) -> Edges {
        self.connected_graph(n, n.saturating_sub(1))
    }

    /// `m` edges between `n` vertices.
    pub fn graph(&mut self, n: usize, m: usize) -> Edges {
        let form = self.form(8);
        let mut edges = Edges::new();
        self.add_edges(&mut edges, n, m, form);
        self.disguised(edges, n, form)
    }

    /// `m` edges that join all of `n` vertices.
    pub fn connected_graph(&mut self, n: usize, m: usize) -> Edges {
        assert!(m + 1 >= n, "{m} edges cannot join {n} vertices");
        let form = self.form(8);
        let attach = |vertex: usize| {
            let parent = match form {
                0 => 1,
                1 => vertex - 1,
                3 => vertex / 2,
                4 => (vertex - 1).min(n / 2),
                5 => vertex.saturating_sub(1 + self.bits.below(3)),
                _ => 1 + self.bits.below(vertex - 1),
            };
            (self.index(Lane::Parent, 1, vertex - 1, parent), vertex)
        };
        let mut edges = (2..=n).map(attach).collect();
        self.add_edges(&mut edges, n, m, form);
        self.disguised(edges, n, form)
    }

    /// Makes `edges` `m`, each with its lesser end first.
    fn add_edges(&mut self, edges: &mut Edges, n: usize, m: usize, form: usize) {
        if edges.len() == m {
            return;
        }
        let mut taken: HashSet<_> = edges.iter().copied().collect();
        // A pair that cannot be had gives way to the next free one, so a dense graph takes no retries.
        let mut pairs = (2..=n).flat_map(|last| (1..last).map(move |first| (first, last)));
        while edges.len() < m {
            let any = 1 + self.bits.below(n);
            let ends = match form {
                0 => [1, any],
                1 => [edges.len() + 1, edges.len() + 2],
                4 => [1, 1],
                _ => [1 + self.bits.below(n), any],
            };
            let [one, other] = ends.map(|end| self.index(Lane::End, 1, n, end));
            let mut edge = (one.min(other), one.max(other));
            while edge.0 == edge.1 || !taken.insert(edge) {
                edge = (pairs.next()).unwrap_or_else(|| panic!("{n} vertices have no {m} edges"));
            }
            edges.push(edge);
        }
    }

    /// Often renames the vertices, turns edges round and shuffles them. A star or a path that is
    /// asked for stays plain, since it is only deep or wide from vertex 1.
    fn disguised(&mut self, mut edges: Edges, n: usize, form: usize) -> Edges {
        let is_plain = self
            .form
            .map_or_else(|| self.bits.below(2) == 0, |_| form < 2);
        // Vertices may far outnumber the edges, and then need no new names to look random.
        let mut names: Vec<_> = (1..=n)
            .take(if n <= 2 * edges.len() { n } else { 0 })
            .collect();
        let spread = |left: usize| if is_plain { 1 } else { left };
        self.rearrange(Lane::Label, &mut names, |bits, at| {
            bits.below(spread(n - at))
        });
        for edge in &mut edges {
            let name = |vertex: usize| *names.get(vertex - 1).unwrap_or(&vertex);
            let (one, other, turn) = (name(edge.0), name(edge.1), self.bits.below(spread(2)));
            *edge = [(one, other), (other, one)][self.index(Lane::Turn, 0, 1, turn)];
        }
        let m = edges.len();
        self.rearrange(Lane::Order, &mut edges, |bits, at| {
            bits.below(spread(m - at))
        });
        edges
    }
}
