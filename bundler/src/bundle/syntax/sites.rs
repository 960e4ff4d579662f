//! Walks syn's tree through all brackets, and rewrites code node by node.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::capitals::variables_with_capitals;
use super::outline::attributes_end;
use super::standard::is_code;
use super::tree::{Contents, Node, Shape, Tree};
use super::{Delimiter, Look, Span, Symbol, Token};

/// The tokens in one pair of brackets.
struct Level<'l> {
    tokens: &'l [Token],
    tree: &'l Tree<'l>,
    /// The node that the brackets belong to.
    outer: Option<Site<'l>>,
    depth: usize,
    /// What has taken the place of each token; empty while nothing has.
    output: RefCell<Vec<Vec<Token>>>,
    /// The variables with a capital, by the start of their item.
    capitals: RefCell<FxHashMap<usize, Rc<FxHashSet<Symbol>>>>,
}

/// A node that knows what stands around it, in outer brackets too.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    node: Node<'s>,
    level: &'s Level<'s>,
}

/// Tells a site from its parts and from the sites around it, and outlives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteId(usize, Range<usize>, Shape);

/// Visits each node of some items or statements after its parts. The rules of macros, and the input
/// of any but std's, are passed over.
pub fn visit_sites(tokens: &[Token], mut visit: impl FnMut(Site<'_>)) {
    walk(tokens, Contents::Statements, None, 0, &mut |site| {
        visit(site);
        None
    });
}

/// Likewise, and puts what `rewrite` returns for a node in its place.
pub fn rewrite_sites(
    tokens: &[Token],
    mut rewrite: impl FnMut(Site<'_>) -> Option<Vec<Token>>,
) -> Vec<Token> {
    walk(tokens, Contents::Statements, None, 0, &mut rewrite).unwrap_or_else(|| tokens.to_vec())
}

/// `None` if nothing has changed.
fn walk(
    tokens: &[Token],
    contents: Contents,
    outer: Option<Site<'_>>,
    depth: usize,
    rewrite: &mut dyn FnMut(Site<'_>) -> Option<Vec<Token>>,
) -> Option<Vec<Token>> {
    let tree = &Tree::read(tokens, contents);
    let level = &Level {
        tokens,
        tree,
        outer,
        depth,
        output: RefCell::default(),
        capitals: RefCell::default(),
    };
    let mut next = 0;
    // A node's brackets come before it, and the last round takes those that no node has.
    for node in tree.nodes().map(Some).chain([None]) {
        let end = node.map_or(tokens.len(), |node| node.range().end).max(next);
        for at in std::mem::replace(&mut next, end)..end {
            let Some(inner) = tokens[at].contents().filter(|_| is_code(tokens, at)) else {
                continue;
            };
            let owner = tree.at(at).map(|node| Site { node, level });
            if let Some(new) = walk(inner, tree.inside(at), owner, depth + 1, rewrite) {
                level.replace(at..at + 1, vec![tokens[at].with_contents(new)]);
            }
        }
        if let Some(node) = node
            && let Some(new) = rewrite(Site { node, level })
        {
            level.replace(node.range(), new);
        }
    }
    let output = level.output.take();
    (!output.is_empty()).then(|| output.concat())
}

impl Level<'_> {
    fn replace(&self, range: Range<usize>, new: Vec<Token>) {
        let mut output = self.output.borrow_mut();
        if output.is_empty() {
            output.extend(self.tokens.iter().map(|token| vec![token.clone()]));
        }
        output[range.clone()].fill(Vec::new());
        output[range.start] = new;
    }
}

impl PartialEq for Site<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'s> Site<'s> {
    fn beside(self, node: Node<'s>) -> Self {
        Self { node, ..self }
    }

    pub fn id(self) -> SiteId {
        SiteId(self.level.depth, self.range(), self.shape())
    }

    pub fn shape(self) -> Shape {
        self.node.shape()
    }

    /// Its place among the tokens of the brackets around it.
    pub fn range(self) -> Range<usize> {
        self.node.range()
    }

    /// As they were before any rewriting.
    pub fn tokens(self) -> &'s [Token] {
        self.node.tokens()
    }

    /// The bracket of a block, a call or a `match`.
    pub fn last(self) -> &'s Token {
        &self.level.tokens[self.node.last()]
    }

    /// Those of its tokens that belong to none of its parts, such as its keyword or its operator.
    pub fn own_tokens(self) -> impl DoubleEndedIterator<Item = &'s Token> {
        let is_own = move |&at: &usize| self.level.tree.at(at) == Some(self.node);
        let own = self.range().filter(is_own);
        own.map(move |at| &self.level.tokens[at])
    }

    /// The method or the macro that it calls, or the last name of its path.
    pub fn name(self) -> Option<Symbol> {
        let mut depth = 0;
        let outside_angles = self.own_tokens().filter(|token| {
            depth += token.angles();
            depth == 0
        });
        outside_angles.filter_map(Token::ident).last()
    }

    /// Whether one of its own tokens was written at `span`.
    pub fn has(self, span: Span) -> bool {
        let is_it = |token: &Token| token.span.as_written() == span.as_written();
        self.own_tokens().any(is_it)
    }

    /// Its tokens, with its parts rewritten.
    pub fn output(self) -> Vec<Token> {
        self.output_of(self.range())
    }

    /// Likewise without its attributes.
    pub fn bare_output(self) -> Vec<Token> {
        let Range { start, end } = self.range();
        self.output_of(start + attributes_end(self.tokens(), 0)..end)
    }

    /// `tokens` after its attributes.
    pub fn with_attributes(self, tokens: Vec<Token>) -> Vec<Token> {
        [&self.tokens()[..attributes_end(self.tokens(), 0)], &tokens].concat()
    }

    fn output_of(self, range: Range<usize>) -> Vec<Token> {
        match &self.level.output.borrow()[..] {
            [] => self.level.tokens[range].to_vec(),
            output => output[range].concat(),
        }
    }

    pub fn part(self, number: usize) -> Option<Self> {
        Some(self.beside(self.node.part(number)?))
    }

    pub fn parts(self) -> impl DoubleEndedIterator<Item = Self> {
        self.node.parts().map(move |node| self.beside(node))
    }

    /// The node that it is a part of, or else the one whose brackets it stands in.
    pub fn parent(self) -> Option<Self> {
        let own = self.node.parent().map(|node| self.beside(node));
        own.or(self.level.outer)
    }

    /// Itself and the nodes around it, from the inside out.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |site| site.parent())
    }

    /// The variables with a capital in the outermost node around it.
    pub(super) fn capitals_in_item(self) -> Rc<FxHashSet<Symbol>> {
        let item = self.ancestors().last().unwrap_or(self);
        let read = || Rc::new(variables_with_capitals(item.tokens()));
        let mut known = item.level.capitals.borrow_mut();
        known.entry(item.range().start).or_insert_with(read).clone()
    }

    /// Whether it is a part of its parent, as a receiver is, and not in its brackets, as an argument.
    pub fn is_part(self) -> bool {
        self.node.parent().is_some()
    }

    /// The statements, arms or arguments in the brackets around it.
    pub fn siblings(self) -> impl DoubleEndedIterator<Item = Self> {
        self.level.tree.roots().map(move |node| self.beside(node))
    }

    /// Whether nothing follows it in the brackets around it, not even a separator.
    pub fn is_last(self) -> bool {
        self.range().end == self.level.tokens.len()
    }

    /// Whether it stands alone in parentheses that only group it.
    pub fn is_grouped(self) -> bool {
        let is_bracket = |outer: Self| {
            outer.shape() == Shape::Fragment
                || (outer.shape() == Shape::Parentheses
                    && outer.last().inside(Delimiter::Paren).is_some())
        };
        !self.is_part()
            && self.range().start == 0
            && self.is_last()
            && self.level.outer.is_some_and(is_bracket)
    }

    /// Whether it is the expression that gives a block its value.
    pub fn is_tail(self) -> bool {
        let is_statement = |parent: Node<'_>| parent.shape() == Shape::Statement;
        self.is_last() && self.node.parent().is_some_and(is_statement)
    }

    /// Whether it is that under some cfg: no semicolon ends it, and each later statement has a `#[cfg]`.
    pub fn may_be_tail(self) -> bool {
        let is_conditional = |later: Self| {
            let attributes = &later.tokens()[..attributes_end(later.tokens(), 0)];
            attributes.any_nested(&|token| token.ident() == Some("cfg"))
        };
        let statement = self
            .parent()
            .filter(|it| self.is_part() && it.shape() == Shape::Statement);
        statement.is_some_and(|own| {
            own.range().end == self.range().end && own.later().all(is_conditional)
        })
    }

    /// The siblings after it, from the last one back.
    pub fn later(self) -> impl Iterator<Item = Self> {
        self.siblings()
            .rev()
            .take_while(move |&other| other != self)
    }

    /// Whether `operator` stands right before it.
    pub fn follows(self, operator: &str) -> bool {
        (self.level.tokens).is(self.range().start.wrapping_sub(1), operator)
    }

    /// The tree of what its last bracket holds.
    pub fn inside(self) -> Tree<'s> {
        let tokens = self.last().contents().map_or(&[][..], |inner| inner);
        Tree::read(tokens, self.level.tree.inside(self.node.last()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{lex, plain_text};
    use crate::support::Edition;

    #[test]
    fn parts_are_rewritten_first_and_know_their_way_out() {
        let code = lex("fn f() { a.b::<C>(d.e(), m!(g.h())) }", 0, Edition::E2021).unwrap();
        let mut seen = Vec::new();
        let rewritten = rewrite_sites(&code, |site| {
            (site.shape() == Shape::MethodCall).then(|| {
                seen.push((site.name(), site.is_tail(), site.ancestors().count()));
                vec![Token::delimited(Delimiter::Bracket, site.output())]
            })
        });
        assert_eq!(seen, [(Some("e"), false, 5), (Some("b"), true, 4)]);
        let text = plain_text(&rewritten).replace(' ', "");
        assert_eq!(text, "fnf(){[a.b::<C>([d.e()],m!(g.h()))]}");
    }
}
