//! Executables that Cargo builds, and the programs that a CMD can name.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::Message;

use super::run::{Limits, Task};
use crate::project::{Binary, Tool, Workspace, files};

/// The extensions of scripts. Their interpreters report a missing one as if it had rejected.
const SCRIPTS: &[&str] = &["py", "sh", "rb", "js", "pl"];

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
    /// Builds `binary` with Cargo. The feature flags apply if it is in the package of `problem`.
    pub fn build(
        workspace: &Workspace,
        binary: &Binary,
        problem: &Binary,
        profile: Profile,
    ) -> Result<Self> {
        let mut cargo = workspace.cargo.command("build");
        cargo.args(["--quiet", "--message-format=json-render-diagnostics"]);
        cargo.args([
            "--color",
            if workspace.cargo.color {
                "always"
            } else {
                "never"
            },
        ]);
        cargo.arg("--manifest-path").arg(&binary.manifest_path);
        cargo.args([
            if binary.is_example {
                "--example"
            } else {
                "--bin"
            },
            &binary.name,
        ]);
        cargo.arg(match profile {
            Profile::Dev => "--config=profile.dev.overflow-checks=true",
            Profile::Release => "--release",
        });
        if binary.package == problem.package {
            cargo.args(workspace.cargo.feature_flags());
        }
        let required = binary.required_features.iter();
        cargo.args(required.map(|feature| format!("--features={feature}")));

        let built = cargo.output().context("cannot run cargo")?;
        if !built.status.success() {
            let report = anyhow!("{}", String::from_utf8_lossy(&built.stderr));
            return Err(report.context(format!("cannot build `{}`", binary.name)));
        }
        let executable = |message| match message {
            Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
            _ => None,
        };
        let path = Message::parse_stream(&*built.stdout)
            .filter_map(executable)
            .last();
        let path =
            path.with_context(|| format!("Cargo made no executable of `{}`", binary.name))?;
        let image = fs::read(&path).with_context(|| format!("cannot read {path}"))?;
        Ok(Self { image, profile })
    }
}

/// What the first word of a CMD names.
pub enum Located<'a> {
    Binary(&'a Binary),
    File(PathBuf),
}

/// A command that is ready to run.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
}

impl Program {
    /// The folder that the paths in `tool` start from: the current one for a flag. For a setting
    /// it is that of its file, unless they lead somewhere only from the workspace's root.
    pub fn folder_for(tool: &Tool, workspace: &Workspace) -> Result<PathBuf> {
        let Some(folder) = &tool.folder else {
            return env::current_dir().context("cannot find the current folder");
        };
        let has_a_file = |folder: &&PathBuf| {
            let mut words = tool.arguments.iter().chain([&tool.program]);
            words.any(|word| Path::new(word).is_relative() && folder.join(word).is_file())
        };
        let found = [folder, &workspace.root].into_iter().find(has_a_file);
        Ok(found.unwrap_or(folder).clone())
    }

    /// Looks among the project's binaries and examples, then in `PATH`, then in `folder`.
    pub fn locate<'a>(
        tool: &Tool,
        folder: &Path,
        workspace: &'a Workspace,
        problem: &Binary,
    ) -> Result<Located<'a>> {
        let word = &tool.program;
        if let Some(binary) = workspace.tool(word, problem)? {
            return Ok(Located::Binary(binary));
        }
        let operand = tool.arguments.iter().find(|word| !word.starts_with('-'));
        let script = operand.map(|word| folder.join(word));
        if let Some(script) = script.filter(|path| !path.exists())
            // After `-c` comes a whole command line, whatever it ends in.
            && !tool.arguments.iter().any(|word| word == "-c")
            && SCRIPTS
                .iter()
                .any(|&known| script.extension() == Some(known.as_ref()))
        {
            bail!("there is no file {}", files::shown(&script));
        }
        let is_bare = Path::new(word).iter().count() == 1;
        let search_path = env::var_os("PATH").filter(|_| is_bare).unwrap_or_default();
        let places = env::split_paths(&search_path).chain([PathBuf::new()]);
        let spellings = [format!("{word}{EXE_SUFFIX}"), word.clone()];
        let mut paths = places.flat_map(|place| {
            spellings
                .each_ref()
                .map(|name| folder.join(&place).join(name))
        });
        let path = paths
            .find(|path| path.is_file())
            .with_context(|| match is_bare {
                true => {
                    format!("`{word}` is neither a binary or example of the project nor a command")
                }
                false => format!("there is no file {}", files::shown(&folder.join(word))),
            })?;
        Ok(Located::File(path))
    }

    pub(super) fn task(&self, more: &[impl Clone + Into<OsString>], limits: Limits) -> Task {
        let own = self.arguments.iter().map(OsString::from);
        Task {
            program: self.path.clone().into(),
            args: own.chain(more.iter().cloned().map(Into::into)).collect(),
            folder: self.folder.clone().into(),
            unset: Vec::new(),
            limits,
        }
    }
}
