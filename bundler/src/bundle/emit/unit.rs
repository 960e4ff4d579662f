//! A bundle that is ready to print.

use super::section::Section;
use crate::bundle::load::{ItemId, Meta};
use crate::bundle::syntax::{CrateId, Delimiter, Gap, Token, plain_text};

/// An item ready to print.
#[derive(Clone, Debug)]
pub struct Node {
    pub item: Option<ItemId>,
    /// All of it, or what comes before the body.
    pub head: Vec<Token>,
    pub body: Option<Vec<Node>>,
    pub is_module: bool,
}

impl Node {
    pub fn leaf(item: Option<ItemId>, head: Vec<Token>) -> Self {
        Self {
            item,
            head,
            body: None,
            is_module: false,
        }
    }

    /// Whether the body is the value of a constant, which a semicolon has to follow.
    pub fn is_constant(&self) -> bool {
        self.body.is_some() && self.head.last().is_some_and(|last| last.is("="))
    }

    pub fn tokens(&self) -> Vec<Token> {
        let body = self.body.as_ref().map(|body| {
            Token::delimited(
                Delimiter::Brace,
                body.iter().flat_map(Self::tokens).collect::<Vec<_>>(),
            )
        });
        self.head
            .iter()
            .cloned()
            .chain(body.map(|body| body.after(Gap::Space)))
            .chain(self.is_constant().then(|| Token::punct(";")))
            .collect()
    }

    /// The node with nothing in its body.
    pub fn emptied(&self) -> Self {
        Self {
            head: self.head.clone(),
            body: self.body.as_ref().map(|_| Vec::new()),
            ..*self
        }
    }

    pub fn rewrite(&mut self, rewrite: &mut impl FnMut(&[Token]) -> Vec<Token>) {
        self.head = rewrite(&self.head);
        self.body
            .iter_mut()
            .flatten()
            .for_each(|node| node.rewrite(rewrite));
    }

    /// Calls `visit` on this node and all below it.
    pub fn visit<'n>(&'n self, visit: &mut impl FnMut(&'n Self)) {
        visit(self);
        self.body
            .iter()
            .flatten()
            .for_each(|node| node.visit(visit));
    }
}

/// A whole bundle ready to print.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The crate's inner attributes.
    pub attributes: Vec<Meta>,
    pub solution: Vec<Node>,
    pub libraries: Vec<(CrateId, Node)>,
    /// The solution defines a macro that would take over calls in any library after it.
    pub libraries_first: bool,
}

impl Unit {
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.solution
            .iter()
            .chain(self.libraries.iter().map(|(_, node)| node))
    }

    /// The crate's attributes, one a line.
    pub fn inner_attributes(&self) -> Section {
        let lines = self
            .attributes
            .iter()
            .map(|meta| format!("#![{}]\n", plain_text(meta)));
        Section::of(lines.collect(), &self.attributes.concat())
    }

    /// Replaces the tokens of every node.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&[Token]) -> Vec<Token>) {
        self.solution
            .iter_mut()
            .chain(self.libraries.iter_mut().map(|(_, node)| node))
            .for_each(|node| node.rewrite(&mut rewrite));
    }

    /// Calls `visit` on every node.
    pub fn visit<'n>(&'n self, mut visit: impl FnMut(&'n Node)) {
        self.nodes().for_each(|node| node.visit(&mut visit));
    }
}
