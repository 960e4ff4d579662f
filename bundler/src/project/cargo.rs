//! Calling Cargo with the user's own Cargo flags.

use std::path::PathBuf;
use std::process::Command;

/// Cargo's own flags, as given to `cargo solo`.
#[derive(Clone, Debug, Default)]
pub struct CargoOptions {
    pub manifest_path: Option<PathBuf>,
    pub packages: Vec<String>,
    pub features: Vec<String>,
    pub no_default_features: bool,
    pub offline: bool,
    pub locked: bool,
    /// Whether compiler diagnostics should carry ANSI colours.
    pub color: bool,
}

impl CargoOptions {
    /// `cargo SUBCOMMAND` with the flags that every subcommand takes.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        command.arg(subcommand);
        command.args(self.offline.then_some("--offline"));
        command.args(self.locked.then_some("--locked"));
        command
    }

    /// The manifest that Cargo starts from: `--manifest-path`, or the nearest one above here.
    pub fn nearest_manifest(&self) -> Option<PathBuf> {
        self.manifest_path.clone().or_else(|| {
            let current = std::env::current_dir().ok()?;
            let mut candidates = current.ancestors().map(|folder| folder.join("Cargo.toml"));
            candidates.find(|manifest| manifest.is_file())
        })
    }

    /// The flags that choose features.
    pub fn feature_flags(&self) -> Vec<String> {
        let features = self
            .features
            .iter()
            .map(|list| format!("--features={list}"));
        let no_default = self
            .no_default_features
            .then(|| "--no-default-features".to_owned());
        features.chain(no_default).collect()
    }
}
