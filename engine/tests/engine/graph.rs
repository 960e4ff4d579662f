use engine::graph::{shortest_path, Edge, Graph};

use crate::support::{graph::Query, Random};

#[test]
fn dijkstra_finds_a_simple_path_as_short_as_brute_force() {
    let mut random = Random::new(5);
    for _ in 0..3000 {
        let vertices = random.int(1..=15);
        let query = Query::random(&mut random, vertices as u32, 4 * vertices);
        let edge = |&(from, to, weight): &_| Edge { from, to, weight };
        let edges: Vec<_> = query.edges.iter().map(edge).collect();
        let graph = Graph::new(query.vertices, &edges);
        let distance = shortest_path(&graph, query.source, query.target).map(|path| {
            let steps = path.vertices.windows(2).map(|step| (step[0], step[1]));
            let length = query.measure(&steps.collect::<Vec<_>>()).unwrap();
            assert_eq!(length, path.distance, "{query:?}");
            length
        });
        assert_eq!(distance, query.naive_path().map(|path| path.0), "{query:?}");
    }
}
