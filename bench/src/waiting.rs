//! The rows about the wait for a verdict.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::bundling::{cargo_solo, run_in};
use crate::library::Project;
use crate::measure::{Clock, Cost, race, run_quietly};
use crate::{path, scratch};

/// A file of `solutions/`, the crate that it uses, and a case.
const SOLUTIONS: [[&str; 4]; 3] = [
    ["acl-dsu", r#"ac-library-rs = "=0.2.0""#, "2 1 0 1 5", "5 1"],
    ["proconio", r#"proconio = "=0.6.0""#, "2 1 ab 1 2", "1\n1"],
    [
        "itertools",
        r#"itertools = "=0.16.0""#,
        "6 1 1 1 1 1 1",
        "1\n0\n0\n0",
    ],
];

/// One that has to be squeezed to fit Codeforces' limit.
const SIEVE: [&str; 4] = ["bitvec-sieve", r#"bitvec = "=1.0.1""#, "", "168"];

/// The sum of an array, for `LIBRARY`'s `input!` and a way to `PRINT`.
const SUM: &str = "use LIBRARY;

fn main() {
    input! { n: usize, values: [i64; n] }
    PRINT values.iter().sum::<i64>());
}
";

fn project([name, dependency, input, answer]: [&str; 4]) -> Result<Project> {
    let project = Project::new(&format!("{name}-waiting"), dependency)?;
    let source = fs::read_to_string(path(&format!("bench/solutions/{name}.rs")))?;
    project.write("src/main.rs", &source)?;
    project.write("tests/fixtures/app/1.in", input)?;
    project.write("tests/fixtures/app/1.out", answer)?;
    Ok(project)
}

/// `cargo solo ARGUMENTS`, through Cargo as a user types it.
fn through_cargo(project: &Project, solo: &Path, arguments: &[&str]) -> Result<Cost> {
    let others = std::env::var_os("PATH").unwrap_or_default();
    let folders = [solo.with_file_name("")].into_iter();
    let mut command = Command::new("cargo");
    command
        .arg("solo")
        .args(arguments)
        .current_dir(&project.root);
    command.env(
        "PATH",
        std::env::join_paths(folders.chain(std::env::split_paths(&others)))?,
    );
    run_quietly(command.env_remove("CARGO_TARGET_DIR"))
}

pub fn after_an_edit() -> Result<()> {
    SOLUTIONS
        .into_iter()
        .try_for_each(|solution| against_rustc(solution, &[]))
}

pub fn after_an_edit_when_squeezed() -> Result<()> {
    against_rustc(SIEVE, &["--judge=codeforces"])
}

fn against_rustc(solution: [&str; 4], flags: &[&str]) -> Result<()> {
    let (solo, project) = (cargo_solo()?, project(solution)?);
    let solo = |command| through_cargo(&project, &solo, &[&[command], flags].concat());
    solo("bundle")?;
    let rustc = [
        "--edition=2021",
        "-O",
        "submissions/app/main.rs",
        "-obundle",
    ];
    let test = || {
        project.edit("src/main.rs")?;
        solo("test")
    };
    race(
        &format!("A verdict after an edit: {}", solution[0]),
        Clock::Wall,
        &[
            ("rustc -O on the bundle", &|| {
                run_in(&project, "rustc", &rustc)
            }),
            ("cargo solo test", &test),
        ],
    )?;
    Ok(())
}

const OURS: &str = "contests/abc0/src/bin/a.rs";
const SAMPLE: &str = "contests/abc0/cases/a/1.in";

fn sum(library: &str, print: &str) -> String {
    SUM.replace("LIBRARY", library).replace("PRINT ", print)
}

/// A workspace from `init` whose problem `a` is [`SUM`].
fn contest(name: &str, solo: &Path) -> Result<Project> {
    let ours = Project {
        root: scratch(name)?,
    };
    through_cargo(&ours, solo, &["init"])?;
    through_cargo(&ours, solo, &["new", "abc0/a"])?;
    ours.write(OURS, &sum("engine::{input, output}", "output!("))?;
    ours.write(SAMPLE, "3\n1 2 3\n")?;
    ours.write("contests/abc0/cases/a/1.out", "6\n")?;
    Ok(ours)
}

/// All that `submit` checks but the search: first with no judge, then with one whose std is older.
pub fn submit_against_test() -> Result<()> {
    let solo = cargo_solo()?;
    let ours = contest("submit", &solo)?;
    let manifest = fs::read_to_string(ours.root.join("Cargo.toml"))?;
    for judge in ["", "judge = 'codeforces'"] {
        ours.write(
            "Cargo.toml",
            &format!("{manifest}\nsubmit = 'true'\nsearch = 'off'\n{judge}\n"),
        )?;
        let after_an_edit = |command| {
            ours.edit(OURS)?;
            through_cargo(&ours, &solo, &[command, "a"])
        };
        race(
            &format!("Submitting after an edit. {judge}"),
            Clock::Wall,
            &[
                ("test a", &|| after_an_edit("test")),
                ("submit a", &|| after_an_edit("submit")),
            ],
        )?;
    }
    Ok(())
}

/// A workspace from `init`, against what its user would run otherwise.
pub fn against_cargo_run() -> Result<()> {
    let solo = cargo_solo()?;
    let ours = contest("verdict", &solo)?;
    let theirs = Project::new("verdict-proconio", r#"proconio = "=0.6.0""#)?;
    theirs.write("src/main.rs", &sum("proconio::input", "println!(\"{}\", "))?;
    let run = || {
        theirs.edit("src/main.rs")?;
        let mut cargo = Command::new("cargo");
        cargo.args(["run", "--release"]).current_dir(&theirs.root);
        cargo.stdin(File::open(ours.root.join(SAMPLE))?);
        run_quietly(cargo.env_remove("CARGO_TARGET_DIR"))
    };
    let test = || {
        ours.edit(OURS)?;
        through_cargo(&ours, &solo, &["test", "a"])
    };
    race(
        "The sum of an array after an edit",
        Clock::Wall,
        &[("cargo run --release", &run), ("cargo solo test a", &test)],
    )?;
    Ok(())
}

pub fn with_nothing_changed() -> Result<()> {
    let solo = cargo_solo()?;
    for solution in SOLUTIONS {
        let project = project(solution)?;
        through_cargo(&project, &solo, &["test"])?;
        race(
            &format!("A verdict with nothing changed: {}", solution[0]),
            Clock::Wall,
            &[
                ("cargo check", &|| run_in(&project, "cargo", &["check"])),
                ("cargo solo test", &|| {
                    through_cargo(&project, &solo, &["test"])
                }),
            ],
        )?;
    }
    Ok(())
}
