//! The compile that shows what to repair. It seldom shows anything, so the judge's runs beside it.

use anyhow::Result;

use super::Job;
use super::repair::Repairs;
use crate::bundle::emit::Unit;
use crate::bundle::rustc::Builds;
use crate::bundle::shake::Selection;

/// Marks the binaries for which the judge's compile once came too early.
const TOO_EARLY: &str = "too-early";

impl Job<'_, '_> {
    /// Learns the repairs that `unit` needs. Returns the text that was compiled meanwhile, if any.
    pub(super) fn trial(
        &mut self,
        selection: &Selection,
        unit: &Unit,
        repairs: &mut Repairs,
    ) -> Result<Option<String>> {
        let (request, compiler) = (self.request, self.compiler);
        let (cache, slot) = (
            &self.workspace.results.cache,
            format!("{:?}", request.binary),
        );
        let is_promising = request.options.will_run
            && request.options.squeeze != Some(true)
            && cache.get(TOO_EARLY, &slot, "").is_none();
        let text = match is_promising {
            true => {
                let draft = self.fit(selection.clone(), unit.clone(), repairs, None)?;
                // What needs fitting is squeezed first, and so ends as another text.
                draft.fitting.is_empty().then_some(draft.rendered.text)
            }
            false => None,
        };
        let builds = (text.as_ref()).map(|text| Builds::new(compiler, &request.binary, text));
        let builds = builds.filter(|builds| builds.known().is_none());
        let has_learned = std::thread::scope(|threads| {
            threads.spawn(|| builds.as_ref().map(Builds::compile));
            repairs.learn(&self.stages.program, compiler, unit, &["--emit=metadata"])
        });
        let was_in_vain = text.is_none() || !matches!(has_learned, Ok(false));
        if is_promising && was_in_vain && !compiler.speculation.is_lost() {
            cache.put(TOO_EARLY, &slot, "", &[]);
        }
        has_learned?;
        Ok(builds.and(text.clone()))
    }
}
