//! What cargo-solo keeps in `target/solo/`. Deleting that folder is always safe.

mod cache;
mod evidence;
mod memory;
mod scratch;

pub use cache::{Cache, digest};
pub use evidence::{Evidence, Stamp};
pub use memory::Memory;
pub use scratch::Scratch;
