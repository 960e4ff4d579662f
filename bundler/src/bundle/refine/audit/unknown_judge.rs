//! While no judge is named, the bundle may be built with any judge's cfg.

use anyhow::Result;

use super::located;
use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::Program;
use crate::bundle::refine::repair::origin;
use crate::bundle::rustc::Compiler;
use crate::bundle::syntax::Look;

/// The cfgs that some judge sets, and that `unit` names.
pub fn possible_cfgs(compiler: &Compiler, unit: &Unit) -> Vec<String> {
    let is_named = |cfg: &&String| {
        let mut is_named = false;
        unit.visit(|node| {
            is_named = is_named || node.head.any_nested(&|token| token.text() == *cfg)
        });
        is_named
    };
    compiler
        .possible_cfgs
        .iter()
        .filter(is_named)
        .cloned()
        .collect()
}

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
