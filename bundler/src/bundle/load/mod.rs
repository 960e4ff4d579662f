//! Stage one: reads crates into a tree of items whose names can be resolved.
//!
//! A crate is read when a path first leads into it. Item macros are expanded here to learn what
//! they define; the bodies of items are left for `link` to look at, if anything needs them.

mod attributes;
mod builtin;
mod calls;
mod cfg;
mod cfg_select;
mod collect;
mod docs;
mod files;
mod imports;
mod item;
mod modules;
mod paths;
mod procedural;
mod resolve;
mod settle;

use std::ops::{Index, IndexMut};
use std::path::PathBuf;

use rustc_hash::FxHashMap;

pub use attributes::{
    Meta, condition_of, conditional, is_builtin, meta_name, metas, settle_attributes, under,
    with_attributes,
};
pub use builtin::Caller;
pub use calls::{EXPANSION_LIMIT, MacroUse, TOO_DEEP};
pub use cfg::Cfg;
pub use collect::LINKER_ATTRIBUTES;
pub use files::read_source;
pub use imports::{Import, use_tree};
pub use item::{Call, Item, ItemId, ItemKind, MacroDef, MacroScope, Scope, ScopeId};
pub use paths::{Path, Place, STANDARD_CRATES, opening_angle, starts_path};
pub use resolve::{Def, Extern, Found, Namespace, Viewer};
pub use settle::Mode;

use super::edition::Migrator;
use super::graph::{CrateId, Graph, Role};
use super::macros::ProcMacroServer;
use super::tokens::{SourceMap, Span, Symbol, Token};
use super::verify::Toolchain;
use crate::project::Edition;

/// Everything read so far. It may serve several binaries of one package, so nothing in it depends
/// on which of them is being bundled.
pub struct Program<'a> {
    pub graph: &'a Graph,
    /// The edition of the bundle.
    pub edition: Edition,
    pub sources: SourceMap,
    /// Data files that `include_str!` and `include_bytes!` read.
    pub data_files: Vec<(CrateId, PathBuf)>,
    /// Ranges of positions whose code may behave differently in the bundle's edition, and why.
    pub hazards: Vec<(std::ops::Range<u32>, String)>,
    toolchain: &'a Toolchain,
    migrator: &'a Migrator,
    items: Vec<Item>,
    scopes: Vec<Scope>,
    /// The links of all textual macro scopes: the scope before, and the macro that is added to it.
    macro_scopes: Vec<(Option<MacroScope>, Option<ItemId>)>,
    crates: FxHashMap<CrateId, LoadedCrate>,
    memo: resolve::Memo,
    server: Option<ProcMacroServer>,
    last_context: u32,
    /// Calls whose expansion has no end.
    runaways: Vec<ItemId>,
    docs: docs::Docs,
}

#[derive(Debug)]
pub struct LoadedCrate {
    pub root: ItemId,
    /// Names that `extern crate` in the root gives to every module.
    prelude: FxHashMap<Symbol, Extern>,
    /// Each `#[macro_use] extern crate`, with the macros it is limited to, if it is.
    pub macro_use: Vec<(Extern, Vec<Symbol>)>,
    deferred: Vec<calls::Deferred>,
}

impl<'a> Program<'a> {
    pub fn new(
        graph: &'a Graph,
        edition: Edition,
        toolchain: &'a Toolchain,
        migrator: &'a Migrator,
    ) -> Self {
        Self {
            graph,
            edition,
            sources: SourceMap::default(),
            data_files: Vec::new(),
            hazards: Vec::new(),
            toolchain,
            migrator,
            items: Vec::new(),
            scopes: Vec::new(),
            macro_scopes: vec![(None, None)],
            crates: FxHashMap::default(),
            memo: resolve::Memo::default(),
            server: None,
            last_context: 0,
            runaways: Vec::new(),
            docs: docs::Docs::default(),
        }
    }

    /// A crate's root module, read now if this is the first use.
    pub fn root(&mut self, krate: CrateId) -> ItemId {
        match self.crates.get(&krate) {
            Some(loaded) => loaded.root,
            None => self.load_crate(krate),
        }
    }

    pub fn loaded(&self, krate: CrateId) -> Option<&LoadedCrate> {
        self.crates.get(&krate)
    }

    pub fn is_library(&self, krate: CrateId) -> bool {
        self.graph[krate].role != Role::Binary
    }

    /// `FILE:LINE`.
    pub fn place(&self, span: Span) -> String {
        self.sources.file(span).map_or_else(
            || "generated code".to_owned(),
            |file| {
                let line = file.line_of((span.position - file.start) as usize);
                format!("{}:{line}", self.graph[file.krate].display(&file.path))
            },
        )
    }

    /// Everything under `item`, in source order, looking through macro calls.
    pub fn descendants(&self, item: ItemId) -> Vec<ItemId> {
        let mut found = Vec::new();
        let mut pending: Vec<_> = self[item].children.iter().rev().copied().collect();
        while let Some(next) = pending.pop() {
            found.push(next);
            pending.extend(self[next].children.iter().rev());
        }
        found
    }

    /// The names of the modules from the crate's root, which is left out, down to `module`.
    pub fn module_path(&self, module: ItemId) -> Vec<Symbol> {
        let ancestors = std::iter::successors(Some(module), |&item| self[item].parent);
        let modules =
            ancestors.filter(|&item| self[item].parent.is_some() && self[item].module().is_some());
        let mut names: Vec<_> = modules.map(|item| self[item].name).collect();
        names.reverse();
        names
    }

    /// The token that stands for a crate's root.
    pub fn root_token(&self, krate: CrateId) -> Token {
        Token::new(super::tokens::Kind::Root(krate, self.graph[krate].name))
    }

    /// The hygiene context of the latest expansion.
    pub fn last_context(&self) -> u32 {
        self.last_context
    }

    fn fresh_context(&mut self) -> u32 {
        self.last_context += 1;
        self.last_context
    }
}

impl Index<ItemId> for Program<'_> {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }
}

impl IndexMut<ItemId> for Program<'_> {
    fn index_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.index()]
    }
}

impl Index<ScopeId> for Program<'_> {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }
}

impl IndexMut<ScopeId> for Program<'_> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.index()]
    }
}
