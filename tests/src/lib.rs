//! Helpers shared by the snapshot and end-to-end tests.

mod background;
mod packages;
mod project;
mod run;

pub use background::Background;
pub use project::Project;
pub use run::{Run, cargo_solo, compile_and_run, workspace_root};

/// Compiles the example in the engine's manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/engine.md")]
mod engine_manual {}
