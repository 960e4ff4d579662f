//! Whether the judge's compiler has all of std that a bundle uses.

use anyhow::Result;

use super::{Audit, Check, Gap, Objection};
use crate::bundle::{Bundle, TooNew};
use crate::problem::Problem;
use crate::support::store::Cache;
use crate::workspace::find::qualified;

const KIND: &str = "too-new";

pub fn audit(cache: &Cache, problem: &Problem, bundle: &Bundle) -> Result<Audit> {
    let Some(judge) = &problem.judge else {
        return Ok(Gap::NoJudge.into());
    };
    let Some(version) = &judge.rustc else {
        return Ok(Gap::UnknownCompiler.into());
    };
    let passed = Check::Compiler(version.clone());
    if minor(bundle.compiler.release()) <= minor(version) {
        return Ok(passed.into());
    }
    let (slot, source) = (qualified(&problem.binary), bundle.runnable());
    let key = format!("{version} {}\n{source}", bundle.compiler.fingerprint());
    if cache.get(KIND, &slot, &key).is_some() {
        return Ok(passed.into());
    }
    let Some(mut uses) = bundle.compiler.too_new(source, version)? else {
        return Ok(Gap::NoClippy(version.clone()).into());
    };
    if uses.is_empty() {
        cache.put(KIND, &slot, &key, b"");
        return Ok(passed.into());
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

pub fn minor(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}
