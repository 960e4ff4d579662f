//! The Tower of Hanoi, played move by move. The pegs are 0, 1 and 2.

/// The disks on each peg, bottom first.
pub type Stacks = [Vec<u8>; 3];

/// The shortest solution, by the textbook recursion.
pub fn naive_moves(disks: u8, from: usize, to: usize) -> Vec<[usize; 2]> {
    if disks == 0 {
        return Vec::new();
    }
    let spare = 3 - from - to;
    let before = naive_moves(disks - 1, from, spare);
    [before, vec![[from, to]], naive_moves(disks - 1, spare, to)].concat()
}

/// Every position of the shortest solution, in order.
pub fn naive_positions(disks: u8) -> Vec<Stacks> {
    let mut stacks = stacks_of(&vec![0; usize::from(disks)]);
    let mut positions = vec![stacks.clone()];
    for [from, to] in naive_moves(disks, 0, 2) {
        let disk = stacks[from].pop().expect("a move from an empty peg");
        stacks[to].push(disk);
        positions.push(stacks.clone());
    }
    positions
}

/// The position with disk `i + 1` on `pegs[i]`.
pub fn stacks_of(pegs: &[usize]) -> Stacks {
    let mut stacks = Stacks::default();
    for (index, &peg) in pegs.iter().enumerate().rev() {
        stacks[peg].push(index as u8 + 1);
    }
    stacks
}
