//! The traits in scope, which a method call uses without naming them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Linker, imports, std_traits};
use crate::bundle::load::{
    Def, Found, ItemId, Namespace, Program, STANDARD_CRATES, ScopeId, Viewer,
};
use crate::bundle::syntax::Symbol;
use crate::bundle::syntax::outline::Form;

/// The traits that one scope declares or imports, each with the way to it.
#[derive(Default)]
pub struct InScope {
    /// By the names of their members, and whether the member takes `self`.
    local: FxHashMap<Symbol, Vec<(Rc<Found>, bool)>>,
    /// Things from outside the bundle that may be traits, with the members they may have.
    outside: Vec<(Rc<Found>, &'static [&'static str])>,
}

impl Linker {
    /// The traits visible in `scope` that may have a member `name`.
    pub(super) fn traits_offering(
        &mut self,
        program: &mut Program<'_>,
        scope: ScopeId,
        name: Symbol,
        needs_self: bool,
    ) -> Vec<Rc<Found>> {
        let mut offering = Vec::new();
        let mut next = Some(scope);
        while let Some(scope) = next {
            let traits = self.traits_in(program, scope);
            let local = traits
                .local
                .get(name)
                .into_iter()
                .flatten()
                .filter(|(_, takes_self)| *takes_self || !needs_self);
            offering.extend(local.map(|(found, _)| found.clone()));
            let outside = traits
                .outside
                .iter()
                .filter(|(_, members)| std_traits::offers(members, name));
            offering.extend(outside.map(|(found, _)| found.clone()));
            next = program[scope].parent.filter(|_| program[scope].is_block);
        }
        offering
    }

    /// All that a module declares or imports and that may be a trait, each with the way to it.
    pub fn traits_in_view(&mut self, program: &mut Program<'_>, module: ScopeId) -> Vec<Rc<Found>> {
        let traits = self.traits_in(program, module);
        let local = traits.local.values().flatten().map(|(found, _)| found);
        let mut all: Vec<_> = (local.chain(traits.outside.iter().map(|(found, _)| found)))
            .cloned()
            .collect();
        all.sort_by(|one, other| one.via.cmp(&other.via));
        all.dedup_by(|one, other| Rc::ptr_eq(one, other));
        all
    }

    fn traits_in(&mut self, program: &mut Program<'_>, scope: ScopeId) -> Rc<InScope> {
        if let Some(known) = self.traits.get(&scope) {
            return known.clone();
        }
        let mut traits = InScope::default();
        self.add_traits(
            program,
            Some(scope),
            scope,
            &[],
            &mut FxHashSet::default(),
            &mut traits,
        );
        let traits = Rc::new(traits);
        self.traits.insert(scope, traits.clone());
        traits
    }

    fn add_traits(
        &mut self,
        program: &mut Program<'_>,
        viewer: Viewer,
        scope: ScopeId,
        via: &[ItemId],
        seen: &mut FxHashSet<(ScopeId, Viewer)>,
        traits: &mut InScope,
    ) {
        if !seen.insert((scope, viewer)) {
            return;
        }
        let may_be_trait = |&item: &ItemId| {
            (program[item].import().is_some() || program[item].is(Form::Trait))
                && program.tree.can_see(viewer, item)
                && !imports::leads_to_procedural(program, item)
        };
        let mut bindings: Vec<_> = program[scope]
            .names
            .values()
            .flatten()
            .chain(&program[scope].globs)
            .copied()
            .filter(may_be_trait)
            .collect();
        bindings.sort_unstable();
        for binding in bindings {
            let is_glob = program[binding]
                .import()
                .is_some_and(|import| import.name.is_none());
            let target = match program[binding].import() {
                Some(_) => program.import_target(binding, Namespace::Type),
                None => Rc::new(Found {
                    defs: vec![Def::Item(binding)],
                    ..Found::default()
                }),
            };
            for &def in &target.defs {
                let route = || [via, &target.via, &[binding]].concat();
                let found = || {
                    Rc::new(Found {
                        defs: vec![def],
                        via: route(),
                        ..Found::default()
                    })
                };
                match def {
                    Def::Item(item) if is_glob && let Some(inner) = program[item].module() => {
                        let viewer = program.tree.common_viewer(viewer, inner);
                        self.add_traits(
                            program,
                            viewer,
                            inner,
                            &[route(), vec![item]].concat(),
                            seen,
                            traits,
                        );
                    }
                    Def::Item(item) if program[item].is(Form::Trait) => {
                        // What hides the trait has to stay, or the trait would come into scope.
                        let found = found();
                        let hiding = hiding(program, via, program[binding].name);
                        for member in self.members(program, item).iter() {
                            let offers = [&found]
                                .into_iter()
                                .chain(&hiding)
                                .map(|found| (found.clone(), member.takes_self));
                            traits.local.entry(member.name).or_default().extend(offers);
                        }
                    }
                    Def::Item(_) => {}
                    Def::External { root, name } => {
                        let members = match () {
                            () if is_glob => std_traits::ANY,
                            () if STANDARD_CRATES.contains(&root) => std_traits::members(name),
                            () if name.starts_with(char::is_uppercase) => std_traits::ANY,
                            () => &[],
                        };
                        traits
                            .outside
                            .extend((!members.is_empty()).then(|| (found(), members)));
                    }
                }
            }
        }
    }
}

/// What takes `name` away from the globs among `via`, if anything does.
fn hiding(program: &mut Program<'_>, via: &[ItemId], name: Symbol) -> Option<Rc<Found>> {
    via.iter().find_map(|&glob| {
        program[glob]
            .import()
            .filter(|import| import.name.is_none() && name != "_")?;
        let scope = program[glob].place.scope;
        let mut found = program.lookup_declared(Some(scope), scope, name, Namespace::Type);
        found.via.extend(via);
        found.is_final.then(|| Rc::new(found))
    })
}
