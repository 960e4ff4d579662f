//! Tour, a scored problem: the input is the number of points on a grid of 1000 by 1000, then each
//! one's x and y. Print the numbers of the points, from 1, in the order of a round trip. The score
//! is the trip's length along the grid's lines, and less is better.

use engine::tour::{nearest_neighbour, untangle, Point};
use engine::{input, output};

fn main() {
    input! { n: usize in 1..=1000, places: [(u32 in 0..1000, u32 in 0..1000); n] }
    let points: Vec<_> = places.into_iter().map(|(x, y)| Point { x, y }).collect();
    let mut tour = nearest_neighbour(&points);
    untangle(&points, &mut tour);
    output!(tour.iter().map(|index| index + 1).collect::<Vec<_>>());
}
