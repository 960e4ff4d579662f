//! Which binaries and examples are problems, and which only serve one.

use std::cmp::Reverse;

use anyhow::{Error, Result, anyhow};

use super::{Catalog, Settings};
use crate::workspace::names::{prefer, same_name};
use crate::workspace::{Binary, Package};

/// What follows a problem's name in that of a tool which `stress` finds by itcatalog.
const TOOL_ENDINGS: [&str; 4] = ["_generator", "_reference", "-generator", "-reference"];

/// The problem whose source was edited last.
pub fn last_edited(catalog: &Catalog) -> Result<&Binary> {
    let mut programs = catalog.workspace.chosen_programs()?;
    programs.reverse();
    programs.sort_by_cached_key(|binary| {
        (
            !catalog.workspace.is_in_member_here(binary),
            Reverse(binary.edited()),
        )
    });
    let mut problems = programs
        .into_iter()
        .flat_map(|binary| problems_among(catalog, vec![binary]));
    problems.next().ok_or_else(|| no_problem(catalog))
}

pub fn every_problem(catalog: &Catalog) -> Result<Vec<&Binary>> {
    let tools = tools_of(catalog, catalog.workspace.packages.iter());
    let mut problems = catalog.workspace.chosen_programs()?;
    problems.retain(|binary| is_problem(catalog, binary, &tools));
    prefer(&mut problems, |binary| {
        catalog.workspace.is_in_member_here(binary)
    });
    match problems.is_empty() {
        true => Err(no_problem(catalog)),
        false => Ok(problems),
    }
}

/// Those of `candidates` that are problems. Of a large workspace, few settings are read.
pub fn problems_among<'a>(
    catalog: &'a Catalog,
    mut candidates: Vec<&'a Binary>,
) -> Vec<&'a Binary> {
    // A program with a `problem.toml` of its own is not another package's tool.
    let may_serve_others =
        (candidates.iter()).any(|binary| !catalog.settings_file(binary).exists());
    let tools = tools_of(
        catalog,
        catalog.workspace.packages.iter().filter(|package| {
            may_serve_others
                || candidates
                    .iter()
                    .any(|binary| binary.package == package.name)
        }),
    );
    candidates.retain(|binary| is_problem(catalog, binary, &tools));
    candidates
}

fn is_problem(catalog: &Catalog, program: &Binary, tools: &[&Binary]) -> bool {
    catalog
        .workspace
        .package_of(program)
        .is_some_and(|package| {
            let mut stems = TOOL_ENDINGS
                .iter()
                .filter_map(|ending| program.name.strip_suffix(ending));
            let is_helper = stems
                .any(|stem| package.programs().any(|other| same_name(&other.name, stem)))
                && !catalog.fixtures_of(program).exists();
            catalog.admits(package, program) && !is_helper && !tools.contains(&program)
        })
}

/// The programs that the settings of `packages` name as a tool of another.
fn tools_of<'a>(
    catalog: &'a Catalog,
    packages: impl Iterator<Item = &'a Package>,
) -> Vec<&'a Binary> {
    let mut tools = Vec::new();
    for binary in packages.flat_map(Package::programs) {
        for mut layer in readable_layers(catalog, binary) {
            let named = layer
                .tools_mut()
                .filter_map(|tool| catalog.workspace.tool(&tool.program, binary).ok()?);
            tools.extend(named.filter(|tool| *tool != binary));
        }
    }
    tools
}

fn no_problem(catalog: &Catalog) -> Error {
    let programs = catalog.workspace.chosen_programs().unwrap_or_default();
    match programs.iter().any(|program| !program.is_example) {
        true => anyhow!(
            "no binary is a problem: each is a tool, or is left out by the `problems` setting"
        ),
        false if programs.is_empty() => {
            anyhow!("there is no binary to work on; `cargo solo new NAME` makes one")
        }
        false => anyhow!(
            "there is no binary to work on; `cargo solo new NAME` makes one, and an example \
             is a problem when it is named or the `problems` setting lists it"
        ),
    }
}

/// The settings that files hold for `binary`, without the entries that cannot be read.
fn readable_layers(catalog: &Catalog, binary: &Binary) -> impl Iterator<Item = Settings> {
    let (own, _faults) = Settings::read(&catalog.settings_file(binary));
    catalog
        .layout_of(binary)
        .defaults
        .iter()
        .cloned()
        .chain([own])
}
