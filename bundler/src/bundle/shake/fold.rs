//! Decides which macro calls among items are printed as calls.
//!
//! A call keeps everything that it expands to, so in a library it can be shorter to print just the
//! items that are reached. Each macro's calls are tried as calls, and stay so unless that costs bytes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::reach::Reach;
use super::{Cuts, Keep, Selection, Shaker};
use crate::bundle::load::{ItemId, ItemKind, Program};
use crate::bundle::needs::{Need, Part, imports};
use crate::bundle::syntax::macros::rule_tokens;
use crate::bundle::syntax::{CrateId, Look, has_fragments};

/// About what one name in a `use` takes.
const IMPORT_BYTES: usize = 16;

/// What an expansion may cost in bytes before it is worth losing the call as written.
const CALL_BONUS: usize = 64;

/// With `only`, calls in other crates stay expanded.
pub fn fold<'c>(
    shaker: &mut Shaker<'_, '_>,
    mut reach: Reach<'c>,
    only: Option<CrateId>,
) -> Reach<'c> {
    let mut decided = FxHashSet::default();
    loop {
        let calls = undecided_calls(shaker, &reach.selection, only, &decided);
        if calls.is_empty() {
            return reach;
        }
        decided.extend(calls.iter().copied());
        let mut by_macro: BTreeMap<_, Vec<ItemId>> = BTreeMap::new();
        for call in calls {
            if let Some(definition) = foldable(shaker, &reach, call) {
                let program = &*shaker.program;
                by_macro
                    .entry((
                        program[call].place.krate,
                        program[definition].place.krate,
                        definition,
                    ))
                    .or_default()
                    .push(call);
            }
        }
        for ((krate, ..), calls) in by_macro {
            let is_renamed = |&call: &ItemId| {
                shaker
                    .program
                    .tree
                    .descendants(call)
                    .into_iter()
                    .any(|item| shaker.link(item, Part::Whole).is_renamed)
            };
            let is_required = calls.iter().any(is_renamed)
                || !shaker.program.is_library(krate)
                || reach.keep >= Keep::Modules;
            let is_all_kept = |call: &ItemId| {
                shaker
                    .program
                    .tree
                    .descendants(*call)
                    .into_iter()
                    .all(|item| reach.selection.has(item) || shaker.program[item].call().is_some())
            };
            let complete: Vec<_> = calls.iter().copied().filter(is_all_kept).collect();
            // What squeezing has proved holds only while no library item is added.
            let may_add = reach.cuts.unused.is_empty() && reach.cuts.removed.is_empty()
                || !shaker.program.is_library(krate);
            let attempts = [
                Some(&calls).filter(|_| may_add || complete.len() == calls.len()),
                Some(&complete)
                    .filter(|complete| !complete.is_empty() && complete.len() < calls.len()),
            ];
            for attempt in attempts.into_iter().flatten() {
                let mut trial = reach.clone();
                (attempt.iter()).for_each(|&call| trial.mark_call(shaker, call));
                if is_required {
                    trial.finish(shaker);
                } else if !finishes_cheaply(shaker, &mut trial, &reach.selection, attempt) {
                    continue;
                }
                reach = trial;
                break;
            }
        }
    }
}

/// About how many bytes of `selection` no macro call can stand for.
pub fn least_weight(shaker: &mut Shaker<'_, '_>, selection: &Selection) -> usize {
    let mut written: Vec<_> = selection.items.keys().copied().collect();
    written.retain(|&item| {
        shaker.program[item].origin.is_none() && shaker.program[item].form().is_some()
    });
    written
        .into_iter()
        .map(|item| weight(shaker, selection, item))
        .sum()
}

/// Follows what `trial` needs for printing `calls`, unless that makes it longer than `before`.
fn finishes_cheaply(
    shaker: &mut Shaker<'_, '_>,
    trial: &mut Reach<'_>,
    before: &Selection,
    calls: &[ItemId],
) -> bool {
    let mut budget = CALL_BONUS;
    for &call in calls {
        let mut inside = shaker.program.tree.descendants(call);
        inside.retain(|&item| before.has(item));
        budget += (inside.into_iter().map(|item| weight(shaker, before, item))).sum::<usize>();
    }
    let mut cost = 0;
    let is_within_budget = trial.finish_while(shaker, |shaker, selection, item| {
        if !matches!(shaker.program[item].kind, ItemKind::Macro(_)) {
            cost += weight(shaker, selection, item);
        }
        cost <= budget
    });
    // A macro grows with each rule that is needed.
    let mut macros = |selection: &Selection| {
        let mut items: Vec<_> = selection.items.keys().copied().collect();
        items.retain(|&item| matches!(shaker.program[item].kind, ItemKind::Macro(_)));
        let is_replaced = |item| is_printed_by_call(shaker.program, &trial.selection, item);
        items.retain(|&item| !is_replaced(item));
        (items
            .into_iter()
            .map(|item| weight(shaker, selection, item)))
        .sum::<usize>()
    };
    is_within_budget && cost + macros(&trial.selection) <= budget + macros(before)
}

/// The outermost calls not yet decided that something kept comes from.
fn undecided_calls(
    shaker: &Shaker<'_, '_>,
    selection: &Selection,
    only: Option<CrateId>,
    decided: &FxHashSet<ItemId>,
) -> Vec<ItemId> {
    let program = &shaker.program;
    let outermost = |&item: &ItemId| {
        let around: Vec<_> =
            std::iter::successors(program[item].origin, |&call| program[call].origin).collect();
        let is_printed = around.iter().any(|call| selection.calls.contains(call));
        around
            .into_iter()
            .rev()
            .find(|call| !decided.contains(call) && !is_printed)
    };
    let is_wanted = |&&item: &&ItemId| {
        program[item].origin.is_some()
            && only.is_none_or(|krate| program[item].place.krate == krate)
    };
    let mut calls: Vec<_> = selection
        .items
        .keys()
        .filter(is_wanted)
        .filter_map(outermost)
        .collect();
    calls.sort_unstable();
    calls.dedup();
    calls
}

/// The macro that `call` calls, if the call would mean the same in the bundle.
fn foldable(shaker: &mut Shaker<'_, '_>, reach: &Reach<'_>, call: ItemId) -> Option<ItemId> {
    let item = &shaker.program[call];
    let state = item.call().filter(|state| !state.must_expand)?;
    let definition = state.needs.as_ref()?.rules.first()?.0;
    let is_nested = item.origin.is_some();
    // Printed, a fragment that was passed on becomes plain tokens, which another rule might match.
    if has_fragments(&item.tokens) {
        let body = shaker.program.macro_body(definition).0;
        if rule_tokens(&body).count() > 1 || body.any_nested(&|token| token.text() == "tt") {
            return None;
        }
    }
    let inside = shaker.program.tree.descendants(call);
    let is_faithful = |&item: &ItemId| {
        let Cuts {
            unused,
            removed,
            plain,
            ..
        } = reach.cuts;
        if [unused, removed, plain]
            .iter()
            .any(|items| items.contains(&item))
        {
            return false;
        }
        if let Some(import) = shaker.program[item].import().cloned() {
            return imports::relocated(shaker.program, item).as_ref() == Some(&import)
                && !imports::is_spent(shaker.program, item);
        }
        let linked = shaker.link(item, Part::Whole);
        let adds_import = linked
            .needs
            .iter()
            .any(|need| matches!(need, Need::Alias(alias) if inside.contains(&alias.module)));
        !(linked.is_changed || adds_import || (is_nested && linked.is_renamed))
    };
    inside
        .iter()
        .chain([&call])
        .all(is_faithful)
        .then_some(definition)
}

fn is_printed_by_call(program: &Program<'_>, selection: &Selection, item: ItemId) -> bool {
    std::iter::successors(program[item].origin, |&call| program[call].origin)
        .any(|call| selection.calls.contains(&call))
}

/// About how many bytes an item of `selection` takes when minified.
fn weight(shaker: &mut Shaker<'_, '_>, selection: &Selection, item: ItemId) -> usize {
    match shaker.program[item].kind {
        _ if is_printed_by_call(shaker.program, selection, item) => 0,
        ItemKind::Import(_) | ItemKind::Export(_) => IMPORT_BYTES,
        ItemKind::Macro(_) => {
            let body = shaker.program.macro_body(item).0;
            let used = rule_tokens(&body)
                .enumerate()
                .filter(|&(index, _)| selection.has_rule(item, index));
            "macro_rules!{}".len()
                + shaker.program[item].name.len()
                + used.map(|(_, rule)| rule.weight()).sum::<usize>()
        }
        _ => shaker.link(item, selection.part(item)).weight,
    }
}
