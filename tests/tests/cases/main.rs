//! One test for each file in `cases/` and `crates/`, whose format `README.md` describes.

mod case;
mod check;

use std::fs;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use tests::workspace_root;

use case::Case;

fn main() -> ExitCode {
    let downloads = folder("crates").map(|trial| trial.with_ignored_flag(true));
    let trials = folder("cases").chain(downloads).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn folder(folder: &str) -> impl Iterator<Item = Trial> {
    let entries = fs::read_dir(workspace_root().join("tests").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    paths.sort();
    paths.into_iter().map(move |path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(format!("{folder}::{name}"), move || {
            check::check(&Case::parse(&name, &fs::read_to_string(path)?)?)
        })
    })
}
