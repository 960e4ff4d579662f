//! `bench [ROW]...` runs the named rows, or all. `ROUNDS` sets how many times each program runs.

mod bundling;
mod drawing;
mod growth;
mod io;
mod library;
mod measure;
mod waiting;
mod workspaces;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

type Row = (&'static str, fn() -> Result<()>);

const ROWS: &[Row] = &[
    ("aplusb", || io::APLUSB.compare()),
    ("stray", io::stray),
    ("signed", || io::SIGNED.compare()),
    ("small", || io::SMALL.compare()),
    ("tenfold", io::tenfold),
    ("words", || io::WORDS.compare()),
    ("floats", || io::FLOATS.compare()),
    ("write", || io::WRITE.compare()),
    ("verdict", waiting::against_cargo_run),
    ("submit", waiting::submit_against_test),
    ("edit", waiting::after_an_edit),
    ("unchanged", waiting::with_nothing_changed),
    ("refit", waiting::after_an_edit_when_squeezed),
    ("equip", bundling::against_equip),
    ("library", bundling::large_library),
    ("growth", growth::tenfold),
    ("binaries", bundling::many_binaries),
    ("test", bundling::tiny_cases),
    ("stress", drawing::stress),
    ("drawing", drawing::tenfold),
    ("contests", workspaces::many_contests),
    ("changed", workspaces::changed_problems),
];

fn main() -> Result<ExitCode> {
    let chosen: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = ROWS.iter().map(|(name, _)| *name).collect();
    for name in &chosen {
        let rows = names.join(", ");
        ensure!(
            names.contains(&&**name),
            "no row `{name}`; there are {rows}"
        );
    }
    io::build_programs()?;
    let mut status = ExitCode::SUCCESS;
    for (name, run) in ROWS {
        if (chosen.is_empty() || chosen.iter().any(|row| row == name))
            && let Err(error) = run()
        {
            eprintln!("error: {name}: {error:#}");
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}

/// A path under the repository's root.
fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(relative)
}

/// An empty folder for one row's files.
fn scratch(name: &str) -> Result<PathBuf> {
    let folder = path("target/bench/work").join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {folder:?}"))?;
    Ok(folder)
}

fn cargo(arguments: &str, folder: &str, target_dir: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(path(folder));
    cargo.env("CARGO_TARGET_DIR", path(target_dir));
    cargo
}
