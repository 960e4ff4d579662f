//! Removes library code that no judge can run, with the compiler's help.

mod bounds;
mod cuts;
mod memory;
mod pointers;
mod probe;
mod recall;
mod restore;
mod shape;
mod unprobed;
mod values;
mod varying;

use anyhow::Result;
use bounds::Bounds;
use cuts::Daring;
pub use memory::Memory;
use memory::Plan;
use probe::{Mention, Probe, Running};
pub use recall::{Assumption, Recheck};
use rustc_hash::FxHashSet;

use super::repair::Repairs;
use super::scenario::Scenario;
use super::{Stages, Step};
use crate::bundle::load::ItemId;
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::{Cuts, Keep, Selection};
use crate::bundle::syntax::CrateId;
use crate::bundle::syntax::outline::Form;

/// How often the compiler's errors may ask for code back before an attempt is given up.
const ROUND_LIMIT: usize = 40;

/// A scenario that compiles, with what the bundle mentions in it before any cut.
struct Baseline {
    scenario: Scenario,
    mentions: Vec<Mention>,
}

pub struct Squeezer<'s, 'a> {
    pub stages: &'s mut Stages<'a>,
    pub binary: CrateId,
    pub keep: Keep,
    pub compiler: &'s Compiler,
    pub repairs: &'s Repairs,
    pub memory: Memory<'s>,
    pub report: Box<dyn Fn(Step) + 's>,
}

impl Squeezer<'_, '_> {
    /// What can be cut from `shaken`; `None` if no cut could be shown to change nothing. Cuts that are
    /// remembered come with the assumption that they rest on.
    pub fn squeeze(&mut self, shaken: &Selection) -> Result<(Option<Cuts>, Option<Assumption>)> {
        let is_own = |&call: &ItemId| self.stages.program[call].place.krate == self.binary;
        let whole = match shaken.calls.iter().all(is_own) {
            true => shaken.clone(),
            false => self.select(&Cuts::default()),
        };
        let program = &self.stages.program;
        if whole
            .items
            .keys()
            .all(|&item| program[item].place.krate == self.binary)
        {
            return Ok((Some(Cuts::default()), None));
        }
        let here = Scenario::here(self.stages, &whole, self.compiler)?;
        if let Some(last) = self.memory.recall(&self.stages.program, &whole) {
            let (cuts, assumption) = self.assume(whole, here, last)?;
            return Ok((Some(cuts), Some(assumption)));
        }
        let mut bounds = Bounds::among(self.stages, &whole);
        let baseline = self.first_baseline(&whole, &here)?;
        Ok((self.search(&whole, &baseline, &mut bounds)?, None))
    }

    /// The bundle with the libraries' macro calls expanded, so that each function stands alone.
    fn select(&mut self, cuts: &Cuts) -> Selection {
        let shaker = self.stages.shaker();
        shaker.shake_expanded(self.binary, self.keep, cuts)
    }

    fn start_probes(&mut self, scenarios: &[Scenario], selection: &Selection) -> Result<Running> {
        let unit = (self.repairs).applied(&self.stages.emit(self.binary, selection)?);
        Ok(Running::start(&self.stages.program, scenarios, unit))
    }

    fn probe(&mut self, scenarios: &[Scenario], selection: &Selection) -> Result<Vec<Probe>> {
        self.start_probes(scenarios, selection)?.finish()
    }

    /// The bundle in which the libraries have no bodies but those of `mentioned`.
    fn hollow(&mut self, whole: &Selection, mentioned: &FxHashSet<ItemId>) -> Selection {
        let mut bodies = cuts::bodies(self.stages, self.binary, whole, mentioned);
        bodies.mentioned.extend(mentioned);
        self.select(&bodies)
    }

    /// Compiling the whole bundle is slow, and many a variation only matters to dead code. So one
    /// is compiled beside this machine, and the others if what these two mention needs them.
    fn first_baseline(&mut self, whole: &Selection, here: &Scenario) -> Result<Vec<Baseline>> {
        (self.report)(Step::Survey);
        let mut tried = here.and_variations(self.stages, whole);
        tried.truncate(2);
        let mut probes = self.probe(&tried, whole)?;
        let mentioned = self.functions(probes.iter().flat_map(|probe| &probe.mentions).flatten());
        let hollow = self.hollow(whole, &mentioned);
        let wanted = here.and_variations(self.stages, &hollow);
        let mut others = wanted.clone();
        others.retain(|scenario| !tried.iter().any(|known| known.is(scenario)));
        if !others.is_empty() && probes[0].mentions.is_some() {
            probes.extend(self.probe(&others, whole)?);
            tried.extend(others);
        }
        let mut baseline = baseline(&tried, &probes);
        baseline.retain(|known| wanted.iter().any(|scenario| scenario.is(&known.scenario)));
        Ok(baseline)
    }

    /// The cuts that take only bodies, and all cuts but for what the plan restores.
    fn cuts_of(&mut self, whole: &Selection, plan: &Plan) -> (Cuts, Cuts) {
        let mut bodies = cuts::bodies(self.stages, self.binary, whole, &plan.needed);
        bodies.mentioned.extend(&plan.mentioned);
        bodies.mentioned.sort_unstable();
        let mut cuts = bodies.clone();
        cuts::remove_unused(
            self.stages,
            self.binary,
            whole,
            &plan.needed,
            plan.daring,
            &mut cuts,
        );
        (bodies, cuts)
    }

    fn can_cut(&self, item: ItemId, forms: &[Form]) -> bool {
        let item = &self.stages.program[item];
        item.place.krate != self.binary && item.form().is_some_and(|form| forms.contains(&form))
    }

    /// The libraries' functions among `mentions`.
    fn functions<'m>(&self, mentions: impl Iterator<Item = &'m Mention>) -> FxHashSet<ItemId> {
        let items = mentions.map(|mention| mention.item);
        items
            .filter(|&item| self.can_cut(item, &[Form::Fn]))
            .collect()
    }

    /// The first plan for a bundle, which only its baseline goes into.
    fn plan(&mut self, whole: &Selection, baseline: &[Baseline], bounds: &Bounds) -> Plan {
        let mentioned = self.functions(baseline.iter().flat_map(|known| &known.mentions));
        let hollow = self.hollow(whole, &mentioned);
        self.plan_for(whole, (mentioned, &hollow), baseline, bounds)
    }

    /// The same, given what the baseline mentions and the bundle with only those bodies.
    fn plan_for(
        &mut self,
        whole: &Selection,
        (mentioned, hollow): (FxHashSet<ItemId>, &Selection),
        baseline: &[Baseline],
        bounds: &Bounds,
    ) -> Plan {
        let mut needed = unprobed::needed(self.stages, whole, hollow, baseline, bounds);
        let daring = match cuts::has_impl_test(self.stages, whole) {
            true => Daring::NoImpls,
            false => Daring::AllImpls,
        };
        needed.retain(|&item| whole.has(item) && self.can_cut(item, &[Form::Fn, Form::Impl]));
        Plan {
            mentioned,
            needed,
            daring,
            restored: FxHashSet::default(),
        }
    }

    /// The most daring cuts that can be proved.
    fn search(
        &mut self,
        whole: &Selection,
        baseline: &[Baseline],
        bounds: &mut Bounds,
    ) -> Result<Option<Cuts>> {
        if baseline.is_empty() {
            return Ok(None);
        }
        let mut plan = self.plan(whole, baseline, bounds);
        for mention in baseline.iter().flat_map(|known| &known.mentions) {
            bounds.follow_mention(&mut self.stages.program, mention);
        }
        loop {
            let (_, mut cuts) = self.cuts_of(whole, &plan);
            let removed = cuts.removed.clone();
            if self.prove(&mut cuts, baseline, bounds)? {
                plan.restored = &removed - &cuts.removed;
                self.memory.store(&self.stages.program, whole, &plan);
                return Ok(Some(cuts));
            }
            plan.daring = match plan.daring {
                Daring::AllImpls => Daring::ImplsWithFunctions,
                Daring::ImplsWithFunctions => Daring::NoImpls,
                Daring::NoImpls => return Ok(None),
            };
        }
    }

    /// Restores what the compiler asks for, and accepts the result if it mentions the very same
    /// functions: without an impl, a call can quietly go elsewhere.
    fn prove(
        &mut self,
        cuts: &mut Cuts,
        baseline: &[Baseline],
        bounds: &mut Bounds,
    ) -> Result<bool> {
        let scenarios: Vec<_> = baseline
            .iter()
            .map(|known| known.scenario.clone())
            .collect();
        for round in 1..=ROUND_LIMIT {
            (self.report)(Step::Trial(round));
            let selection = self.with_bounds_met(cuts, bounds);
            let mut probes = self.probe(&scenarios, &selection)?;
            let differs = |(probe, known): (&Probe, &Baseline)| {
                probe
                    .mentions
                    .as_ref()
                    .is_some_and(|found| *found != known.mentions)
            };
            if probes.iter().zip(baseline).any(differs) {
                return Ok(false);
            }
            probes.retain(|probe| probe.mentions.is_none());
            if probes.is_empty() {
                return Ok(true);
            }
            if !restore::restore(self.stages, &selection, &probes, bounds, cuts) {
                return Ok(false);
            }
        }
        Ok(false)
    }

    /// Takes out of `cuts` the impls that the bounds in the resulting bundle ask for.
    fn with_bounds_met(&mut self, cuts: &mut Cuts, bounds: &mut Bounds) -> Selection {
        loop {
            cuts.removed.retain(|item| !bounds.wanted.contains(item));
            let (selection, before) = (self.select(cuts), cuts.removed.len());
            bounds.follow_items(&mut self.stages.program, &selection);
            cuts.removed.retain(|item| !bounds.wanted.contains(item));
            if cuts.removed.len() == before {
                cuts::keep_default_numbers(bounds, &selection, cuts);
            }
            if cuts.removed.len() == before {
                return selection;
            }
        }
    }
}

/// The scenarios that compile; none unless the first does, which is this machine.
fn baseline(scenarios: &[Scenario], probes: &[Probe]) -> Vec<Baseline> {
    let mut baseline = Vec::new();
    for (scenario, probe) in scenarios.iter().cloned().zip(probes) {
        match probe.mentions.clone() {
            Some(mentions) => baseline.push(Baseline { scenario, mentions }),
            None if baseline.is_empty() => break,
            None => {}
        }
    }
    baseline
}
