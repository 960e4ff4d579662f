//! Goes ahead with the last squeezing's cuts, while the compiler checks that they still hold.

use anyhow::Result;

use super::bounds::Bounds;
use super::memory::Plan;
use super::probe::Running;
use super::{Squeezer, baseline};
use crate::bundle::refine::scenario::Scenario;
use crate::bundle::shake::{Cuts, Selection};

/// That the solution calls what it called last time.
pub struct Assumption {
    whole: Selection,
    here: Scenario,
    last: Plan,
    /// The bundle with only the bodies that `last` mentions.
    mentioned: Selection,
    /// The bundle without the bodies that `last` takes. It is quick to compile, and if it mentions
    /// none of those, as good a baseline as the whole one.
    hollow: Selection,
    scenarios: Vec<Scenario>,
    probes: Running,
}

pub enum Recheck {
    Holds,
    /// What a new search has found, if anything.
    Replaced(Option<Cuts>),
}

impl Squeezer<'_, '_> {
    /// The cuts of `last`, which count once [`Self::recheck`] has confirmed them.
    pub(super) fn assume(
        &mut self,
        whole: Selection,
        here: Scenario,
        last: Plan,
    ) -> Result<(Cuts, Assumption)> {
        let mentioned = self.hollow(&whole, &last.mentioned);
        let scenarios = here.and_variations(self.stages, &mentioned);
        let (bodies, mut cuts) = self.cuts_of(&whole, &last);
        cuts.removed.retain(|item| !last.restored.contains(item));
        let hollow = self.select(&bodies);
        let assumption = Assumption {
            probes: self.start_probes(&scenarios, &hollow)?,
            whole,
            here,
            last,
            mentioned,
            hollow,
            scenarios,
        };
        Ok((cuts, assumption))
    }

    /// `is_proved` says that the bundle with the assumed cuts compiles, and that each of its calls
    /// means what it did. It then mentions what the hollow one does, and needs no probe of its own.
    pub fn recheck(&mut self, assumption: Assumption, is_proved: bool) -> Result<Recheck> {
        let Assumption {
            whole,
            here,
            last,
            mentioned,
            hollow,
            scenarios,
            probes,
        } = assumption;
        let mut bounds = Bounds::among(self.stages, &whole);
        let mut baseline = baseline(&scenarios, &probes.finish()?);
        let mut mentions = baseline.iter().flat_map(|known| &known.mentions);
        if baseline.is_empty() || mentions.any(|mention| hollow.stubs.contains(&mention.item)) {
            baseline = self.first_baseline(&whole, &here)?;
        } else if is_proved
            && self.functions(baseline.iter().flat_map(|known| &known.mentions)) == last.mentioned
        {
            let plan = self.plan_for(&whole, (last.mentioned, &mentioned), &baseline, &bounds);
            if plan.needed == last.needed && plan.daring <= last.daring {
                return Ok(Recheck::Holds);
            }
        }
        (self.search(&whole, &baseline, &mut bounds)).map(Recheck::Replaced)
    }
}
