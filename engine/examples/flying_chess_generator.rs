//! Games of flying chess that end. Boards have at most 10 cells up to size 20, then grow.

mod support;

use support::flying_chess::Game;

fn main() {
    support::generate(|random, size, output| {
        let most_cells = size.saturating_sub(10).clamp(10, 199);
        // One game first, so that the first failure is small; later several, to catch stale state.
        for _ in 0..(1 + size / 20).min(10) {
            let game = loop {
                let cells = random.int(7..=most_cells) as usize;
                let game = Game::random(random, cells);
                if game.naive_winner().is_some() {
                    break game;
                }
            };
            let [a, b, c] = game.constants;
            output.write_line([game.flights.len() as u64, a, b, c])?;
            let lower_case = random.int(0..4) == 0;
            output.write_line(game.flights.iter().map(|flight| {
                let cell = flight.map_or("N".to_owned(), |target| format!("G{target}"));
                if lower_case {
                    cell.to_lowercase()
                } else {
                    cell
                }
            }))?;
        }
        Ok(())
    });
}
