//! While no judge is named, the bundle may be built with any judge's cfg.

use anyhow::Result;

use super::located;
use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::Program;
use crate::bundle::refine::repair::origin;
use crate::bundle::rustc::Compiler;

/// A warning at the first error under each of `cfgs`.
pub fn about_failing_cfgs(
    program: &Program<'_>,
    compiler: &Compiler,
    unit: &Unit,
    cfgs: &[String],
    flags: &[&str],
) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for cfg in cfgs {
        let text = Located::new(unit);
        let verdict = compiler.examine(&text.text, &[flags, &["--cfg", cfg]].concat())?;
        found.extend(verdict.errors().next().map(|error| {
            let message = format!(
                "{}; that matters on a judge with `cfg({cfg})`",
                error.message
            );
            (origin(&text, error).unwrap_or_default(), message)
        }));
    }
    Ok(located(program, found))
}
