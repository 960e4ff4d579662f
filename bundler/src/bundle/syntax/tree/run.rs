//! Puts off reading a tree until something is asked of it.

use std::cell::OnceCell;

use super::{Contents, Token, Tree};

/// A run of tokens in a walk that needs the trees of only a few.
pub struct Run<'t> {
    pub tokens: &'t [Token],
    /// It may have to read the run around this one.
    contents: &'t dyn Fn() -> Contents,
    tree: OnceCell<Tree<'t>>,
}

impl<'t> Run<'t> {
    pub fn new(tokens: &'t [Token], contents: &'t dyn Fn() -> Contents) -> Self {
        Self {
            tokens,
            contents,
            tree: OnceCell::new(),
        }
    }

    pub fn tree(&self) -> &Tree<'t> {
        (self.tree).get_or_init(|| Tree::read(self.tokens, (self.contents)()))
    }
}
