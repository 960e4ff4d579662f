//! Reads an item to learn what it needs of the rest of the bundle, and what has to change in it.

mod block_globs;
mod blocks;
mod calls;
mod choices;
mod crossings;
mod findings;
mod headers;
mod hygiene;
pub mod imports;
mod kept;
mod link;
mod need;
mod outside;
mod references;
mod scan;
pub mod std_traits;
pub mod std_types;
mod substitute;
mod traits;
mod triggers;
mod variables;

use std::rc::Rc;

pub use headers::{Base, Header, Member};
pub use kept::KeptCalls;
pub use need::{Alias, Need, Target};
use rustc_hash::{FxHashMap, FxHashSet};
pub use triggers::PLATFORM_TYPES;

use crate::bundle::load::{ItemId, Program, ScopeId};
use crate::bundle::syntax::Token;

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
    pub calls: KeptCalls,
}

/// Places in the source, by position. A macro call is printed expanded if it holds one of them, or
/// if its expansion does.
pub type Exposed = FxHashSet<u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Whole,
    /// A function that has to exist and is never called.
    Signature,
}

/// What has been worked out about the items of one program.
#[derive(Default)]
pub struct Linker {
    exposed: Exposed,
    linked: FxHashMap<(ItemId, Part), Rc<Linked>>,
    headers: FxHashMap<ItemId, Rc<Header>>,
    members: FxHashMap<ItemId, Rc<[Member]>>,
    traits: FxHashMap<ScopeId, Rc<traits::InScope>>,
}

impl Linker {
    pub fn exposed(&self) -> &Exposed {
        &self.exposed
    }

    /// From now on, exactly the calls around these places are expanded beyond need.
    pub fn expose(&mut self, places: &Exposed) {
        if self.exposed != *places {
            self.exposed.clone_from(places);
            self.linked.clear();
        }
    }

    /// For an import or a macro call, the needs are those of keeping it just as it is.
    pub fn link(&mut self, program: &mut Program<'_>, item: ItemId, part: Part) -> Rc<Linked> {
        if let Some(known) = self.linked.get(&(item, part)) {
            return known.clone();
        }
        let linked = Rc::new(link::link(program, self, item, part));
        self.linked.insert((item, part), linked.clone());
        linked
    }
}
