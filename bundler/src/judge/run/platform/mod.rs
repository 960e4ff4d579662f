//! All that differs between Linux, macOS and Windows. `unix` and `windows` offer the same items.

mod group;
pub use group::Group;

#[cfg_attr(
    not(all(target_os = "linux", target_pointer_width = "64")),
    path = "no_watch.rs"
)]
mod watch;
pub use watch::{ReadLog, SEES_READS};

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
