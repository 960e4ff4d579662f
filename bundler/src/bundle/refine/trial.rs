//! The compile that shows what to repair. It seldom shows anything, so the judge's runs beside it.

use anyhow::Result;

use super::Job;
use super::fit::Squeezing;
use super::repair::Repairs;
use crate::bundle::emit::Unit;
use crate::bundle::shake::Selection;

/// Marks the binaries for which the judge's compile once came too early.
const TOO_EARLY: &str = "too-early";

impl Job<'_, '_> {
    /// Learns the repairs that `unit` needs. Returns whether an executable was made meanwhile.
    pub(super) fn trial(
        &mut self,
        selection: &Selection,
        unit: &Unit,
        repairs: &mut Repairs,
    ) -> Result<bool> {
        let (request, compiler) = (self.request, self.compiler);
        let (cache, slot) = (
            &self.workspace.results.cache,
            format!("{:?}", request.binary),
        );
        let is_promising = request.options.will_run
            && request.options.squeeze != Some(true)
            && cache.get(TOO_EARLY, &slot, "").is_none();
        let rendered = match is_promising {
            true => {
                let draft = self.fit(selection.clone(), unit.clone(), repairs, Squeezing::Off)?;
                // What needs fitting is squeezed first, and so ends as another text.
                draft.fitting.is_empty().then_some(draft.rendered)
            }
            false => None,
        };
        let check = rendered.as_ref().map(|rendered| self.check(rendered));
        let (has_learned, is_built) = std::thread::scope(|threads| {
            let building =
                threads.spawn(|| check.is_some_and(|it| it.build_ahead().unwrap_or(false)));
            let learned = repairs.learn(&self.stages.program, compiler, unit, &["--emit=metadata"]);
            (learned, building.join().unwrap_or(false))
        });
        let was_in_vain = rendered.is_none() || !matches!(has_learned, Ok(false));
        if is_promising && was_in_vain && !compiler.speculation.is_lost() {
            cache.put(TOO_EARLY, &slot, "", &[]);
        }
        has_learned?;
        Ok(is_built)
    }
}
