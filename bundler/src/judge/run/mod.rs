//! Running programs under limits.
//!
//! Programs are not started by this process but by a *supervisor*, a second copy of the
//! executable that does nothing else. Being tiny, it forks quickly and passes no peak memory on
//! to its children, as a process that has just bundled would on Linux. And it outlives its
//! client: however that ends, the supervisor sees its input close and kills what is running.

mod background;
mod capture;
mod client;
mod dialogue;
mod disk;
mod events;
pub mod platform;
mod process;
mod stand_in;
mod supervisor;
mod task;

pub use client::Runner;
pub use disk::ensure_room_beside;
pub use stand_in::attached;
pub use supervisor::serve_if_asked;
pub use task::{Exit, Finished, Limits, Reads, Stop, Task, Usage};
