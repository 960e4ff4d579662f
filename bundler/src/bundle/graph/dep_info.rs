//! What rustc read while compiling a crate, from the `.d` file beside its output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Crate;

#[derive(Debug, Default)]
pub struct DepInfo {
    pub files: Vec<PathBuf>,
    /// The variables that `env!` and `option_env!` found set.
    pub env: BTreeMap<String, String>,
}

impl DepInfo {
    /// Empty for a crate that was not compiled.
    pub fn of(krate: &Crate) -> Self {
        let mut info = krate
            .artifact
            .as_deref()
            .map(Self::beside)
            .unwrap_or_default();
        info.files = info
            .files
            .iter()
            .map(|file| krate.working_dir.join(file))
            .collect();
        info
    }

    pub(super) fn beside(artifact: &Path) -> Self {
        let stem = artifact.file_stem().unwrap_or_default().to_string_lossy();
        let name = format!("{}.d", stem.strip_prefix("lib").unwrap_or(&stem));
        Self::parse(&std::fs::read_to_string(artifact.with_file_name(name)).unwrap_or_default())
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
                info.env.extend(
                    variable
                        .split_once('=')
                        .map(|(name, value)| (name.to_owned(), unescape(value))),
                );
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
        assert_eq!(info.files, [PathBuf::from("a b.rs")]);
        assert_eq!(
            info.env,
            BTreeMap::from([("SET".to_owned(), "x\ny\\n:".to_owned())])
        );
    }
}
