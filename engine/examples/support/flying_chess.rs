//! Random games of flying chess, played one step at a time.

use std::collections::HashSet;

use super::Random;

#[derive(Debug)]
pub struct Game {
    /// The statement's A, B and C.
    pub constants: [u64; 3],
    /// Where each cell flies to.
    pub flights: Vec<Option<usize>>,
}

impl Game {
    /// A valid board, though its game may never end.
    pub fn random(random: &mut Random, cells: usize) -> Game {
        let largest = random.pick(&[6, 1 << 31]);
        let constants = [(); 3].map(|()| random.int(0..=largest));
        let odds = random.pick(&[2, 4, 10]);
        let mut flights = vec![None; cells];
        for flight in &mut flights[1..cells - 1] {
            *flight = (random.int(0..odds) == 0).then(|| random.int(0..cells));
        }
        Game { constants, flights }
    }

    /// The winner's name; `None` if a flight or the game goes on for ever.
    pub fn naive_winner(&self) -> Option<&'static str> {
        let [multiplier, increment, mut face] = self.constants;
        let goal = self.flights.len() - 1;
        let (mut places, mut mover) = ([0, 0], 0);
        let mut seen = HashSet::new();
        while seen.insert((places, mover, face)) {
            face = (multiplier * face + increment) % 6 + 1;
            let (mut place, mut forward) = (places[mover], true);
            for _ in 0..face {
                forward &= place < goal;
                place = if forward { place + 1 } else { place - 1 };
            }
            let mut flown = HashSet::new();
            while let Some(target) = self.flights[place] {
                if !flown.insert(place) {
                    return None;
                }
                place = target;
            }
            if place == goal {
                return Some(["Lele", "Yueyue"][mover]);
            }
            places[mover] = place;
            mover = 1 - mover;
            if places[mover] == place {
                places[mover] = 0;
            }
        }
        None
    }
}
