//! Builds the crates that a judge has preinstalled, in the judge's versions, to compile against.

use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::Message;
use cargo_metadata::semver::Version;

use super::{Cache, Toolchain};
use crate::project::{Preinstalled, files};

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

const STOOD_IN: &str =
    "the judge's versions of its crates cannot be built here, so the project's stood in";

#[derive(Debug)]
pub struct JudgeCrates {
    wanted: Vec<Wanted>,
    toolchain: Toolchain,
    cache: Cache,
    offline: bool,
    built: OnceLock<Result<Built, String>>,
}

/// A crate that the bundle leaves to the judge.
#[derive(Debug)]
pub struct Wanted {
    pub on_judge: Preinstalled,
    pub library: &'static str,
    pub in_project: Version,
}

#[derive(Debug, Default)]
struct Built {
    arguments: Vec<String>,
    note: Option<String>,
}

impl JudgeCrates {
    pub fn new(wanted: Vec<Wanted>, toolchain: &Toolchain, cache: Cache, offline: bool) -> Self {
        Self {
            wanted,
            toolchain: toolchain.clone(),
            cache,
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
        let folder = self.cache.path(
            "judge-crates",
            &format!("{manifest}{}", self.toolchain.version),
        );
        for (name, text) in [("lib.rs", ""), ("Cargo.toml", &manifest)] {
            if std::fs::read_to_string(folder.join(name)).ok().as_deref() != Some(text) {
                files::write_atomically(&folder.join(name), text.as_bytes())?;
            }
        }
        let mut cargo = Command::new(self.toolchain.cargo());
        cargo
            .args([
                "build",
                "--release",
                "--quiet",
                "--message-format=json-render-diagnostics",
            ])
            .args(self.offline.then_some("--offline"));
        cargo
            .arg("--manifest-path")
            .arg(folder.join("Cargo.toml"))
            .arg("--target-dir")
            .arg(self.cache.path("judge-crates", &self.toolchain.version));
        cargo
            .env("RUSTC", &self.toolchain.rustc)
            .env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
        let output = cargo
            .stdin(Stdio::null())
            .output()
            .context("cannot run Cargo")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );

        let mut arguments = Vec::new();
        for message in Message::parse_stream(&output.stdout[..]) {
            let Message::CompilerArtifact(artifact) = message? else {
                continue;
            };
            // What build scripts use is built again, without optimisation.
            let is_for_program =
                artifact.target.is_proc_macro() || artifact.profile.opt_level != "0";
            let is_it = |wanted: &&Wanted| {
                artifact.target.name.replace('-', "_") == wanted.library
                    && artifact
                        .package_id
                        .repr
                        .contains(&version(wanted).to_string())
            };
            if let Some((wanted, file)) = self
                .wanted
                .iter()
                .find(is_it)
                .zip(artifact.filenames.first())
                .filter(|_| is_for_program)
            {
                arguments.push(format!("--extern={}={file}", wanted.library));
                arguments.extend(file.parent().map(|folder| format!("-Ldependency={folder}")));
            }
        }
        arguments.sort();
        arguments.dedup();
        Ok(arguments)
    }
}
