//! Finds the code that a judge may run though no probe has mentioned it. It is kept by name, as
//! shaking keeps it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{self, generics};
use super::{Baseline, bounds::Bounds, varying};
use crate::bundle::load::{Cfg, ItemId};
use crate::bundle::needs::{Part, std_traits};
use crate::bundle::refine::Stages;
use crate::bundle::refine::scenario::conditions;
use crate::bundle::shake::Selection;
use crate::bundle::shake::is_const_fn;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{Look, Symbol, Token};

/// The functions that are mentioned, and all that unprobed code can reach. `hollow` is the bundle
/// with no bodies but those that are mentioned.
pub fn needed(
    stages: &mut Stages<'_>,
    whole: &Selection,
    hollow: &Selection,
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
    for &id in hollow.items.keys() {
        let conditions = conditions(stages, id, Part::Whole);
        let item = &stages.program[id];
        let is_marked = item.is(Form::Fn)
            && !is_const_fn(item)
            && std::iter::successors(item.origin, |&call| stages.program[call].origin)
                .all(|call| !hollow.calls.contains(&call));
        if !probes().any(|(scenario, _)| scenario.satisfies(item.place.krate, &item.condition)) {
            never_on.push(id);
            continue;
        }
        if is_marked && !mentioned.iter().any(|items| items.contains(&id)) {
            // Where two cfgs differ at once, a call that was seen may get this one instead.
            if !is_about_width(&item.condition) && called.contains(&(item.parent, item.name)) {
                roots.push(id);
            }
            continue;
        }
        live.push(id);
        // A branch of a function counts as probed where the function was mentioned with it on. A
        // pointer width needs no such luck, since it is probed with all else the same.
        let is_probed = |condition: &Cfg| {
            probes().any(|(scenario, items)| {
                scenario.satisfies(item.place.krate, condition)
                    && (!is_marked || is_about_width(condition) || items.contains(&id))
            })
        };
        if !conditions.iter().all(is_probed) {
            roots.push(id);
        }
    }
    let twins = idle_twins(stages, &live, &never_on, bounds);
    never_on.retain(|&item| !twins.contains(&item) && !stages.program[item].is_block());
    roots.extend(
        never_on
            .iter()
            .filter(|&&item| stages.program[item].form().is_some()),
    );
    roots.extend(varying::roots(stages, &live, &never_on, hollow, bounds));
    let mut needed = reach(stages, whole, hollow, roots);
    needed.extend(mentioned.into_iter().flatten());
    needed
}

/// Whether a condition depends on nothing but the width of a pointer.
fn is_about_width(condition: &Cfg) -> bool {
    let options = condition.options();
    options
        .iter()
        .all(|&(name, _)| name == "target_pointer_width")
}

/// The impls among `never_on`, with their members, that are for another platform what a probed
/// impl without a mentioned function is for this one. They share its fate.
fn idle_twins(
    stages: &mut Stages<'_>,
    live: &[ItemId],
    never_on: &[ItemId],
    bounds: &Bounds,
) -> FxHashSet<ItemId> {
    let Stages {
        program, linker, ..
    } = stages;
    let functions = live.iter().filter(|&&item| program[item].is(Form::Fn));
    let called: FxHashSet<_> = functions
        .filter_map(|&item| Some((program[item].parent?, program[item].name)))
        .collect();
    let is_busy = |container| called.iter().any(|&(parent, _)| parent == container);
    let mut idle = FxHashMap::default();
    for &item in live {
        if let Some(head) = bounds.head(item) {
            *idle.entry(head).or_insert(true) &= !is_busy(item);
        }
    }
    let mut twins = FxHashSet::default();
    for &item in never_on {
        if bounds
            .head(item)
            .is_some_and(|head| idle.get(head) == Some(&true))
        {
            let (members, header) = (linker.members(program, item), linker.header(program, item));
            // The twin may leave to a default what this one has a function for.
            let overrides = |name| {
                header
                    .traits
                    .iter()
                    .any(|&owner| called.contains(&(owner, name)))
            };
            if !members.iter().any(|member| overrides(member.name)) {
                twins.extend(members.iter().map(|member| member.item).chain([item]));
            }
        }
    }
    twins
}

/// What `roots` can name, and the impls that their generic code can use without naming a type.
fn reach(
    stages: &mut Stages<'_>,
    whole: &Selection,
    hollow: &Selection,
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
        for &item in whole.items.keys().filter(|&&item| !reached.has(item)) {
            let container = [Some(item), program[item].parent]
                .into_iter()
                .flatten()
                .find(|&item| program[item].is(Form::Impl));
            let exists = |types: &Vec<ItemId>| {
                types
                    .iter()
                    .any(|&item| hollow.has(item) || reached.has(item))
            };
            if container.is_some_and(|item| !linker.header(program, item).types.iter().all(exists))
            {
                continue;
            }
            let is_bounded = program[item].is(Form::Impl)
                && linker.header(program, item).traits.is_empty()
                && outline::header_of(&program[item].tokens)
                    .trait_name()
                    .is_some_and(|name| traits.contains(name));
            let declarations = linker.declarations(program, item);
            let is_called = program[item].is(Form::Fn)
                && declarations.iter().any(|&item| {
                    let owner = program[item].parent.map(|owner| program[owner].name);
                    reached.has(item) && owner.is_some_and(|name| traits.contains(name))
                });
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
    let own = &stages.program[item];
    let Some(form) = own.form() else {
        // A bound may know its trait by another name.
        let renamed = own.import().and_then(|import| import.path.segments.last());
        return Vec::from_iter(renamed.map(Token::text).filter(|&name| name != own.name));
    };
    let header = shape::header(&stages.program, item);
    let (end, parameters) = generics(&header);
    // A default method has its trait for a bound on `Self`.
    let is_default = form == Form::Fn && own.tokens.last().is_some_and(|last| !last.is(";"));
    let owner = own.parent.map(|parent| &stages.program[parent]);
    let owner = owner.filter(|owner| is_default && owner.is(Form::Trait));
    let mut names = Vec::from_iter(owner.map(|owner| owner.name));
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
