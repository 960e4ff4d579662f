//! Decides which macro calls among items are printed as calls.
//!
//! A call keeps everything that it expands to, so in a library it can be shorter to print just the
//! items that are reached. Each macro's calls are tried as calls, and stay so unless that costs bytes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::reach::Reach;
use super::{Keep, Shaker};
use crate::bundle::graph::CrateId;
use crate::bundle::link::{Linker, Need, Part, Selection};
use crate::bundle::load::{ItemId, ItemKind};
use crate::bundle::macros::rule_tokens;
use crate::bundle::tokens::{Look, has_fragments};

/// About what one name in a `use` takes.
const IMPORT_BYTES: usize = 16;

/// What an expansion may cost in bytes before it is worth losing the call as written.
const CALL_BONUS: usize = 64;

/// With `only`, calls in other crates stay expanded.
pub fn fold<'c>(shaker: &mut Shaker<'_>, mut reach: Reach<'c>, only: Option<CrateId>) -> Reach<'c> {
    let mut decided = FxHashSet::default();
    loop {
        let calls = undecided_calls(&shaker.linker, &reach.selection, &decided);
        if calls.is_empty() {
            return reach;
        }
        decided.extend(calls.iter().copied());
        let mut by_macro: BTreeMap<_, Vec<ItemId>> = BTreeMap::new();
        for call in calls {
            let is_wanted =
                only.is_none_or(|krate| shaker.linker.program[call].place.krate == krate);
            if is_wanted && let Some(definition) = foldable(&mut shaker.linker, &reach, call) {
                let program = &shaker.linker.program;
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
            let linker = &mut shaker.linker;
            let is_renamed = |&call: &ItemId| {
                linker
                    .program
                    .descendants(call)
                    .into_iter()
                    .any(|item| linker.link(item, Part::Whole).is_renamed)
            };
            let is_required = calls.iter().any(is_renamed)
                || !linker.program.is_library(krate)
                || reach.keep >= Keep::Modules;
            let is_all_kept =
                |call: &ItemId| {
                    linker.program.descendants(*call).into_iter().all(|item| {
                        reach.selection.has(item) || linker.program[item].call().is_some()
                    })
                };
            let complete: Vec<_> = calls.iter().copied().filter(is_all_kept).collect();
            // What squeezing has proved holds only while no library item is added.
            let may_add = reach.cuts.unused.is_empty() && reach.cuts.removed.is_empty()
                || !linker.program.is_library(krate);
            let attempts = [
                Some(&calls).filter(|_| may_add || complete.len() == calls.len()),
                Some(&complete)
                    .filter(|complete| !complete.is_empty() && complete.len() < calls.len()),
            ];
            for attempt in attempts.into_iter().flatten() {
                let mut trial = reach.clone();
                attempt
                    .iter()
                    .for_each(|&call| trial.mark_call(&mut shaker.linker, call));
                trial.finish(shaker);
                if is_required
                    || weight(&mut shaker.linker, &trial.selection)
                        <= weight(&mut shaker.linker, &reach.selection) + CALL_BONUS
                {
                    reach = trial;
                    break;
                }
            }
        }
    }
}

/// The outermost calls not yet decided that something kept comes from.
fn undecided_calls(
    linker: &Linker<'_>,
    selection: &Selection,
    decided: &FxHashSet<ItemId>,
) -> Vec<ItemId> {
    let program = &linker.program;
    let outermost = |&item: &ItemId| {
        let around: Vec<_> =
            std::iter::successors(program[item].origin, |&call| program[call].origin).collect();
        let is_printed = around.iter().any(|call| selection.calls.contains(call));
        around
            .into_iter()
            .rev()
            .find(|call| !decided.contains(call) && !is_printed)
    };
    let mut calls: Vec<_> = selection.items.keys().filter_map(outermost).collect();
    calls.sort_unstable();
    calls.dedup();
    calls
}

/// The macro that `call` calls, if the call would mean the same in the bundle.
fn foldable(linker: &mut Linker<'_>, reach: &Reach<'_>, call: ItemId) -> Option<ItemId> {
    let item = &linker.program[call];
    let state = item.call().filter(|state| !state.must_expand)?;
    let definition = state.needs.as_ref()?.rules.first()?.0;
    let is_nested = item.origin.is_some();
    // Printed, a fragment that was passed on becomes plain tokens, which another rule might match.
    if has_fragments(&item.tokens) {
        let body = linker.program.macro_body(definition).0;
        if rule_tokens(&body).count() > 1 || body.any_nested(&|token| token.text() == "tt") {
            return None;
        }
    }
    let inside = linker.program.descendants(call);
    let is_faithful = |&item: &ItemId| {
        if reach.cuts.unused.contains(&item) || reach.cuts.removed.contains(&item) {
            return false;
        }
        if let Some(import) = linker.program[item].import().cloned() {
            return linker.relocated(item).as_ref() == Some(&import) && !linker.is_spent(item);
        }
        let linked = linker.link(item, Part::Whole);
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

/// About how many bytes a selection takes when minified.
fn weight(linker: &mut Linker<'_>, selection: &Selection) -> usize {
    let mut total = 0;
    for &item in selection.items.keys() {
        let program = &linker.program;
        if std::iter::successors(program[item].origin, |&call| program[call].origin)
            .any(|call| selection.calls.contains(&call))
        {
            continue;
        }
        total += match program[item].kind {
            ItemKind::Import(_) | ItemKind::Export(_) => IMPORT_BYTES,
            ItemKind::Macro(_) => {
                let body = linker.program.macro_body(item).0;
                let used = rule_tokens(&body)
                    .enumerate()
                    .filter(|&(index, _)| selection.has_rule(item, index));
                "macro_rules!{}".len()
                    + linker.program[item].name.len()
                    + used.map(|(_, rule)| rule.weight()).sum::<usize>()
            }
            _ => linker.link(item, selection.part(item)).weight,
        };
    }
    total
}
