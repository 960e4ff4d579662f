//! Asks rustc which of its dependencies a crate links: those that it names, in any way.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use super::recheck::Recheck;
use crate::bundle::graph::Graph;
use crate::bundle::rustc::{Toolchain, code};
use crate::bundle::syntax::CrateId;
use crate::support::store::Cache;

const LINT: &str = "unused_crate_dependencies";
const UNUSED: &str = "unused-dependencies";

/// Under which settings of the judge's cfgs a dependency has to be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Linking {
    Sometimes,
    /// It is taken for granted under one of them.
    Always,
}

pub fn linked_by(
    graph: &Graph,
    id: CrateId,
    linking: Linking,
    toolchain: &Toolchain,
    cache: &Cache,
) -> Result<Vec<CrateId>> {
    let krate = &graph[id];
    let recheck = Recheck::new(graph, krate, toolchain, vec![LINT]);
    if linking == Linking::Always && !recheck.has_switches() {
        return Ok(krate.dependencies.iter().map(|&(_, id)| id).collect());
    }
    let slot = format!("{} {linking:?}", krate.root_file.display());
    let cached = (cache.get(UNUSED, &slot, &recheck.key)).filter(|_| recheck.has_all_sources());
    let unused: Vec<String> = match cached.and_then(|json| serde_json::from_slice(&json).ok()) {
        Some(known) => known,
        None => {
            let settings = recheck.run(cache)?;
            let mut names: Vec<_> = (krate.dependencies.iter())
                .map(|(name, _)| name.to_string())
                .collect();
            names.retain(|name| {
                let mut unused =
                    (settings.iter()).map(|said| said.iter().any(|it| unused_in(it) == Some(name)));
                match linking {
                    Linking::Sometimes => unused.all(|it| it),
                    Linking::Always => unused.any(|it| it),
                }
            });
            cache.put(UNUSED, &slot, &recheck.key, &serde_json::to_vec(&names)?);
            names
        }
    };
    let used = (krate.dependencies.iter()).filter(|(name, _)| !unused.iter().any(|it| it == name));
    Ok(used.map(|&(_, id)| id).collect())
}

fn unused_in(diagnostic: &Diagnostic) -> Option<&str> {
    let name = diagnostic.message.split('`').nth(1);
    name.filter(|_| code(diagnostic) == LINT)
}
