//! Stage two: works out what each item needs, and writes the chosen items as one crate.

mod blocks;
mod calls;
mod crate_attributes;
mod emit;
mod headers;
mod names;
mod need;
mod outside;
mod references;
mod scan;
mod selection;
mod std_traits;
mod substitute;
mod tidy;
mod traits;
mod triggers;
mod unit;
mod use_tree;
mod variables;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use blocks::is_impl_item;
pub use emit::emit;
pub use headers::{Base, Header, Member};
pub use names::PRIMITIVES;
pub use need::{Alias, Need};
pub use selection::Selection;
pub use tidy::without_inline_hints;
pub use unit::{Node, Unit};

use super::load::{ItemId, Program, ScopeId};
use super::tokens::Token;

/// An item as the bundle prints it.
#[derive(Debug, Default)]
pub struct Linked {
    /// With its attributes, and without the members of an impl or a trait.
    pub tokens: Vec<Token>,
    pub weight: usize,
    pub needs: Vec<Need>,
    /// Impls in its body that concern types from outside it.
    pub impls: Vec<Header>,
    /// Its original tokens would not mean the same in the bundle.
    pub is_changed: bool,
    /// Variables in it had to be renamed to keep a macro's hygiene.
    pub is_renamed: bool,
    /// The spacing of its tokens shows in `stringify!`.
    pub shows_spacing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    /// A function that has to exist and is never called.
    Signature,
}

/// A program, and what has been worked out about its items.
pub struct Linker<'a> {
    pub program: Program<'a>,
    linked: FxHashMap<(ItemId, Part), Rc<Linked>>,
    headers: FxHashMap<ItemId, Rc<Header>>,
    members: FxHashMap<ItemId, Rc<[Member]>>,
    traits: FxHashMap<ScopeId, Rc<traits::InScope>>,
}

impl<'a> Linker<'a> {
    pub fn new(program: Program<'a>) -> Self {
        Self {
            program,
            linked: FxHashMap::default(),
            headers: FxHashMap::default(),
            members: FxHashMap::default(),
            traits: FxHashMap::default(),
        }
    }

    /// For an import or a macro call, the needs are those of keeping it just as it is.
    pub fn link(&mut self, item: ItemId, part: Part) -> Rc<Linked> {
        if let Some(known) = self.linked.get(&(item, part)) {
            return known.clone();
        }
        let linked = Rc::new(scan::link(self, item, part));
        self.linked.insert((item, part), linked.clone());
        linked
    }
}
