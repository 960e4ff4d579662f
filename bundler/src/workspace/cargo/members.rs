//! The members of a workspace, from `cargo metadata --no-deps` or from its last answer.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::config::home;
use super::{CargoOptions, Config};
use crate::support::store::{Fingerprint, ResultCache, Stamp, digest};

const KIND: &str = "members";

#[derive(Deserialize, Serialize)]
pub struct Members {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    #[serde(default)]
    pub metadata: Value,
    pub packages: Vec<Member>,
}

#[derive(Deserialize, Serialize)]
pub struct Member {
    pub name: String,
    pub manifest_path: PathBuf,
    pub edition: String,
    #[serde(default)]
    pub metadata: Value,
    pub targets: Vec<Target>,
}

#[derive(Deserialize, Serialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub crate_types: Vec<String>,
    pub src_path: PathBuf,
    pub edition: String,
    #[serde(default, rename = "required-features")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required_features: Vec<String>,
}

impl Members {
    /// The members, and the memory in their target folder.
    pub fn load(cargo: &CargoOptions, config: &Config) -> Result<(Self, ResultCache)> {
        let mut fingerprint = Fingerprint::begin();
        let surroundings = surroundings(config);
        let start = cargo.nearest_manifest().unwrap_or_default();
        let start = std::path::absolute(&start).unwrap_or(start);
        let slot = start.display().to_string();
        // Only the answer says where the target folder is. A wrong guess finds nothing.
        let guesses = start
            .ancestors()
            .skip(1)
            .map(|folder| folder.join("target"));
        let recalled = (config.target_dir().into_iter().chain(guesses)).find_map(|guess| {
            ResultCache::new(&guess, &surroundings).recall::<Self>(KIND, &slot, "")
        });
        let is_new = recalled.is_none();
        let members = recalled.map_or_else(|| Self::ask(cargo), Ok)?;
        let results = ResultCache::new(&members.target_directory, &surroundings);
        // Cargo marks the target folder as a cache only if it makes the folder itself.
        if is_new && members.target_directory.is_dir() {
            members.add_evidence(&start, &mut fingerprint);
            results.remember(KIND, &slot, "", &fingerprint, &members);
        }
        Ok((members, results))
    }

    fn ask(cargo: &CargoOptions) -> Result<Self> {
        let mut command = cargo.command("metadata");
        command.args(["--no-deps", "--format-version=1", "--color=never"]);
        if let Some(path) = &cargo.manifest_path {
            command.arg("--manifest-path").arg(path);
        }
        let output = command.output().context("cannot run cargo")?;
        if !output.status.success() {
            cargo.ensure_recent()?;
            let message = String::from_utf8_lossy(&output.stderr);
            bail!("{}", message.trim().trim_start_matches("error: "));
        }
        serde_json::from_slice(&output.stdout).context("cannot read the output of `cargo metadata`")
    }

    /// Adds every place where Cargo looks for the workspace, its members and their programs.
    fn add_evidence(&self, start: &Path, fingerprint: &mut Fingerprint) {
        for folder in start.ancestors().skip(1) {
            fingerprint.file(&folder.join("Cargo.toml"));
        }
        fingerprint.file(&self.workspace_root.join("Cargo.toml"));
        for pattern in member_patterns(&self.workspace_root).unwrap_or_default() {
            add_matches(&self.workspace_root, Path::new(&pattern), fingerprint);
        }
        for package in &self.packages {
            fingerprint.file(&package.manifest_path);
            fingerprint.folder(&package.manifest_path.with_file_name("src"));
            for name in ["src/bin", "examples"] {
                let folder = package.manifest_path.with_file_name(name);
                fingerprint.folder(&folder);
                // Such a folder is a program once it has a `main.rs`.
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                for entry in entries.filter(|entry| !entry.file_type().is_ok_and(|it| it.is_file()))
                {
                    fingerprint.folder(&entry.path());
                }
            }
        }
    }
}

fn member_patterns(root: &Path) -> Option<Vec<String>> {
    let manifest: toml::Table = fs::read_to_string(root.join("Cargo.toml"))
        .ok()?
        .parse()
        .ok()?;
    let patterns = manifest
        .get("workspace")?
        .get("members")?
        .as_array()?
        .iter();
    patterns.map(|it| Some(it.as_str()?.to_owned())).collect()
}

/// Adds what decides which packages `pattern` matches in `folder`.
fn add_matches(folder: &Path, pattern: &Path, fingerprint: &mut Fingerprint) {
    let mut parts = pattern.iter();
    let Some(first) = parts.next() else {
        return fingerprint.file(&folder.join("Cargo.toml"));
    };
    let text = first.to_string_lossy();
    if !text.contains(['*', '?', '[']) {
        return add_matches(&folder.join(first), parts.as_path(), fingerprint);
    }
    let Some(wildcard) = glob::Pattern::new(&text).ok().filter(|_| text != "**") else {
        return fingerprint.leave_incomplete();
    };
    fingerprint.folder(folder);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if wildcard.matches(&entry.file_name().to_string_lossy()) {
            add_matches(&entry.path(), parts.as_path(), fingerprint);
        }
    }
}

/// A digest of what any answer of Cargo's, rustup's or our own may depend on, besides the project.
fn surroundings(config: &Config) -> String {
    let mut variables: Vec<_> = env::vars_os().collect();
    // Some shells give each command a variable of its own, which must not count.
    variables.retain(|(name, _)| {
        let name = name.to_string_lossy().to_uppercase();
        let mut starts = ["CARGO", "RUST", "PATH", "HOME", "USERPROFILE"].iter();
        starts.any(|start| name.starts_with(start))
    });
    variables.sort();
    let current = env::current_dir().unwrap_or_default();
    let overrides = current
        .ancestors()
        .flat_map(|folder| ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name)));
    let settings = home("RUSTUP_HOME", ".rustup").map(|home| home.join("settings.toml"));
    let rustup: Vec<_> = (overrides.chain(settings))
        .map(|file| fs::read(file).ok())
        .collect();
    let program = env::current_exe().ok().and_then(|path| Stamp::of(&path));
    digest((variables, &current, format!("{config:?}"), rustup, program))
}
