//! Random shortest-path queries, answered by Bellman and Ford's method, and a check of any path.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use engine::io::{Reader, Result};

use super::Random;

#[derive(Debug)]
pub struct Query {
    pub vertices: u32,
    pub source: u32,
    pub target: u32,
    /// From, to and weight.
    pub edges: Vec<(u32, u32, u32)>,
}

impl Query {
    /// Small weights make ties and cycles of no length; large ones overflow 32 bits.
    pub fn random(random: &mut Random, vertices: u32, most_edges: u64) -> Query {
        let weights = random.pick(&[(0, 1), (0, 20), (999_999_990, 1_000_000_000)]);
        let vertex = |random: &mut Random| random.int(0..vertices);
        let edges = (0..random.int(0..=most_edges)).map(|_| {
            let weight = random.int(weights.0..=weights.1);
            (vertex(random), vertex(random), weight)
        });
        Query {
            vertices,
            edges: edges.collect(),
            source: vertex(random),
            target: vertex(random),
        }
    }

    pub fn read(input: &mut Reader<impl Read>) -> Result<Query> {
        let (vertices, edge_count, source, target) = input.read_value()?;
        let edges = input.read_vec(edge_count)?;
        Ok(Query {
            vertices,
            source,
            target,
            edges,
        })
    }

    /// The length and the vertices of a shortest path.
    pub fn naive_path(&self) -> Option<(u64, Vec<u32>)> {
        let mut best = HashMap::from([(self.source, (0, vec![self.source]))]);
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for &(from, to, weight) in &self.edges {
                if let Some((distance, path)) = best.get(&from) {
                    let distance = distance + u64::from(weight);
                    if best.get(&to).map_or(true, |known| distance < known.0) {
                        best.insert(to, (distance, [&path[..], &[to]].concat()));
                        improved = true;
                    }
                }
            }
        }
        best.remove(&self.target)
    }

    /// The length of `steps`, which must be a simple path from the source to the target.
    pub fn measure(&self, steps: &[(u32, u32)]) -> Result<u64> {
        let mut lightest = HashMap::new();
        for &(from, to, weight) in &self.edges {
            let known = lightest.entry((from, to)).or_insert(weight);
            *known = weight.min(*known);
        }
        let (mut place, mut distance) = (self.source, 0);
        let mut visited = HashSet::from([place]);
        for &(from, to) in steps {
            if from != place {
                return Err(format!("the edge {from} {to} does not start at {place}").into());
            }
            if !visited.insert(to) {
                return Err(format!("vertex {to} is visited twice").into());
            }
            let weight = lightest.get(&(from, to));
            distance += u64::from(*weight.ok_or(format!("there is no edge {from} {to}"))?);
            place = to;
        }
        if place != self.target {
            return Err(format!("the path ends at {place}, not at {}", self.target).into());
        }
        Ok(distance)
    }
}
