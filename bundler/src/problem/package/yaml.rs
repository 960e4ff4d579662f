//! Reading values out of a YAML file, with errors that name the file and the key.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

use crate::support::ByteSize;
use crate::support::files::{self, shown};

/// The loader recurses once for each level.
const DEEPEST: usize = 64;
/// Anchors and aliases are copied out, so a few lines could otherwise fill the memory.
const MOST_COPIED: usize = 16 << 20;

pub struct Document {
    place: String,
    root: Yaml,
}

impl Document {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let place = shown(path);
        let loaded = ensure_bounded(text).and_then(|()| YamlLoader::load_from_str(text));
        let documents = loaded.map_err(|error| {
            let mark = error.marker();
            anyhow!(
                "{place}:{}:{}: {}",
                mark.line(),
                mark.col() + 1,
                error.info()
            )
        })?;
        let mut root = documents.into_iter().next().unwrap_or(Yaml::Null);
        merge(&mut root).with_context(|| place.clone())?;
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

    pub fn is_map(&self, key: &str) -> bool {
        matches!(self.get(key), Ok(Some(Yaml::Hash(_))))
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

/// What a value takes in memory, with its aliases written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    bytes: usize,
    depth: usize,
}

/// Refuses a text that is past the limits, without building its values.
fn ensure_bounded(text: &str) -> Result<(), ScanError> {
    let mut parser = Parser::new_from_str(text);
    let (mut anchors, mut copied) = (HashMap::new(), 0);
    let mut open: Vec<(usize, Extent)> = Vec::new();
    let leaf = |length| Extent {
        bytes: size_of::<Yaml>() + length,
        depth: 0,
    };
    loop {
        let (event, mark) = parser.next_token()?;
        let (anchor, extent) = match event {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, leaf(0)));
                (0, Extent::default())
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop().unwrap_or_default(),
            Event::Scalar(text, _, anchor, _) => (anchor, leaf(text.len())),
            Event::Alias(anchor) => {
                let extent: Extent = anchors.get(&anchor).copied().unwrap_or_default();
                copied += extent.bytes;
                (0, extent)
            }
            _ => continue,
        };
        if anchor > 0 {
            copied += extent.bytes;
            anchors.insert(anchor, extent);
        }
        let refuse = |reason| Err(ScanError::new_string(mark, reason));
        if open.len() + extent.depth > DEEPEST {
            return refuse(format!("values are nested more than {DEEPEST} deep"));
        }
        if copied > MOST_COPIED {
            let most = ByteSize(MOST_COPIED as u64);
            return refuse(format!(
                "the anchors and aliases stand for more than {most}"
            ));
        }
        if let Some((_, parent)) = open.last_mut() {
            parent.bytes += extent.bytes;
            parent.depth = parent.depth.max(extent.depth + 1);
        }
    }
}

/// Replaces each key `<<` by the entries of the maps that it holds. A map's own keys win, and
/// then those of the earlier map.
fn merge(value: &mut Yaml) -> Result<()> {
    match value {
        Yaml::Array(items) => items.iter_mut().try_for_each(merge)?,
        Yaml::Hash(map) => {
            map.values_mut().try_for_each(merge)?;
            let sources = match map.remove(&Yaml::String("<<".into())) {
                Some(Yaml::Array(several)) => several,
                single => Vec::from_iter(single),
            };
            for source in sources {
                let entries = source.into_hash();
                for (key, value) in entries.context("`<<` takes a map or a list of maps")? {
                    if !map.contains_key(&key) {
                        map.insert(key, value);
                    }
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn text(value: &Yaml) -> Result<String> {
    Ok(match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        Yaml::Boolean(truth) => truth.to_string(),
        _ => bail!("it takes a single value"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Document> {
        Document::parse("x.yaml".as_ref(), text)
    }

    #[test]
    fn a_merge_key_fills_the_gaps() {
        let text = "a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2, z: 2}\nc: {w: 3, <<: [*b, {w: 4, z: 4, v: 4}]}";
        let yaml = parse(text).unwrap();
        let value = |key| yaml.words(&format!("c.{key}")).unwrap().unwrap().concat();
        assert_eq!(
            ["x", "y", "z", "w", "v"].map(value),
            ["1", "2", "2", "3", "4"]
        );
        assert!(parse("<<: 1").is_err());
    }

    #[test]
    fn a_text_past_the_limits_is_refused_with_its_place() {
        let chain = |count: usize, width| {
            let line = |n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(width));
            "a0: &a0 x\n".to_owned() + &String::from_iter((1..count).map(line))
        };
        let nested = |depth| format!("a:\n  {}x", "- ".repeat(depth - 1));
        assert!(parse(&nested(DEEPEST)).is_ok() && parse(&chain(4, 9)).is_ok());
        for (text, reason) in [
            (chain(10, 9), "more than 16MiB"),
            (chain(100, 1), "x.yaml:65:"),
            (nested(DEEPEST + 1), "more than 64 deep"),
            (nested(100_000), "x.yaml:2:"),
        ] {
            let error = parse(&text).err().unwrap().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }
}
