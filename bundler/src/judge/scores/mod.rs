//! Scores: reading them, keeping each run's, and comparing runs.

mod contrast;
mod history;
mod score;
mod standings;

pub use contrast::Contrast;
pub use history::{History, KeptRun, Run, ScoredCase};
pub use score::Score;
pub use standings::{Best, Totals};
