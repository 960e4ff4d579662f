//! The items and scopes read so far, and what can be told from them without resolving a name.

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Import, Item, ItemId, ItemKind, MacroScope, Scope, ScopeId};
use crate::bundle::syntax::outline::{Form, attributes_end};
use crate::bundle::syntax::{Look, Symbol, Token};

/// Who is looking: names must be visible from this scope, or public if there is none.
pub type Viewer = Option<ScopeId>;

pub struct Tree {
    items: Vec<Item>,
    scopes: Vec<Scope>,
    /// The links of all textual macro scopes: the scope before, and the macro that is added to it.
    macro_scopes: Vec<(Option<MacroScope>, Option<ItemId>)>,
    names: FxHashSet<Symbol>,
    pub(super) macro_names: FxHashSet<Symbol>,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            scopes: Vec::new(),
            macro_scopes: vec![(None, None)],
            names: FxHashSet::default(),
            macro_names: FxHashSet::default(),
        }
    }
}

impl Tree {
    /// Adds an item that is nobody's child yet.
    pub fn add_item(&mut self, item: Item) -> ItemId {
        self.macro_names
            .extend(matches!(item.kind, ItemKind::Macro(_)).then_some(item.name));
        self.items.push(item);
        ItemId(self.items.len() as u32 - 1)
    }

    /// Adds a module, with its scope, that is nobody's child yet.
    pub fn add_module(&mut self, mut item: Item, parent: Option<ScopeId>) -> (ItemId, ScopeId) {
        let scope = self.add_scope(ItemId(self.items.len() as u32), parent, false);
        item.kind = ItemKind::Module(scope);
        if parent.is_none() {
            item.place.scope = scope;
        }
        (self.add_item(item), scope)
    }

    pub fn add_block(&mut self, parent: ScopeId) -> ScopeId {
        self.add_scope(self[parent].module, Some(parent), true)
    }

    fn add_scope(&mut self, module: ItemId, parent: Option<ScopeId>, is_block: bool) -> ScopeId {
        self.scopes.push(Scope {
            module,
            parent,
            is_block,
            names: FxHashMap::default(),
            globs: Vec::new(),
            is_opaque: false,
        });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// The scope that the next crate's root module will get.
    pub(super) fn next_scope(&self) -> ScopeId {
        ScopeId(self.scopes.len() as u32)
    }

    /// Whether any scope that has been read declares or imports this name.
    pub fn has_name(&self, name: Symbol) -> bool {
        self.names.contains(name)
    }

    pub fn bind(&mut self, scope: ScopeId, name: Symbol, item: ItemId) {
        self.names.insert(name);
        self[scope].names.entry(name).or_default().push(item);
    }

    /// `before` and one more link, which defines `definition` if that is given.
    pub fn extend_macros(&mut self, before: MacroScope, definition: Option<ItemId>) -> MacroScope {
        self.macro_scopes.push((Some(before), definition));
        MacroScope(self.macro_scopes.len() - 1)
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

    /// The call, written in a file, that `item` comes from; `item` itself if there is none.
    pub fn outermost_call(&self, item: ItemId) -> ItemId {
        std::iter::successors(Some(item), |&item| self[item].origin)
            .last()
            .unwrap_or(item)
    }

    /// Notes that `call`, and so each call around it, cannot be printed as it is.
    pub(super) fn must_expand(&mut self, mut call: Option<ItemId>) {
        while let Some(id) = call {
            if let ItemKind::Call(state) = &mut self[id].kind {
                state.must_expand = true;
            }
            call = self[id].origin;
        }
    }

    /// Every macro in a textual scope, the latest first.
    pub fn textual_macros(&self, scope: MacroScope) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(scope), |scope| self.macro_scopes[scope.0].0)
            .filter_map(|scope| self.macro_scopes[scope.0].1)
    }

    fn ancestors(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    pub fn can_see(&self, viewer: Viewer, item: ItemId) -> bool {
        self.is_within(viewer, self[item].visible_in)
    }

    pub(super) fn is_within(&self, viewer: Viewer, limit: Option<ScopeId>) -> bool {
        limit.is_none_or(|limit| {
            viewer.is_some_and(|viewer| self.ancestors(viewer).any(|scope| scope == limit))
        })
    }

    /// The viewer that sees in `module` what `viewer` gets through a glob of it.
    pub fn common_viewer(&self, viewer: Viewer, module: ScopeId) -> Viewer {
        self.ancestors(viewer?)
            .find(|&outer| self.ancestors(module).any(|scope| scope == outer))
    }

    pub(super) fn has_variant(&self, item: ItemId, name: Symbol) -> bool {
        let body = self[item]
            .tokens
            .last()
            .and_then(Token::contents)
            .filter(|_| self[item].is(Form::Enum));
        body.is_some_and(|body| {
            body.comma_separated()
                .any(|variant| variant.ident(attributes_end(variant, 0)) == Some(name))
        })
    }

    /// Makes `item`, which has its visibility and condition, into an import in its scope.
    pub fn add_import(&mut self, mut item: Item, import: Import) -> ItemId {
        let (scope, name) = (item.place.scope, import.name);
        item.name = name.unwrap_or("*");
        item.span = import
            .path
            .segments
            .last()
            .map_or(item.span, |last| last.span);
        item.kind = ItemKind::Import(import.into());
        let id = self.add_item(item);
        match name {
            Some(name) => self.bind(scope, name, id),
            None => self[scope].globs.push(id),
        }
        id
    }

    /// Puts `before` ahead of `link`, once the macros that come between them are known.
    pub(super) fn relink_macros(&mut self, link: MacroScope, before: MacroScope) {
        self.macro_scopes[link.0].0 = Some(before);
    }
}

impl Index<ItemId> for Tree {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.index()]
    }
}

impl IndexMut<ItemId> for Tree {
    fn index_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.items[id.index()]
    }
}

impl Index<ScopeId> for Tree {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }
}

impl IndexMut<ScopeId> for Tree {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.index()]
    }
}
