//! `cargo solo new`: starts problems.

use anyhow::{Result, ensure};

use super::{added, ui};
use crate::contest::{editor, scaffold, tools};
use crate::problem::{Catalog, Page};
use crate::session::Status;
use crate::support::files::shown;
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo new a
  cargo solo new watermelon --url https://codeforces.com/problemset/problem/4/A
  cargo solo new abc301/a b c     all in package `abc301`, which is made if it is missing
  cargo solo new a_reference      a tool of `a`; or a_generator, a_checker, a_interactor, a_scorer";

/// Start a problem: its solution, its folder of cases and its problem.toml
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The names of the new binaries; a PACKAGE/ holds for the names after it too
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    /// The problem's page, which also picks its judge
    #[arg(long)]
    url: Option<String>,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    ensure!(
        args.url.is_none() || args.names.len() == 1,
        "`--url` is the page of one problem, so it takes one NAME"
    );
    let page = Page {
        url: args.url.clone(),
        ..Page::default()
    };
    let (mut outcome, mut package, mut first, mut last) = (Status::Yes, "", None, None);
    for name in &args.names {
        let bare = name.rsplit('/').next().unwrap_or(name);
        if bare != name {
            package = &name[..name.len() - bare.len()];
        }
        let catalog = Catalog::load(cargo)?;
        let name = &format!("{package}{bare}");
        if page.url.is_none()
            && let Some(tool) = tools::add_tool(&catalog, name)?
        {
            let (source, role, problem) = (shown(&tool.source), tool.role, tool.problem);
            ui::status("Created", format!("{source}, the {role} of {problem}"));
            continue;
        }
        let reported = scaffold::add_problem(&catalog, name, &page).map(|added| {
            added::report(&catalog, &added, &page);
            first.get_or_insert(added.binary);
            added.fault.map_or(Ok(Status::Yes), Err)
        });
        outcome = outcome.max(ui::settle(reported.flatten())?);
        last = Some(catalog);
    }
    if let Some((binary, catalog)) = first.zip(last)
        && let Err(error) = editor::open(&catalog, &binary, &page)
    {
        ui::warning(format_args!("{error:#}"));
    }
    Ok(outcome)
}
