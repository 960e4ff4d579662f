//! A short round trip through the points of a city grid. No fast method finds the shortest, so
//! these are heuristics: one builds a tour, and one improves any tour.

/// A crossing of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub x: u32,
    pub y: u32,
}

impl Point {
    /// The way along the streets: the Manhattan distance.
    pub fn distance(self, other: Point) -> u64 {
        u64::from(self.x.abs_diff(other.x)) + u64::from(self.y.abs_diff(other.y))
    }
}

/// Starts at the first point, and always goes on to the nearest that is left. Returns the indices
/// of the points in that order. Takes O(n²) time.
pub fn nearest_neighbour(points: &[Point]) -> Vec<usize> {
    let mut tour: Vec<usize> = (0..points.len()).collect();
    for next in 1..tour.len() {
        let here = points[tour[next - 1]];
        let nearest = (next..tour.len()).min_by_key(|&at| here.distance(points[tour[at]]));
        tour.swap(next, nearest.unwrap_or(next));
    }
    tour
}

/// Reverses stretches of `tour` for as long as that shortens it, which is known as 2-opt. Each
/// sweep takes O(n²) time besides its reversals, and a few sweeps usually do.
pub fn untangle(points: &[Point], tour: &mut [usize]) {
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for first in 1..tour.len() {
            for last in first + 1..tour.len() {
                let [before, start, end, after] =
                    [first - 1, first, last, (last + 1) % tour.len()].map(|at| points[tour[at]]);
                let now = before.distance(start) + end.distance(after);
                if before.distance(end) + start.distance(after) < now {
                    tour[first..=last].reverse();
                    has_improved = true;
                }
            }
        }
    }
}
