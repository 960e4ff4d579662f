//! Decides which crates the judge's own copies can stand in for.

use std::collections::BTreeSet;

use cargo_metadata::{Dependency, DependencyKind, Package};

use super::{Crate, CrateId, Graph, Origin, Role};
use crate::bundle::rustc::Wanted;
use crate::problem::{JudgeProfile, Preinstalled};

/// The judge's copy of a crate, whatever its version.
fn judge_version<'a>(judge: &'a JudgeProfile, krate: &Crate) -> Option<&'a Preinstalled> {
    let is_public = krate
        .package
        .source
        .as_ref()
        .is_some_and(|source| source.is_crates_io());
    judge
        .crates
        .iter()
        .find(|copy| is_public && copy.name == *krate.package.name)
}

/// The crates that the judge's copies stand in for.
pub fn left_to(graph: &Graph, judge: &JudgeProfile) -> Vec<Wanted> {
    let preinstalled = graph
        .crates
        .iter()
        .filter(|krate| krate.role == Role::Preinstalled);
    let wanted = preinstalled.filter_map(|krate| {
        Some(Wanted {
            on_judge: judge_version(judge, krate)?.clone(),
            library: krate.name.to_owned(),
            in_project: krate.package.version.clone(),
        })
    });
    wanted.collect()
}

/// A note for each crate that the user's own code asks for and `is_kept` in the bundle, although
/// the judge has a copy.
pub fn passed_over(
    graph: &Graph,
    binary: CrateId,
    judge: &JudgeProfile,
    is_kept: impl Fn(&Crate) -> bool,
) -> Vec<String> {
    let crates = graph.closure(binary);
    let own = crates
        .iter()
        .map(|&id| &graph[id])
        .filter(|krate| krate.origin == Origin::Local);
    let asked: Vec<_> = own
        .flat_map(|krate| &krate.dependencies)
        .map(|&(_, id)| id)
        .collect();
    let note = |krate: &Crate| {
        let Preinstalled { name, version, .. } = judge_version(judge, krate)?;
        let (ours, id) = (&krate.package.version, &judge.id);
        let series = format!("{}.{}", version.major, version.minor);
        Some(match ours == version {
            true => format!(
                "{name} is bundled, as the copy preinstalled on {id} lacks a feature that is asked for"
            ),
            false => format!(
                "{name} {ours} is bundled, but version {version} is preinstalled on {id}; \
                 with `{name} = \"{series}\"` in Cargo.toml it can be left out"
            ),
        })
    };
    let bundled = crates
        .iter()
        .filter(|id| asked.contains(id))
        .map(|&id| &graph[id]);
    bundled
        .filter(|krate| is_kept(krate))
        .filter_map(note)
        .collect()
}

pub fn mark(graph: &mut Graph, judge: &JudgeProfile) {
    // A crate is numbered after its dependencies, so going down settles its dependents first.
    let mut bundled: Vec<CrateId> = Vec::new();
    for id in graph.ids().collect::<Vec<_>>().into_iter().rev() {
        let krate = &graph[id];
        let dependents: Vec<_> = bundled
            .iter()
            .map(|&other| &graph[other])
            .filter(|other| {
                other
                    .dependencies
                    .iter()
                    .any(|&(_, dependency)| dependency == id)
            })
            .collect();
        if krate.role != Role::Binary && dependents.is_empty() {
            continue;
        }
        let suits = |copy: &Preinstalled| {
            dependents
                .iter()
                .all(|dependent| satisfies(copy, &krate.package, dependent))
        };
        if judge_version(judge, krate).is_some_and(suits) {
            graph.crates[id.0 as usize].role = Role::Preinstalled;
        } else {
            bundled.push(id);
        }
    }
}

/// Whether `copy` has the version and the features that `dependent` asks of `package`.
fn satisfies(copy: &Preinstalled, package: &Package, dependent: &Crate) -> bool {
    let available = implied_features(package, &copy.features);
    let mut declarations = dependent.package.dependencies.iter().filter(|declared| {
        // An example is linked with the development dependencies too.
        (declared.kind == DependencyKind::Normal
            || declared.kind == DependencyKind::Development && dependent.role == Role::Binary)
            && declared.name == *package.name
            && declared.req.matches(&package.version)
    });
    declarations.all(|declared| {
        declared.req.matches(&copy.version)
            && requested_features(declared, dependent).all(|feature| available.contains(feature))
    })
}

fn requested_features<'a>(
    declared: &'a Dependency,
    dependent: &'a Crate,
) -> impl Iterator<Item = &'a str> {
    let key = declared.rename.as_ref().unwrap_or(&declared.name);
    let enabled = dependent
        .features
        .iter()
        .filter_map(|feature| dependent.package.features.get(feature))
        .flatten();
    let forwarded = enabled
        .filter_map(|entry| entry.split_once('/'))
        .filter(move |(name, _)| name.trim_end_matches('?') == key);
    declared
        .features
        .iter()
        .map(String::as_str)
        .chain(forwarded.map(|(_, feature)| feature))
}

fn implied_features<'a>(package: &'a Package, extra: &'a [String]) -> BTreeSet<&'a str> {
    let mut pending: Vec<&str> = extra
        .iter()
        .map(String::as_str)
        .chain(["default"])
        .collect();
    let mut found = BTreeSet::new();
    while let Some(feature) = pending.pop() {
        if found.insert(feature) {
            pending.extend(
                package
                    .features
                    .get(feature)
                    .into_iter()
                    .flatten()
                    .map(String::as_str),
            );
        }
    }
    found
}
