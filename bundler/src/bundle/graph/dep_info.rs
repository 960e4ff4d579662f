//! What rustc read while compiling a crate, from the `.d` file beside its output.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Crate;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DepInfo {
    pub files: Vec<PathBuf>,
    /// The variables that `env!` and `option_env!` found set.
    pub env: BTreeMap<String, String>,
    /// Those that they found unset.
    pub unset: Vec<String>,
}

impl DepInfo {
    /// Empty for a crate that was not compiled.
    pub fn of(krate: &Crate) -> Self {
        match &krate.dep_info {
            Some(Self { files, env, unset }) => Self {
                files: files.iter().map(|it| krate.working_dir.join(it)).collect(),
                env: env.clone(),
                unset: unset.clone(),
            },
            None if krate.artifact.is_some() => Self::at_most(krate),
            None => Self::default(),
        }
    }

    /// For a Cargo that does not leave rustc's file in place: what the crate can have read.
    fn at_most(krate: &Crate) -> Self {
        let folder = krate.root_file.parent().unwrap_or(krate.folder());
        let pattern = glob::Pattern::escape(&folder.to_string_lossy()) + "/**/*.rs";
        let text = |(name, value): (OsString, OsString)| {
            name.into_string().ok().zip(value.into_string().ok())
        };
        Self {
            files: glob::glob(&pattern)
                .into_iter()
                .flatten()
                .flatten()
                .collect(),
            env: std::env::vars_os().filter_map(text).collect(),
            unset: Vec::new(),
        }
    }

    /// rustc names the file as it names its output, less the `lib` that some systems put in front.
    pub(super) fn beside(artifact: &Path) -> Option<Self> {
        let stem = artifact.file_stem()?.to_str()?;
        let read =
            |stem| std::fs::read_to_string(artifact.with_file_name(format!("{stem}.d"))).ok();
        let text = stem
            .strip_prefix("lib")
            .and_then(read)
            .or_else(|| read(stem))?;
        Some(Self::parse(&text))
    }

    fn parse(text: &str) -> Self {
        let mut info = Self::default();
        for line in text.lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                let unescape = |value: &str| {
                    let pieces = value
                        .split("\\\\")
                        .map(|piece| piece.replace("\\n", "\n").replace("\\r", "\r"));
                    pieces.collect::<Vec<_>>().join("\\")
                };
                match variable.split_once('=') {
                    Some((name, value)) => _ = info.env.insert(name.to_owned(), unescape(value)),
                    None => info.unset.push(variable.to_owned()),
                }
            } else if let Some(file) = line.strip_suffix(':') {
                info.files.push(file.replace("\\ ", " ").into());
            }
        }
        info
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_files_and_variables() {
        let info = DepInfo::parse(
            "out.d: a\\ b.rs\n\na\\ b.rs:\n\n# env-dep:SET=x\\ny\\\\n:\n# env-dep:UNSET\n",
        );
        assert_eq!(info.unset, ["UNSET"]);
        assert_eq!(info.files, [PathBuf::from("a b.rs")]);
        assert_eq!(
            info.env,
            BTreeMap::from([("SET".to_owned(), "x\ny\\n:".to_owned())])
        );
    }
}
