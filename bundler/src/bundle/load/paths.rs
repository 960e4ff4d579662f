//! Resolves whole paths.

use super::{Cfg, Def, Extern, Found, MacroScope, Namespace, Program, ScopeId};
use crate::bundle::graph::Role;
use crate::bundle::syntax::standard;
use crate::bundle::syntax::{CrateId, Delimiter, Kind, Look, PRIMITIVES, Symbol, Token};

/// The crates that every compiler provides.
pub const STANDARD_CRATES: &[&str] = &["std", "core", "alloc"];

/// Where names are resolved.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub krate: CrateId,
    pub scope: ScopeId,
    pub macros: MacroScope,
}

/// A path without its generic arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// It starts with `::`.
    pub is_global: bool,
    pub segments: Vec<Token>,
}

impl Path {
    pub fn from_tokens(tokens: &[Token]) -> Self {
        Self {
            is_global: tokens.is(0, "::"),
            segments: tokens
                .iter()
                .filter(|token| token.is_segment())
                .cloned()
                .collect(),
        }
    }

    /// The path that starts at `at`, passing over `::<...>`, and the index after it.
    pub fn at(tokens: &[Token], at: usize) -> (Self, usize) {
        let mut path = Self {
            is_global: tokens.is(at, "::"),
            segments: Vec::new(),
        };
        let mut end = at;
        let mut next = at + usize::from(path.is_global);
        while let Some(segment) = tokens.get(next).filter(|token| token.is_segment()) {
            path.segments.push(segment.clone());
            end = next + 1;
            let has_arguments =
                tokens.is(end, "::") && tokens.get(end + 1).is_some_and(|token| token.angles() > 0);
            let after = if has_arguments {
                tokens.after_angles(end + 1)
            } else {
                end
            };
            if !tokens.is(after, "::") {
                break;
            }
            next = after + 1;
        }
        (path, end.max(at + 1))
    }
}

#[derive(Debug, Default)]
pub struct Resolution {
    pub found: Found,
    /// Types and traits that the path goes on from, each with the index of the next segment.
    pub owners: Vec<(Def, usize)>,
}

/// Whether std may give every module this name, as `use Vec as List;` takes for granted.
fn may_be_in_prelude(name: &str, namespace: Namespace) -> bool {
    const FUNCTIONS: &[&str] = &["align_of", "align_of_val", "drop", "size_of", "size_of_val"];
    match namespace {
        Namespace::Type => name.starts_with(char::is_uppercase) || PRIMITIVES.contains(&name),
        Namespace::Value => {
            FUNCTIONS.contains(&name) || matches!(name, "Some" | "None" | "Ok" | "Err")
        }
        Namespace::Macro => standard::takes_code(name),
    }
}

impl Program<'_> {
    pub fn resolve(&mut self, place: Place, path: &Path, namespace: Namespace) -> Resolution {
        self.walk(place, path, namespace, false)
    }

    pub(super) fn resolve_import(
        &mut self,
        place: Place,
        path: &Path,
        namespace: Namespace,
    ) -> Found {
        let Resolution { mut found, owners } = self.walk(place, path, namespace, true);
        let name = path.segments.last().map_or("", Token::text);
        for (owner, _) in owners {
            if matches!(owner, Def::Item(_)) && namespace != Namespace::Macro {
                found.defs.push(owner);
            }
        }
        let is_from_prelude = path.segments.len() == 1 && may_be_in_prelude(name, namespace);
        // A glob that cannot be seen into is only a guess, needless if the name is found elsewhere.
        let mut is_found_in = |other| {
            other != namespace
                && self
                    .walk(place, path, other, true)
                    .found
                    .items()
                    .next()
                    .is_some()
        };
        if found.defs.is_empty()
            && let Some(root) = found.unseen_glob.or(is_from_prelude.then_some("std"))
            && !Namespace::ALL.into_iter().any(&mut is_found_in)
        {
            found.defs.push(Def::External { root, name });
        }
        found
    }

    fn walk(
        &mut self,
        place: Place,
        path: &Path,
        namespace: Namespace,
        is_import: bool,
    ) -> Resolution {
        let namespace_at = |at: usize| {
            if at + 1 == path.segments.len() {
                namespace
            } else {
                Namespace::Type
            }
        };
        let Some(first) = path.segments.first() else {
            return Resolution::default();
        };
        let mut found =
            self.first_segment(place, first, path.is_global, namespace_at(0), is_import);
        let mut owners = Vec::new();
        for (at, segment) in path.segments.iter().enumerate().skip(1) {
            if found.defs.is_empty() && is_import {
                found.defs.push(Def::External {
                    root: found.unseen_glob.unwrap_or(""),
                    name: "",
                });
            }
            let before: Vec<_> = (found.defs.iter().map(|&def| (def, found.route(def)))).collect();
            (found.defs, found.routes) = Default::default();
            found.unseen_glob = None;
            found.is_final = !before.is_empty();
            for (def, route) in before {
                match def {
                    Def::Item(item) if let Some(scope) = self[item].module() => {
                        found.via.push(item);
                        let inner = match segment.kind {
                            Kind::Keyword("super") => self.parent_module(scope).into(),
                            _ => self.lookup_from(
                                place.scope,
                                scope,
                                segment.text(),
                                namespace_at(at),
                            ),
                        };
                        self.merge_under(&mut found, &inner, &route, namespace_at(at));
                        found.is_final &= inner.items().next().is_some();
                    }
                    Def::Item(item) => {
                        found.via.push(item);
                        owners.push((def, at));
                    }
                    Def::External { root, .. } => {
                        let name = segment.text();
                        found.add(Def::External { root, name }, route);
                        found.is_final = false;
                    }
                }
            }
        }
        Resolution { found, owners }
    }

    /// The module that a visibility limits a name to; `None` if it is public.
    pub(super) fn visible_in(&mut self, place: Place, visibility: &[Token]) -> Option<ScopeId> {
        let Some(restriction) = visibility.inside(1, Delimiter::Paren) else {
            return visibility.is_empty().then_some(place.scope);
        };
        let mut scope = place.scope;
        for (at, segment) in Path::from_tokens(restriction).segments.iter().enumerate() {
            let root = self.root(place.krate);
            let named = |name| {
                self[scope]
                    .names
                    .get(name)?
                    .iter()
                    .find_map(|&item| self[item].module())
            };
            scope = match segment.kind {
                Kind::Keyword("self") => Some(scope),
                Kind::Keyword("super") => self[scope].parent,
                Kind::Ident(name) if at > 0 => named(name),
                _ => None,
            }
            .or(self[root].module())?;
        }
        Some(scope)
    }

    fn parent_module(&self, module: ScopeId) -> Found {
        self[module]
            .parent
            .map(|parent| Found::of(self[parent].module))
            .unwrap_or_default()
    }

    fn first_segment(
        &mut self,
        place: Place,
        first: &Token,
        is_global: bool,
        namespace: Namespace,
        is_import: bool,
    ) -> Found {
        let module = self[place.scope].module;
        match first.kind {
            Kind::Ident(name) if is_global && namespace == Namespace::Type => self
                .in_prelude(place.krate, name)
                .unwrap_or_else(|| self.enter(Extern::External(name))),
            Kind::Ident(name) if !is_global => self.lexical(place, name, namespace, is_import),
            _ if namespace != Namespace::Type => Found::default(),
            Kind::Root(krate, _) => Found::of(self.root(krate)),
            Kind::Keyword("crate") => Found::of(self.root(place.krate)),
            Kind::Keyword("self") => Found::of(module),
            Kind::Keyword("super") => self[module]
                .module()
                .map(|scope| self.parent_module(scope))
                .unwrap_or_default(),
            _ => Found::default(),
        }
    }

    fn lexical(
        &mut self,
        place: Place,
        name: Symbol,
        namespace: Namespace,
        is_import: bool,
    ) -> Found {
        let mut found = Found::default();
        if namespace == Namespace::Macro {
            found = self.textual_macro(place.macros, name);
            if !found.defs.is_empty() && found.is_final {
                return found;
            }
        }
        let is_crate =
            namespace == Namespace::Type && self.extern_name(place.krate, name).is_some();
        let is_textual = !found.defs.is_empty();
        found.merge(&self.by_path(place.scope, name, namespace, is_import && is_crate));
        found.is_final = found.defs.iter().any(|def| matches!(def, Def::Item(_)));
        found.is_textual = is_textual;
        if found.defs.is_empty() && is_crate && !self.has_from_std(&found, name) {
            return self.in_prelude(place.krate, name).unwrap_or(found);
        }
        if namespace == Namespace::Macro && !self.is_always_there(&found) {
            let outer = self.through_macro_use(place.krate, name);
            if found.items().next().is_none() && !outer.defs.is_empty() {
                return outer;
            }
            found.is_textual |= !outer.defs.is_empty();
            found.merge(&outer);
        }
        found
    }

    /// Whether the search for `name` has passed a `use std::*` that brings it.
    fn has_from_std(&self, found: &Found, name: Symbol) -> bool {
        let certain = found
            .via
            .iter()
            .filter(|&&item| self[item].condition == Cfg::TRUE);
        let mut imports = certain.filter_map(|&item| self[item].import());
        standard::MODULES.contains(&name)
            && imports.any(|import| {
                import.name.is_none()
                    && matches!(&import.path.segments[..], [only] if matches!(only.text(), "std" | "core"))
            })
    }

    /// Looks through the blocks around `scope` and in their module. An import may skip globs for a
    /// crate's name, because rustc rejects one that could mean either.
    pub fn by_path(
        &mut self,
        mut scope: ScopeId,
        name: Symbol,
        namespace: Namespace,
        skips_globs: bool,
    ) -> Found {
        let mut found = Found::default();
        loop {
            let inner = if skips_globs {
                self.lookup_declared(Some(scope), scope, name, namespace)
                    .into()
            } else {
                self.lookup(scope, name, namespace)
            };
            found.merge(&inner);
            match self[scope].parent {
                Some(parent) if self[scope].is_block && !inner.is_final => scope = parent,
                _ => return found,
            }
        }
    }

    fn in_prelude(&mut self, krate: CrateId, name: Symbol) -> Option<Found> {
        let target = self.extern_name(krate, name)?;
        Some(Found {
            prelude: Some((name, target)),
            ..self.enter(target)
        })
    }

    fn enter(&mut self, target: Extern) -> Found {
        match target {
            Extern::Crate(krate) => Found::of(self.root(krate)),
            Extern::External(root) => Found {
                defs: vec![Def::External { root, name: root }],
                ..Found::default()
            },
        }
    }

    /// The crate that `name` means everywhere in `krate`.
    pub fn extern_name(&self, krate: CrateId, name: Symbol) -> Option<Extern> {
        let info = &self.graph[krate];
        let declared = self
            .loaded(krate)
            .and_then(|loaded| loaded.prelude.get(name).copied());
        declared
            .or_else(|| {
                info.dependency(name)
                    .map(|dependency| self.as_extern(dependency))
            })
            .or_else(|| {
                (STANDARD_CRATES.contains(&name) || info.absent.contains(&name))
                    .then_some(Extern::External(name))
            })
    }

    pub(super) fn as_extern(&self, krate: CrateId) -> Extern {
        match self.graph[krate].role {
            Role::Preinstalled => Extern::External(self.graph[krate].name),
            _ => Extern::Crate(krate),
        }
    }
}

/// Whether the `::` at `at` starts a path, and does not continue one.
pub fn starts_path(tokens: &[Token], at: usize) -> bool {
    let Some(before) = tokens.get(at.wrapping_sub(1)) else {
        return true;
    };
    match &before.kind {
        Kind::Punct(">" | ">>") => opening_angle(tokens, at - 1).is_none_or(|open| {
            let outside = open.wrapping_sub(1);
            // `a < b && c > ::d::E` has no brackets, and `impl<T> ::d::E` is no qualified path.
            tokens.is_any(outside, &["impl", "for"])
                && !tokens[open..at].iter().any(|token| token.is("as"))
                || tokens[open..at]
                    .iter()
                    .any(|token| token.is_any(&["&&", "||", ";", "=>"]))
        }),
        Kind::Punct("*" | "+" | "?") => !tokens.is(at.wrapping_sub(3), "$"),
        Kind::Group(Delimiter::Paren, _) => !tokens.is(at.wrapping_sub(2), "$"),
        Kind::Group(Delimiter::Fragment(_), _) => false,
        _ => !before.is_segment(),
    }
}

/// The `<` that the angle bracket at `close` ends.
pub fn opening_angle(tokens: &[Token], close: usize) -> Option<usize> {
    let mut depth = 0;
    (0..=close).rev().find(|&at| {
        depth += tokens[at].angles();
        depth >= 0
    })
}
