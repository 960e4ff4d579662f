//! A package of cargo-compete's: what its manifest says of a binary, and where its cases are.

mod extend;
mod suite;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use heck::ToKebabCase;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::ProblemPackage;
use super::listed::Listed;
use crate::support::files::{self, shown};
use crate::workspace::{Binary, Package};

const TABLE: &str = "cargo-compete";
const CONFIG: &str = "compete.toml";
const USUAL_SUITE: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

/// A binary's line in `[package.metadata.cargo-compete.bin]`.
pub struct Entry<'a> {
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn of(package: &'a Package, binary: &Binary) -> Option<Self> {
        let kind = if binary.is_example { "example" } else { "bin" };
        let entries = package.metadata.get(TABLE)?.get(kind)?.as_object()?;
        let text = |entry: &'a Value, key| entry.get(key)?.as_str();
        // The key is the binary's name or, in packages from before 2021, its alias.
        let is_its_own = |(key, entry): &(&'a String, &'a Value)| {
            text(entry, "name").unwrap_or(key) == binary.name
        };
        let (key, entry) = entries.iter().find(is_its_own)?;
        Some(Self {
            alias: text(entry, "alias").unwrap_or(key),
            url: text(entry, "problem").or_else(|| text(entry.get("problem")?, "url")),
        })
    }
}

/// `root` is the workspace's, and `scratch` a folder for the text of the cases.
pub(super) fn read(
    package: &Package,
    binary: &Binary,
    root: &Path,
    scratch: &Path,
) -> Result<Option<ProblemPackage>> {
    let Some(entry) = Entry::of(package, binary) else {
        return Ok(None);
    };
    let manifest_dir = package.folder().to_string_lossy();
    let variables = [
        ("manifest_dir", &*manifest_dir),
        ("contest", &package.name),
        ("bin_name", &binary.name),
        ("bin_alias", entry.alias),
        ("problem", entry.alias),
    ];
    let config = config_of(package);
    let file = match &config {
        Some(config) => suite_by(config, &variables)?,
        None => render(USUAL_SUITE, &variables)?,
    };
    let file: PathBuf = root.join(file).components().collect();
    let mut listed = Listed::new(&file, scratch);
    listed.sources.extend(config);
    let mut read = ProblemPackage::listing(listed, package.folder());
    read.settings.url = entry.url.map(String::from);
    suite::read(&mut read)?;
    Ok(Some(read))
}

fn config_of(package: &Package) -> Option<PathBuf> {
    let named = package.metadata[TABLE]["config"].as_str();
    let nearest = (package.folder().ancestors()).map(|folder| folder.join(CONFIG));
    let named = named.map(|path| package.folder().join(path));
    named.into_iter().chain(nearest).find(|file| file.is_file())
}

/// The path that `test-suite` gives, in the file `config`.
fn suite_by(config: &Path, variables: &[(&str, &str)]) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    struct Config {
        test_suite: Option<Spanned<String>>,
    }

    let text = files::read_text(config)?.unwrap_or_default();
    let Config { test_suite } = toml::from_str(&text).with_context(|| shown(config))?;
    let Some(template) = test_suite else {
        return render(USUAL_SUITE, variables);
    };
    let line = text[..template.span().start].matches('\n').count() + 1;
    render(template.get_ref(), variables)
        .with_context(|| format!("{}:{line}, `test-suite`", shown(config)))
}

/// As much of the Liquid language as cargo-compete's own templates use.
fn render(template: &str, variables: &[(&str, &str)]) -> Result<String> {
    if template.contains("{%") {
        bail!("Liquid's tags, in `{{% %}}`, are not supported");
    }
    let mut pieces = template.split("{{");
    let mut rendered = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").context("a `{{` is not closed")?;
        let mut words = expression.split('|').map(str::trim);
        let name = words.next().unwrap_or_default();
        let found = variables.iter().find(|(known, _)| *known == name);
        let (_, value) = found.with_context(|| format!("`{name}` is not a known variable"))?;
        let filter = |value: String, filter| match filter {
            "kebabcase" => Ok(value.to_kebab_case()),
            "downcase" => Ok(value.to_lowercase()),
            "upcase" => Ok(value.to_uppercase()),
            _ => bail!("the filter `{filter}` is not supported"),
        };
        rendered += &words.try_fold(value.to_string(), filter)?;
        rendered += rest;
    }
    Ok(rendered)
}
