//! Flying chess (HDOJ 2240): Lele and Yueyue race from the first cell to the last, taking turns
//! with one predictable die. A roll that overshoots bounces back, a flight cell sends a player on
//! until a plain cell, and coming to rest on the other player sends them back to the start.
//!
//! Each case is the number of cells, the die's three constants, and the cells: `N` for a plain one,
//! `GX` for a flight to cell X. Print who first comes to rest on the last cell.

use engine::flying_chess::{Board, Cell, Die, MIN_CELLS};
use engine::{fail, input, is_stdin_empty, marker::Word};

const MAX_CELLS: usize = 199;
const MAX_CONSTANT: u64 = 1 << 31;

fn main() {
    for case in (1_u64..).take_while(|_| !is_stdin_empty()) {
        input! {
            count: usize in MIN_CELLS..=MAX_CELLS,
            multiplier: u64 in 0..=MAX_CONSTANT,
            increment: u64 in 0..=MAX_CONSTANT,
            seed: u64 in 0..=MAX_CONSTANT,
            cells: [with Word("a cell (N or GX)", Cell::from_word); count],
        }
        let die = Die::new(multiplier, increment, seed);
        match Board::new(cells).and_then(|board| board.winner(die)) {
            Ok(winner) => println!("{}", winner.name()),
            Err(error) => fail(format!("case {case}: {error}")),
        }
    }
}
