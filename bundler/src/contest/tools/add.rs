//! `new a_checker` and the like: a tool beside its problem.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::contest::scaffold::{declare, discovers_binaries, planned};
use crate::problem::{Catalog, Companion, Role, contests};
use crate::support::files::{self, shown};
use crate::workspace::find::listing;
use crate::workspace::names::{self, prefer, same_name};

#[derive(Debug)]
pub struct AddedTool {
    pub role: Role,
    /// The label of the problem that it serves.
    pub problem: String,
    pub source: PathBuf,
}

/// Starts the tool `NAME` or `PACKAGE/NAME`. `None` if that is the name of no problem's tool.
pub fn add_tool(catalog: &Catalog, name: &str) -> Result<Option<AddedTool>> {
    let (wanted, name) = names::split(name);
    let wanted = wanted.or_else(|| Some(&contests::present_contest(catalog)?.name));
    let mut packages = catalog.workspace.chosen_packages()?;
    packages.retain(|package| wanted.is_none_or(|wanted| same_name(&package.name, wanted)));
    let served = packages
        .into_iter()
        .filter_map(|package| Some((package, Role::of(name, package)?)));
    let mut served: Vec<_> = served.collect();
    prefer(&mut served, |(package, _)| {
        catalog.workspace.is_current(package)
    });
    let (package, (problem, role)) = match served[..] {
        [] => return Ok(None),
        [only] => only,
        _ => bail!(
            "`{name}` could serve {}; put the package before it",
            listing(
                served
                    .iter()
                    .map(|(_, (problem, _))| catalog.label(problem))
            )
        ),
    };
    let label = catalog.label(problem);
    if let Some(known) =
        Companion::find(role, problem, Some(package), &catalog.fixtures_of(problem))
    {
        bail!("`{label}` has its {role} already: {}", known.name);
    }
    let solution = files::read_text(&problem.source)?.unwrap_or_default();
    let text = super::start(role, &problem.name, &solution, problem.edition);
    let tool = planned(package, name);
    ensure!(
        files::create_new(&tool.source, text.as_bytes())?,
        "{} exists already",
        shown(&tool.source)
    );
    if !discovers_binaries(package) {
        declare(&tool)?;
    }
    Ok(Some(AddedTool {
        role,
        problem: label,
        source: tool.source,
    }))
}
