//! Stage three: chooses the items that go into the bundle.

mod fold;
mod index;
mod probe;
mod reach;
mod restore;
mod squeeze;

use rustc_hash::FxHashSet;

pub use index::Index;
pub use squeeze::squeeze;

use super::graph::CrateId;
use super::link::{Linker, Selection};
use super::load::ItemId;
use reach::Reach;

/// How much to keep, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    Reachable,
    /// Also the impls whose header has a type that only inference could come up with.
    Inferable,
    /// Everything in a module that anything is reached in.
    Modules,
    /// Everything in a crate that anything is reached in.
    Crates,
}

/// What the compiler has shown not to be needed, though it is reachable by name.
#[derive(Clone, Debug, Default)]
pub struct Cuts {
    /// Members that are never instantiated; those that have to stay lose their body.
    unused: FxHashSet<ItemId>,
    /// Impls and members that stay out unless a path names them.
    removed: FxHashSet<ItemId>,
    /// Functions that stay even if nothing names them any more, as a vtable does without a name.
    instantiated: Vec<ItemId>,
}

/// Everything that shaking reads and remembers.
pub struct Shaker<'a> {
    pub linker: Linker<'a>,
    index: Index,
}

impl<'a> Shaker<'a> {
    pub fn new(linker: Linker<'a>) -> Self {
        Self {
            linker,
            index: Index::default(),
        }
    }

    pub fn shake(&mut self, binary: CrateId, keep: Keep, cuts: &Cuts) -> Selection {
        let reach = Reach::from_main(self, binary, keep, cuts);
        fold::fold(self, reach, None).selection
    }
}
