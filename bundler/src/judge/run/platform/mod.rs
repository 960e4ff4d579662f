//! All that differs between Linux, macOS and Windows. `unix` and `windows` offer the same items.

mod group;
pub use group::Group;

#[cfg(unix)]
#[cfg_attr(
    not(all(target_os = "linux", target_pointer_width = "64")),
    path = "no_allocations.rs"
)]
mod allocations;
#[cfg(unix)]
mod procfs;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;
