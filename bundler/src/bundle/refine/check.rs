//! The compiles of the very text that is handed over.

use anyhow::Result;

use super::Job;
use crate::bundle::emit::Rendered;
use crate::bundle::rustc::Builds;

/// It borrows nothing that bundling changes, so that it can run beside that.
pub struct Check<'c> {
    builds: Builds<'c>,
    solution_end: usize,
    will_run: bool,
    rehearses: bool,
    verifies: bool,
    /// The judge's release, if the text is to be submitted.
    judges_rustc: Option<&'c str>,
}

impl<'j> Job<'j, '_> {
    pub(super) fn check<'c>(&self, rendered: &'c Rendered) -> Check<'c>
    where
        'j: 'c,
    {
        let options = &self.request.options;
        let fits = (self.limit()).is_none_or(|limit| rendered.text.len() as u64 <= limit);
        Check {
            builds: Builds::new(self.compiler, &self.request.binary, &rendered.text),
            solution_end: rendered.solution_end,
            will_run: options.will_run && fits,
            // Only work on the libraries can be reused.
            rehearses: options.rehearses && !rendered.libraries.is_empty(),
            verifies: options.verify,
            judges_rustc: (options
                .judge
                .as_ref()
                .and_then(|judge| judge.rustc.as_deref()))
            .filter(|_| options.will_submit && fits),
        }
    }
}

impl Check<'_> {
    /// Makes the executable of a text that will be run, which spares [`Self::errors`] its compile.
    /// Returns whether it did. What is wrong with a text that fails is for `errors` to find.
    pub fn build_ahead(&self) -> Result<bool> {
        let builds = &self.builds;
        let is_rehearsed = || self.rehearses && builds.known_incremental().is_some();
        if !self.will_run || builds.known().is_some() || is_rehearsed() {
            return Ok(false);
        }
        if self.rehearses && builds.compile_incrementally(self.solution_end)? {
            return Ok(true);
        }
        Ok(builds.compile()?.is_ok())
    }

    /// Tries to have the answer of [`Builds::too_new`] ready. Whoever asks for it meets any error.
    pub fn ask_ahead(&self) {
        if let Some(version) = self.judges_rustc {
            let _ = self.builds.clear_incrementally(version, self.solution_end);
        }
    }

    /// Those of `cfgs` under which the text does not compile.
    pub fn failing_cfgs(&self, cfgs: Vec<String>, flags: &[&str]) -> Result<Vec<String>> {
        let mut failing = Vec::new();
        for cfg in cfgs {
            failing.extend(
                self.errors(&[flags, &["--cfg", &cfg]].concat())?
                    .map(|_| cfg),
            );
        }
        Ok(failing)
    }

    /// The compiler's errors, if it has any.
    pub fn errors(&self, flags: &[&str]) -> Result<Option<String>> {
        match self.verifies {
            true => self.builds.errors(flags, self.solution_end),
            false => Ok(None),
        }
    }
}
