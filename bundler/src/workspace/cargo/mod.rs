//! Calling Cargo with the user's own Cargo flags.

mod config;
mod members;
mod output;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
pub use config::{Config, Configured, home};
pub use members::{Member, Members};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The minor version of the first Cargo that has `--keep-going`.
const OLDEST_CARGO: u32 = 74;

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
    /// Is told what Cargo waits for, on any thread, when another Cargo holds a lock.
    pub waiting: Option<fn(&str)>,
}

impl CargoOptions {
    /// `cargo SUBCOMMAND` with the flags that every subcommand takes.
    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(program());
        command.arg(subcommand);
        command.args(self.offline.then_some("--offline"));
        command.args(self.locked.then_some("--locked"));
        command
    }

    /// Runs a [`Self::command`] to its end. Its progress lines are left out.
    pub fn output(&self, command: Command) -> Result<Output> {
        output::of(command, self.waiting).context("cannot run Cargo")
    }

    /// Call this when Cargo has failed, since an old one complains of other things than its age.
    pub fn ensure_recent(&self) -> Result<()> {
        let output = Command::new(program()).arg("--version").output()?;
        let said = String::from_utf8_lossy(&output.stdout);
        let version = said.split_whitespace().nth(1).unwrap_or_default();
        let minor = version.split('.').nth(1).and_then(|text| text.parse().ok());
        ensure!(
            minor.is_none_or(|minor: u32| minor >= OLDEST_CARGO),
            "Cargo {version} is too old: cargo-solo needs 1.{OLDEST_CARGO} or newer\n\
             Run `cargo +stable solo`; `--rustc` can still name an older compiler to verify with"
        );
        Ok(())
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

fn program() -> OsString {
    std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

/// The messages with this `reason` in Cargo's JSON output, which macros may print into as well.
pub fn messages<T: DeserializeOwned>(stdout: &[u8], reason: &str) -> Vec<T> {
    #[derive(Deserialize)]
    struct Message<'a> {
        reason: &'a str,
    }
    let has_reason = |line: &&[u8]| {
        serde_json::from_slice(line).is_ok_and(|message: Message| message.reason == reason)
    };
    let lines = stdout.split(|&byte| byte == b'\n').filter(has_reason);
    lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect()
}
