//! Flying chess, one step at a time.

mod support;

use support::flying_chess::Game;

fn main() {
    engine::io::run(|input, output| {
        while !input.at_end()? {
            let (count, a, b, c) = input.read_value()?;
            let cells: Vec<String> = input.read_vec(count)?;
            let game = Game {
                constants: [a, b, c],
                flights: (cells.iter().map(|cell| cell.get(1..)?.parse().ok())).collect(),
            };
            output.write_line([game.naive_winner().ok_or("the game never ends")?])?;
        }
        Ok(())
    });
}
