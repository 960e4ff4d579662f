//! The programs that a CMD can name: finding them, and building those that come as source.

mod locate;
mod scripts;
mod search;
mod sources;

pub use locate::{Command, Located};
pub use scripts::build_by_script;
