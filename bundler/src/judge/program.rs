//! Executables that Cargo builds, and commands that are ready to run.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, CompilerMessage};

use super::run::{Limits, Task};
use crate::workspace::cargo::messages;
use crate::workspace::{Binary, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Dev,
    Release,
}

/// The bytes of a program. Each run installs its own copy, which no other build can replace.
pub struct Executable {
    pub(super) image: Vec<u8>,
    pub(super) profile: Profile,
}

impl Executable {
    /// A bundle, as the judge's compile makes it.
    pub fn of_bundle(image: Vec<u8>) -> Self {
        Self {
            image,
            profile: Profile::Release,
        }
    }

    /// Builds `binary` with Cargo. The feature flags apply if it is in the package of `problem`.
    /// Also returns the warnings for its own files, as the compiler shows them.
    pub fn build(
        workspace: &Workspace,
        binary: &Binary,
        problem: &Binary,
        profile: Profile,
    ) -> Result<(Self, Vec<String>)> {
        let mut cargo = workspace.cargo.command("build");
        cargo.arg(match profile {
            Profile::Dev => "--config=profile.dev.overflow-checks=true",
            Profile::Release => "--release",
        });
        Self::built_by(cargo, workspace, binary, problem, profile)
    }

    /// The same through `cargo`, a call of `cargo build` that has chosen its profile.
    pub(super) fn built_by(
        mut cargo: Command,
        workspace: &Workspace,
        binary: &Binary,
        problem: &Binary,
        profile: Profile,
    ) -> Result<(Self, Vec<String>)> {
        cargo.args(match workspace.cargo.color {
            true => [
                "--color=always",
                "--message-format=json-diagnostic-rendered-ansi",
            ],
            false => ["--color=never", "--message-format=json"],
        });
        cargo.arg("--manifest-path").arg(&binary.manifest_path);
        cargo.args([
            if binary.is_example {
                "--example"
            } else {
                "--bin"
            },
            &binary.name,
        ]);
        if binary.package == problem.package {
            cargo.args(workspace.cargo.feature_flags());
        }
        let required = binary.required_features.iter();
        cargo.args(required.map(|feature| format!("--features={feature}")));

        let built = workspace.cargo.output(cargo)?;
        let (mut errors, mut warnings) = (String::new(), Vec::new());
        for said in messages::<CompilerMessage>(&built.stdout, "compiler-message") {
            match said.message.level {
                DiagnosticLevel::Warning if said.target.src_path == binary.source => {
                    warnings.extend(said.message.rendered);
                }
                DiagnosticLevel::Warning => {}
                _ => errors.extend(said.message.rendered),
            }
        }
        if !built.status.success() {
            let report = anyhow!("{errors}{}", String::from_utf8_lossy(&built.stderr));
            return Err(report.context(format!("cannot build `{}`", binary.name)));
        }
        let artifacts: Vec<Artifact> = messages(&built.stdout, "compiler-artifact");
        let path = artifacts.into_iter().rev().find_map(|it| it.executable);
        let path =
            path.with_context(|| format!("Cargo made no executable of `{}`", binary.name))?;
        let image = fs::read(&path).with_context(|| format!("cannot read {path}"))?;
        Ok((Self { image, profile }, warnings))
    }
}

/// A command that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// These follow the arguments of each call.
    pub flags: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
}

impl Program {
    pub(super) fn task(&self, more: &[impl Clone + Into<OsString>], limits: Limits) -> Task {
        let own = self.arguments.iter().map(OsString::from);
        let flags = self.flags.iter().map(OsString::from);
        Task {
            program: self.path.clone().into(),
            args: own
                .chain(more.iter().cloned().map(Into::into))
                .chain(flags)
                .collect(),
            folder: self.folder.clone().into(),
            inherits: true,
            variables: Vec::new(),
            log: None,
            output_file: None,
            limits,
        }
    }
}
