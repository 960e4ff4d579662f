//! A race of two players along a row of cells, with one predictable die.

use std::fmt;

/// The fewest cells on which a bounce cannot pass the start.
pub const MIN_CELLS: usize = FACES + 1;
const FACES: usize = 6;

/// One cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// A player rests here.
    Plain,
    /// A player flies on to the cell with this number.
    Flight(usize),
}

impl Cell {
    /// The cell written as `N` or `GX`, in either letter case.
    pub fn from_word(word: &str) -> Option<Cell> {
        match word.strip_prefix(['G', 'g']) {
            Some(target) => target.parse().ok().map(Cell::Flight),
            None => word.eq_ignore_ascii_case("N").then_some(Cell::Plain),
        }
    }
}

/// The players, in the order of their turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// Moves first.
    Lele,
    /// Moves second.
    Yueyue,
}

impl Player {
    /// The name as the statement spells it.
    pub fn name(self) -> &'static str {
        match self {
            Player::Lele => "Lele",
            Player::Yueyue => "Yueyue",
        }
    }
}

/// The shared die: each roll is `(multiplier * previous + increment) % 6 + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Die {
    multiplier: usize,
    increment: usize,
    previous: usize,
}

impl Die {
    /// A die whose first roll follows `seed`.
    pub fn new(multiplier: u64, increment: u64, seed: u64) -> Die {
        // Only remainders matter, and their product cannot overflow.
        let reduce = |value| (value % FACES as u64) as usize;
        Die {
            multiplier: reduce(multiplier),
            increment: reduce(increment),
            previous: reduce(seed),
        }
    }

    fn roll(&mut self) -> usize {
        self.previous = (self.multiplier * self.previous + self.increment) % FACES + 1;
        self.previous
    }
}

/// A row of cells, from the start to the goal.
#[derive(Clone, Debug)]
pub struct Board {
    cells: Vec<Cell>,
}

impl Board {
    /// Checks that there are [`MIN_CELLS`], that both ends are plain and that flights stay aboard.
    pub fn new(cells: Vec<Cell>) -> Result<Board, GameError> {
        if cells.len() < MIN_CELLS {
            return Err(GameError::TooFewCells);
        }
        for (from, &cell) in cells.iter().enumerate() {
            match cell {
                Cell::Flight(_) if from == 0 || from == cells.len() - 1 => {
                    return Err(GameError::FlightFromEnd { from });
                }
                Cell::Flight(to) if to >= cells.len() => {
                    return Err(GameError::FlightOffBoard { from, to });
                }
                _ => {}
            }
        }
        Ok(Board { cells })
    }

    /// Plays the game out. For `n` cells it takes at most `12 n²` turns.
    pub fn winner(&self, mut die: Die) -> Result<Player, GameError> {
        let (mut mover, mut waiter) = ((Player::Lele, 0), (Player::Yueyue, 0));
        // With more turns than states, some state has come twice.
        let states = 2 * FACES as u64 * (self.cells.len() as u64).pow(2);
        for _ in 0..states {
            let (player, place) = mover;
            let place = self.fly(self.walk(place, die.roll()))?;
            if place == self.goal() {
                return Ok(player);
            }
            if place == waiter.1 {
                waiter.1 = 0;
            }
            (mover, waiter) = (waiter, (player, place));
        }
        Err(GameError::Endless)
    }

    fn goal(&self) -> usize {
        self.cells.len() - 1
    }

    /// Steps that are left at the goal go backwards.
    fn walk(&self, from: usize, steps: usize) -> usize {
        self.goal() - self.goal().abs_diff(from + steps)
    }

    fn fly(&self, from: usize) -> Result<usize, GameError> {
        let mut place = from;
        for _ in 0..self.cells.len() {
            match self.cells[place] {
                Cell::Plain => return Ok(place),
                Cell::Flight(to) => place = to,
            }
        }
        Err(GameError::FlightLoop { from })
    }
}

/// Why a board is invalid, or its game has no winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameError {
    /// The board has fewer than [`MIN_CELLS`].
    TooFewCells,
    /// The start or the goal is a flight.
    FlightFromEnd { from: usize },
    /// A flight leads past the goal.
    FlightOffBoard { from: usize, to: usize },
    /// A player has entered flights that never reach a plain cell.
    FlightLoop { from: usize },
    /// The game repeats for ever.
    Endless,
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooFewCells => write!(f, "a board needs {MIN_CELLS} cells"),
            Self::FlightFromEnd { from } => write!(f, "cell {from} is an end and must be plain"),
            Self::FlightOffBoard { from, to } => {
                write!(f, "cell {from} flies to {to}, which is off the board")
            }
            Self::FlightLoop { from } => write!(f, "the flights from cell {from} never land"),
            Self::Endless => write!(f, "the game repeats for ever"),
        }
    }
}

impl std::error::Error for GameError {}
