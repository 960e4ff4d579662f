//! A layout for the compiler alone: an item a line, and a way back from every place in it.

use std::ops::Range;

use crate::bundle::emit::{Node, Unit};
use crate::bundle::load::ItemId;
use crate::bundle::syntax::{Span, append_minified};

#[derive(Debug, Default)]
pub struct Located {
    pub text: String,
    /// Where each token starts.
    tokens: Vec<(usize, Span)>,
    /// Where each item starts, as an offset and as a line.
    items: Vec<(usize, usize, Option<ItemId>)>,
    /// The line that the next item starts on.
    line: usize,
}

impl Located {
    pub fn new(unit: &Unit) -> Self {
        let text = unit.inner_attributes().text;
        let mut located = Self {
            line: 1 + text.lines().count(),
            text,
            ..Self::default()
        };
        let mut nodes: Vec<_> = unit.nodes().collect();
        if unit.libraries_first {
            nodes.rotate_left(unit.solution.len());
        }
        nodes.into_iter().for_each(|node| located.add(node));
        located
    }

    fn add(&mut self, node: &Node) {
        let start = self.text.len();
        self.items.push((start, self.line, node.item));
        append_minified(&mut self.text, &node.head, |offset, span| {
            self.tokens.push((offset, span))
        });
        self.text
            .push_str(if node.body.is_some() { "{\n" } else { "\n" });
        self.line += self.text[start..].lines().count();
        if let Some(body) = &node.body {
            body.iter().for_each(|member| self.add(member));
            self.text
                .push_str(if node.is_constant() { "};\n" } else { "}\n" });
            self.line += 1;
        }
    }

    pub fn item_on_line(&self, line: usize) -> Option<ItemId> {
        let after = self.items.partition_point(|&(_, start, _)| start <= line);
        self.items.get(after.checked_sub(1)?)?.2
    }

    /// The origin of the code at `range`, and about how many bytes it takes there.
    pub fn origin_of(&self, range: Range<usize>) -> (Span, usize) {
        let first = self.span_at(range.start);
        let after = self.tokens.partition_point(|&(start, _)| start < range.end);
        let inside = self.tokens[..after]
            .iter()
            .rev()
            .take_while(|(start, _)| *start >= range.start);
        // A closing bracket has the place of the opening one, so the last token need not lie furthest.
        let furthest = inside
            .filter(|(_, span)| span.context == first.context)
            .max_by_key(|(_, span)| span.position);
        let length = furthest.map_or(0, |&(start, span)| {
            span.position.saturating_sub(first.position) as usize + range.end - start
        });
        (first, length)
    }

    /// The origin of the token at `offset`, or of the next one that has an origin.
    pub fn span_at(&self, offset: usize) -> Span {
        let first = self.tokens.partition_point(|&(start, _)| start < offset);
        self.tokens[first..]
            .iter()
            .map(|&(_, span)| span)
            .find(|span| span.position != 0)
            .unwrap_or_default()
    }
}
