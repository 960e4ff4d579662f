//! Finds where variables are surely in scope, so that they do not keep functions of the same name.
//! Missing one only keeps more.

use rustc_hash::FxHashMap;

use super::Base;
use crate::bundle::load::ItemId;
use crate::bundle::syntax::tree::{Node, Shape, Tree};
use crate::bundle::syntax::{Look, Symbol, Token, bound_names};

/// A variable's name and hygiene context.
pub type Variable = (Symbol, u32);

/// What the item being read has declared around the current token.
pub struct Locals {
    pub item: ItemId,
    /// What `Self` is.
    pub self_type: Base,
    pub variables: Variables,
    /// Types and traits declared in blocks, and whether each is only an alias.
    pub types: Vec<(Symbol, bool)>,
    /// A macro call in the current block has declared one, or an import has named a macro.
    pub has_late_type: bool,
}

impl Locals {
    pub fn new(item: ItemId, self_type: Base) -> Self {
        Self {
            item,
            self_type,
            variables: Variables::default(),
            types: Vec::new(),
            has_late_type: false,
        }
    }
}

/// The variables in scope.
#[derive(Default)]
pub struct Variables {
    /// How often each is declared.
    counts: FxHashMap<Variable, usize>,
    /// The parameters and those of `let` statements, which outlast the expansion that they are in.
    lasting: Vec<Variable>,
}

impl Variables {
    pub fn contains(&self, variable: &Variable) -> bool {
        self.counts.get(variable).is_some_and(|&count| count > 0)
    }

    pub fn depth(&self) -> usize {
        self.lasting.len()
    }

    /// Forgets the lasting variables that were declared since [`Self::depth`] gave `depth`.
    pub fn leave(&mut self, depth: usize) {
        for variable in self.lasting.split_off(depth) {
            self.apply(Change::End, variable);
        }
    }

    pub fn apply(&mut self, change: Change, variable: Variable) {
        let count = self.counts.entry(variable).or_default();
        *count = if change == Change::End {
            *count - 1
        } else {
            *count + 1
        };
        self.lasting
            .extend((change == Change::Lasting).then_some(variable));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Start,
    Lasting,
    End,
}

/// What happens to the variables at which index, in order.
pub fn changes(tree: &Tree<'_>) -> Vec<(usize, Change, Variable)> {
    let mut changes = Vec::new();
    for pattern in tree.nodes().filter(|node| node.shape() == Shape::Pattern) {
        let Some((owner, from)) = pattern.parent().and_then(scope) else {
            continue;
        };
        for variable in variables_in(pattern.tokens()) {
            let mut add = |at, change| changes.push((at, change, variable));
            add(pattern.range().start, Change::Start);
            add(pattern.range().end, Change::End);
            if owner.shape() == Shape::Local {
                add(from, Change::Lasting);
            } else {
                add(from, Change::Start);
                add(owner.range().end, Change::End);
            }
        }
    }
    changes.sort_unstable();
    changes
}

/// For the patterns of `node`: what their scope ends with, and where it starts.
fn scope(node: Node<'_>) -> Option<(Node<'_>, usize)> {
    match node.shape() {
        // A `cfg` may remove it.
        Shape::Local if node.tokens().is(0, "let") => Some((node, node.range().end)),
        Shape::Arm => Some((node, node.part(0)?.range().end)),
        Shape::For | Shape::Closure => Some((node, node.parts().next_back()?.range().start)),
        Shape::Let => {
            let mut around = std::iter::successors(node.parent(), |own| own.parent());
            let test = around.find(|own| own.shape() != Shape::Binary("&&"))?;
            let last = match test.shape() {
                Shape::Guard => test.parent()?,
                _ => test.part(1).filter(|own| own.shape() == Shape::Body)?,
            };
            Some((last, node.range().end))
        }
        _ => None,
    }
}

/// The variables in a list of patterns, each of which may have a type.
pub fn variables_in(patterns: &[Token]) -> Vec<Variable> {
    let names = bound_names(patterns).into_iter();
    names.map(|name| (name.text(), name.span.context)).collect()
}
