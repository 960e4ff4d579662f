//! Finds the code that a judge may run though no probe has mentioned it. It is kept by name, as
//! shaking keeps it.

use rustc_hash::FxHashSet;

use super::cuts::is_const_fn;
use super::scenario::conditions;
use super::shape::{self, generics};
use super::{Baseline, bounds::Bounds, varying};
use crate::bundle::load::{Cfg, ItemId};
use crate::bundle::needs::std_traits;
use crate::bundle::refine::Stages;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{Look, Symbol, Token};

/// The functions that are mentioned, and all that unprobed code can reach.
pub fn needed(
    stages: &mut Stages<'_>,
    selection: &Selection,
    baseline: &[Baseline],
    bounds: &Bounds,
) -> FxHashSet<ItemId> {
    let mentioned: Vec<FxHashSet<_>> = baseline
        .iter()
        .map(|known| known.mentions.iter().map(|mention| mention.item).collect())
        .collect();
    let called: FxHashSet<_> = (mentioned.iter().flatten())
        .map(|&item| (stages.program[item].parent, stages.program[item].name))
        .collect();
    let probes = || baseline.iter().map(|known| &known.scenario).zip(&mentioned);
    let (mut roots, mut live, mut never_on) = (Vec::new(), Vec::new(), Vec::new());
    for &id in selection.items.keys() {
        let conditions = conditions(stages, id);
        let item = &stages.program[id];
        let is_marked = item.is(Form::Fn)
            && !is_const_fn(item)
            && std::iter::successors(item.origin, |&call| stages.program[call].origin)
                .all(|call| !selection.calls.contains(&call));
        if !probes().any(|(scenario, _)| scenario.satisfies(&item.condition)) {
            never_on.push(id);
            roots.extend(item.form().map(|_| id));
            continue;
        }
        if is_marked && !mentioned.iter().any(|items| items.contains(&id)) {
            // Where two cfgs differ at once, a call that was seen may get this one instead.
            if item.condition != Cfg::TRUE && called.contains(&(item.parent, item.name)) {
                roots.push(id);
            }
            continue;
        }
        live.push(id);
        // A branch of a function counts as probed where the function was mentioned with it on. A
        // pointer width needs no such luck, since it is probed with all else the same.
        let is_probed = |condition: &Cfg| {
            let options = condition.options();
            let is_about_width = options
                .iter()
                .all(|&(name, _)| name == "target_pointer_width");
            probes().any(|(scenario, items)| {
                scenario.satisfies(condition)
                    && (!is_marked || is_about_width || items.contains(&id))
            })
        };
        if !conditions.iter().all(is_probed) {
            roots.push(id);
        }
    }
    roots.extend(varying::roots(stages, &live, &never_on, selection, bounds));
    let mut needed = reach(stages, selection, roots);
    needed.extend(mentioned.into_iter().flatten());
    needed
}

/// What `roots` can name, and the impls that their generic code can use without naming a type.
fn reach(
    stages: &mut Stages<'_>,
    selection: &Selection,
    mut roots: Vec<ItemId>,
) -> FxHashSet<ItemId> {
    loop {
        let reached = stages.shaker().reach_from(&roots);
        let mut bounds: Vec<_> = (reached.items.keys())
            .flat_map(|&item| names_in_bounds(stages, item))
            .collect();
        let mut traits = FxHashSet::default();
        while let Some(name) = bounds.pop() {
            if traits.insert(name) {
                bounds.extend(std_traits::supertraits(name));
                bounds.extend(std_traits::converse(name).or(std_traits::basis(name)));
            }
        }
        let Stages {
            program, linker, ..
        } = stages;
        // Probed code may call any method of an object that it gets from here.
        let is_dyn = |token: &Token| token.is("dyn");
        let has_objects =
            (reached.items.keys()).any(|&item| program[item].tokens.any_nested(&is_dyn));
        let before = roots.len();
        for &item in selection.items.keys().filter(|&&item| !reached.has(item)) {
            let is_bounded = program[item].is(Form::Impl)
                && linker.header(program, item).traits.is_empty()
                && outline::header_of(&program[item].tokens)
                    .trait_name()
                    .is_some_and(|name| traits.contains(name));
            let declarations = linker.declarations(program, item);
            let is_called =
                program[item].is(Form::Fn) && declarations.iter().any(|&item| reached.has(item));
            let is_in_object = has_objects
                && program[item].parent.is_some_and(|parent| {
                    reached.has(parent)
                        && (program[parent].is(Form::Trait) || !declarations.is_empty())
                });
            if is_bounded || is_called || is_in_object {
                roots.push(item);
            }
        }
        if roots.len() == before {
            return reached.items.into_keys().collect();
        }
    }
}

/// Every name that may be a trait through which the item uses a type of its caller's.
fn names_in_bounds(stages: &Stages<'_>, item: ItemId) -> Vec<Symbol> {
    fn search(tokens: &[Token], mut is_in_bound: bool, names: &mut Vec<Symbol>) {
        for token in tokens {
            is_in_bound |= token.is_any(&["dyn", "impl", "where"]);
            names.extend(token.ident().filter(|_| is_in_bound));
            token
                .contents()
                .inspect(|inner| search(inner, is_in_bound, names));
        }
    }
    let Some(form) = stages.program[item].form() else {
        return Vec::new();
    };
    let header = shape::header(&stages.program, item);
    let (end, parameters) = generics(&header);
    let mut names = Vec::new();
    search(&parameters.concat(), true, &mut names);
    let is_all_bounds = form == Form::Trait
        || (form == Form::TypeAlias && header.get(end).is_some_and(|next| next.is(":")));
    search(
        header.get(end..).unwrap_or_default(),
        is_all_bounds,
        &mut names,
    );
    names
}
