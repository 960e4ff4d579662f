//! A project that exists only in memory, with no Cargo and no compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use crate::bundle::graph::{Crate, DepInfo, Graph, Origin, Role};
use crate::bundle::load::{Host, Linking, Migration};
use crate::bundle::rustc::ProcMacroServer;
use crate::bundle::syntax::{CrateId, intern};
use crate::support::Edition;

/// The binary is `src/main.rs`, and each `NAME/lib.rs` or `NAME/src/lib.rs` is a library. A crate depends on those
/// that come after it.
pub struct Memory {
    files: BTreeMap<PathBuf, String>,
    pub graph: Graph,
    pub binary: CrateId,
}

impl Memory {
    /// Each file but the binary's root follows a line `//- /path`. A crate's root may have its
    /// edition and its features after the path.
    pub fn new(text: &str) -> Self {
        let text = format!("src/main.rs\n{}", text.trim_start_matches('\n'));
        let (mut files, mut crates) = (BTreeMap::new(), Vec::new());
        for file in text.rsplit("//- /") {
            let (header, contents) = file.split_once('\n').unwrap();
            let words: Vec<_> = header.split(' ').collect();
            files.insert(words[0].into(), contents.to_owned());
            if words[0] == "src/main.rs" || words[0].ends_with("/lib.rs") {
                crates.push(krate(words[0], &words[1..], &crates));
            }
        }
        let binary = CrateId(crates.len() as u32 - 1);
        Self {
            files,
            graph: Graph::of(crates),
            binary,
        }
    }
}

fn krate(root: &str, words: &[&str], dependencies: &[Crate]) -> Crate {
    let (name, role) = match root.strip_suffix("/lib.rs") {
        Some(folder) => (folder.trim_end_matches("/src"), Role::Library),
        None => ("app", Role::Binary),
    };
    let package = serde_json::json!({
        "name": name, "version": "0.1.0", "id": name, "manifest_path": "Cargo.toml",
        "dependencies": [], "targets": [], "features": {},
    });
    let edition = words.iter().find_map(|word| word.parse().ok());
    let numbered = dependencies.iter().zip(0..);
    Crate {
        name: intern(name),
        package: serde_json::from_value(package).unwrap(),
        role,
        origin: Origin::Local,
        root_file: root.into(),
        edition: edition.unwrap_or(Edition::E2021),
        features: words.iter().map(|&word| word.to_owned()).collect(),
        script: Default::default(),
        env: variables([
            ("CARGO_PKG_NAME", name),
            ("CARGO_MANIFEST_DIR", "/home/maria/app"),
        ]),
        working_dir: PathBuf::new(),
        dependencies: numbered
            .map(|(other, id)| (other.name, CrateId(id)))
            .collect(),
        absent: Vec::new(),
        artifact: None,
        dep_info: None,
        overflow_checks: false,
        debug_assertions: false,
    }
}

fn variables(pairs: [(&str, &str); 2]) -> BTreeMap<String, String> {
    pairs
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .into()
}

impl Host for Memory {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let text = self.files.get(path).cloned().map(String::into_bytes);
        text.with_context(|| format!("cannot read {}", path.display()))
    }

    fn real_file(&self, path: &Path) -> Option<PathBuf> {
        self.files.contains_key(path).then(|| path.to_owned())
    }

    fn dep_info(&self, krate: &Crate) -> DepInfo {
        let folder = krate.root_file.parent().unwrap();
        let files = self.files.keys().filter(|path| path.starts_with(folder));
        DepInfo {
            files: files.cloned().collect(),
            env: variables([("USER", "maria"), ("CARGO_REGISTRY_TOKEN", "maria's")]),
            ..DepInfo::default()
        }
    }

    fn migration(&self, _: &Graph, _: CrateId, _: Edition) -> Result<Arc<Migration>> {
        Ok(Arc::default())
    }

    fn linked_by(&self, _: &Graph, _: CrateId, _: Linking) -> Result<Vec<CrateId>> {
        bail!("there is no compiler in memory")
    }

    fn macro_server(&self) -> Result<ProcMacroServer> {
        bail!("there is no compiler in memory")
    }
}
