//! Turns the names and paths that the scanner finds into needs.

use super::findings::Findings;
use super::hygiene::Meaning;
use super::need::Target;
use super::variables::Locals;
use super::{Alias, Base, Linker, Need, headers, imports};
use crate::bundle::load::{
    Cfg, Def, Doubt, Extern, Found, Import, ItemId, Namespace, Path, Place, Program,
};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Span, Symbol, Token, standard};

/// One point in an item, from which names are looked up.
pub struct References<'r, 'a> {
    pub program: &'r mut Program<'a>,
    pub linker: &'r mut Linker,
    pub findings: &'r mut Findings,
    pub locals: &'r Locals,
    pub place: Place,
    /// A macro may put the names anywhere.
    pub is_unknown: bool,
}

impl References<'_, '_> {
    pub fn need_name(&mut self, name: &Token, namespaces: &[Namespace]) {
        if name.text().starts_with(char::is_uppercase) {
            self.findings.need_trigger(name.text());
        }
        let variable = (name.text(), name.span.context);
        // An import in a block would hide the variable in its turn.
        let is_variable =
            self.locals.variables.contains(&variable) && !self.program[self.place.scope].is_block;
        for &namespace in namespaces {
            let found = self
                .program
                .by_path(self.place.scope, name.text(), namespace, false);
            if let Some(meaning) = self.meaning(&found, namespace) {
                let known = self.findings.meanings.entry(name.text()).or_insert(meaning);
                *known = meaning.max(*known);
            }
            let is_not_meant = |def: &Def| match *def {
                Def::Item(item) if namespace == Namespace::Type => {
                    self.program[item].module().is_some()
                }
                // A constant's name in a pattern is that constant.
                Def::Item(item) => is_variable && self.program[item].is(Form::Fn),
                Def::External { .. } => false,
            };
            if found.defs.is_empty() || !found.defs.iter().all(is_not_meant) || self.is_unknown {
                self.need_found(&found, name.span);
            }
            if namespace == Namespace::Value && !is_variable {
                self.doubt_value(&found, std::slice::from_ref(name));
            }
        }
    }

    /// Notes a function of std whose result depends on where the code stands.
    fn doubt_value(&mut self, found: &Found, path: &[Token]) {
        let Some((last, before)) = path.split_last() else {
            return;
        };
        // A glob from std may have brought the first name.
        let unseen = match before.last().map(Token::text) {
            Some(_) if last.text() == "caller" => true,
            Some("Location" | "any") => true,
            _ => last.text().starts_with("type_name") && found.unseen_glob.is_some(),
        };
        let name = match found.defs.first() {
            Some(&Def::External {
                root: "std" | "core",
                name,
            }) => name,
            None if unseen => last.text(),
            _ => return,
        };
        let doubt = match name {
            "type_name" | "type_name_of_val" => Doubt::TypeName,
            "caller" => Doubt::Location,
            _ => return,
        };
        self.findings.need(Need::Doubt(last.span, doubt));
    }

    fn meaning(&self, found: &Found, namespace: Namespace) -> Option<Meaning> {
        let may_be_absent = |constant: ItemId| {
            let conditions = || {
                found
                    .items()
                    .map(|item| self.program[item].condition.clone())
            };
            self.program[constant].condition != Cfg::TRUE
                && Cfg::all([
                    self.program[self.locals.item].condition.clone(),
                    Cfg::any(conditions()).negated(),
                ])
                .is_possible()
        };
        let of_def = |def: &Def| match *def {
            Def::External { .. } => Meaning::Outside,
            Def::Item(item) if self.program[item].is(Form::Const) && may_be_absent(item) => {
                Meaning::Conditional
            }
            Def::Item(item)
                if namespace == Namespace::Value && !self.program[item].is(Form::Fn) =>
            {
                Meaning::Constant
            }
            Def::Item(_) => Meaning::Item,
        };
        let unseen = found.unseen_glob.map(|_| Meaning::Unseen);
        found.defs.iter().map(of_def).chain(unseen).max()
    }

    pub fn need_path(&mut self, path: &Path) {
        let segments = &path.segments;
        let mut first_member = None;
        self.guard_against_glob(&segments[0]);
        for name in segments
            .iter()
            .map(Token::text)
            .filter(|name| name.starts_with(char::is_uppercase))
        {
            self.findings.need_trigger(name);
        }
        for namespace in [Namespace::Type, Namespace::Value] {
            let resolution = self.program.resolve(self.place, path, namespace);
            self.need_found(&resolution.found, segments[0].span);
            let is_own = |&(owner, _): &(Def, usize)| matches!(owner, Def::Item(item) if !self.program[item].is(Form::TypeAlias));
            if !resolution.owners.iter().any(is_own) {
                self.doubt_value(&resolution.found, segments);
            }
            for &(owner, at) in &resolution.owners {
                let Def::Item(owner) = owner else { continue };
                let base = headers::base_of(self.program, owner);
                self.need_on(&base, segments[at].text());
                first_member = Some(at);
            }
            if resolution.found.items().next().is_none()
                && resolution.owners.is_empty()
                && namespace == Namespace::Type
            {
                let is_external =
                    !resolution.found.defs.is_empty() || !resolution.found.via.is_empty();
                first_member = Some(if is_external { segments.len() - 1 } else { 1 });
            } else if resolution.found.items().next().is_some()
                && resolution.owners.is_empty()
                && resolution.found.is_final
            {
                first_member = None;
            }
        }
        let Some(first) = first_member else { return };
        let name = segments[first].text();
        if segments[0].is("Self") {
            self.need_on(&self.locals.self_type.clone(), name);
        } else if segments.iter().any(|segment| {
            self.locals
                .types
                .iter()
                .any(|&(name, _)| name == segment.text())
        }) {
            self.need_on(&Base::Unknown, name);
        }
        self.need_member(Need::TraitMember(name), name);
        for later in &segments[first + 1..] {
            self.need_member(Need::AnyMember(later.text()), later.text());
        }
    }

    fn need_on(&mut self, base: &Base, name: Symbol) {
        match base {
            Base::Local(owners) => owners
                .iter()
                .for_each(|&owner| self.findings.need(Need::Member(owner, name))),
            Base::Foreign => {}
            Base::Unknown => self.findings.need(Need::AnyMember(name)),
        }
    }

    /// Notes the use of a member, and keeps each trait in scope that has one of that name.
    pub fn need_member(&mut self, need: Need, name: Symbol) {
        let is_method = matches!(need, Need::Method(_));
        // `Display::fmt(..)` names its trait, so only a method call can reach the other formats.
        if is_method || name != "fmt" {
            self.findings.need_trigger(name);
        }
        self.findings.need(need);
        for found in self
            .linker
            .traits_offering(self.program, self.place.scope, name, is_method)
        {
            self.need_found(&found, Span::default());
        }
    }

    pub fn need_found(&mut self, found: &Found, span: Span) {
        found
            .via
            .iter()
            .copied()
            .chain(found.items())
            .for_each(|item| self.findings.need(Need::Item(item)));
        if let Some((name, target)) = found.prelude {
            let is_everywhere = target == Extern::External(name)
                || matches!((name, target), ("std" | "core", Extern::External(_)));
            if !is_everywhere {
                let module = self.program[self.place.scope].module;
                self.findings.need(Need::Alias(Alias {
                    module,
                    name,
                    target: Target::Crate(target),
                }));
            }
        }
        let outside = found.defs.iter().filter_map(|def| match *def {
            Def::External { root, name } => Some((root, name)),
            Def::Item(_) => None,
        });
        for (root, name) in outside.chain(found.unseen_glob.map(|root| (root, ""))) {
            self.need_external(root, name, span);
        }
    }

    fn need_external(&mut self, root: Symbol, name: Symbol, span: Span) {
        let graph = self.program.graph;
        self.findings.need_trigger(name);
        if matches!(root, "alloc" | "proc_macro") {
            self.findings.need(Need::ExternCrate(root, false));
        } else if graph[self.place.krate].absent.contains(&root) && span.position != 0 {
            self.findings.refuse(span, &format!("`{root}` is a dependency for other targets only, and is left out; make it one for all targets"));
        }
    }

    pub fn need_rules(&mut self, found: &Found, rules: &[(ItemId, Vec<usize>)], span: Span) {
        self.need_found(found, span);
        for (definition, indices) in rules {
            indices
                .iter()
                .for_each(|&index| self.findings.need(Need::Rule(*definition, index)));
        }
    }

    /// A library's exported macro has a unique name in the bundle, so a call that found it by
    /// textual scope or `#[macro_use]` needs an import. Where that would not do, this returns the
    /// name to call it by.
    pub fn reach_exported(&mut self, found: &Found, name: Symbol) -> Option<Symbol> {
        let program = &mut *self.program;
        let definition = found
            .items()
            .find(|&item| found.is_textual && program[item].export().is_some())?;
        let by_path = program.by_path(self.place.scope, name, Namespace::Macro, false);
        let is_other = |item| !found.items().any(|own| own == item);
        let hides_earlier = program.tree.textual_macros(self.place.macros).any(|item| {
            program[item].name == name && program[item].export().is_none() && is_other(item)
        });
        let module = program[self.place.scope].module;
        let exports: Vec<_> = found
            .items()
            .filter_map(|item| program[item].export())
            .collect();
        exports
            .into_iter()
            .for_each(|export| self.findings.need(Need::Item(export)));
        // An import would also take the module's earlier calls from std's macro.
        let hides_std = standard::is_macro(name)
            && program[definition].place.krate == self.place.krate
            && program.promises.stand_ins.is_empty();
        let root = program.root(self.place.krate);
        let in_root = program[root]
            .module()
            .map(|scope| program.lookup(scope, name, Namespace::Macro));
        let has_namesake = in_root.is_some_and(|own| {
            own.items()
                .any(|item| is_other(item) && program[item].export().is_some())
        });
        if hides_earlier || hides_std || has_namesake || by_path.items().any(is_other) {
            let name = imports::exported_name(program, definition);
            if has_namesake && program[definition].place.krate != self.place.krate {
                let target = Target::Macro(definition);
                self.findings.need(Need::Alias(Alias {
                    module,
                    name,
                    target,
                }));
            }
            return Some(name);
        }
        if by_path.items().next().is_some()
            && !by_path.via.iter().any(|&item| {
                self.program[item].parent.is_none() && self.program[item].import().is_some()
            })
        {
            self.need_found(&by_path, Span::default());
        } else {
            found.items().for_each(|item| {
                self.findings.need(Need::Alias(Alias {
                    module,
                    name,
                    target: Target::Macro(item),
                }))
            });
        }
        None
    }

    /// Keeps whatever an import names, in every namespace.
    pub fn need_import(&mut self, import: ItemId) {
        let span = self.program[import].span;
        if imports::is_spent(self.program, import) {
            return self.findings.spent_imports.extend(
                self.program[import]
                    .import()
                    .map(|spent| Import::clone(spent)),
            );
        }
        let is_local = self.program[import].parent.is_none();
        let is_glob = self.program[import]
            .import()
            .is_some_and(|import| import.name.is_none());
        for namespace in Namespace::ALL
            .into_iter()
            .filter(|&namespace| namespace == Namespace::Type || !is_glob)
        {
            let mut found = Found::clone(&self.program.import_target(import, namespace));
            if imports::is_procedural(self.program, &found) {
                continue;
            }
            // An import among items gets its path rewritten instead.
            found.prelude = found.prelude.filter(|_| is_local);
            self.need_found(&found, span);
            if is_local
                && found.is_textual
                && let Some(name) = found.items().next().map(|item| self.program[item].name)
            {
                self.reach_exported(&found, name);
            }
        }
    }
}
