//! Checks a draft that compiles here for what a judge may do differently.

use anyhow::Result;

use super::fit::Draft;
use super::repair::{Rejected, Repairs};
use super::{Job, audit};

impl Job<'_, '_> {
    /// Returns the warnings, or `None` if there is a repair for one of the `failing` cfgs, which only
    /// some judges set.
    pub(super) fn check_elsewhere(
        &self,
        draft: &Draft,
        repairs: &mut Repairs,
        failing: &[String],
        flags: &[&str],
    ) -> Result<Option<Vec<String>>> {
        let program = &self.stages.program;
        for cfg in failing {
            let (mut more, judges) = (repairs.clone(), self.compiler.with_cfgs(vec![cfg.clone()]));
            match more.learn(program, &judges, &draft.unit, flags) {
                Ok(true) => {
                    *repairs = more;
                    return Ok(None);
                }
                Err(error) if !error.is::<Rejected>() => return Err(error),
                Ok(false) | Err(_) => {}
            }
        }
        let mut warnings = audit::about_failing_cfgs(
            program,
            self.compiler,
            &repairs.applied(&draft.unit),
            failing,
            flags,
        )?;
        warnings.extend(self.check_target(draft)?);
        Ok(Some(warnings))
    }

    /// Checks for the judge's target, as far as that can be done here.
    fn check_target(&self, draft: &Draft) -> Result<Vec<String>> {
        let (program, toolchain) = (&self.stages.program, &self.compiler.toolchain);
        let target = self
            .request
            .options
            .judge
            .as_ref()
            .and_then(|judge| judge.target.as_deref());
        let Some(target) =
            target.filter(|&target| target != toolchain.host && self.request.options.verify)
        else {
            return Ok(Vec::new());
        };
        if !toolchain.has_target(target) || self.compiler.has_crates() {
            return audit::check_without_target(
                program,
                &draft.selection,
                &draft.unit,
                (self.compiler, &self.workspace.results.cache),
                target,
            );
        }
        let flags = ["--emit=metadata", "--target", target];
        if self.check(&draft.rendered).errors(&flags)?.is_some() {
            let traced = Repairs::default()
                .learn(program, self.compiler, &draft.unit, &flags)
                .err();
            return Err(Rejected(format!(
                "for the judge's target, {target}, {}",
                traced.map_or("the bundle does not compile".to_owned(), |error| error
                    .to_string())
            ))
            .into());
        }
        Ok(Vec::new())
    }
}
