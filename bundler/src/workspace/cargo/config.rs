//! Cargo's configuration, which stable Cargo has no command to print.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::cargo_platform::{Cfg, Platform};
use toml::{Table, Value};

use crate::support::files;

/// The configuration files that apply in the current folder, and the variables that override them.
/// What Cargo would refuse is skipped, since Cargo says so itself.
#[derive(Debug, Default)]
pub struct Config {
    /// The strongest first.
    files: Vec<(PathBuf, Table)>,
}

/// A value, and the file or variable that sets it.
#[derive(Clone, Debug, PartialEq)]
pub struct Configured<T> {
    pub value: T,
    pub place: String,
}

/// Cargo's or rustup's own folder.
pub fn home(variable: &str, default: &str) -> Option<PathBuf> {
    let given = env::var_os(variable).filter(|path| !path.is_empty());
    (given.map(PathBuf::from)).or_else(|| Some(env::home_dir()?.join(default)))
}

impl Config {
    pub fn load() -> Self {
        let current = env::current_dir().unwrap_or_default();
        let folders = current.ancestors().map(|folder| folder.join(".cargo"));
        let mut config = Self::default();
        for folder in folders.chain(home("CARGO_HOME", ".cargo")) {
            let names = ["config", "config.toml"].map(|name| folder.join(name));
            if let Some(file) = names.iter().find(|file| file.is_file()) {
                config.add(file);
            }
        }
        config
    }

    fn add(&mut self, file: &Path) -> Option<()> {
        let real = dunce::canonicalize(file).ok();
        if (self.files.iter()).any(|(known, _)| dunce::canonicalize(known).ok() == real) {
            return None;
        }
        let table: Table = fs::read_to_string(file).ok()?.parse().ok()?;
        let included = table.get("include").cloned();
        self.files.push((file.to_owned(), table));
        for entry in included?.as_array()?.iter().rev() {
            self.add(&file.with_file_name(entry.get("path").unwrap_or(entry).as_str()?));
        }
        Some(())
    }

    /// Each file that sets `key`, with its value.
    fn in_files(&self, key: &[&str]) -> Vec<(&Path, &Value)> {
        let mut found = Vec::new();
        for (file, table) in &self.files {
            let value = (key[1..].iter()).fold(table.get(key[0]), |value, part| value?.get(part));
            found.extend(value.map(|value| (file.as_path(), value)));
        }
        found
    }

    /// The strongest value of `key`, or the first item of that, and the folder that it starts from.
    fn first(&self, key: &[&str]) -> Option<(Configured<String>, PathBuf)> {
        if let Some(set) = variable(&variable_for(key)) {
            return Some((set, env::current_dir().ok()?));
        }
        let (file, value) = *self.in_files(key).first()?;
        let set = Configured {
            value: value.get(0).unwrap_or(value).as_str()?.to_owned(),
            place: files::shown(file),
        };
        Some((set, file.parent()?.parent()?.to_owned()))
    }

    pub fn text(&self, key: &[&str]) -> Option<Configured<String>> {
        Some(self.first(key)?.0)
    }

    /// What the files inside `folder` have under `[env]`.
    pub fn variables(&self, folder: &Path) -> BTreeMap<String, String> {
        let own = self.in_files(&["env"]).into_iter().rev();
        let tables =
            own.filter_map(|(file, env)| env.as_table().filter(|_| file.starts_with(folder)));
        let text = |(name, value): (&String, &Value)| {
            Some((
                name.clone(),
                value.get("value").unwrap_or(value).as_str()?.to_owned(),
            ))
        };
        tables.flatten().filter_map(text).collect()
    }

    /// The compiler that Cargo runs, unless that is plain `rustc`.
    pub fn rustc(&self) -> Option<PathBuf> {
        env::var_os("RUSTC").map(PathBuf::from).or_else(|| {
            let (Configured { value, .. }, base) = self.first(&["build", "rustc"])?;
            let has_folder = value.contains(std::path::is_separator);
            Some(if has_folder {
                base.join(value)
            } else {
                value.into()
            })
        })
    }

    /// The target that Cargo builds for unasked; the first, if there are several.
    pub fn target(&self, host: &str) -> Option<String> {
        let (Configured { value, .. }, base) = self.first(&["build", "target"])?;
        Some(match value.as_str() {
            "host-tuple" => host.to_owned(),
            file if file.ends_with(".json") => base.join(file).display().to_string(),
            _ => value,
        })
    }

    pub fn target_dir(&self) -> Option<PathBuf> {
        let given = env::var_os("CARGO_TARGET_DIR");
        given.map(PathBuf::from).or_else(|| {
            let (set, base) = self.first(&["build", "target-dir"])?;
            Some(base.join(set.value))
        })
    }

    /// The flags that Cargo adds when it compiles for `target`, whose cfgs `cfgs` lists on demand.
    pub fn rustflags(
        &self,
        target: &str,
        cfgs: impl FnOnce() -> Vec<String>,
    ) -> Vec<Configured<String>> {
        if let Some(Configured { value, place }) = variable("CARGO_ENCODED_RUSTFLAGS") {
            return from(&place, value.split('\x1f').filter(|flag| !flag.is_empty()));
        }
        if let Some(Configured { value, place }) = variable("RUSTFLAGS") {
            return from(&place, value.split_whitespace());
        }
        let mut flags = self.list(&["target", target, "rustflags"]);
        let tables = self.in_files(&["target"]);
        let names = tables.iter().filter_map(|(_, table)| table.as_table());
        let mut conditions: Vec<_> = names.flat_map(Table::keys).collect();
        conditions.retain(|name| name.starts_with("cfg("));
        conditions.sort();
        conditions.dedup();
        if !conditions.is_empty() {
            let cfgs: Vec<Cfg> = cfgs().iter().filter_map(|cfg| cfg.parse().ok()).collect();
            for condition in conditions {
                if (condition.parse::<Platform>()).is_ok_and(|it| it.matches(target, &cfgs)) {
                    flags.extend(self.list(&["target", condition, "rustflags"]));
                }
            }
        }
        match flags.is_empty() {
            true => self.list(&["build", "rustflags"]),
            false => flags,
        }
    }

    /// Cargo joins the lists of all files, the strongest last, but a string hides what is weaker.
    fn list(&self, key: &[&str]) -> Vec<Configured<String>> {
        let mut flags = Vec::new();
        for (file, value) in self.in_files(key).into_iter().rev() {
            let place = files::shown(file);
            match value {
                Value::Array(items) => {
                    flags.extend(from(&place, items.iter().flat_map(Value::as_str)))
                }
                Value::String(text) => flags = from(&place, text.split_whitespace()),
                _ => {}
            }
        }
        if let Some(Configured { value, place }) = variable(&variable_for(key)) {
            flags.extend(from(&place, value.split_whitespace()));
        }
        flags
    }
}

fn variable_for(key: &[&str]) -> String {
    format!("CARGO_{}", key.join("_").replace(['-', '.'], "_")).to_uppercase()
}

fn variable(name: &str) -> Option<Configured<String>> {
    Some(Configured {
        value: env::var(name).ok()?,
        place: name.to_owned(),
    })
}

fn from<'a>(place: &str, values: impl Iterator<Item = &'a str>) -> Vec<Configured<String>> {
    let set = |value: &str| Configured {
        value: value.to_owned(),
        place: place.to_owned(),
    };
    values.map(set).collect()
}
