use engine::tour::{nearest_neighbour, untangle, Point};

use crate::support::Random;

fn length(points: &[Point], tour: &[usize]) -> u64 {
    let legs = tour.iter().zip(tour.iter().cycle().skip(1));
    legs.map(|(&from, &to)| points[from].distance(points[to]))
        .sum()
}

#[test]
fn each_step_is_the_shortest_and_then_no_reversal_helps() {
    let mut random = Random::new(1);
    for count in (0..12).cycle().take(300) {
        let mut coordinate = || random.int(0..20) as u32;
        let points: Vec<_> = (0..count)
            .map(|_| Point {
                x: coordinate(),
                y: coordinate(),
            })
            .collect();
        let mut tour = nearest_neighbour(&points);
        for next in 1..count {
            let step = |to: &usize| points[tour[next - 1]].distance(points[*to]);
            assert_eq!(Some(step(&tour[next])), tour[next..].iter().map(step).min());
        }

        let greedy = length(&points, &tour);
        untangle(&points, &mut tour);
        assert!(length(&points, &tour) <= greedy);
        for (first, last) in (0..count).flat_map(|last| (0..last).map(move |first| (first, last))) {
            let mut other = tour.clone();
            other[first..=last].reverse();
            assert!(length(&points, &other) >= length(&points, &tour));
        }
        tour.sort_unstable();
        assert!(tour.into_iter().eq(0..count));
    }
}
