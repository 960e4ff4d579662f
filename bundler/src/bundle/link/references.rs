//! Turns the names and paths that the scanner finds into needs.

use super::need::Target;
use super::triggers;
use super::{Alias, Base, Need};
use crate::bundle::load::{Def, Extern, Found, Namespace, Path};
use crate::bundle::outline::Form;
use crate::bundle::tokens::{Span, Symbol, Token};

use super::scan::{Reading, Scanner};

/// Names from std whose result depends on where the code stands, and what to say about them.
const SELF_AWARE: &[(&[&str], &str)] = &[
    (
        &["type_name", "type_name_of_val"],
        "`type_name` shows the bundle's crate and module names, not the original ones",
    ),
    (
        &["Location", "caller"],
        "`Location` gives places in the bundle, not in the original files",
    ),
];

impl Scanner<'_, '_> {
    pub fn need_name(&mut self, name: &Token, namespaces: &[Namespace]) {
        if name.text().starts_with(char::is_uppercase) {
            self.need_trigger(name.text());
        }
        let variable = (name.text(), name.span.context);
        // An import in a block would hide the variable in its turn.
        let is_variable = (self.variables.contains(&variable) || self.bound.contains(&variable))
            && !self.linker.program[self.place.scope].is_block;
        for &namespace in namespaces {
            let found =
                self.linker
                    .program
                    .by_path(self.place.scope, name.text(), namespace, false);
            let is_not_meant = |def: &Def| match *def {
                Def::Item(item) if namespace == Namespace::Type => {
                    self.linker.program[item].module().is_some()
                }
                // A constant's name in a pattern is that constant.
                Def::Item(item) => is_variable && self.linker.program[item].is(Form::Fn),
                Def::External { .. } => false,
            };
            if found.defs.is_empty()
                || !found.defs.iter().all(is_not_meant)
                || self.reading == Reading::Unknown
            {
                self.need_found(&found, name.span);
            }
        }
    }

    pub fn need_path(&mut self, path: &Path) {
        let segments = &path.segments;
        let mut first_member = None;
        for name in segments
            .iter()
            .map(Token::text)
            .filter(|name| name.starts_with(char::is_uppercase))
        {
            self.need_trigger(name);
        }
        for namespace in [Namespace::Type, Namespace::Value] {
            let resolution = self.linker.program.resolve(self.place, path, namespace);
            self.need_found(&resolution.found, segments[0].span);
            for &(owner, at) in &resolution.owners {
                let Def::Item(owner) = owner else { continue };
                let base = self.linker.base_of(owner);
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
            self.need_on(&self.self_type.clone(), name);
        } else if segments.iter().any(|segment| {
            self.local_types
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
                .for_each(|&owner| self.need(Need::Member(owner, name))),
            Base::Foreign => {}
            Base::Unknown => self.need(Need::AnyMember(name)),
        }
    }

    /// Notes the use of a member, and keeps each trait in scope that has one of that name.
    pub fn need_member(&mut self, need: Need, name: Symbol) {
        let is_method = matches!(need, Need::Method(_));
        // `Display::fmt(..)` names its trait, so only a method call can reach the other formats.
        if is_method || name != "fmt" {
            self.need_trigger(name);
        }
        self.need(need);
        for found in self
            .linker
            .traits_offering(self.place.scope, name, is_method)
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
            .for_each(|item| self.need(Need::Item(item)));
        if let Some((name, target)) = found.prelude {
            let is_everywhere = target == Extern::External(name)
                || matches!((name, target), ("std" | "core", Extern::External(_)));
            if !is_everywhere {
                let module = self.linker.program[self.place.scope].module;
                self.need(Need::Alias(Alias {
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
        let graph = self.linker.program.graph;
        self.need_trigger(name);
        if matches!(root, "alloc" | "proc_macro") {
            self.need(Need::ExternCrate(root, false));
        } else if matches!(root, "std" | "core") {
            let messages = SELF_AWARE.iter().filter(|(names, _)| names.contains(&name));
            messages.for_each(|(_, message)| self.need(Need::SelfAware(span, message)));
        } else if graph[self.place.krate].absent.contains(&root) && span.position != 0 {
            self.warn(span, &format!("`{root}` is a dependency for other targets only and is left out, so the bundle does not compile where this code is on"));
        }
    }

    pub fn need_trigger(&mut self, word: Symbol) {
        if triggers::is_trigger(word) {
            self.need(Need::Trigger(word));
        }
    }
}
