//! Chooses the items that go into the bundle. Nothing here runs the compiler.

mod bodies;
mod exports;
mod fold;
mod index;
mod reach;
mod rivals;
mod selection;
mod types;

use std::rc::Rc;

pub use bodies::is_const_fn;
pub use index::Index;
use reach::{Reach, Roots};
pub use rivals::{Rivalry, Spared};
use rustc_hash::FxHashSet;
pub use selection::Selection;

use crate::bundle::load::{ItemId, Program};
use crate::bundle::needs::{Header, Linked, Linker, Member, Part};
use crate::bundle::syntax::CrateId;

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
    /// Functions that no judge can run; those that have to stay lose their body.
    pub unused: FxHashSet<ItemId>,
    /// Impls and members that stay out unless a path names them.
    pub removed: FxHashSet<ItemId>,
    /// Functions that stay even if nothing names them any more, as a vtable does without a name.
    pub mentioned: Vec<ItemId>,
    /// Items that were examined as plain code, and so must not go back into a macro call.
    pub plain: FxHashSet<ItemId>,
}

/// One pass over a program, which adds to what `linker` and `index` remember about it.
pub struct Shaker<'s, 'a> {
    program: &'s mut Program<'a>,
    linker: &'s mut Linker,
    index: &'s mut Index,
}

impl<'s, 'a> Shaker<'s, 'a> {
    pub fn new(program: &'s mut Program<'a>, linker: &'s mut Linker, index: &'s mut Index) -> Self {
        Self {
            program,
            linker,
            index,
        }
    }

    /// What `main` reaches in spite of `cuts`.
    pub fn shake(mut self, binary: CrateId, keep: Keep, cuts: &Cuts) -> Selection {
        let reach = Reach::of(&mut self, binary, Roots::MAIN, keep, cuts);
        fold::fold(&mut self, reach, None).selection
    }

    /// What `main` reaches before any cut. If that takes over `room` bytes however it is printed, it
    /// is never printed, and no time goes into choosing the libraries' macro calls.
    pub fn shake_whole(mut self, binary: CrateId, keep: Keep, room: Option<usize>) -> Selection {
        let none = Cuts::default();
        let reach = Reach::of(&mut self, binary, Roots::MAIN, keep, &none);
        let is_hopeless =
            room.is_some_and(|room| fold::least_weight(&mut self, &reach.selection) > room);
        fold::fold(&mut self, reach, is_hopeless.then_some(binary)).selection
    }

    /// What `main` reaches, with the libraries' macro calls expanded, so that each function stands by itself.
    pub fn shake_expanded(mut self, binary: CrateId, keep: Keep, cuts: &Cuts) -> Selection {
        let reach = Reach::of(&mut self, binary, Roots::MAIN, keep, cuts);
        fold::fold(&mut self, reach, Some(binary)).selection
    }

    /// What `exports` need, whatever unknown code does with them, and `main` if `has_main`.
    pub fn shake_exports(
        mut self,
        binary: CrateId,
        keep: Keep,
        exports: &[ItemId],
        has_main: bool,
    ) -> Selection {
        let exports = &[exports, &self.offered_with(binary, exports)].concat();
        let (roots, none) = (Roots { has_main, exports }, Cuts::default());
        let reach = Reach::of(&mut self, binary, roots, keep, &none);
        fold::fold(&mut self, reach, None).selection
    }

    /// What `roots` reach.
    pub fn reach_from(mut self, roots: &[ItemId]) -> Selection {
        let none = Cuts::default();
        let mut reach = Reach::empty(Keep::Reachable, &none);
        roots.iter().for_each(|&root| reach.mark(root, None));
        reach.finish(&mut self);
        reach.selection
    }

    fn link(&mut self, item: ItemId, part: Part) -> Rc<Linked> {
        self.linker.link(self.program, item, part)
    }

    fn header(&mut self, item: ItemId) -> Rc<Header> {
        self.linker.header(self.program, item)
    }

    fn members(&mut self, container: ItemId) -> Rc<[Member]> {
        self.linker.members(self.program, container)
    }

    fn declarations(&mut self, member: ItemId) -> Vec<ItemId> {
        self.linker.declarations(self.program, member)
    }
}
