//! The Tower of Hanoi. Disks are numbered from 1, the smallest, and travel from peg A to peg C.

use std::fmt;

/// One of the three pegs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peg {
    /// Where the tower starts.
    A,
    /// The spare.
    B,
    /// Where the tower ends.
    C,
}

const PEGS: [Peg; 3] = [Peg::A, Peg::B, Peg::C];

/// The top disk of one peg goes to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The peg that loses the disk.
    pub from: Peg,
    /// The peg that gains it.
    pub to: Peg,
}

/// The `2^disks - 1` moves of the shortest solution, each found in constant time.
///
/// # Panics
/// If `disks` is 32 or more.
pub fn shortest_solution(disks: u32) -> impl ExactSizeIterator<Item = Move> {
    assert!(disks < u32::BITS, "too many moves to list");
    // The formula carries an odd tower to the third peg of this list, and an even one to the second.
    let pegs = match disks % 2 {
        1 => PEGS,
        _ => [Peg::A, Peg::C, Peg::B],
    };
    (1..1_u32 << disks).map(move |turn| Move {
        from: pegs[(turn & (turn - 1)) as usize % 3],
        to: pegs[((turn | (turn - 1)) + 1) as usize % 3],
    })
}

/// A legal arrangement of the disks.
#[derive(Clone, Debug)]
pub struct Position {
    /// The peg of each disk, smallest first.
    pegs: Vec<Peg>,
}

impl Position {
    /// Checks that the stacks of A, B and C, bottom first, hold each disk once and in order.
    pub fn new(disks: u8, stacks: &[Vec<u8>; 3]) -> Result<Position, PositionError> {
        let mut pegs = vec![None; usize::from(disks)];
        for (peg, stack) in PEGS.into_iter().zip(stacks) {
            for &disk in stack {
                if !(1..=disks).contains(&disk) {
                    return Err(PositionError::Unknown { disk });
                }
                if pegs[usize::from(disk - 1)].replace(peg).is_some() {
                    return Err(PositionError::Repeated { disk });
                }
            }
            if let Some(&[below, disk]) = stack.windows(2).find(|pair| pair[0] < pair[1]) {
                return Err(PositionError::Misordered { disk, below });
            }
        }
        let placed = |(disk, peg): (u8, Option<Peg>)| peg.ok_or(PositionError::Missing { disk });
        let pegs = (1..=disks)
            .zip(pegs)
            .map(placed)
            .collect::<Result<_, _>>()?;
        Ok(Position { pegs })
    }

    /// Whether the shortest solution passes through this position, in linear time.
    ///
    /// The largest disk moves once. Before that the others travel from its source to the spare,
    /// and afterwards from the spare to its target.
    pub fn occurs_by_descent(&self) -> bool {
        let [mut source, mut spare, mut target] = PEGS;
        for &peg in self.pegs.iter().rev() {
            if peg == source {
                (spare, target) = (target, spare);
            } else if peg == target {
                (source, spare) = (spare, source);
            } else {
                return false;
            }
        }
        true
    }

    /// The same answer as [`occurs_by_descent`](Self::occurs_by_descent), by another rule.
    ///
    /// Neighbours on a peg differ in parity. A bottom disk has the parity of the largest disk on A
    /// and C, and the other on B.
    pub fn occurs_by_parity(&self) -> bool {
        // Whether each peg's next disk must have the largest disk's parity.
        let mut wants_same = [true, false, true];
        self.pegs.iter().rev().enumerate().all(|(rank, &peg)| {
            let is_same = rank % 2 == 0;
            std::mem::replace(&mut wants_same[peg as usize], !is_same) == is_same
        })
    }
}

/// Why three stacks are not a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionError {
    /// The tower has no such disk.
    Unknown { disk: u8 },
    /// The disk is listed twice.
    Repeated { disk: u8 },
    /// The disk lies on a smaller one.
    Misordered { disk: u8, below: u8 },
    /// The disk is on no peg.
    Missing { disk: u8 },
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown { disk } => write!(f, "there is no disk {disk}"),
            Self::Repeated { disk } => write!(f, "disk {disk} appears twice"),
            Self::Misordered { disk, below } => write!(f, "disk {disk} lies on disk {below}"),
            Self::Missing { disk } => write!(f, "disk {disk} is missing"),
        }
    }
}

impl std::error::Error for PositionError {}
