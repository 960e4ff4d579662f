//! What `test` and `stress` share: their flags, getting a solution ready, and showing results.

mod flags;
mod prepare;
mod progress;
pub mod report;
mod screen;

pub use flags::JudgeFlags;
pub use prepare::Preparation;
pub use progress::Progress;
