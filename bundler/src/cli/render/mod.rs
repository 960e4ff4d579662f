//! A session's events and results as text, as JSON, as a summary and as progress.

mod audit;
pub mod bundles;
mod details;
mod handover;
mod progress;
mod report;
mod reporter;
pub mod scores;
pub mod screen;
mod stress;
mod suite;
pub mod summary;

pub use reporter::Reporter;
