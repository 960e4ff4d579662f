//! Proves that what a bundle leaves out was not meant by the code that it keeps.
//!
//! That the bundle compiles does not show it: another impl, method, constant or macro rule can take
//! the place of one that went. So the kept code is compiled with its rivals and without, and has to
//! come out the same. The libraries and the solution are proved apart, and neither again while its
//! texts stay as they are. After an edit that leaves the solution, among mere signatures.

mod intruders;
mod layout;
mod mir;
mod temporaries;

use std::{panic, thread};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::Job;
use super::repair::Repairs;
use super::scenario::Scenario;
use crate::bundle::load::{ItemId, ItemKind, Program};
use crate::bundle::needs::Need;
use crate::bundle::shake::{Rivalry, Selection, Spared};
use crate::bundle::syntax::outline::{self, Form};
use crate::support::store::digest;

const PROVED: &str = "proved";

/// A part of the bundle in one scenario, without its rivals and with them.
struct Comparison {
    scenario: Scenario,
    /// A judge may settle the cfgs like this, but the original need not compile then.
    is_variation: bool,
    texts: [String; 2],
    rivals: Spared,
    slot: String,
}

/// What a bundle that could not be proved may lack.
#[derive(Default)]
pub struct Doubt {
    /// The rivals that the differences name.
    pub named: FxHashSet<ItemId>,
    pub rivals: Spared,
}

impl Job<'_, '_> {
    /// `None` if the code of `bundle` means what it did.
    pub(super) fn doubt(&mut self, bundle: &Selection, repairs: &Repairs) -> Result<Option<Doubt>> {
        let program = &self.stages.program;
        let (solution, libraries): (FxHashSet<_>, FxHashSet<_>) =
            (bundle.items.keys()).partition(|&&item| program[item].place.krate == self.binary);
        let cache = &self.workspace.results.cache;
        let differences = thread::scope(|threads| {
            let mut running = Vec::new();
            // The solution's compiles can start while the libraries' texts are being made.
            for subject in [solution, libraries] {
                for comparison in self.comparisons(bundle, &subject, repairs)? {
                    let key = digest((comparison.scenario.fingerprint(), &comparison.texts));
                    if cache.get(PROVED, &comparison.slot, &key).is_none() {
                        running.push(threads.spawn(move || {
                            let difference = comparison.difference()?;
                            if difference.is_none() {
                                cache.put(PROVED, &comparison.slot, &key, &[]);
                            }
                            anyhow::Ok(difference.map(|lines| (lines, comparison.rivals)))
                        }));
                    }
                }
            }
            let ended = running.into_iter().map(|thread| thread.join());
            (ended.map(|result| result.unwrap_or_else(|cause| panic::resume_unwind(cause))))
                .collect::<Result<Vec<_>>>()
        })?;
        let mut doubt = None;
        for (lines, rivals) in differences.into_iter().flatten() {
            let doubt: &mut Doubt = doubt.get_or_insert_default();
            (doubt.named).extend(named_in(&lines, &self.stages.program, &rivals));
            doubt.rivals.items.extend(rivals.items);
            doubt.rivals.macros.extend(rivals.macros);
        }
        Ok(doubt)
    }

    /// None where `subject` has no rivals.
    fn comparisons(
        &mut self,
        bundle: &Selection,
        subject: &FxHashSet<ItemId>,
        repairs: &Repairs,
    ) -> Result<Vec<Comparison>> {
        let Rivalry { alone, with_rivals } = self.stages.shaker().rivalry(bundle, subject);
        let rivals = left_out(&self.stages.program, &alone, &with_rivals);
        let mut units = Vec::new();
        for selection in [&alone, &with_rivals] {
            units.push(repairs.applied(&self.stages.emit(self.binary, selection)?));
        }
        let here = Scenario::here(self.stages, bundle, self.compiler)?;
        let mut own = bundle.clone();
        own.items.retain(|item, _| subject.contains(item));
        let scenarios = here.and_variations(self.stages, &own);
        let program = &self.stages.program;
        let is_solution = (subject.iter()).any(|&item| program[item].place.krate == self.binary);
        let mut comparisons = Vec::new();
        for (number, scenario) in scenarios.into_iter().enumerate() {
            let mut units = units.clone();
            (units.iter_mut()).for_each(|unit| scenario.pretend_in(program, unit));
            let texts = layout::aligned(&units[0], &units[1]);
            // Problems share their libraries, which seldom change.
            let slot = match is_solution {
                true => format!("{:?} {number}", self.request.binary),
                false => digest((scenario.fingerprint(), &texts)),
            };
            comparisons.extend((texts[0] != texts[1]).then(|| Comparison {
                scenario,
                is_variation: number > 0,
                texts,
                rivals: rivals.clone(),
                slot,
            }));
        }
        Ok(comparisons)
    }
}

impl Comparison {
    /// The lines of MIR that differ, of which there are none if a text does not compile.
    fn difference(&self) -> Result<Option<String>> {
        let [alone, with_rivals] = &self.texts;
        Ok(
            match (self.scenario.mir(alone)?, self.scenario.mir(with_rivals)?) {
                (Some(alone), Some(with_rivals)) => mir::difference(&alone, &with_rivals),
                (_, None) if self.is_variation => None,
                _ => Some(String::new()),
            },
        )
    }
}

/// What `with_rivals` has and `alone` has not.
fn left_out(program: &Program<'_>, alone: &Selection, with_rivals: &Selection) -> Spared {
    let is_pruned = |&item: &ItemId| {
        matches!(program[item].kind, ItemKind::Macro(_))
            && !alone.needs.contains_key(&Need::AllRules(item))
    };
    let items = with_rivals.items.keys().copied();
    Spared {
        items: items.filter(|&item| !alone.has(item)).collect(),
        macros: alone.items.keys().copied().filter(is_pruned).collect(),
    }
}

/// The rivals whose name is in `lines`. An impl goes by that of its trait.
fn named_in(lines: &str, program: &Program<'_>, rivals: &Spared) -> Vec<ItemId> {
    let words: FxHashSet<_> = lines
        .split(|letter: char| !(letter.is_alphanumeric() || letter == '_'))
        .filter(|word| !word.is_empty())
        .collect();
    let is_named = |&id: &ItemId| {
        let item = &program[id];
        let name = match item.is(Form::Impl) {
            true => outline::header_of(&item.tokens).trait_name(),
            false => Some(item.name),
        };
        name.is_some_and(|name| words.contains(name))
    };
    rivals.items.iter().copied().filter(is_named).collect()
}
