//! Proves that no impl takes over a call in a library that could not see it.
//!
//! A library's `list.as_ref()` may have gone through `Deref`, since its `List` has no `AsRef`. In one
//! crate with a solution's `impl AsRef<Mint> for List`, it stops there. So such a library is compiled
//! with those impls and without.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::{PROVED, layout, mir};
use crate::bundle::load::{ItemId, Program};
use crate::bundle::needs::{Base, Header, Need, std_traits};
use crate::bundle::refine::repair::Repairs;
use crate::bundle::refine::scenario::Scenario;
use crate::bundle::refine::{Job, Stages};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::{Form, header_of};
use crate::bundle::syntax::{CrateId, Look};
use crate::support::store::digest;

impl Job<'_, '_> {
    pub(in crate::bundle::refine) fn refuse_intruders(
        &mut self,
        bundle: &Selection,
        repairs: &Repairs,
    ) -> Result<()> {
        let program = &self.stages.program;
        let mut crates: BTreeSet<_> = (bundle.items.keys())
            .map(|&item| program[item].place.krate)
            .collect();
        crates.retain(|&krate| krate != self.binary && self.request.options.verify);
        for krate in crates {
            let mut own: FxHashSet<_> = bundle.items.keys().copied().collect();
            own.retain(|&item| self.stages.program[item].place.krate == krate);
            let intruders = intruders(self.stages, bundle, krate, &own);
            let Some(&first) = intruders.first() else {
                continue;
            };
            let program = &self.stages.program;
            let members = intruders
                .iter()
                .flat_map(|&item| program.tree.descendants(item));
            let mut all = own.clone();
            all.extend(
                members
                    .filter(|&item| bundle.has(item))
                    .chain(intruders.iter().copied()),
            );
            let [alone, mut joined] =
                [&own, &all].map(|subject| self.stages.shaker().rivalry(bundle, subject).alone);
            // A body that only one of them had would be a difference.
            joined.stubs.extend(&alone.stubs);
            let mut units = Vec::new();
            for selection in [&alone, &joined] {
                units.push(repairs.applied(&self.stages.emit(self.binary, selection)?));
            }
            let mut kept = bundle.clone();
            kept.items.retain(|item, _| all.contains(item));
            for scenario in Scenario::here(self.stages, bundle, self.compiler)?
                .and_variations(self.stages, &kept)
            {
                let program = &self.stages.program;
                let mut units = units.clone();
                (units.iter_mut()).for_each(|unit| scenario.pretend_in(program, unit));
                if let Some(lines) =
                    self.changed_lines(&scenario, &layout::aligned(&units[0], &units[1]))?
                {
                    let is_named = |&&item: &&ItemId| {
                        (header_of(&program[item].tokens).trait_name())
                            .is_some_and(|name| lines.contains(name))
                    };
                    let culprit = intruders.iter().find(is_named).unwrap_or(&first);
                    bail!(
                        "{}: in one crate, this impl would take over a call in `{}`, which cannot see it; implement the trait for a type of your own",
                        program.sources.place(program[*culprit].span),
                        program.graph[krate].name
                    );
                }
            }
        }
        Ok(())
    }

    /// `None` too if a text does not compile, which is no silent change.
    fn changed_lines(&self, scenario: &Scenario, texts: &[String; 2]) -> Result<Option<String>> {
        let (cache, slot) = (
            &self.workspace.results.cache,
            digest((scenario.fingerprint(), texts)),
        );
        if cache.get(PROVED, &slot, "").is_some() {
            return Ok(None);
        }
        let both = scenario.mir(&texts[0])?.zip(scenario.mir(&texts[1])?);
        let lines = both.and_then(|(alone, all)| mir::difference(&alone, &all));
        if lines.is_none() {
            cache.put(PROVED, &slot, "", &[]);
        }
        Ok(lines)
    }
}

/// `krate` and the crates that rustc may load for it. A dependency that is never named is not loaded.
fn seen_by(program: &Program<'_>, krate: CrateId) -> FxHashSet<CrateId> {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![krate]);
    while let Some(next) = pending.pop() {
        if seen.insert(next) {
            let is_unread = program.loaded(next).is_none();
            let named = program.graph[next]
                .dependencies
                .iter()
                .filter(|(name, _)| is_unread || program.may_name(next, name));
            pending.extend(named.map(|&(_, id)| id));
        }
    }
    seen
}

/// The impls from beyond `krate` and its dependencies that a call in its `own` items may get.
fn intruders(
    stages: &mut Stages<'_>,
    bundle: &Selection,
    krate: CrateId,
    own: &FxHashSet<ItemId>,
) -> Vec<ItemId> {
    let Stages {
        program, linker, ..
    } = stages;
    let seen = seen_by(program, krate);
    let mut impls: Vec<_> = bundle.items.keys().copied().collect();
    impls.retain(|&item| {
        program[item].form().is_some() && !seen.contains(&program[item].place.krate)
    });
    // Those of std's traits count only if their methods are called.
    let mut sure = Vec::new();
    impls.retain(|&item| {
        let headers = match program[item].is(Form::Impl) {
            true => vec![Header::clone(&linker.header(program, item))],
            false => linker.link(program, item, bundle.part(item)).impls.clone(),
        };
        let mut applying = headers.iter().filter(|header| {
            let mut named = header.types[..header.in_self_type]
                .iter()
                .flatten()
                .chain(&header.traits);
            !header.is_inherent && named.all(|&it| seen.contains(&program[it].place.krate))
        });
        let Some(header) = applying.next() else {
            return false;
        };
        // Its argument may be the one that a library's literal falls back to.
let is_for_an_instance = program[item].is(Form::Impl) && matches!(header_of(&program[item].tokens).self_type, own @ [_, _, ..] if own.any_nested(&|token| matches!(token.text(), "i32" | "f64")));
let is_sure = is_for_an_instance || !header.traits.is_empty() || !program[item].is(Form::Impl);
        sure.extend(is_sure.then_some(item));
        !is_sure
    });
    // Indexing goes through `Deref` as a method call does.
    let mut called = FxHashSet::from_iter(["index"]);
    for &item in own.iter().filter(|_| !impls.is_empty()) {
        if program[item].form().is_some() {
            let linked = linker.link(program, item, bundle.part(item));
            called.extend(linked.needs.iter().filter_map(|need| match *need {
                Need::Method(name) => Some(name),
                _ => None,
            }));
        }
    }
    // Or if they may turn on a blanket impl.
    let mut bounds = FxHashSet::default();
    for &item in bundle.items.keys().filter(|_| !impls.is_empty()) {
        if program[item].is(Form::Impl)
            && seen.contains(&program[item].place.krate)
            && matches!(linker.header(program, item).base, Base::Unknown)
        {
            program[item]
                .tokens
                .for_each_nested(&mut |token| bounds.extend(token.ident()));
        }
    }
    impls.retain(|&item| {
        let name = (linker.header(program, item).std_name)
            .or(header_of(&program[item].tokens).trait_name());
        let of_std = name.map_or(&[][..], std_traits::members);
        name.is_some_and(|name| bounds.contains(name))
            || called.iter().any(|name| std_traits::offers(of_std, name))
            || (linker.members(program, item).iter()).any(|member| called.contains(member.name))
    });
    impls.extend(sure);
    impls.sort_unstable();
    impls
}
