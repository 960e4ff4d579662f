//! Removes library code that the compiler never instantiates.

mod probe;
mod restore;

use std::collections::BTreeSet;

use anyhow::Result;
use probe::{Instances, Probe, Scenario};
use rustc_hash::FxHashSet;

use super::Stages;
use super::repair::Repairs;
use crate::bundle::emit::Unit;
use crate::bundle::load::{Cfg, ItemId};
use crate::bundle::needs::{Need, Part};
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::{Cuts, Keep, Selection};
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{CrateId, Look, Symbol};

/// How often the compiler's errors may ask for code back before an attempt is given up.
const ROUND_LIMIT: usize = 40;

/// Traits whose impls change how values are moved, dropped or shared, without being called.
const SILENT_TRAITS: &[&str] = &["Drop", "Copy", "Send", "Sync", "Unpin"];

/// Which impls without an instantiated function are removed, from most to fewest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Daring {
    AllImpls,
    /// An impl without functions can decide a call, or let std pick a faster path.
    ImplsWithFunctions,
    NoImpls,
}

struct Squeezer<'s, 'a> {
    stages: &'s mut Stages<'a>,
    binary: CrateId,
    keep: Keep,
    repairs: &'s Repairs,
    /// The scenarios that compile, with what each instantiates.
    baseline: Vec<(Scenario, Instances)>,
}

/// What can be cut from `binary`; `None` if no cut could be shown to change nothing.
pub fn squeeze(
    stages: &mut Stages<'_>,
    binary: CrateId,
    keep: Keep,
    compiler: &Compiler,
    repairs: &Repairs,
) -> Result<Option<Cuts>> {
    let mut squeezer = Squeezer {
        stages,
        binary,
        keep,
        repairs,
        baseline: Vec::new(),
    };
    let (selection, unit) = squeezer.expanded(&Cuts::default())?;
    if unit.libraries.is_empty() {
        return Ok(Some(Cuts::default()));
    }
    let scenarios = squeezer.scenarios(&selection, &unit, Scenario::on_this_machine(compiler)?);
    for (number, (probe, scenario)) in compile_all(&scenarios, &unit)?
        .into_iter()
        .zip(scenarios)
        .enumerate()
    {
        let instances = probe.instances();
        if probe.verdict.is_accepted && instances.iter().any(|(item, _)| item.is_some()) {
            squeezer.baseline.push((scenario, instances));
        } else if number == 0 {
            return Ok(None);
        }
    }
    let needed = squeezer.needed(&selection);
    for daring in [
        Daring::AllImpls,
        Daring::ImplsWithFunctions,
        Daring::NoImpls,
    ] {
        let cuts = squeezer.cuts(&selection, &needed, daring);
        if let Some(cuts) = squeezer.prove(cuts)? {
            return Ok(Some(cuts));
        }
    }
    Ok(None)
}

fn compile_all(scenarios: &[Scenario], unit: &Unit) -> Result<Vec<Probe>> {
    scenarios
        .iter()
        .map(|scenario| scenario.compile(unit))
        .collect()
}

impl Squeezer<'_, '_> {
    /// The bundle with the libraries' macro calls expanded, so that each function has its own line.
    fn expanded(&mut self, cuts: &Cuts) -> Result<(Selection, Unit)> {
        let selection = self
            .stages
            .shaker()
            .shake_expanded(self.binary, self.keep, cuts);
        let unit = self
            .repairs
            .applied(&self.stages.emit(self.binary, &selection)?);
        Ok((selection, unit))
    }

    /// The open conditions that an item, or a part of it, is under.
    fn conditions(&mut self, item: ItemId) -> Vec<Cfg> {
        let own = self.stages.program[item].condition.clone();
        let linked = self.stages.program[item].form().map(|_| {
            self.stages
                .linker
                .link(&mut self.stages.program, item, Part::Whole)
        });
        let branches =
            linked
                .iter()
                .flat_map(|linked| &linked.needs)
                .filter_map(|need| match need {
                    Need::Branch(branch) => Some(Cfg::all([own.clone(), branch.clone()])),
                    _ => None,
                });
        branches
            .chain([own.clone()])
            .filter(|condition| !matches!(condition, Cfg::Known(_)))
            .collect()
    }

    /// This machine, and each variation that turns on code which those before it leave off.
    fn scenarios(&mut self, selection: &Selection, unit: &Unit, first: Scenario) -> Vec<Scenario> {
        let conditions: Vec<_> = selection
            .items
            .keys()
            .flat_map(|&item| self.conditions(item))
            .collect();
        let is_switch =
            |&(name, value): &(Symbol, Option<Symbol>)| value.is_none() && !Cfg::is_builtin(name);
        let switches: BTreeSet<_> = conditions
            .iter()
            .flat_map(Cfg::options)
            .filter(is_switch)
            .map(|(name, _)| name)
            .collect();
        let mut has_debug_code = false;
        unit.visit(|node| {
            has_debug_code |= node
                .head
                .any_nested(&|token| token.text().starts_with("debug_assert"))
        });
        let variations = [
            first.flipped(&switches),
            first.foreign(),
            first.foreign().with_debug_assertions(),
        ];
        let debugging = has_debug_code.then(|| first.with_debug_assertions());
        let mut scenarios: Vec<_> = [first].into_iter().chain(debugging).collect();
        for variation in variations {
            if conditions.iter().any(|condition| {
                variation.satisfies(condition)
                    && !scenarios.iter().any(|known| known.satisfies(condition))
            }) {
                scenarios.push(variation);
            }
        }
        scenarios
    }

    /// The items that are instantiated, and all that code which no scenario compiled could reach.
    fn needed(&mut self, selection: &Selection) -> FxHashSet<ItemId> {
        let used: Vec<FxHashSet<_>> = self
            .baseline
            .iter()
            .map(|(_, instances)| instances.iter().filter_map(|(item, _)| *item).collect())
            .collect();
        let mut unprobed = Vec::new();
        for &item in selection.items.keys() {
            let conditions = self.conditions(item);
            let item_is = &self.stages.program[item];
            let is_function = item_is.is(Form::Fn)
                && item_is
                    .origin
                    .is_none_or(|call| !selection.calls.contains(&call));
            let probes = || {
                self.baseline
                    .iter()
                    .map(|(scenario, _)| scenario)
                    .zip(&used)
            };
            let is_never_on = !probes().any(|(scenario, _)| scenario.satisfies(&item_is.condition));
            let may_run =
                is_never_on || !is_function || used.iter().any(|used| used.contains(&item));
            // A branch of a function counts as probed where the function was instantiated with it
            // on. A pointer width needs no such luck, since it is probed with all else the same.
            let is_probed = |condition: &Cfg| {
                let is_about_width = condition
                    .options()
                    .iter()
                    .all(|&(name, _)| name == "target_pointer_width");
                probes().any(|(scenario, used)| {
                    scenario.satisfies(condition)
                        && (!is_function || is_about_width || used.contains(&item))
                })
            };
            if may_run && !conditions.iter().all(is_probed) && item_is.form().is_some() {
                unprobed.push(item);
            }
        }
        let unprobed = self.stages.shaker().reach_from(&unprobed);
        let mut needed: FxHashSet<_> = used
            .into_iter()
            .flatten()
            .chain(unprobed.items.keys().copied())
            .collect();
        // Generic code may call a trait's member on a type that it never names.
        for &item in selection.items.keys() {
            if self
                .stages
                .linker
                .declarations(&mut self.stages.program, item)
                .iter()
                .any(|&declaration| unprobed.has(declaration))
            {
                needed.insert(item);
            }
        }
        needed
    }

    fn cuts(&mut self, selection: &Selection, needed: &FxHashSet<ItemId>, daring: Daring) -> Cuts {
        let Stages {
            program, linker, ..
        } = &mut *self.stages;
        let mut cuts = Cuts::default();
        let instances = self
            .baseline
            .iter()
            .flat_map(|(_, instances)| instances)
            .filter_map(|(item, _)| *item);
        cuts.instantiated
            .extend(instances.filter(|&item| program[item].is(Form::Fn)));
        let mut implemented = FxHashSet::default();
        let is_library_container = |item: &&ItemId| {
            let item = &program[**item];
            matches!(item.form(), Some(Form::Impl | Form::Trait))
                && item.place.krate != self.binary
                && !item.pinned
        };
        let containers: Vec<_> = selection
            .items
            .keys()
            .filter(is_library_container)
            .copied()
            .collect();
        for &item in selection.items.keys() {
            if needed.contains(&item) || program[item].place.krate == self.binary {
                implemented.extend(linker.declarations(program, item));
            }
        }
        for container in containers {
            let members = linker.members(program, container);
            let functions: Vec<_> = members
                .iter()
                .map(|member| member.item)
                .filter(|&item| program[item].is(Form::Fn))
                .collect();
            let is_unused = |item: &ItemId| {
                let function = &program[*item];
                !needed.contains(item)
                    && !function.pinned
                    && !function
                        .tokens
                        .iter()
                        .take_while(|token| !token.is("fn"))
                        .any(|token| token.is("const"))
            };
            let unused: Vec<_> = functions.iter().copied().filter(is_unused).collect();
            let is_trait_impl =
                program[container].is(Form::Impl) && !linker.header(program, container).is_inherent;
            for &function in &unused {
                let declarations = linker.declarations(program, function);
                let has_default = |&declaration: &ItemId| {
                    program[declaration]
                        .tokens
                        .last()
                        .is_some_and(|last| !last.is(";"))
                };
                // Which of a foreign trait's functions are required is left for the compiler to say.
                let is_required = is_trait_impl
                    && if declarations.is_empty() {
                        functions.len() == 1
                    } else {
                        !declarations.iter().all(has_default)
                    };
                cuts.unused.insert(function);
                if !is_required && !implemented.contains(&function) {
                    cuts.removed.insert(function);
                }
            }
            let is_allowed = daring == Daring::AllImpls
                || (daring == Daring::ImplsWithFunctions && !functions.is_empty());
            let is_silent = outline::header_of(&program[container].tokens)
                .trait_name()
                .is_some_and(|name| SILENT_TRAITS.contains(&name));
            if is_trait_impl
                && is_allowed
                && !is_silent
                && unused.len() == functions.len()
                && !needed.contains(&container)
            {
                cuts.removed.insert(container);
            }
        }
        cuts
    }

    /// Restores what the compiler asks for, and accepts the result if it instantiates the very same
    /// functions: without an impl, a call can quietly go elsewhere.
    fn prove(&mut self, mut cuts: Cuts) -> Result<Option<Cuts>> {
        'round: for _ in 0..ROUND_LIMIT {
            let (selection, unit) = self.expanded(&cuts)?;
            for (scenario, instances) in &self.baseline {
                let probe = scenario.compile(&unit)?;
                if !probe.verdict.is_accepted {
                    if restore::restore(self.stages, &selection, &probe, &mut cuts) {
                        continue 'round;
                    }
                    return Ok(None);
                }
                if probe.instances() != *instances {
                    return Ok(None);
                }
            }
            return Ok(Some(cuts));
        }
        Ok(None)
    }
}
