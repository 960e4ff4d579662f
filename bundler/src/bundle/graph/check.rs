//! Runs `cargo check` and `cargo metadata`.
//!
//! The metadata overstates features and dependencies, so it only supplies names and edges; what is
//! really built, and how, comes from the check's messages.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, Metadata, Target};

use crate::bundle::syntax::lex;
use crate::project::{Binary, Edition, Workspace, files};

#[derive(Debug, Default)]
pub struct Report {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    errors: Vec<CompilerMessage>,
    /// Cargo's own complaints, such as a failed build script.
    stderr: String,
}

impl Report {
    /// Whether a build script ran twice with different results, for the program and for the host.
    /// The messages do not say which run is which.
    pub fn has_rival_scripts(&self) -> bool {
        let differ = |one: &BuildScript, other: &BuildScript| {
            one.package_id == other.package_id && (one.cfgs != other.cfgs || one.env != other.env)
        };
        self.scripts
            .iter()
            .any(|one| self.scripts.iter().any(|other| differ(one, other)))
    }

    /// Why `binary` was not built.
    pub fn failure(&self, binary: &Binary) -> String {
        let concerns = |error: &&CompilerMessage| {
            !is_program(&error.target) || error.target.name == binary.name
        };
        let errors: Vec<_> = self.errors.iter().filter(concerns).collect();
        if errors.is_empty() {
            return past_limits(&binary.manifest_path.with_file_name(""), binary.edition)
                .unwrap_or_else(|| self.stderr.trim_end().to_owned());
        }
        let rendered: String = errors
            .iter()
            .filter_map(|error| error.message.rendered.as_deref())
            .collect();
        rendered.trim_end().to_owned()
    }
}

pub fn is_program(target: &Target) -> bool {
    target.is_bin() || target.is_example()
}

/// rustc crashes without a message on a file that nests too deeply, so the lexer gets to say why.
fn past_limits(path: &Path, edition: Edition) -> Option<String> {
    if path.is_dir() && !path.is_symlink() && !path.join("CACHEDIR.TAG").exists() {
        return path
            .read_dir()
            .ok()?
            .flatten()
            .find_map(|entry| past_limits(&entry.path(), edition));
    }
    path.extension().filter(|&extension| extension == "rs")?;
    let text = files::read_text(path).ok()??;
    let error = lex(&text, 0, edition)
        .err()
        .filter(|error| error.is_past_limit)?;
    let line = 1 + text
        .bytes()
        .take(error.offset)
        .filter(|&byte| byte == b'\n')
        .count();
    Some(format!("{}:{line}: {}", files::shown(path), error.message))
}

fn cargo(workspace: &Workspace, subcommand: &str, binary: &Binary) -> Command {
    let mut command = workspace.cargo.command(subcommand);
    command
        .arg("--quiet")
        .arg("--manifest-path")
        .arg(&binary.manifest_path);
    command.args(workspace.cargo.feature_flags());
    command.args(
        binary
            .required_features
            .iter()
            .map(|feature| format!("--features={feature}")),
    );
    command
}

fn run(mut command: Command) -> Result<Output> {
    command
        .stdin(Stdio::null())
        .output()
        .context("cannot run Cargo")
}

/// Naming a `target` makes Cargo keep what it builds for build scripts and macros in another folder.
pub fn check(workspace: &Workspace, binaries: &[&Binary], target: Option<&str>) -> Result<Report> {
    let mut command = cargo(workspace, "check", binaries[0]);
    let format = if workspace.cargo.color {
        "json-diagnostic-rendered-ansi"
    } else {
        "json"
    };
    command.args(["--release", "--keep-going", "--message-format", format]);
    command.args(binaries.iter().map(|binary| match binary.is_example {
        true => format!("--example={}", binary.name),
        false => format!("--bin={}", binary.name),
    }));
    command.args(target.map(|target| format!("--target={target}")));
    let output = run(command)?;
    let mut report = Report {
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        ..Report::default()
    };
    for message in Message::parse_stream(&output.stdout[..]) {
        match message? {
            Message::CompilerArtifact(artifact) => report.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => report.scripts.push(script),
            Message::CompilerMessage(error) if error.message.level == DiagnosticLevel::Error => {
                report.errors.push(error)
            }
            _ => {}
        }
    }
    Ok(report)
}

pub fn metadata<'a>(
    workspace: &Workspace,
    binary: &Binary,
    targets: impl Iterator<Item = &'a String>,
) -> Result<Metadata> {
    let mut command = cargo(workspace, "metadata", binary);
    command
        .arg("--format-version=1")
        .args(targets.map(|target| format!("--filter-platform={target}")));
    let output = run(command)?;
    ensure!(
        output.status.success(),
        "Cargo cannot resolve the dependencies\n{}",
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    serde_json::from_slice(&output.stdout).context("cannot read the output of `cargo metadata`")
}
