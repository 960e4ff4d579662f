//! All that differs between Linux, macOS and Windows. Both files offer the same items.

mod group;
pub use group::Group;

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;
