//! One test for each file in `cases/` and `crates/`, whose format `README.md` describes, and
//! one for each generated program.

mod case;
mod check;
mod generate;

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};
use tests::workspace_root;

use case::Case;

const DEFAULT_SEEDS: Range<u64> = 0..6;
const MACRO_SEEDS_PER_CASE: u8 = 10;

fn main() -> ExitCode {
    let downloads = folder("crates").map(|trial| trial.with_ignored_flag(true));
    let trials = folder("cases")
        .chain(downloads)
        .chain(generated())
        .collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn folder(folder: &str) -> impl Iterator<Item = Trial> {
    let entries = fs::read_dir(workspace_root().join("tests").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    assert!(!paths.is_empty(), "tests/{folder} holds no case");
    paths.sort();
    paths.into_iter().map(move |path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        Trial::test(format!("{folder}::{name}"), move || {
            check::check(&Case::parse(&name, &fs::read_to_string(path)?)?)
        })
    })
}

fn generated() -> impl Iterator<Item = Trial> {
    let seeds = env::var("SOLO_SEEDS").map_or(DEFAULT_SEEDS, |text| {
        let range = text.split_once("..");
        let range = range.and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
        range.expect("SOLO_SEEDS is a range, such as 0..300")
    });
    let batches = seeds.clone().step_by(MACRO_SEEDS_PER_CASE.into());
    let macros = batches.map(move |first| {
        let batch = first..seeds.end.min(first + u64::from(MACRO_SEEDS_PER_CASE));
        generated_trial(format!("macros-{first}"), || generate::macros::case(batch))
    });
    let items =
        seeds.map(|seed| generated_trial(format!("seed-{seed}"), move || generate::case(seed)));
    items.chain(macros)
}

fn generated_trial(name: String, write: impl FnOnce() -> String + Send + 'static) -> Trial {
    Trial::test(format!("generated::{name}"), move || {
        let text = write();
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.txt"));
        fs::write(&path, &text)?;
        check::check(&Case::parse("generated", &text)?)
    })
}
