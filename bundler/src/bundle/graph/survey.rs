//! Asks Cargo about a package's binaries, and remembers the answers.
//!
//! `cargo metadata` overstates features and dependencies, so it only supplies names and edges; what
//! is really built, and how, comes from the messages of `cargo check`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::{Artifact, Metadata, Package, PackageId};

use super::report::{Report, is_program};
use crate::bundle::rustc::Toolchain;
use crate::problem::JudgeProfile;
use crate::support::store::Fingerprint;
use crate::workspace::{Binary, Workspace};

const METADATA: &str = "metadata";
const REPORTS: &str = "reports";

/// The question. The binaries belong to one package and need the same features.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub workspace: &'a Workspace,
    pub binaries: &'a [&'a Binary],
    pub judge: Option<&'a JudgeProfile>,
    pub toolchain: &'a Toolchain,
}

/// What `cargo metadata` said, and the manifests that it depends on.
pub struct Resolution {
    pub(super) metadata: Metadata,
    fingerprint: Fingerprint,
}

impl Survey<'_> {
    /// What Cargo said last, unless a manifest has changed since.
    pub fn last_resolution(&self) -> Option<Resolution> {
        let results = &self.workspace.results;
        let (json, fingerprint): (String, _) = results.recall_with_evidence(
            METADATA,
            &format!("{:?}", self.metadata_command()),
            "",
        )?;
        let metadata = serde_json::from_slice(json.as_bytes()).ok()?;
        Some(Resolution {
            metadata,
            fingerprint,
        })
    }

    /// What the check will probably find, going by the package's last one that passed. Several
    /// binaries get no guess, since they keep the processors busy without one.
    pub fn guess(&self) -> Option<Report> {
        let ([binary], Workspace { results, root, .. }) = (self.binaries, self.workspace) else {
            return None;
        };
        let last: Report = results.recall(REPORTS, &self.slot(), &self.toolchain.version)?;
        last.into_guess(binary, root)
    }

    /// Runs the check, and beside it `cargo metadata` unless `known` has its answer. Returns a
    /// resolution if `known` does not fit the report.
    pub fn run(&self, known: Option<&Resolution>) -> Result<(Report, Option<Resolution>)> {
        let (report, resolved) = match known {
            Some(_) => (self.check(), None),
            // Each would ask rustc what the other is about to store in the target folder.
            None if !self.workspace.target_dir.exists() => (self.check(), Some(self.resolve())),
            None => std::thread::scope(|threads| {
                let resolving = threads.spawn(|| self.resolve());
                let report = self.check();
                let failed = |_| Err(anyhow!("`cargo metadata` could not be read"));
                (report, Some(resolving.join().unwrap_or_else(failed)))
            }),
        };
        let (mut resolved, report) = (resolved.transpose()?, report?);
        if known.is_some_and(|known| !known.fits(&report)) {
            resolved = Some(self.resolve()?);
        }
        Ok((report, resolved))
    }

    pub fn remember(&self, report: &Report) {
        if report.has_passed() && self.binaries.len() == 1 {
            let (results, key) = (&self.workspace.results, &self.toolchain.version);
            results.remember(REPORTS, &self.slot(), key, &Fingerprint::begin(), report);
        }
    }

    /// The target that Cargo's configuration names.
    pub(super) fn configured_target(&self) -> Option<String> {
        self.workspace.config.target(&self.toolchain.host)
    }

    fn slot(&self) -> String {
        format!("{:?} {}", self.cargo("check"), self.binaries[0].is_example)
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let (cargo, binary) = (&self.workspace.cargo, self.binaries[0]);
        let mut command = cargo.command(subcommand);
        command.arg("--manifest-path");
        command
            .arg(&binary.manifest_path)
            .args(cargo.feature_flags());
        let required = binary.required_features.iter();
        command.args(required.map(|feature| format!("--features={feature}")));
        command
    }

    fn check(&self) -> Result<Report> {
        let target = self.configured_target();
        let report = self.check_for(target.as_deref())?;
        // Naming a target makes Cargo keep what it builds for the host in another folder.
        if target.is_none() && report.has_rival_scripts() {
            return self.check_for(Some(&self.toolchain.host));
        }
        Ok(report)
    }

    fn check_for(&self, target: Option<&str>) -> Result<Report> {
        let mut command = self.cargo("check");
        command.args(["--release", "--keep-going"]);
        command.args(self.binaries.iter().map(|binary| match binary.is_example {
            true => format!("--example={}", binary.name),
            false => format!("--bin={}", binary.name),
        }));
        command.args(target.map(|target| format!("--target={target}")));
        command.arg(match self.workspace.cargo.color {
            true => "--message-format=json-diagnostic-rendered-ansi",
            false => "--message-format=json",
        });
        let output = self.workspace.cargo.output(command)?;
        if !output.status.success() && output.stdout.is_empty() {
            self.workspace.cargo.ensure_recent()?;
        }
        Ok(Report::read(&output))
    }

    fn metadata_command(&self) -> Command {
        let targets = [
            Some(self.toolchain.host.clone()),
            self.configured_target(),
            self.judge.and_then(|judge| judge.target.clone()),
        ];
        let targets: BTreeSet<_> = targets.into_iter().flatten().collect();
        let mut command = self.cargo("metadata");
        command.arg("--format-version=1");
        command.args(targets.iter().map(|it| format!("--filter-platform={it}")));
        command
    }

    fn resolve(&self) -> Result<Resolution> {
        let (command, mut fingerprint) = (self.metadata_command(), Fingerprint::begin());
        let slot = format!("{command:?}");
        let output = self.workspace.cargo.output(command)?;
        fingerprint.product(&self.workspace.root.join("Cargo.lock"));
        if !output.status.success() {
            self.workspace.cargo.ensure_recent()?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            bail!(
                "Cargo cannot resolve the dependencies\n{}",
                complaint.trim_end()
            );
        }
        let json = String::from_utf8_lossy(&output.stdout);
        let metadata: Metadata = serde_json::from_slice(json.as_bytes())
            .context("cannot read the output of `cargo metadata`")?;
        fingerprint.file(&self.workspace.root.join("Cargo.toml"));
        for package in local_closure(&metadata, self.binaries[0]) {
            let manifest = package.manifest_path.as_std_path();
            // A package outside this workspace may inherit from the manifest of its own.
            for folder in manifest.ancestors().skip(1) {
                fingerprint.file(&folder.join("Cargo.toml"));
            }
            // Cargo finds these unasked.
            for found in ["build.rs", "src/lib.rs"] {
                fingerprint.presence(&manifest.with_file_name(found));
            }
        }
        (self.workspace.results).remember(METADATA, &slot, "", &fingerprint, &json);
        Ok(Resolution {
            metadata,
            fingerprint,
        })
    }
}

impl Resolution {
    fn fits(&self, report: &Report) -> bool {
        let is_known = |id: &PackageId| self.metadata.packages.iter().any(|known| known.id == *id);
        self.fingerprint.is_unchanged()
            && (report.artifacts.iter()).all(|artifact| is_known(&artifact.package_id))
    }

    /// Adds what the check of `binary` depended on. Like Cargo, this takes it that nobody edits a
    /// downloaded package.
    pub fn add_evidence(&self, report: &Report, binary: &Binary, fingerprint: &mut Fingerprint) {
        fingerprint.extend(&self.fingerprint);
        let is_local = |id: &PackageId| self.metadata[id].source.is_none();
        for artifact in &report.artifacts {
            let Artifact {
                target, package_id, ..
            } = artifact;
            if target.is_custom_build() || is_program(target) && target.name != binary.name {
                continue;
            }
            let Some(info) = report.dep_info(artifact) else {
                return fingerprint.leave_incomplete();
            };
            (info.env.keys().chain(&info.unset)).for_each(|name| fingerprint.variable(name));
            for file in info.files.iter().filter(|_| is_local(package_id)) {
                fingerprint.file(&self.metadata.workspace_root.join_os(file));
            }
        }
        for script in &report.scripts {
            // One of the user's own may depend on any file of its package.
            let Some(log) = report.log(script).filter(|_| !is_local(&script.package_id)) else {
                return fingerprint.leave_incomplete();
            };
            log.variables
                .iter()
                .for_each(|name| fingerprint.variable(name));
            if log.files.iter().any(|file| Path::new(file).is_absolute()) {
                fingerprint.leave_incomplete();
            }
        }
    }
}

/// The package of `binary`, and those on this machine that it depends on.
fn local_closure<'m>(metadata: &'m Metadata, binary: &Binary) -> Vec<&'m Package> {
    let is_own = |package: &&Package| package.manifest_path == binary.manifest_path;
    let mut found: Vec<&Package> = metadata.packages.iter().filter(is_own).collect();
    let mut next = 0;
    while let Some(package) = found.get(next).copied() {
        let mut nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        let node = nodes.find(|node| node.id == package.id);
        for id in node.iter().flat_map(|node| &node.dependencies) {
            if found.iter().all(|known| known.id != *id) {
                found.push(&metadata[id]);
            }
        }
        next += 1;
    }
    found.retain(|package| package.source.is_none());
    found
}
