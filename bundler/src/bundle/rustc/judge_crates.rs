//! Builds the crates that a judge has preinstalled, in the judge's versions, to compile against.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::Artifact;
use cargo_metadata::semver::Version;
use serde::{Deserialize, Serialize};

use super::Toolchain;
use crate::problem::Preinstalled;
use crate::support::files;
use crate::support::store::{Fingerprint, ResultCache};
use crate::workspace::cargo::messages;

/// A package with nothing in it but dependencies, which follow.
const MANIFEST: &str = r#"[workspace]
[package]
name = "judge-crates"
version = "0.0.0"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
"#;

const KIND: &str = "judge-crates";

/// The user's own configuration must not reach crates that stand for the judge's.
const PLAIN_BUILD: [(&str, &str); 7] = [
    ("CARGO_ENCODED_RUSTFLAGS", ""),
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3"),
    ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false"),
    ("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "false"),
    ("CARGO_PROFILE_RELEASE_PANIC", "unwind"),
    ("CARGO_PROFILE_RELEASE_LTO", "false"),
    ("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback"),
];

const STOOD_IN: &str =
    "the judge's versions of its crates cannot be built here, so the project's stood in";

#[derive(Debug, Default)]
pub struct JudgeCrates {
    wanted: Vec<Wanted>,
    toolchain: Toolchain,
    results: ResultCache,
    offline: bool,
    built: OnceLock<Result<Built, String>>,
}

/// A crate that the bundle leaves to the judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wanted {
    pub on_judge: Preinstalled,
    pub library: String,
    pub in_project: Version,
}

#[derive(Debug, Default)]
struct Built {
    arguments: Vec<String>,
    note: Option<String>,
}

impl JudgeCrates {
    pub fn new(
        wanted: Vec<Wanted>,
        toolchain: &Toolchain,
        results: ResultCache,
        offline: bool,
    ) -> Self {
        Self {
            wanted,
            toolchain: toolchain.clone(),
            results,
            offline,
            built: OnceLock::new(),
        }
    }

    /// The flags that give rustc the crates. The first call builds them.
    pub fn arguments(&self) -> Result<&[String]> {
        let built = self
            .built
            .get_or_init(|| self.build().map_err(|error| format!("{error:#}")));
        built
            .as_ref()
            .map(|built| &built.arguments[..])
            .map_err(|error| anyhow!("cannot build the judge's preinstalled crates: {error}"))
    }

    pub fn note(&self) -> Option<String> {
        self.built.get()?.as_ref().ok()?.note.clone()
    }

    fn build(&self) -> Result<Built> {
        if self.wanted.is_empty() {
            return Ok(Built::default());
        }
        let (arguments, note) = match self.build_versions(|wanted| &wanted.on_judge.version) {
            Ok(arguments) => (arguments, None),
            Err(_) => (
                self.build_versions(|wanted| &wanted.in_project)?,
                Some(STOOD_IN.to_owned()),
            ),
        };
        Ok(Built { arguments, note })
    }

    fn build_versions(&self, version: fn(&Wanted) -> &Version) -> Result<Vec<String>> {
        let mut manifest = MANIFEST.to_owned();
        for wanted in &self.wanted {
            let Preinstalled { name, features, .. } = &wanted.on_judge;
            manifest.push_str(&format!(
                "{name:?} = {{ version = \"={}\", features = {features:?} }}\n",
                version(wanted)
            ));
        }
        let slot = format!("{manifest}{}", self.toolchain.version);
        if let Some(arguments) = self.results.recall("judge-flags", &slot, "") {
            return Ok(arguments);
        }
        let folder = self.results.cache.path(KIND, &slot);
        for (name, text) in [("lib.rs", ""), ("Cargo.toml", &manifest)] {
            if std::fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
                files::write_atomically(&folder.join(name), text.as_bytes())?;
            }
        }
        let artifacts = self.cargo_build(folder.join("Cargo.toml"))?;

        let (mut arguments, mut fingerprint) = (Vec::new(), Fingerprint::begin());
        for file in artifacts.iter().flat_map(|artifact| &artifact.filenames) {
            fingerprint.product(file.as_std_path());
            arguments.extend(file.parent().map(|folder| format!("-Ldependency={folder}")));
        }
        for wanted in &self.wanted {
            let is_it = |artifact: &&Artifact| {
                artifact.target.name.replace('-', "_") == wanted.library
                    && (artifact.package_id.repr).contains(&version(wanted).to_string())
            };
            // What build scripts use is built again, without optimisation and not for the target.
            let is_for_program = |artifact: &&Artifact| {
                let mut parts = artifact.filenames.iter().flatten();
                let names_target = parts.any(|part| part == self.toolchain.host);
                (artifact.profile.opt_level != "0", names_target)
            };
            let artifact = (artifacts.iter().filter(is_it).max_by_key(is_for_program))
                .with_context(|| format!("Cargo did not build `{}`", wanted.library))?;
            // An rlib need not hold its metadata, so every form of the crate is named.
            let is_crate = |extension: &str| {
                ["rlib", "rmeta", std::env::consts::DLL_EXTENSION].contains(&extension)
            };
            let files = artifact.filenames.iter();
            let files = files.filter(|file| file.extension().is_some_and(is_crate));
            arguments.extend(files.map(|file| format!("--extern={}={file}", wanted.library)));
        }
        arguments.sort();
        arguments.dedup();
        (self.results).remember("judge-flags", &slot, "", &fingerprint, &arguments);
        Ok(arguments)
    }

    /// Builds the package's dependencies, and returns the libraries.
    fn cargo_build(&self, manifest: PathBuf) -> Result<Vec<Artifact>> {
        let Toolchain { host, version, .. } = &self.toolchain;
        let mut cargo = Command::new(self.toolchain.cargo());
        cargo.args(["build", "--release", "--quiet", "--target", host]);
        cargo.arg("--message-format=json-render-diagnostics");
        cargo.args(self.offline.then_some("--offline"));
        cargo.arg("--manifest-path").arg(manifest);
        (cargo.arg("--target-dir")).arg(self.results.cache.path(KIND, version));
        cargo.env("RUSTC", &self.toolchain.rustc).envs(PLAIN_BUILD);
        let output = (cargo.stdin(Stdio::null()).output()).context("cannot run Cargo")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        let mut artifacts: Vec<Artifact> = messages(&output.stdout, "compiler-artifact");
        artifacts.retain(|artifact| {
            !artifact.target.is_custom_build() && artifact.target.name != "judge_crates"
        });
        Ok(artifacts)
    }
}
