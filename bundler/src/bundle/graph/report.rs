//! What `cargo check` built. Every path comes from its messages, since its folders change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Output;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Target};
use serde::{Deserialize, Serialize};

use super::DepInfo;
use crate::bundle::syntax::lex;
use crate::bundle::syntax::macros::{TOO_LARGE, exploding_call};
use crate::support::store::Stamp;
use crate::support::{Edition, files};
use crate::workspace::Binary;
use crate::workspace::cargo::messages;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub(super) artifacts: Vec<Artifact>,
    pub(super) scripts: Vec<BuildScript>,
    /// One for each artifact.
    dep_infos: Vec<Option<DepInfo>>,
    /// By a script's `OUT_DIR`.
    logs: BTreeMap<String, ScriptLog>,
    /// Those of the libraries, which change whenever one is built again.
    stamps: Vec<Option<Stamp>>,
    #[serde(skip)]
    failure: Option<Failure>,
}

/// What a build script asked for and no message reports.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptLog {
    pub declared_cfgs: BTreeSet<String>,
    pub has_link_arguments: bool,
    /// A change in any of these makes Cargo run it again.
    pub variables: BTreeSet<String>,
    pub files: BTreeSet<String>,
}

#[derive(Debug)]
struct Failure {
    errors: Vec<CompilerMessage>,
    /// Cargo's own complaints, such as a failed build script.
    stderr: String,
}

impl Report {
    pub(super) fn read(output: &Output) -> Self {
        let mut artifacts: Vec<Artifact> = messages(&output.stdout, "compiler-artifact");
        let mut scripts: Vec<BuildScript> = messages(&output.stdout, "build-script-executed");
        // Neither the order of the work nor whether it was done just now makes a difference.
        artifacts.sort_by_key(|it| (is_program(&it.target), it.filenames.clone()));
        artifacts.iter_mut().for_each(|it| it.fresh = true);
        scripts.sort_by(|one, other| one.out_dir.cmp(&other.out_dir));

        let dep_info = |artifact: &Artifact| {
            let mut files = artifact.filenames.iter();
            files.find_map(|file| DepInfo::beside(file.as_std_path()))
        };
        let log = |BuildScript { out_dir, .. }: &BuildScript| {
            Some((out_dir.to_string(), ScriptLog::near(out_dir.as_std_path())?))
        };
        let libraries = artifacts.iter().filter(|it| !is_program(&it.target));
        let files = libraries.flat_map(|library| &library.filenames);
        let failure = (!output.status.success()).then(|| {
            let mut errors: Vec<CompilerMessage> = messages(&output.stdout, "compiler-message");
            errors.retain(|error| error.message.level == DiagnosticLevel::Error);
            let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
            Failure { errors, stderr }
        });
        Self {
            dep_infos: artifacts.iter().map(dep_info).collect(),
            logs: scripts.iter().filter_map(log).collect(),
            stamps: files.map(|file| Stamp::of(file.as_std_path())).collect(),
            artifacts,
            scripts,
            failure,
        }
    }

    /// Turns the report of one binary into a guess at that of `binary`, in the same package.
    pub(super) fn into_guess(mut self, binary: &Binary, root: &Path) -> Option<Self> {
        let target = &mut self.artifacts.last_mut()?.target;
        if target.name != binary.name {
            target.name.clone_from(&binary.name);
            target.src_path = binary.source.clone().try_into().ok()?;
            *self.dep_infos.last_mut()? = Some(DepInfo {
                files: vec![binary.source.strip_prefix(root).ok()?.to_owned()],
                ..DepInfo::default()
            });
        }
        Some(self)
    }

    /// Whether a graph made from `guess` is as good as one made from this.
    pub fn confirms(&self, guess: &Self) -> bool {
        // Nothing is read from a program's own output, so its name may differ.
        let artifacts = |report: &Self| {
            let mut artifacts = report.artifacts.clone();
            let programs = artifacts.iter_mut().filter(|it| is_program(&it.target));
            programs.for_each(|program| program.filenames.clear());
            artifacts
        };
        self.has_passed()
            && artifacts(self) == artifacts(guess)
            && (&self.scripts, &self.logs) == (&guess.scripts, &guess.logs)
            && (&self.dep_infos, &self.stamps) == (&guess.dep_infos, &guess.stamps)
    }

    pub(super) fn has_passed(&self) -> bool {
        self.failure.is_none()
    }

    pub(super) fn dep_info(&self, artifact: &Artifact) -> Option<&DepInfo> {
        let mut artifacts = self.artifacts.iter();
        let at = artifacts.position(|other| other.filenames == artifact.filenames)?;
        self.dep_infos.get(at)?.as_ref()
    }

    pub(super) fn log(&self, script: &BuildScript) -> Option<&ScriptLog> {
        self.logs.get(script.out_dir.as_str())
    }

    /// Whether a build script ran twice with different results, for the program and for the host.
    /// The messages do not say which run is which.
    pub(super) fn has_rival_scripts(&self) -> bool {
        let differ = |one: &BuildScript, other: &BuildScript| {
            one.package_id == other.package_id && (one.cfgs != other.cfgs || one.env != other.env)
        };
        self.scripts
            .iter()
            .any(|one| self.scripts.iter().any(|other| differ(one, other)))
    }

    /// Why `binary` was not built.
    pub(super) fn failure(&self, binary: &Binary) -> String {
        let Some(Failure { errors, stderr }) = &self.failure else {
            return "Cargo's messages do not mention it".to_owned();
        };
        let concerns = |error: &&CompilerMessage| {
            !is_program(&error.target) || error.target.name == binary.name
        };
        let errors: Vec<_> = errors.iter().filter(concerns).collect();
        if errors.is_empty() {
            return past_limits(&binary.manifest_path.with_file_name(""), binary.edition)
                .unwrap_or_else(|| stderr.trim_end().to_owned());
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

/// rustc crashes without a message on a file that nests too deeply, or whose macros take all memory.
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
    let (offset, message) = match lex(&text, 1, edition) {
        Ok(tokens) => (
            exploding_call(&tokens)?.position as usize - 1,
            TOO_LARGE.to_owned(),
        ),
        Err(error) if error.is_past_limit => (error.offset, error.message),
        Err(_) => return None,
    };
    let line = 1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count();
    Some(format!("{}:{line}: {message}", files::shown(path)))
}

impl ScriptLog {
    /// Cargo logs what a script printed somewhere near its `OUT_DIR`, under a name that changes.
    fn near(out_dir: &Path) -> Option<Self> {
        let entries = |folder: &Path| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries.map(|entry| entry.path()).collect::<Vec<_>>()
        };
        let mut nearby = entries(out_dir.parent()?);
        nearby.retain(|path| path != out_dir);
        let deeper: Vec<_> = nearby.iter().flat_map(|path| entries(path)).collect();
        let mut log = None;
        for bytes in nearby.iter().chain(&deeper).flat_map(fs::read) {
            let text = String::from_utf8_lossy(&bytes);
            for instruction in text.lines().filter_map(|line| line.strip_prefix("cargo:")) {
                log.get_or_insert_with(Self::default).add(instruction);
            }
        }
        log
    }

    fn add(&mut self, instruction: &str) {
        match instruction.trim_start_matches(':').split_once('=') {
            Some(("rerun-if-env-changed", name)) => _ = self.variables.insert(name.to_owned()),
            Some(("rerun-if-changed", path)) => _ = self.files.insert(path.to_owned()),
            Some((key, _)) if key.starts_with("rustc-link-arg") => self.has_link_arguments = true,
            Some(("rustc-check-cfg", list)) => {
                let list = list.strip_prefix("cfg(").unwrap_or_default();
                let words = list.split([',', ')']).map(str::trim);
                let names = words.take_while(|word| !word.is_empty() && !word.contains('('));
                self.declared_cfgs.extend(names.map(String::from));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scripts_log_is_found_in_either_layout() {
        for log in ["output", "run/stdout"] {
            let folder = tempfile::tempdir().unwrap();
            let write = |path, text: &str| {
                files::write_atomically(&folder.path().join(path), text.as_bytes()).unwrap()
            };
            write(
                log,
                "cargo::rustc-check-cfg=cfg(fast, small, values(none()))\ncargo:rerun-if-env-changed=CC\n",
            );
            write("out/made.txt", "cargo::rustc-check-cfg=cfg(made)\n");
            let read = ScriptLog::near(&folder.path().join("out")).unwrap();
            assert_eq!(Vec::from_iter(read.declared_cfgs), ["fast", "small"]);
            assert_eq!(Vec::from_iter(read.variables), ["CC"]);
        }
    }
}
