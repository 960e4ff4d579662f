//! `cargo solo judges`: shows the judge profiles.

use anyhow::Result;

use super::render::screen::columns;
use super::ui::{self, BOLD};
use crate::problem::{Catalog, JudgeProfile, Judges};
use crate::session::Status;
use crate::workspace::CargoOptions;

const UNKNOWN: &str = "-";

const EXAMPLES: &str = "\
Examples:
  cargo solo judges            list them all
  cargo solo judges atcoder    its flags and preinstalled crates too";

/// List the judges that a bundle can be fitted to
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Show all that is known about this one
    id: Option<String>,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    let judges = match cargo.nearest_manifest() {
        Some(_) => Catalog::load(cargo)?.layout_here().judges.clone(),
        None => Judges::built_in()?,
    };
    match &args.id {
        Some(id) => describe(judges.get(id)?)?,
        None => list(judges.all())?,
    }
    Ok(Status::Yes)
}

fn list(judges: &[JudgeProfile]) -> Result<()> {
    let headings = [
        "ID",
        "RUSTC",
        "EDITIONS",
        "MAX BYTES",
        "STACK",
        "CRATES",
        "AS OF",
    ]
    .map(String::from);
    let rows = judges.iter().map(|judge| {
        [
            judge.id.clone(),
            cell(&judge.rustc),
            cell(&judge.editions),
            cell(judge.max_bytes.map(ui::grouped)),
            cell(judge.stack),
            cell(Some(judge.crates.len()).filter(|&count| count > 0)),
            cell(&judge.as_of),
        ]
    });
    let rows: Vec<_> = std::iter::once(headings).chain(rows).collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| columns(&row[column]))
            .max()
            .unwrap_or(0)
    };
    for (index, row) in rows.iter().enumerate() {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, text)| text.clone() + &" ".repeat(width(column) - columns(text) + 2));
        let style = if index == 0 {
            BOLD
        } else {
            anstyle::Style::new()
        };
        ui::result(format_args!(
            "{style}{}{style:#}",
            cells.collect::<String>().trim_end()
        ))?;
    }
    ui::note("`-` is none or not known. Some facts are inferred: see `cargo solo judges ID`.");
    Ok(())
}

fn describe(judge: &JudgeProfile) -> Result<()> {
    let facts = [
        ("hosts", cell(&judge.hosts)),
        (
            "pages",
            cell(
                judge
                    .pages
                    .iter()
                    .filter(|page| page.hosts.is_empty())
                    .map(|page| &page.path),
            ),
        ),
        ("rustc", cell(&judge.rustc)),
        ("editions", cell(&judge.editions)),
        ("flags", cell(&judge.flags)),
        ("cfgs", cell(&judge.cfgs)),
        ("target", cell(&judge.target)),
        ("max-bytes", cell(judge.max_bytes)),
        ("stack", cell(judge.stack)),
        ("memory-counts", judge.counted_memory().to_string()),
        ("env", cell(judge.env.iter().flat_map(|env| &env.0))),
        ("ignore-case", cell(judge.ignore_case)),
        ("as-of", cell(&judge.as_of)),
        ("note", cell(&judge.note)),
        ("crates", judge.crates.len().to_string()),
    ];
    for (key, value) in facts {
        ui::result(format_args!("{BOLD}{key:<13}{BOLD:#} {value}"))?;
    }
    for package in &judge.crates {
        let features: String = package
            .features
            .iter()
            .map(|name| format!(" +{name}"))
            .collect();
        ui::result(format_args!(
            "  {} {}{features}",
            package.name, package.version
        ))?;
    }
    Ok(())
}

/// An optional value or a list, as text.
fn cell(values: impl IntoIterator<Item: ToString>) -> String {
    let texts: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    if texts.is_empty() {
        UNKNOWN.into()
    } else {
        texts.join(" ")
    }
}
