//! Helpers shared by the snapshot and end-to-end tests.

mod project;
mod run;

pub use project::Project;
pub use run::{Run, cargo_solo, workspace_root};
