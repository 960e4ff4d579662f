//! Everything read so far, which grows whenever a path leads into another crate.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

use super::runner::Runner;
use super::{Cfg, Extern, Host, ItemId, Ledger, Promises, Sources, Tree, resolve};
use crate::bundle::graph::{Graph, Origin, Role};
use crate::bundle::syntax::macros::Contexts;
use crate::bundle::syntax::{CrateId, Kind, Look, Span, Symbol, Token};
use crate::support::Edition;

/// Resolves names and expands macros, each of which can need the other. It may serve several
/// binaries of one package, so nothing in it depends on which of them is being bundled.
pub struct Program<'a> {
    pub graph: &'a Graph,
    pub host: &'a dyn Host,
    /// The edition of the bundle.
    pub edition: Edition,
    pub sources: Sources<'a>,
    pub tree: Tree,
    pub promises: Ledger,
    pub(super) crates: FxHashMap<CrateId, LoadedCrate>,
    pub(super) memo: resolve::Memo,
    pub(super) runner: Runner,
    pub contexts: Contexts,
    /// The crate of each macro with `local_inner_macros`, by the name in its definition.
    pub(super) with_inner_macros: FxHashMap<Span, CrateId>,
}

#[derive(Debug)]
pub struct LoadedCrate {
    pub root: ItemId,
    /// Names that `extern crate` in the root gives to every module.
    pub(super) prelude: FxHashMap<Symbol, Extern>,
    /// Each `#[macro_use] extern crate`, with the macros it is limited to, if it is, and its open cfgs.
    pub macro_use: Vec<(Extern, Vec<Symbol>, Cfg)>,
}

impl LoadedCrate {
    /// Whether its root has an `extern crate` for this crate from outside the bundle.
    pub fn declares(&self, name: &str) -> bool {
        (self.prelude.values())
            .any(|target| matches!(target, Extern::External(own) if *own == name))
    }
}

impl<'a> Program<'a> {
    pub fn new(graph: &'a Graph, host: &'a dyn Host, edition: Edition) -> Self {
        Self {
            graph,
            host,
            edition,
            sources: Sources::new(graph, host, edition),
            tree: Tree::default(),
            promises: Ledger::new(Promises::ALL),
            crates: FxHashMap::default(),
            memo: resolve::Memo::default(),
            runner: Runner::default(),
            contexts: Contexts::default(),
            with_inner_macros: FxHashMap::default(),
        }
    }

    pub fn loaded(&self, krate: CrateId) -> Option<&LoadedCrate> {
        self.crates.get(&krate)
    }

    /// The crates of procedural macros that a path has led into.
    pub fn procedural_crates(&self) -> impl Iterator<Item = CrateId> {
        let loaded = self.crates.keys().copied();
        loaded.filter(|&krate| self.graph[krate].role == Role::ProcMacro)
    }

    /// Whether `word` stands in an item of `krate` that has been read, and is not configured out.
    pub fn may_name(&self, krate: CrateId, word: &str) -> bool {
        let items = self
            .loaded(krate)
            .map(|loaded| self.tree.descendants(loaded.root));
        let has_it = |tokens: &Vec<Token>| tokens.any_nested(&|token| token.text() == word);
        items.into_iter().flatten().any(|id| {
            let item = &self[id];
            let path = item.import().map(|import| &import.path.segments);
            item.attributes
                .iter()
                .chain([&item.tokens])
                .chain(path)
                .any(has_it)
        })
    }

    pub fn is_library(&self, krate: CrateId) -> bool {
        self.graph[krate].role != Role::Binary
    }

    /// Whether its author can change it, which nobody can in a crate from a registry.
    pub fn is_the_projects(&self, item: ItemId) -> bool {
        self.graph[self[item].place.krate].origin != Origin::Registry
    }

    /// The token that stands for a crate's root.
    pub fn root_token(&self, krate: CrateId) -> Token {
        Token::new(Kind::Root(krate, self.graph[krate].name))
    }
}

impl<Id> Index<Id> for Program<'_>
where
    Tree: Index<Id>,
{
    type Output = <Tree as Index<Id>>::Output;

    fn index(&self, id: Id) -> &Self::Output {
        &self.tree[id]
    }
}

impl<Id> IndexMut<Id> for Program<'_>
where
    Tree: IndexMut<Id>,
{
    fn index_mut(&mut self, id: Id) -> &mut Self::Output {
        &mut self.tree[id]
    }
}
