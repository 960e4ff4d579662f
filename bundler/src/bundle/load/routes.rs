//! Which of a name's macros a call gets, where open cfgs on its definitions or imports decide.

use super::{Cfg, Def, Extern, Found, ItemId, ItemKind, Namespace, Path, Program};
use crate::bundle::syntax::{CrateId, Gap, Kind, Symbol, Token, standard};

/// One macro that a call may get.
#[derive(Clone, Debug)]
pub struct Choice {
    /// It excludes those of the other choices.
    pub condition: Cfg,
    pub def: Def,
}

impl Found {
    /// The open cfgs on the imports that lead to `def`.
    pub(super) fn route(&self, def: Def) -> Cfg {
        let known = self.routes.iter().find(|(own, _)| *own == def);
        known.map_or(Cfg::TRUE, |(_, condition)| condition.clone())
    }

    /// Adds a way to `def` that is there under `condition`.
    pub(super) fn add(&mut self, def: Def, mut condition: Cfg) {
        if self.defs.contains(&def) {
            condition = Cfg::any([self.route(def), condition]);
            self.routes.retain(|(own, _)| *own != def);
        } else {
            self.defs.push(def);
        }
        if condition != Cfg::TRUE {
            self.routes.push((def, condition));
        }
    }
}

impl Program<'_> {
    /// Adds `other` to `found`, as reached under `condition`. That is noted only for what may lead
    /// to a macro, since all else is left to the compiler to choose.
    pub(super) fn merge_under(
        &self,
        found: &mut Found,
        other: &Found,
        condition: &Cfg,
        namespace: Namespace,
    ) {
        for &def in &other.defs {
            let counts = namespace == Namespace::Macro
                || matches!(def, Def::Item(item) if self[item].module().is_some());
            let route = match counts {
                true => Cfg::all([other.route(def), condition.clone()]),
                false => Cfg::TRUE,
            };
            found.add(def, route);
        }
        found.merge_ways(other);
    }

    /// The open cfgs under which `item` is defined, and `found` leads to it.
    fn presence(&self, found: &Found, item: ItemId) -> Cfg {
        Cfg::all([found.route(Def::Item(item)), self[item].condition.clone()])
    }

    pub(super) fn is_always_there(&self, found: &Found) -> bool {
        Cfg::any(found.items().map(|item| self.presence(found, item))) == Cfg::TRUE
    }

    /// The last `#[macro_use]` that has the name goes first.
    pub(super) fn through_macro_use(&mut self, krate: CrateId, name: Symbol) -> Found {
        let sources = self.loaded(krate).map(|loaded| loaded.macro_use.clone());
        let mut all = Found {
            is_textual: true,
            ..Found::default()
        };
        for (source, listed, condition) in sources.into_iter().flatten().rev() {
            if let Extern::Crate(source) = source
                && (listed.is_empty() || listed.contains(&name))
                && let root = self.root(source)
                && let Some(scope) = self[root].module()
            {
                let found = self.lookup(scope, name, Namespace::Macro);
                if found.items().next().is_some() {
                    self.merge_under(&mut all, &found, &condition, Namespace::Macro);
                    all.is_final |= found.is_final;
                    if self.is_always_there(&all) {
                        break;
                    }
                }
            }
        }
        all
    }

    /// What a call of `path` may get where `around` holds. `found` has one of the program's macros.
    pub fn choices(&self, path: &Path, found: &Found, around: &Cfg) -> Vec<Choice> {
        let declared = found.defs.iter().filter_map(|&def| match def {
            Def::Item(item) => Some((self.presence(found, item), def)),
            Def::External { root, .. } => (!root.is_empty()).then(|| (found.route(def), def)),
        });
        let of_std = match &path.segments[..] {
            [only] if standard::is_macro(only.text()) => Some(Def::External {
                root: "std",
                name: only.text(),
            }),
            _ => None,
        };
        let mut all: Vec<_> = declared.chain(of_std.map(|def| (Cfg::TRUE, def))).collect();
        if all.len() > 1 {
            let is_possible =
                |(own, _): &(Cfg, Def)| Cfg::all([around.clone(), own.clone()]).is_possible();
            all = Cfg::first_that_holds(all.into_iter().filter(is_possible));
            all.retain(is_possible);
        }
        if let [(only, _)] = &mut all[..] {
            *only = Cfg::TRUE;
        }
        (all.into_iter()
            .map(|(condition, def)| Choice { condition, def }))
        .collect()
    }

    /// Whether `found` holds a macro that no call by this path can stand for in the bundle: a procedural
    /// one, or one of std's under another name.
    fn is_never_printed(&self, path: &Path, found: &Found) -> bool {
        found.defs.iter().any(|&def| match def {
            Def::Item(item) => matches!(self[item].kind, ItemKind::ProcMacro(_)),
            Def::External { root, name } => {
                matches!(root, "std" | "core" | "alloc")
                    && standard::is_macro(name)
                    && path.segments.last().is_some_and(|last| last.text() != name)
            }
        })
    }

    /// For such a macro, leaves in `found` only what a call may get where `around` holds. Returns whether
    /// open cfgs still have to choose.
    pub fn narrow(&self, path: &Path, found: &mut Found, around: &Cfg) -> bool {
        if !self.is_never_printed(path, found) {
            return false;
        }
        let choices = self.choices(path, found, around);
        if let [only] = &choices[..] {
            found.defs.retain(|&def| def == only.def);
        }
        choices.len() > 1
    }

    /// Whether the call has to be expanded, since the import that the bundle would add for an
    /// exported macro could not choose as these do.
    pub fn needs_an_import_that_chooses(
        &self,
        caller: CrateId,
        found: &Found,
        choices: &[Choice],
    ) -> bool {
        let exported: Vec<_> =
            (found.items().filter(|&item| self[item].export().is_some())).collect();
        let is_imported = |choice: &Choice| match choice.def {
            Def::Item(item) => exported.contains(&item) && found.route(choice.def) == Cfg::TRUE,
            // The import has the definition's cfg. In its own crate the macro goes by another name.
            Def::External { .. } => {
                !found.defs.contains(&choice.def)
                    && exported
                        .iter()
                        .all(|&item| self[item].place.krate != caller)
            }
        };
        found.is_textual && !exported.is_empty() && !choices.iter().all(is_imported)
    }
}

/// `::root::name!(arguments)`, written where `like` is.
pub fn outside_call(root: Symbol, name: Symbol, like: &Token, arguments: Token) -> Vec<Token> {
    let path = [
        like.with_kind(Kind::Punct("::")),
        Token::ident_named(root),
        Token::punct("::"),
    ];
    let rest = [
        like.with_kind(Kind::Ident(name)),
        Token::punct("!"),
        arguments,
    ];
    (path
        .into_iter()
        .chain(rest)
        .map(|token| token.after(Gap::None)))
    .collect()
}
