//! Scores: reading them, keeping each run's, and comparing runs.

mod contrast;
mod digest;
mod history;
mod score;
mod standard;
mod standings;

pub use contrast::Contrast;
pub use digest::Digest;
pub use history::{History, KeptRun, Run, ScoredCase};
pub use score::Score;
pub use standard::{Objection, Standard, ensure_free_label};
pub use standings::{Best, Totals};
