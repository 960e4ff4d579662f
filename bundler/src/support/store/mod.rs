//! What cargo-solo keeps in `target/solo/`. Deleting that folder is always safe.

mod cache;
mod fingerprint;
mod results;
mod scratch;

pub use cache::{Cache, digest};
pub use fingerprint::{Fingerprint, Stamp};
pub use results::ResultCache;
pub use scratch::Scratch;
