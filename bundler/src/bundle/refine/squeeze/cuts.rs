//! Chooses what to cut, given the functions that may run.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::shape::Shape;
use crate::bundle::load::ItemId;
use crate::bundle::needs::{Base, std_traits};
use crate::bundle::refine::Stages;
use crate::bundle::shake::{Cuts, Selection};
use crate::bundle::syntax::outline::{self, Form, is_impl_item};
use crate::bundle::syntax::{CrateId, Delimiter, Look, PRIMITIVES, Symbol, Token};

/// Traits whose impls change how values are moved, dropped or shared, without being called.
const SILENT_TRAITS: &[&str] = &["Drop", "Copy", "Send", "Sync", "Unpin"];

/// Which impls without a needed function are removed, from most to fewest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
pub enum Daring {
    AllImpls,
    /// An impl without functions can decide a call.
    ImplsWithFunctions,
    NoImpls,
}

/// Takes the body from each library function but those in `needed`, and removes nothing. Each name
/// and each call then means what it did.
pub fn bodies(
    stages: &mut Stages<'_>,
    binary: CrateId,
    selection: &Selection,
    needed: &FxHashSet<ItemId>,
) -> Cuts {
    let mut cuts = Cuts::default();
    for &id in selection.items.keys() {
        let is_idle = stages.program[id].place.krate != binary && !needed.contains(&id);
        if is_idle && stages.shaker().only_acts_when_called(id) {
            cuts.unused.insert(id);
        }
    }
    cuts
}

/// Adds to `cuts` the members and impls that can go altogether, for all that is known so far.
pub fn remove_unused(
    stages: &mut Stages<'_>,
    binary: CrateId,
    selection: &Selection,
    needed: &FxHashSet<ItemId>,
    daring: Daring,
    cuts: &mut Cuts,
) {
    let Stages {
        program, linker, ..
    } = &mut *stages;
    let mut implemented = FxHashSet::default();
    for &item in selection.items.keys() {
        if !cuts.unused.contains(&item) {
            implemented.extend(linker.declarations(program, item));
        }
    }
    let mut idle = Vec::new();
    // The traits that each type has a needed function of, and the types that have a `Deref`.
    let mut live = FxHashSet::default();
    for &container in selection.items.keys() {
        let item = &program[container];
        if !matches!(item.form(), Some(Form::Impl | Form::Trait)) {
            continue;
        }
        let written = outline::header_of(&item.tokens)
            .trait_name()
            .filter(|_| item.is(Form::Impl));
        let may_cut = item.place.krate != binary && !item.pinned;
        let name = written.map(|name| linker.header(program, container).std_name.unwrap_or(name));
        let members = linker.members(program, container);
        let functions = members.iter().map(|member| member.item);
        let functions: Vec<_> = functions
            .filter(|&item| program[item].is(Form::Fn) && selection.has(item))
            .collect();
        for &function in functions.iter().filter(|item| cuts.unused.contains(item)) {
            let declarations = linker.declarations(program, function);
            let is_abstract =
                |&item: &ItemId| program[item].tokens.last().is_some_and(|last| last.is(";"));
            let is_required = match name {
                Some(name) if declarations.is_empty() => {
                    std_traits::is_required(name, program[function].name)
                }
                _ => declarations.iter().any(is_abstract),
            };
            if may_cut && !is_required && !implemented.contains(&function) {
                cuts.removed.insert(function);
            }
        }
        let Some(name) = name else { continue };
        let is_idle = functions.iter().all(|item| cuts.unused.contains(item));
        let header = linker.header(program, container);
        let owners = match &header.base {
            Base::Local(owners) => owners.clone(),
            Base::Foreign | Base::Unknown => Vec::new(),
        };
        if !is_idle || name == "Deref" {
            live.extend(owners.iter().map(|&owner| (owner, name)));
        }
        let is_allowed = daring == Daring::AllImpls
            || (daring == Daring::ImplsWithFunctions && !functions.is_empty());
        if may_cut && is_idle && is_allowed && !needed.contains(&container) {
            idle.push((
                container,
                name,
                owners,
                header.traits.is_empty(),
                functions.is_empty(),
            ));
        }
    }
    // std's functions have no marks, so no probe would show that another one of them is called.
    let (mut removed, mut bounds) = (Vec::new(), FxHashSet::default());
    for (container, name, owners, is_foreign, is_empty) in idle {
        let derives = |owner: ItemId, name| {
            let mut attributes = program[owner].attributes.iter();
            attributes.any(|meta| meta.any_nested(&|token| token.text() == name))
        };
        let has = |name| {
            owners
                .iter()
                .any(|&owner| live.contains(&(owner, name)) || derives(owner, name))
        };
        let picks_path = is_empty && std_traits::supertraits(name).iter().any(|name| has(name));
        let hides_target = std_traits::has_independent_methods(name) && has("Deref");
        let stays = SILENT_TRAITS.contains(&name) || (is_foreign && (picks_path || hides_target));
        if !stays {
            removed.push((container, name, is_foreign));
        } else if picks_path && program.is_the_projects(container) {
            // What its type demands is needed wherever that type is.
            let is_implied = |word| {
                owners.iter().any(|&owner| {
                    program[owner]
                        .tokens
                        .iter()
                        .any(|token| token.text() == word)
                })
            };
            program[container].tokens.for_each_nested(&mut |token| {
                bounds.extend(token.ident().filter(|&word| !is_implied(word)))
            });
        }
    }
    // Without an impl that its bounds need, such a marker would quietly stop applying. That shows only
    // if it breaks its trait's contract, which a published one is trusted not to.
    removed.retain(|(_, name, is_foreign)| *is_foreign || !bounds.contains(name));
    cuts.removed
        .extend(removed.into_iter().map(|(container, ..)| container));
}

/// Gives back the impls for `i32` and `f64` where one other number would be left with a trait.
/// rustc would take a literal to be of that type.
pub fn keep_default_numbers(bounds: &Bounds, selection: &Selection, cuts: &mut Cuts) {
    let default_for = |shape: &Shape| {
        let name = shape.name().filter(|name| PRIMITIVES.contains(name))?;
        let default = match name.as_bytes()[0] {
            b'i' | b'u' => "i32",
            b'f' => "f64",
            _ => return None,
        };
        Some(Shape::Named(default, Vec::new()))
    };
    let mut alike: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for head in selection.items.keys().filter_map(|&item| bounds.head(item)) {
        alike
            .entry(head.replace(&default_for))
            .or_default()
            .insert(head);
    }
    for (default, heads) in alike {
        if heads.len() == 1 && !heads.contains(&default) {
            for item in bounds.impls_for(&default) {
                cuts.removed.remove(&item);
            }
        }
    }
}

/// Whether a constant may tell if some type has an impl. It does so where a generic inherent impl
/// hides the constant of a blanket impl for the types that meet its bounds, and it calls nothing.
pub fn has_impl_test(stages: &mut Stages<'_>, selection: &Selection) -> bool {
    let Stages {
        program, linker, ..
    } = stages;
    let mut found = ImplTest::default();
    for &id in selection.items.keys() {
        let item = &program[id];
        let mut tokens = item.tokens.clone();
        if matches!(item.form(), Some(Form::Impl | Form::Trait)) {
            let members = linker.members(program, id);
            let constants = members.iter().map(|member| &program[member.item]);
            let body = constants
                .filter(|member| member.is(Form::Const))
                .flat_map(|member| member.tokens.clone());
            tokens.push(Token::delimited(Delimiter::Brace, body.collect::<Vec<_>>()));
        }
        found.search(&tokens);
    }
    let is_hidden = |(owner, name): &(Symbol, Symbol)| {
        found.blankets.contains(owner) && found.inherent.contains(name)
    };
    found.declared.iter().any(is_hidden)
}

#[derive(Default)]
struct ImplTest {
    /// Each trait's constants.
    declared: Vec<(Symbol, Symbol)>,
    /// The traits with an impl that has parameters and no bounds.
    blankets: FxHashSet<Symbol>,
    /// The constants of generic inherent impls.
    inherent: FxHashSet<Symbol>,
}

impl ImplTest {
    fn search(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            token.contents().inspect(|inner| self.search(inner));
            if !(token.is("trait") || (token.is("impl") && is_impl_item(tokens, at))) {
                continue;
            }
            let is_body = |token: &Token| token.inside(Delimiter::Brace).is_some();
            let Some(end) = tokens.find_outside_angles(at, is_body) else {
                continue;
            };
            let body = tokens[end].contents().map_or(&[][..], |body| body);
            let constants = (1..body.len())
                .filter(|&at| body.is(at - 1, "const"))
                .filter_map(|at| body.ident(at));
            let header = outline::impl_header(&tokens[at + 1..end]);
            let is_bound = |token: &Token| token.ident().is_some_and(|name| name != "Sized");
            let is_bounded = tokens[at..end].iter().any(|token| token.is("where"))
                || (header.generics.split(|token| token.is(","))).any(|parameter| {
                    parameter
                        .iter()
                        .skip_while(|token| !token.is(":"))
                        .any(is_bound)
                });
            match header.trait_name() {
                _ if token.is("trait") => {
                    let owner = tokens[at + 1].text();
                    self.declared.extend(constants.map(|name| (owner, name)));
                }
                Some(name) if !header.generics.is_empty() && !is_bounded => {
                    self.blankets.insert(name);
                }
                None if is_bounded => self.inherent.extend(constants),
                _ => {}
            }
        }
    }
}
