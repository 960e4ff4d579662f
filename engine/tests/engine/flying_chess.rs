use engine::flying_chess::{Board, Cell, Die, GameError, Player};

use crate::support::{flying_chess::Game, Random};

fn play(cells: &str, [a, b, c]: [u64; 3]) -> Result<Player, GameError> {
    let cells = cells.split(' ').map(|word| Cell::from_word(word).unwrap());
    Board::new(cells.collect())?.winner(Die::new(a, b, c))
}

/// The die of the samples rolls 1, 2, 3 and so on.
const COUNTING: [u64; 3] = [1, 0, 6];

#[test]
fn the_statement_holds() {
    assert_eq!(play("N G3 N N N N N", COUNTING), Ok(Player::Lele));
    assert_eq!(play("n g4 n n n n n", COUNTING), Ok(Player::Yueyue));
    // Two flights reach the goal at once.
    assert_eq!(play("N G2 G6 N N N N", COUNTING), Ok(Player::Lele));
    // Yueyue kicks Lele off cell 2, so that his 3 leads to the flight rather than to cell 5.
    assert_eq!(play("N G2 N G6 N N N", COUNTING), Ok(Player::Lele));
}

#[test]
fn bad_boards_and_endless_games_are_errors() {
    let error = |cells, die| play(cells, die).unwrap_err();
    use GameError::*;
    assert_eq!(error("N N N N N N", COUNTING), TooFewCells);
    assert_eq!(error("G1 N N N N N N", COUNTING), FlightFromEnd { from: 0 });
    assert_eq!(error("N N N N N N G1", COUNTING), FlightFromEnd { from: 6 });
    let off_board = FlightOffBoard { from: 1, to: 7 };
    assert_eq!(error("N G7 N N N N N", COUNTING), off_board);
    assert_eq!(error("N G3 N G1 N N N", COUNTING), FlightLoop { from: 1 });
    assert_eq!(error("N G0 N N N N N", [0, 0, 0]), Endless);
    for word in ["", "G", "G-1", "NN", "X3", "é"] {
        assert_eq!(Cell::from_word(word), None, "{word}");
    }
}

#[test]
fn a_loop_that_nobody_enters_is_harmless() {
    assert_eq!(play("N G6 N G3 N N N", COUNTING), Ok(Player::Lele));
}

#[test]
fn agrees_with_stepping() {
    let mut random = Random::new(2240);
    for round in 0..3000 {
        let cells = 7 + random.int(0..if round % 100 == 0 { 193 } else { 10 });
        let game = Game::random(&mut random, cells);
        let cell = |flight: &Option<_>| flight.map_or(Cell::Plain, Cell::Flight);
        let board = Board::new(game.flights.iter().map(cell).collect()).unwrap();
        let [a, b, c] = game.constants;
        let winner = board.winner(Die::new(a, b, c)).ok().map(Player::name);
        assert_eq!(winner, game.naive_winner(), "{game:?}");
    }
}
