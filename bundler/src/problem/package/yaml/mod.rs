//! Reading values out of a YAML file, with errors that name the file, the line and the key.

mod tree;

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::support::files::{self, shown};
use tree::{Node, Value};

/// A map: a whole file, or an item of a list in it.
pub struct Document {
    path: Rc<Path>,
    root: Node,
}

impl Document {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let root = tree::load(text).map_err(|error| {
            let (line, column) = (error.marker().line(), error.marker().col() + 1);
            anyhow!("{}:{line}:{column}: {}", shown(path), error.info())
        })?;
        Self::of(path.into(), root)
    }

    fn of(path: Rc<Path>, root: Node) -> Result<Self> {
        ensure!(
            matches!(root.value, Value::Map(_) | Value::Null),
            "{}:{}: expected lines such as `key: value`",
            shown(&path),
            root.line
        );
        Ok(Self { path, root })
    }

    /// `None` if the file is missing.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        (files::read_text(path)?.map(|text| Self::parse(path, &text))).transpose()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The last node on the way to a key such as `limits.memory`, and whether it is that key's.
    fn nearest(&self, key: &str) -> (&Node, bool) {
        let mut node = &self.root;
        for part in key.split('.') {
            match &node.value {
                Value::Map(map) if let Some(inner) = map.get(part) => node = inner,
                _ => return (node, false),
            }
        }
        (node, true)
    }

    fn get(&self, key: &str) -> Result<Option<&Value>> {
        let (Node { value, .. }, is_found) = self.nearest(key);
        match (value, is_found) {
            (Value::Null, _) | (Value::Map(_), false) => Ok(None),
            (_, true) => Ok(Some(value)),
            (_, false) => bail!("{}: what should hold it is not a map", self.place_of(key)),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_ok_and(|value| match value {
            Some(Value::Map(map)) => !map.is_empty(),
            Some(Value::List(list)) => !list.is_empty(),
            value => value.is_some(),
        })
    }

    pub fn is_map(&self, key: &str) -> bool {
        matches!(self.get(key), Ok(Some(Value::Map(_))))
    }

    /// A single value, as `convert` reads its text.
    pub fn value<T>(&self, key: &str, convert: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
        let read = |value| text(value).and_then(convert);
        (self.get(key)?.map(read).transpose()).with_context(|| self.place_of(key))
    }

    /// The text of a single value that must be there.
    pub fn required(&self, key: &str) -> Result<String> {
        let text = self.value(key, |text| Ok(text.to_owned()))?;
        text.with_context(|| self.lacks(key))
    }

    /// A list, or the words of one string.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let read = |value: &Value| match value {
            Value::List(items) => (items.iter())
                .map(|item| text(&item.value).map(String::from))
                .collect(),
            value => Ok(text(value)?.split_whitespace().map(String::from).collect()),
        };
        let words: Result<_> = self.get(key)?.map(read).transpose();
        words.with_context(|| self.place_of(key))
    }

    /// A list of maps; none if the key is missing.
    pub fn items(&self, key: &str) -> Result<Vec<Self>> {
        match self.get(key)? {
            Some(Value::List(items)) => (items.iter())
                .map(|item| Self::of(Rc::clone(&self.path), item.clone()))
                .collect(),
            Some(_) => bail!("{}: it takes a list", self.place_of(key)),
            None => Ok(Vec::new()),
        }
    }

    pub fn place_of(&self, key: &str) -> String {
        format!(
            "{}:{}, `{key}`",
            shown(&self.path),
            self.nearest(key).0.line
        )
    }

    pub fn lacks(&self, key: &str) -> String {
        format!("{}: it is missing", self.place_of(key))
    }
}

fn text(value: &Value) -> Result<&str> {
    match value {
        Value::Text(text) => Ok(text),
        _ => bail!("it takes a single value"),
    }
}

#[cfg(test)]
mod tests {
    use super::tree::DEEPEST;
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
