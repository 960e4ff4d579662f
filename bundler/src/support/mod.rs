//! What every layer needs: files, units, the pool and the one cache.

pub mod edition;
pub mod files;
pub mod keys;
pub mod pool;
pub mod store;
pub mod units;
pub mod words;

pub use edition::Edition;
pub use keys::nearest;
pub use units::{ByteSize, MemorySize, SearchTime, Stack, TimeLimit, TimeSpan};
