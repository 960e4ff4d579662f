//! YAML as a tree, in which each value has its line, and a scalar the text that was written:
//! an answer `007` is not the number 7.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::str::Chars;

use yaml_rust2::parser::Parser;
use yaml_rust2::scanner::TScalarStyle;
use yaml_rust2::{Event, ScanError};

use crate::support::ByteSize;

/// Loading recurses once for each level.
pub const DEEPEST: usize = 64;
/// Whoever reads the tree sees each alias written out, so a few lines could fill the memory.
const MOST_COPIED: usize = 16 << 20;

#[derive(Clone)]
pub struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Clone)]
pub enum Value {
    Null,
    Text(Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<BTreeMap<Rc<str>, Node>>),
}

/// The first document of `text`.
pub fn load(text: &str) -> Result<Node, ScanError> {
    ensure_bounded(text)?;
    let mut loader = Loader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
    };
    let (line, value) = (1, Value::Null);
    Ok(loader.next()?.unwrap_or(Node { line, value }))
}

struct Loader<'a> {
    parser: Parser<Chars<'a>>,
    anchors: HashMap<usize, Value>,
}

impl Loader<'_> {
    /// `None` at the end of a list, a map or the text.
    fn next(&mut self) -> Result<Option<Node>, ScanError> {
        let (event, mark) = self.parser.next_token()?;
        let (anchor, value) = match event {
            Event::StreamStart | Event::DocumentStart => return self.next(),
            Event::Scalar(text, TScalarStyle::Plain, anchor, None)
                if ["", "~", "null", "Null", "NULL"].contains(&&*text) =>
            {
                (anchor, Value::Null)
            }
            Event::Scalar(text, _, anchor, _) => (anchor, Value::Text(text.into())),
            Event::Alias(anchor) => (
                0,
                self.anchors.get(&anchor).map_or(Value::Null, Value::clone),
            ),
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.next().transpose());
                (anchor, Value::List(items.collect::<Result<_, _>>()?))
            }
            Event::MappingStart(anchor, _) => (anchor, self.map()?),
            _ => return Ok(None),
        };
        if anchor > 0 {
            self.anchors.insert(anchor, value.clone());
        }
        let line = mark.line();
        Ok(Some(Node { line, value }))
    }

    /// The key `<<` brings in the entries of other maps. A map's own keys win, and then those of
    /// the earlier map.
    fn map(&mut self) -> Result<Value, ScanError> {
        let (mut map, mut merged) = (BTreeMap::new(), Vec::new());
        loop {
            let mark = self.parser.peek()?.1;
            let Some(key) = self.next()? else { break };
            let (Value::Text(name), Some(Node { value, .. })) = (key.value, self.next()?) else {
                continue;
            };
            let refuse = |reason| Err(ScanError::new_string(mark, reason));
            // A value that starts on the next line is still found by its key's.
            let node = Node {
                line: key.line,
                value,
            };
            if &*name == "<<" {
                let sources = match &node.value {
                    Value::List(several) => several,
                    _ => std::slice::from_ref(&node),
                };
                for source in sources {
                    match &source.value {
                        Value::Map(entries) => merged.push(Rc::clone(entries)),
                        _ => return refuse("`<<` takes a map or a list of maps".into()),
                    }
                }
            } else if map.insert(Rc::clone(&name), node).is_some() {
                return refuse(format!("the key {name:?} is there twice"));
            }
        }
        for (name, node) in merged.iter().flat_map(|entries| entries.iter()) {
            map.entry(Rc::clone(name)).or_insert_with(|| node.clone());
        }
        Ok(Value::Map(map.into()))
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
        bytes: size_of::<Node>() + length,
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
