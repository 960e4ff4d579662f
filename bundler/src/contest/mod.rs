//! Setting a contest up, and handing its solutions over.

mod command;
pub mod editor;
pub mod handover;
pub mod listener;
mod package;
pub mod scaffold;
pub mod starter;
pub mod submission;
pub mod template;
pub mod tools;

pub use scaffold::Added;
