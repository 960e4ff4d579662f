//! Looks one name up in one scope, through imports and globs.
//!
//! Open cfgs can give a name several meanings, so a lookup finds all of them. It also reports the
//! imports and modules that it went through, since the bundle needs those too.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::globs::GlobIndex;
use super::{Cfg, ItemId, ItemKind, MacroScope, Program, ScopeId, Viewer};
use crate::bundle::syntax::outline::{Form, tuple_visibilities};
use crate::bundle::syntax::{CrateId, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

/// A crate that paths can start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Extern {
    Crate(CrateId),
    /// One that is not bundled, under the name that the judge's compiler knows.
    External(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Def {
    /// An item; a variant counts as its enum.
    Item(ItemId),
    /// Something outside the bundle, or made by an opaque macro, in which case `root` is empty.
    External { root: Symbol, name: Symbol },
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub defs: Vec<Def>,
    pub via: Vec<ItemId>,
    /// The macros and modules among `defs` that are reached only under open cfgs, with those.
    pub routes: Vec<(Def, Cfg)>,
    /// The name is there under every cfg, so it hides whatever is further out.
    pub is_final: bool,
    /// Set if a glob that cannot be looked into was passed, to the crate that it leads to.
    pub unseen_glob: Option<Symbol>,
    /// The path starts with a name that only the original crate's prelude had.
    pub prelude: Option<(Symbol, Extern)>,
    /// A macro that was found by textual scope or by `#[macro_use]`, and not by a path.
    pub is_textual: bool,
}

impl Found {
    pub fn items(&self) -> impl Iterator<Item = ItemId> + use<'_> {
        self.defs.iter().filter_map(|def| match def {
            Def::Item(item) => Some(*item),
            Def::External { .. } => None,
        })
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for &def in &other.defs {
            self.add(def, other.route(def));
        }
        self.merge_ways(other);
    }

    pub(super) fn merge_ways(&mut self, other: &Self) {
        for item in &other.via {
            if !self.via.contains(item) {
                self.via.push(*item);
            }
        }
        self.unseen_glob = self.unseen_glob.or(other.unseen_glob);
    }
}

#[derive(Default)]
pub struct Memo {
    crates: FxHashMap<CrateId, CrateMemo>,
    /// Imports being resolved, which see nothing when they come across themselves.
    active: Vec<(ItemId, Namespace)>,
    /// The outermost of them that the current answer has come across.
    outermost_cycle: Option<usize>,
    /// Answers that came across one of them. They hold only until the outermost has its own, but
    /// without them a web of globs would take exponential time.
    provisional: FxHashMap<(ItemId, Namespace), Rc<Found>>,
}

#[derive(Default)]
struct CrateMemo {
    imports: FxHashMap<(ItemId, Namespace), Rc<Found>>,
    names: FxHashMap<(ScopeId, Viewer, Symbol, Namespace), Rc<Found>>,
    globs: FxHashMap<(ScopeId, Viewer), GlobIndex>,
}

impl Memo {
    /// Drops the answers for a crate that may gain names.
    pub fn forget(&mut self, krate: CrateId) {
        self.crates.remove(&krate);
    }
}

impl Program<'_> {
    /// What `name` means in `scope`, for code that can see all of it.
    pub fn lookup(&mut self, scope: ScopeId, name: Symbol, namespace: Namespace) -> Rc<Found> {
        self.lookup_from(scope, scope, name, namespace)
    }

    /// What `name` means in `scope`, for a path in `from`.
    pub(super) fn lookup_from(
        &mut self,
        from: ScopeId,
        scope: ScopeId,
        name: Symbol,
        namespace: Namespace,
    ) -> Rc<Found> {
        let viewer = self.tree.common_viewer(Some(from), scope);
        let krate = self[self[scope].module].place.krate;
        let key = (scope, viewer, name, namespace);
        if let Some(known) = self
            .memo
            .crates
            .get(&krate)
            .and_then(|memo| memo.names.get(&key))
        {
            return known.clone();
        }
        let found =
            Rc::new(self.lookup_as(viewer, scope, name, namespace, &mut FxHashSet::default()));
        if self.memo.active.is_empty() && !self[scope].is_block {
            self.memo
                .crates
                .entry(krate)
                .or_default()
                .names
                .insert(key, found.clone());
        }
        found
    }

    /// The names that `scope` itself declares or imports by name.
    pub fn lookup_declared(
        &mut self,
        viewer: Viewer,
        scope: ScopeId,
        name: Symbol,
        namespace: Namespace,
    ) -> Found {
        let mut found = Found::default();
        for binding in self[scope].names.get(name).cloned().unwrap_or_default() {
            let item = &self[binding];
            let is_unconditional =
                item.condition == Cfg::TRUE || item.condition == self[self[scope].module].condition;
            let route = match is_unconditional || item.import().is_none() {
                true => Cfg::TRUE,
                false => item.condition.clone(),
            };
            let mut is_visible = self.tree.can_see(viewer, binding);
            let meaning = match item.kind {
                ItemKind::Import(_) if !is_visible => continue,
                ItemKind::Import(_) => self.import_target(binding, namespace),
                ItemKind::Export(definition) if namespace == Namespace::Macro => {
                    Rc::new(Found::of(definition))
                }
                ItemKind::Plain(Form::Struct)
                    if namespace == Namespace::Value && item.defines(namespace) =>
                {
                    is_visible &= self.can_construct(viewer, binding);
                    Rc::new(Found::of(binding))
                }
                _ if item.defines(namespace) => Rc::new(Found::of(binding)),
                _ => continue,
            };
            if is_visible && !meaning.defs.is_empty() {
                self.merge_under(&mut found, &meaning, &route, namespace);
                found.via.push(binding);
            }
            // Looking past each platform's module for a namesake would make globs cost cubic time.
            found.is_final |=
                (is_unconditional || self[binding].module().is_some()) && meaning.is_final;
        }
        found
    }

    fn lookup_as(
        &mut self,
        viewer: Viewer,
        scope: ScopeId,
        name: Symbol,
        namespace: Namespace,
        seen: &mut FxHashSet<(ScopeId, Viewer)>,
    ) -> Found {
        if !self[scope].globs.is_empty() && !seen.insert((scope, viewer)) {
            return Found::default();
        }
        let mut found = self.lookup_declared(viewer, scope, name, namespace);
        if found.is_final {
            return found;
        }
        let mut unseen = Found {
            unseen_glob: self[scope].is_opaque.then_some(""),
            ..Found::default()
        };
        for glob in self.globs_offering(viewer, scope, name) {
            if !self.tree.can_see(viewer, glob) {
                continue;
            }
            let target = self.import_target(glob, Namespace::Type);
            for &def in &target.defs {
                let inner = match def {
                    Def::Item(item) if let Some(module) = self[item].module() => self.lookup_as(
                        self.tree.common_viewer(viewer, module),
                        module,
                        name,
                        namespace,
                        seen,
                    ),
                    Def::Item(item)
                        if namespace != Namespace::Macro && self.tree.has_variant(item, name) =>
                    {
                        Found::of(item)
                    }
                    Def::Item(_) => continue,
                    Def::External { root, .. } => Found {
                        unseen_glob: Some(root),
                        ..Found::default()
                    },
                };
                if inner.defs.is_empty() && inner.unseen_glob.is_none() {
                    continue;
                }
                found.is_final |= inner.is_final && self[glob].condition == Cfg::TRUE;
                let into = if inner.defs.is_empty() {
                    &mut unseen
                } else {
                    &mut found
                };
                let route = Cfg::all([target.route(def), self[glob].condition.clone()]);
                self.merge_under(into, &inner, &route, namespace);
                into.merge(&Found {
                    via: target
                        .via
                        .iter()
                        .copied()
                        .chain(target.items())
                        .chain([glob])
                        .collect(),
                    ..Found::default()
                });
            }
        }
        if !found.is_final
            && !found
                .defs
                .iter()
                .any(|def| matches!(def, Def::External { .. }))
        {
            found.merge(&unseen);
        }
        found
    }

    /// The globs of `scope` that may bring `name`, in order.
    fn globs_offering(&mut self, viewer: Viewer, scope: ScopeId, name: Symbol) -> Vec<ItemId> {
        const FEW: usize = 8;
        if self[scope].globs.len() <= FEW || self[scope].is_block {
            return self[scope].globs.clone();
        }
        let (krate, key) = (self[self[scope].module].place.krate, (scope, viewer));
        let known = self
            .memo
            .crates
            .get(&krate)
            .and_then(|memo| memo.globs.get(&key));
        if let Some(index) = known {
            return index.offering(name);
        }
        // While an import is being resolved, the globs that lead through it have no answer yet.
        if !self.memo.active.is_empty() {
            return self[scope].globs.clone();
        }
        let index = GlobIndex::of(self, viewer, scope);
        let globs = &mut self.memo.crates.entry(krate).or_default().globs;
        globs.entry(key).or_insert(index).offering(name)
    }

    /// What an import names in one namespace; for a glob, what it looks into.
    pub fn import_target(&mut self, import: ItemId, namespace: Namespace) -> Rc<Found> {
        let (place, key) = (self[import].place, (import, namespace));
        if let Some(known) = self
            .memo
            .crates
            .get(&place.krate)
            .and_then(|memo| memo.imports.get(&key))
        {
            return known.clone();
        }
        if let Some(known) = self.memo.provisional.get(&key) {
            self.memo.outermost_cycle = Some(0);
            return known.clone();
        }
        if let Some(depth) = self
            .memo
            .active
            .iter()
            .position(|active| active.0 == import)
        {
            self.memo.outermost_cycle = Some(
                self.memo
                    .outermost_cycle
                    .map_or(depth, |other| other.min(depth)),
            );
            return Rc::default();
        }
        let Some(details) = self[import]
            .import()
            .filter(|details| !details.is_self || namespace == Namespace::Type)
            .cloned()
        else {
            return Rc::default();
        };
        let depth = self.memo.active.len();
        self.memo.active.push(key);
        let found = Rc::new(self.resolve_import(place, &details.path, namespace));
        self.memo.active.pop();
        self.memo.outermost_cycle = self.memo.outermost_cycle.filter(|&cycle| cycle < depth);
        if self.memo.outermost_cycle.is_none() || found.items().next().is_some() {
            self.memo
                .crates
                .entry(place.krate)
                .or_default()
                .imports
                .insert(key, found.clone());
        } else {
            self.memo.provisional.insert(key, found.clone());
        }
        if depth == 0 {
            self.memo.provisional.clear();
        }
        found
    }

    /// Lets an import in a block see the `macros` before it, which were not known at the block's start.
    /// Returns whether it names one of them.
    pub fn show_macros_to(&mut self, import: ItemId, macros: MacroScope) -> bool {
        self[import].place.macros = macros;
        let krate = self[import].place.krate;
        let memo = self.memo.crates.entry(krate).or_default();
        memo.imports.remove(&(import, Namespace::Macro));
        let found = self.import_target(import, Namespace::Macro);
        let names_one = found.items().any(|item| self[item].parent.is_none());
        if names_one {
            self.memo.forget(krate);
        }
        names_one
    }

    /// The `macro_rules!` definitions that `name` may mean at a point in the text.
    pub(super) fn textual_macro(&self, scope: MacroScope, name: Symbol) -> Found {
        let mut found = Found {
            is_textual: true,
            ..Found::default()
        };
        for definition in self
            .tree
            .textual_macros(scope)
            .filter(|&item| self[item].name == name)
        {
            found.defs.push(Def::Item(definition));
            found.is_final =
                Cfg::any(found.items().map(|item| self[item].condition.clone())) == Cfg::TRUE;
            if found.is_final {
                break;
            }
        }
        found
    }

    /// A tuple struct's constructor is as private as its most private field.
    fn can_construct(&mut self, viewer: Viewer, item: ItemId) -> bool {
        let (place, tokens) = (self[item].place, self[item].tokens.clone());
        tuple_visibilities(&tokens).into_iter().all(|visibility| {
            let limit = self.visible_in(place, visibility);
            self.tree.is_within(viewer, limit)
        })
    }
}

impl Found {
    pub fn of(item: ItemId) -> Self {
        Self {
            defs: vec![Def::Item(item)],
            is_final: true,
            ..Self::default()
        }
    }
}
