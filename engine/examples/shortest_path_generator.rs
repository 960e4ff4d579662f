//! Graphs of up to SIZE + 1 vertices, with loops, parallel edges and ties.

mod support;

use support::graph::Query;

fn main() {
    support::generate(|random, size, output| {
        let vertices = random.within(1..=size.min(499_999)) + 1;
        let query = Query::random(random, vertices as u32, (4 * vertices).min(500_000));
        let edge_count = query.edges.len() as u32;
        output.write_line([query.vertices, edge_count, query.source, query.target])?;
        (query.edges.iter())
            .try_for_each(|&(from, to, weight)| output.write_line([from, to, weight]))
    });
}
