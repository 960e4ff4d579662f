//! What the generators, references and checkers share with each other and with the engine's tests.
//!
//! The `naive` functions follow the statements step by step and use nothing of the solvers.

// Each program uses a part.
#![allow(dead_code)]

pub mod flying_chess;
pub mod graph;
pub mod hanoi;
mod random;

use std::io::Stdout;

use engine::io::{self, Result, Writer};

pub use random::Random;

/// Runs a generator, which is called as `CMD SEED SIZE`. The size it gets is at least 1.
pub fn generate(write: impl FnOnce(&mut Random, u64, &mut Writer<Stdout>) -> Result) {
    io::run(|_, output| {
        let arguments: Vec<_> = std::env::args().skip(1).map(|word| word.parse()).collect();
        match arguments[..] {
            [Ok(seed), Ok(size)] => write(&mut Random::new(seed), size.max(1), output),
            _ => Err("expected two numbers: SEED SIZE".into()),
        }
    });
}
