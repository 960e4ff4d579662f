//! Flying chess (HDOJ 2240): Lele and Yueyue race from the first cell to the last, taking turns
//! with one predictable die. A roll that overshoots bounces back, a flight cell sends a player on
//! until a plain cell, and coming to rest on the other player sends them back to the start.
//!
//! Each case is the number of cells, the die's three constants, and the cells: `N` for a plain one,
//! `GX` for a flight to cell X. Print who first comes to rest on the last cell.

use engine::flying_chess::{Board, Cell, Die, MIN_CELLS};
use engine::io;

const MAX_CELLS: usize = 199;

fn main() {
    io::run(|input, output| {
        let mut case = 0_u64;
        while !input.at_end()? {
            case += 1;
            let count = input.read_int_in(MIN_CELLS..=MAX_CELLS)?;
            let mut constant = || input.read_int_in(0..=1 << 31);
            let die = Die::new(constant()?, constant()?, constant()?);
            let mut cells = Vec::with_capacity(count);
            for _ in 0..count {
                let cell = Cell::from_word(input.read_word()?);
                cells.push(cell.ok_or_else(|| input.unexpected("a cell (N or GX)"))?);
            }
            let winner = Board::new(cells).and_then(|board| board.winner(die));
            let winner = winner.map_err(|error| format!("case {case}: {error}"))?;
            output.write_text(winner.name())?;
            output.write_text("\n")?;
        }
        Ok(())
    });
}
