//! Whether the judge's compiler has all of std that a bundle uses.

use anyhow::Result;

use super::{Audit, Check, Gap, Objection};
use crate::bundle::{Bundle, TooNew};
use crate::problem::Problem;

pub fn audit(problem: &Problem, bundle: &Bundle) -> Result<Audit> {
    let Some(judge) = &problem.judge else {
        return Ok(Gap::NoJudge.into());
    };
    let Some(version) = &judge.rustc else {
        return Ok(Gap::UnknownCompiler.into());
    };
    let Some(mut uses) = bundle.builds(&problem.binary).too_new(version)? else {
        return Ok(Gap::NoClippy(version.clone()).into());
    };
    if uses.is_empty() {
        return Ok(Check::Compiler(version.clone()).into());
    }
    for TooNew { place, .. } in &mut uses {
        *place = bundle.origins.translate(place);
    }
    let (judge, version) = (judge.id.clone(), version.clone());
    Ok(Objection::TooNew {
        judge,
        version,
        uses,
    }
    .into())
}
