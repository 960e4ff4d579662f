use std::collections::HashSet;

use engine::hanoi::{shortest_solution, Position, PositionError};

use crate::support::hanoi::{naive_moves, naive_positions, stacks_of};
use crate::support::Random;

fn both_methods(pegs: &[usize]) -> [bool; 2] {
    let position = Position::new(pegs.len() as u8, &stacks_of(pegs)).unwrap();
    [position.occurs_by_descent(), position.occurs_by_parity()]
}

#[test]
fn both_methods_agree_with_playing_on_every_position() {
    for disks in 0..=10 {
        let played: HashSet<_> = naive_positions(disks as u8).into_iter().collect();
        assert_eq!(played.len(), 1 << disks);
        for code in 0..3_usize.pow(disks) {
            let peg = |disk| code / 3_usize.pow(disk) % 3;
            let pegs: Vec<_> = (0..disks).map(peg).collect();
            let expected = played.contains(&stacks_of(&pegs));
            assert_eq!(both_methods(&pegs), [expected; 2], "{pegs:?}");
        }
    }
}

#[test]
fn each_smaller_disk_has_two_good_pegs_up_to_64_disks() {
    let mut random = Random::new(1997);
    for _ in 0..50 {
        let mut pegs = Vec::new();
        for _ in 0..64 {
            pegs.insert(0, 0);
            let good = (0..3).filter(|&peg| {
                pegs[0] = peg;
                let [descent, parity] = both_methods(&pegs);
                assert_eq!(descent, parity, "{pegs:?}");
                descent
            });
            let good: Vec<_> = good.collect();
            assert_eq!(good.len(), 2);
            pegs[0] = random.pick(&good);
        }
    }
}

#[test]
fn illegal_positions_are_errors() {
    let error = |stacks: [&[u8]; 3]| Position::new(3, &stacks.map(Vec::from)).unwrap_err();
    use PositionError::*;
    assert_eq!(error([&[3], &[], &[1]]), Missing { disk: 2 });
    assert_eq!(error([&[3, 1], &[2], &[1]]), Repeated { disk: 1 });
    assert_eq!(
        error([&[3], &[1, 2], &[]]),
        Misordered { disk: 2, below: 1 }
    );
    assert_eq!(error([&[4], &[], &[]]), Unknown { disk: 4 });
    assert_eq!(error([&[0], &[], &[]]), Unknown { disk: 0 });
}

#[test]
fn the_moves_are_those_of_the_recursion() {
    for disks in 0..=16 {
        let moves = shortest_solution(disks).map(|step| [step.from as usize, step.to as usize]);
        assert!(moves.eq(naive_moves(disks as u8, 0, 2)), "{disks} disks");
    }
}
