//! Which binaries and examples are problems, and which only serve one.

use anyhow::{Error, Result, anyhow};

use super::{Catalog, Role, Settings, edited};
use crate::support::files;
use crate::workspace::{Binary, Package};

/// The problem that is being worked on or, if all are still the template, the newest.
pub fn last_edited(catalog: &Catalog) -> Result<&Binary> {
    let mut programs = catalog.workspace.chosen_programs()?;
    let is_here = |binary: &&Binary| catalog.workspace.is_in_member_here(binary);
    if !problems_among(catalog, programs.iter().copied().filter(is_here).collect()).is_empty() {
        programs.retain(is_here);
    }
    let newest = || {
        let mut programs = edited::by_sources(&programs).into_iter();
        programs.find_map(|(binary, _)| problems_among(catalog, vec![binary]).pop())
    };
    (edited::last(catalog, &programs).or_else(newest)).ok_or_else(|| no_problem(catalog))
}

pub fn every_problem(catalog: &Catalog) -> Result<Vec<&Binary>> {
    let tools = tools_of(catalog, catalog.workspace.packages.iter());
    let mut problems = catalog.workspace.chosen_programs()?;
    problems.retain(|binary| is_problem(catalog, binary, &tools));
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
            let is_helper =
                Role::of(&program.name, package).is_some() && !is_furnished(catalog, program);
            catalog.admits(package, program) && !is_helper && !tools.contains(&program)
        })
}

/// Whether it has a page or cases of its own, as a problem called "Password Checker" would.
fn is_furnished(catalog: &Catalog, program: &Binary) -> bool {
    let file = catalog.settings_file(program);
    let (settings, _faults) = Settings::read(&file);
    let entries = files::entries(&catalog.fixtures_of(program));
    settings.url.or(settings.title).is_some()
        || settings.package.is_some()
        || entries.iter().any(|entry| *entry != file)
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
