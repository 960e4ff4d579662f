//! Following a program from the outside, on 64-bit Linux.

mod allocations;
mod reads;
mod seccomp;

pub use allocations::Allocations;
pub use reads::ReadLog;

/// Whether this kind of system can tell which files a program reads.
pub const SEES_READS: bool = true;
