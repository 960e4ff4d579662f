//! Setting a contest up, and handing its solutions over.

pub mod contests;
pub mod handover;
pub mod listener;
pub mod scaffold;
pub mod starter;
pub mod template;

pub use scaffold::Added;
