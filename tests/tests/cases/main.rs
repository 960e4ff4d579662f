//! One test for each file in `cases/` and `crates/`, whose format `README.md` describes, and
//! one for each generated program.

mod case;
mod check;
mod generate;

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use tests::workspace_root;

use case::Case;

const DEFAULT_SEEDS: Range<u64> = 0..6;
const DEFAULT_GRAMMAR_SEEDS: Range<u64> = 0..generate::grammar::BATCH;

fn main() -> ExitCode {
    let downloads = folder("crates").map(|trial| trial.with_ignored_flag(true));
    let mut trials: Vec<_> = folder("cases")
        .chain(downloads)
        .chain(generated())
        .collect();
    // Like libtest, and unlike libtest-mimic, this takes any number of names before the flags.
    let mut arguments: Vec<_> = env::args().collect();
    let count = arguments[1..]
        .iter()
        .take_while(|it| !it.starts_with('-'))
        .count();
    if count > 1 {
        let names: Vec<_> = arguments.drain(1..=count).collect();
        trials.retain(|trial| names.iter().any(|name| trial.name().contains(name)));
    }
    libtest_mimic::run(&Arguments::from_iter(arguments), trials).exit_code()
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
    let chosen = env::var("SOLO_SEEDS").ok().map(|text| {
        let range = text.split_once("..");
        let range = range.and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
        range.expect("SOLO_SEEDS is a range, such as 0..300")
    });
    let items = chosen.clone().unwrap_or(DEFAULT_SEEDS).map(|seed| {
        Trial::test(format!("generated::seed-{seed}"), move || {
            check_generated(&format!("seed-{seed}"), &generate::case(seed))
        })
    });
    let batches = generate::grammar::batches(chosen.unwrap_or(DEFAULT_GRAMMAR_SEEDS));
    items.chain(batches.map(|seeds| {
        Trial::test(format!("generated::grammar-{}", seeds.start), || {
            check_batch(seeds)
        })
    }))
}

/// Halves a batch that fails, so that the failure shown is that of as few seeds as can be.
fn check_batch(seeds: Range<u64>) -> Result<(), Failed> {
    let name = format!("grammar-{}-{}", seeds.start, seeds.end);
    let verdict = check_generated(&name, &generate::grammar::case(seeds.clone()));
    let middle = seeds.start.midpoint(seeds.end);
    if verdict.is_err() && middle > seeds.start {
        check_batch(seeds.start..middle)?;
        check_batch(middle..seeds.end)?;
    }
    verdict
}

fn check_generated(name: &str, text: &str) -> Result<(), Failed> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.txt"));
    fs::write(&path, text)?;
    let verdict = check::check(&Case::parse("generated", text)?);
    verdict
        .map_err(|why| format!("{}: {}", path.display(), why.message().unwrap_or_default()).into())
}
