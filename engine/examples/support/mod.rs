//! What the generators, references and checkers share with each other and with the engine's tests.
//!
//! The `naive` functions follow the statements step by step and use nothing of the solvers.

// Each program uses a part.
#![allow(dead_code)]

pub mod flying_chess;
pub mod graph;
pub mod hanoi;

use std::io::Stdout;

use engine::io::{self, Result, Writer};

pub use engine::random::Random;

/// Runs a generator, which is called as `CMD SEED SIZE`. The size it gets is at least 1.
pub fn generate(write: impl FnOnce(&mut Random, u64, &mut Writer<Stdout>) -> Result) {
    let (mut random, size) = Random::from_args();
    io::run(|_, output| write(&mut random, size as u64, output));
}
