//! What `test` and `stress` share: their flags, getting a solution ready, and showing results.

mod flags;
mod prepare;
mod progress;
pub mod report;
mod screen;
pub mod suite;

pub use flags::{JudgeFlags, SuiteFlags};
pub use prepare::Preparation;
pub use progress::Progress;
