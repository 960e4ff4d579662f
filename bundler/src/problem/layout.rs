//! A manifest's `metadata.solo` table: default settings, and where the project keeps things.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Error, Result, bail, ensure};
use glob::Pattern;
use serde_json::Value;

use super::naming::Naming;
use super::{Judges, Settings, Tool};
use crate::support::{files, keys};
use crate::workspace::Binary;
use crate::workspace::find::matches;

pub const PROJECT_KEYS: &[&str] = &[
    "problems",
    "submissions",
    "fixtures",
    "template",
    "naming",
    "open",
    "submit",
    "submit-through",
    "judges",
];

/// What the manifests say for one package, or for the workspace.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Each manifest's settings, the weakest first.
    pub defaults: Vec<Settings>,
    /// `NAME` or `PACKAGE/NAME` patterns; `None` takes every binary.
    pub problems: Option<Vec<Pattern>>,
    pub submissions: Place,
    pub fixtures: Place,
    pub template: Option<PathBuf>,
    pub naming: Naming,
    pub open: Option<Tool>,
    pub submit: Option<Tool>,
    pub submit_through: SubmitThrough,
    pub judges: Judges,
}

impl Layout {
    /// The layout of a workspace that has no settings.
    pub fn standard(root: &Path) -> Result<Self> {
        Ok(Self {
            defaults: Vec::new(),
            problems: None,
            submissions: Place::standard(root, "submissions/{name}"),
            fixtures: Place::standard(root, "tests/fixtures/{name}"),
            template: None,
            naming: Naming::default(),
            open: None,
            submit: None,
            submit_through: SubmitThrough::Clipboard,
            judges: Judges::built_in()?,
        })
    }

    /// This layout, changed by the `metadata` table of the manifest in `folder`.
    pub fn with(&self, metadata: &Value, folder: &Path) -> Result<Self> {
        ensure!(
            metadata.get("cargo-solo").is_none(),
            "the table is called `solo`, not `cargo-solo`"
        );
        let mut layout = self.clone();
        let Some(table) = metadata.get("solo") else {
            return Ok(layout);
        };
        let mut settings = Settings::default();
        for (key, value) in keys::table("solo", table)? {
            let place = || Place::new(folder, keys::scalar(key, value)?);
            let command = || {
                let folder = Some(folder.to_owned());
                keys::scalar(key, value).map(|tool| Tool { folder, ..tool })
            };
            match key.as_str() {
                "problems" => layout.problems = Some(keys::list(key, value)?),
                "submissions" => layout.submissions = place()?,
                "fixtures" => layout.fixtures = place()?,
                "template" => {
                    layout.template = Some(folder.join(keys::scalar::<PathBuf>(key, value)?))
                }
                "naming" => layout.naming = keys::scalar(key, value)?,
                "open" => layout.open = Some(command()?),
                "submit" => layout.submit = Some(command()?),
                "submit-through" => layout.submit_through = keys::scalar(key, value)?,
                "judges" => layout.judges.update(value)?,
                key if Settings::KEYS.contains(&key) => settings.set(key, value)?,
                key => return Err(keys::unknown(key, &[Settings::KEYS, PROJECT_KEYS].concat())),
            }
        }
        settings.anchor(folder);
        layout.defaults.push(settings);
        Ok(layout)
    }

    /// Whether the `problems` setting lets a binary of this name be a problem.
    pub fn admits(&self, package: &str, name: &str) -> bool {
        let is_match = |pattern| matches(pattern, package, name);
        (self.problems.as_ref()).is_none_or(|patterns| patterns.iter().any(is_match))
    }
}

/// How a file reaches the judge's page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubmitThrough {
    Clipboard,
    CphSubmit,
}

impl FromStr for SubmitThrough {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        match word {
            "clipboard" => Ok(Self::Clipboard),
            "cph-submit" => Ok(Self::CphSubmit),
            _ => bail!("`{word}` is not one of clipboard, cph-submit"),
        }
    }
}

/// A path that may hold `{name}` and `{package}`.
#[derive(Clone, Debug)]
pub struct Place {
    base: PathBuf,
    pattern: String,
    /// Whether the manifest in `base` sets it.
    is_set: bool,
}

impl Place {
    fn standard(root: &Path, pattern: &str) -> Self {
        Self {
            base: root.to_owned(),
            pattern: pattern.to_owned(),
            is_set: false,
        }
    }

    fn new(base: &Path, pattern: String) -> Result<Self> {
        ensure!(!pattern.is_empty(), "a path cannot be empty");
        let rest = pattern.replace("{name}", "").replace("{package}", "");
        if rest.contains(['{', '}']) {
            bail!("`{pattern}` may hold only the placeholders {{name}} and {{package}}");
        }
        Ok(Self {
            base: base.to_owned(),
            pattern,
            is_set: true,
        })
    }

    pub fn of(&self, package: &str, name: &str) -> PathBuf {
        let path = self
            .pattern
            .replace("{name}", name)
            .replace("{package}", package);
        self.base.join(path).components().collect()
    }

    /// False only if `path` is surely not the place of `binary`; far quicker than [`Self::of`].
    pub fn could_give(&self, path: &str, binary: &Binary) -> bool {
        [("{name}", &binary.name), ("{package}", &binary.package)]
            .into_iter()
            .all(|(placeholder, part)| {
                path.contains(&**part) || !self.pattern.contains(placeholder)
            })
    }

    /// Whether binaries of one name in two packages get different paths.
    pub fn parts_packages(&self) -> bool {
        self.pattern.contains("{package}")
    }

    /// Says how to give every binary a place of its own under the setting `key`.
    pub fn advice(&self, key: &str) -> String {
        let manifest = files::shown(&self.base.join("Cargo.toml"));
        let line = format!("{key} = \"{}\"", self.unshared());
        match self.is_set {
            true => format!("change the setting in {manifest} to:\n\n    {line}"),
            false => {
                format!("put this in {manifest}:\n\n    [workspace.metadata.solo]\n    {line}")
            }
        }
    }

    fn unshared(&self) -> String {
        let pattern = &self.pattern;
        match (pattern.contains("{package}"), pattern.contains("{name}")) {
            (false, true) => pattern.replacen("{name}", "{package}/{name}", 1),
            _ if pattern.ends_with(".rs") => "submissions/{package}/{name}.rs".into(),
            (true, _) => format!("{pattern}/{{name}}"),
            (false, false) => format!("{pattern}/{{package}}/{{name}}"),
        }
    }
}
