//! `cargo solo new`: starts a problem.

use anyhow::Result;

use super::{Outcome, ui};
use crate::project::files::shown;
use crate::project::{Added, CargoOptions, Page, Workspace};

const EXAMPLES: &str = "\
Examples:
  cargo solo new a
  cargo solo new watermelon --url https://codeforces.com/problemset/problem/4/A
  cargo solo new abc301/a     in package `abc301`";

/// Start a problem: its solution, its fixture folder and its problem.toml
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The name of the new binary
    name: String,
    /// The problem's page, which also picks its judge
    #[arg(long)]
    url: Option<String>,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Outcome> {
    let page = Page {
        url: args.url.clone(),
        ..Page::default()
    };
    let workspace = Workspace::load(cargo)?;
    let added = workspace.add_problem(&args.name, &page)?;
    report(&added);
    if let Some(url) = &args.url
        && workspace.judges_for(&added.binary).for_url(url).is_none()
    {
        ui::note("that URL picks no judge; `cargo solo judges` lists those that `judge` can name");
    }
    Ok(Outcome::Yes)
}

/// Says where the solution and the cases of a problem are.
pub fn report(added: &Added) {
    let (name, source, fixtures) = (
        &added.binary.name,
        shown(&added.binary.source),
        shown(&added.fixtures),
    );
    let samples = |kind| ui::counted(added.new_samples, kind);
    let (verb, cases) = match (added.is_new, added.new_samples) {
        (true, 0) => (
            "Created",
            format!("cases such as 1.in and 1.out go in {fixtures}"),
        ),
        (true, _) => ("Created", format!("{} in {fixtures}", samples("sample"))),
        (false, _) => ("Kept", format!("{} in {fixtures}", samples("new sample"))),
    };
    ui::status(verb, format_args!("{source}; {cases}"));
    if !added.is_admitted {
        ui::warning(format_args!(
            "the `problems` setting leaves `{name}` out, so commands take it only by name"
        ));
    }
}
