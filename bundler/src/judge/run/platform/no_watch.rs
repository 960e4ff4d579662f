//! Where a program cannot be followed, only its resident memory counts, and it may read anything.

use std::io;
use std::process::Command;
#[cfg(unix)]
use std::time::Duration;

use crate::judge::run::task::Reads;

pub const SEES_READS: bool = false;

pub struct ReadLog;

impl ReadLog {
    pub fn of(_command: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn reads(&self) -> Reads {
        Reads {
            has_gaps: true,
            ..Reads::default()
        }
    }
}

#[cfg(unix)]
pub struct Allocations;

#[cfg(unix)]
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
