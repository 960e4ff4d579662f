//! Projects of several packages, written without the parts of a manifest that go without saying.

use std::collections::BTreeMap;

use toml::{Table, Value, toml};

use crate::project::split_files;
use crate::{Project, workspace_root};

impl Project {
    /// Like [`Self::new`], with the default manifests and the escapes of `tests/README.md`.
    pub fn of_packages(text: &str) -> Self {
        let project = Self::new("");
        let mut manifests = BTreeMap::from([("", Table::new())]);
        for (path, contents) in split_files(text) {
            if let Some(folder) = path.strip_suffix("Cargo.toml") {
                let manifest = contents.parse();
                manifests.insert(folder, manifest.unwrap_or_else(|e| panic!("{path}: {e}")));
            } else if let Some(path) = path.strip_suffix(" escaped") {
                project.write(path, unescape(&contents));
            } else {
                project.write(path, contents);
            }
            if let Some(folder) = path.strip_suffix("src/lib.rs") {
                manifests.entry(folder).or_default();
            }
        }
        let names = manifests.keys().map(|folder| folder.trim_end_matches('/'));
        let dependencies: Table = names
            .filter(|name| !name.is_empty() && !name.contains('/'))
            .map(|name| (name.to_owned(), Value::from(toml! { path = name })))
            .collect();
        for (folder, mut manifest) in manifests {
            let name = folder.rsplit('/').nth(1).unwrap_or("app");
            let package = manifest.entry("package").or_insert(Table::new().into());
            let defaults = toml! {
                name = name
                version = "0.1.0"
                edition = "2021"
            };
            for (key, value) in defaults {
                package.as_table_mut().unwrap().entry(key).or_insert(value);
            }
            if folder.is_empty() {
                manifest.entry("workspace").or_insert(Table::new().into());
                (manifest.entry("dependencies")).or_insert(dependencies.clone().into());
            }
            project.write(&format!("{folder}Cargo.toml"), manifest.to_string());
        }
        project.reuse_rustc_info();
        project
    }

    /// Spares Cargo asking the compiler about itself again. Cargo checks that the answers still hold.
    fn reuse_rustc_info(&self) {
        for name in ["target/CACHEDIR.TAG", "target/.rustc_info.json"] {
            if let Ok(contents) = std::fs::read(workspace_root().join(name)) {
                self.write(name, contents);
            }
        }
    }
}

fn unescape(text: &str) -> Vec<u8> {
    let text = text.strip_suffix("<EOF>\n").unwrap_or(text);
    let text = text.replace("<BOM>", "\u{feff}").replace("<CR>", "\r");
    let mut pieces = text.split("<0x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (digits, rest) = piece.split_once('>').expect("`<0x` is closed");
        bytes.push(u8::from_str_radix(digits, 16).expect("a byte in hexadecimal"));
        bytes.extend(rest.bytes());
    }
    bytes
}
