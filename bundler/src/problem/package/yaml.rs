//! Reading values out of a YAML file, with errors that name the file and the key.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::files::{self, shown};

pub struct Document {
    place: String,
    root: Yaml,
}

impl Document {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let place = shown(path);
        let documents = YamlLoader::load_from_str(text).map_err(|error| {
            let mark = error.marker();
            anyhow!(
                "{place}:{}:{}: {}",
                mark.line(),
                mark.col() + 1,
                error.info()
            )
        })?;
        let root = documents.into_iter().next().unwrap_or(Yaml::Null);
        ensure!(
            matches!(root, Yaml::Hash(_) | Yaml::Null | Yaml::BadValue),
            "{place}:1: the file must hold lines such as `key: value`"
        );
        Ok(Self { place, root })
    }

    /// `None` if the file is missing.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        (files::read_text(path)?.map(|text| Self::parse(path, &text))).transpose()
    }

    /// The value under a key such as `limits.memory`.
    fn get(&self, key: &str) -> Result<Option<&Yaml>> {
        let mut value = &self.root;
        for part in key.split('.') {
            ensure!(
                matches!(value, Yaml::Hash(_) | Yaml::Null | Yaml::BadValue),
                "{}: what should hold `{part}` is not a map",
                self.place_of(key)
            );
            value = &value[part];
        }
        Ok(Some(value).filter(|value| !value.is_null() && !value.is_badvalue()))
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_ok_and(|value| match value {
            Some(Yaml::Hash(map)) => !map.is_empty(),
            Some(Yaml::Array(list)) => !list.is_empty(),
            value => value.is_some(),
        })
    }

    /// A single value, as `convert` reads its text.
    pub fn value<T>(&self, key: &str, convert: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let read = |value| text(value).and_then(|text| convert(&text));
        self.get(key)?
            .map(read)
            .transpose()
            .with_context(|| self.place_of(key))
    }

    /// A list, or the words of one string.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let read = |value: &Yaml| match value {
            Yaml::Array(items) => items.iter().map(text).collect(),
            value => Ok(text(value)?.split_whitespace().map(String::from).collect()),
        };
        let words: Result<_> = self.get(key)?.map(read).transpose();
        words.with_context(|| self.place_of(key))
    }

    pub fn place_of(&self, key: &str) -> String {
        format!("{}, `{key}`", self.place)
    }
}

fn text(value: &Yaml) -> Result<String> {
    Ok(match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(truth) => truth.to_string(),
        _ => bail!("it takes a single value"),
    })
}
