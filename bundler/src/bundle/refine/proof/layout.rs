//! Prints two units so that each item which both have is on the same line in both.

use rustc_hash::FxHashMap;

use crate::bundle::emit::{Node, Unit};
use crate::bundle::load::ItemId;
use crate::bundle::syntax::minified;

#[derive(Default)]
struct Layout {
    text: String,
    line: usize,
    starts: FxHashMap<ItemId, usize>,
}

/// The texts of `part` and of `whole`, which has all its items.
pub fn aligned(part: &Unit, whole: &Unit) -> [String; 2] {
    let libraries_first = part.libraries_first || whole.libraries_first;
    let print = |unit: &Unit, starts| {
        let mut layout = Layout {
            starts,
            ..Layout::default()
        };
        layout.push(&unit.inner_attributes().text);
        let mut nodes: Vec<_> = unit.nodes().collect();
        if libraries_first {
            nodes.rotate_left(unit.solution.len());
        }
        nodes.into_iter().for_each(|node| layout.add(node));
        layout
    };
    let whole = print(whole, FxHashMap::default());
    [print(part, whole.starts).text, whole.text]
}

impl Layout {
    fn push(&mut self, text: &str) {
        self.line += text.matches('\n').count();
        self.text += text;
    }

    fn add(&mut self, node: &Node) {
        if let Some(item) = node.item {
            let start = *self.starts.entry(item).or_insert(self.line);
            self.push(&"\n".repeat(start.saturating_sub(self.line)));
        }
        self.push(&minified(&node.head));
        if let Some(body) = &node.body {
            self.push("{\n");
            body.iter().for_each(|member| self.add(member));
            self.push(if node.is_constant() { "};" } else { "}" });
        }
        self.push("\n");
    }
}
