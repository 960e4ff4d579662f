//! The user's Cargo workspace and its binaries.

use std::path::PathBuf;

use super::{CargoOptions, Edition};

/// A Cargo workspace, as `cargo metadata --no-deps` describes it.
#[derive(Debug)]
pub struct Workspace {
    pub root: PathBuf,
    pub target_dir: PathBuf,
    pub cargo: CargoOptions,
}

/// A binary target of a workspace member.
#[derive(Clone, Debug)]
pub struct Binary {
    pub name: String,
    pub package: String,
    pub manifest_path: PathBuf,
    /// The file that holds `main`.
    pub source: PathBuf,
    pub edition: Edition,
    pub required_features: Vec<String>,
}
