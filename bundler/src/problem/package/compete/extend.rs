//! The cases in files that an entry of `extend` adds.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glob::Pattern;

use crate::problem::Address;
use crate::problem::package::yaml::Document;
use crate::support::files::{is_litter, shown};

pub(super) struct Found {
    pub folder: PathBuf,
    /// By name, the input and the answer.
    pub cases: BTreeMap<String, (PathBuf, Option<PathBuf>)>,
    /// Why there are none yet.
    pub unready: Option<String>,
}

/// `beside` is the YAML file's folder, and `url` the problem's.
pub(super) fn find(entry: &Document, beside: &Path, url: Option<&str>) -> Result<Found> {
    let mut unready = None;
    let (folder, patterns) = match &*entry.required("type")? {
        "Text" => (
            beside.join(entry.required("path")?).components().collect(),
            [entry.required("in")?, entry.required("out")?],
        ),
        "SystemTestCases" => {
            let own = entry.value("problem", |url| Ok(url.to_owned()))?;
            let url = (own.as_deref().or(url)).with_context(|| entry.lacks("problem"))?;
            let folder = downloads_of(url);
            if !folder.join("in").is_dir() {
                unready = Some(format!(
                    "{}: the `SystemTestCases` are not in {}; `cargo compete test` downloads them",
                    entry.place_of("type"),
                    shown(&folder)
                ));
            }
            (folder, ["/in/*.txt".into(), "/out/*.txt".into()])
        }
        other => bail!(
            "{}: `{other}` is not supported; it takes Text or SystemTestCases",
            entry.place_of("type")
        ),
    };
    let [inputs, answers] = [("in", &patterns[0]), ("out", &patterns[1])]
        .map(|(key, pattern)| by_name(&folder, pattern).with_context(|| entry.place_of(key)));
    let (inputs, mut answers) = (inputs?, answers?);
    let pair = |(name, input)| {
        let answer = answers.remove(&name);
        (name, (input, answer))
    };
    let cases = inputs.into_iter().map(pair).collect();
    if let Some(stray) = answers.values().next() {
        bail!("{} is an answer without an input", shown(stray));
    }
    Ok(Found {
        folder,
        cases,
        unready,
    })
}

/// The files below `folder` that match a pattern in the manner of `.gitignore`, by their stems.
fn by_name(folder: &Path, pattern: &str) -> Result<BTreeMap<String, PathBuf>> {
    ensure!(
        !pattern.starts_with('!') && !pattern.contains(['{', '\\']),
        "`!`, `{{}}` and `\\` are not supported in a pattern, such as `{pattern}`"
    );
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let base = Pattern::escape(&folder.to_string_lossy());
    let paths = glob::glob(&format!(
        "{base}/{depth}{}",
        pattern.trim_start_matches('/')
    ));
    let mut files = BTreeMap::new();
    for path in paths.map_err(|error| anyhow::anyhow!("`{pattern}`: {}", error.msg))? {
        let path = path?;
        if path.is_dir() || is_litter(&path) {
            continue;
        }
        let name = path.file_stem().unwrap_or_default().display().to_string();
        if let Some(other) = files.insert(name, path.clone()) {
            bail!("{} and {} name one case", shown(&other), shown(&path));
        }
    }
    Ok(files)
}

/// Where cargo-compete keeps the judge's own cases of the problem at `url`.
fn downloads_of(url: &str) -> PathBuf {
    let named = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let home = env::home_dir().unwrap_or_default();
    let cache = match env::consts::OS {
        "windows" => named("LOCALAPPDATA").unwrap_or_default(),
        "macos" => home.join("Library/Caches"),
        _ => named("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache")),
    };
    let address = Address::new(url);
    let mut folder = cache
        .join("cargo-compete/system-test-cases")
        .join(&address.host);
    folder.extend(
        address
            .path
            .split('/')
            .filter(|part| !["", ".."].contains(part)),
    );
    folder
}
