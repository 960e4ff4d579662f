//! What the commands that run a solution share: flags, getting it ready, and showing results.

mod details;
mod flags;
mod outputs;
mod prepare;
mod progress;
pub mod report;
pub mod scoring;
pub mod screen;
pub mod suite;

pub use details::{Details, FullOutputDir};
pub use flags::{JudgeFlags, SuiteFlags};
pub use prepare::{Preparation, bare_bench};
pub use progress::Progress;
