//! `cargo solo init`: makes a workspace for contests.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::ui;
use crate::contest::starter;
use crate::session::Status;

const EXAMPLES: &str = "\
Examples:
  cargo solo init cp    in the new folder `cp`
  cargo solo init       here";

/// Make a workspace for contests, with a library for fast input and output, or renew that library
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where to make it [default: the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let folder = args
        .folder
        .as_deref()
        .filter(|folder| *folder != Path::new("."));
    let started = starter::lay_out(folder.unwrap_or(Path::new("")))?;
    let name = folder.map(Path::to_string_lossy);
    if let Some(renewal) = started.renewal.filter(|it| it.changed + it.left.len() > 0) {
        ui::status(
            "Renewed",
            format_args!("{} of the engine's files", renewal.changed),
        );
        for path in renewal.merged {
            ui::status("Kept", format_args!("your own lines in {path}"));
        }
        for path in renewal.left {
            ui::status(
                "Kept",
                format_args!("{path}, which you have edited; it is not renewed"),
            );
        }
        return Ok(Status::Yes);
    }
    ui::status(
        if started.is_new { "Created" } else { "Kept" },
        format_args!(
            "a workspace for contests in {}",
            name.as_deref().unwrap_or("this folder")
        ),
    );
    for path in started.kept {
        ui::status("Kept", format_args!("your own {path}"));
    }
    ui::result(
        "Next, wait for problems from the Competitive Companion browser extension (or start one",
    )?;
    ui::result("by hand, with `cargo solo new abc400/a`):\n")?;
    if let Some(name) = name {
        ui::result(format_args!("    cd {}", shlex::try_quote(&name)?))?;
    }
    ui::result("    cargo solo listen")?;
    Ok(Status::Yes)
}
