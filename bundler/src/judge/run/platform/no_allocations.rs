//! Where a program's allocations cannot be followed, only its resident memory counts.

use std::io;
use std::process::Command;
use std::time::Duration;

pub struct Allocations;

impl Allocations {
    pub fn of(_command: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn peak(&self) -> u64 {
        0
    }

    pub fn delay(&self) -> Duration {
        Duration::ZERO
    }
}
