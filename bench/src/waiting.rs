//! The rows about the waits that a contestant sees: for a verdict, and for the installation.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::bundling::{cargo_solo, run_in};
use crate::library::Project;
use crate::measure::{Clock, Cost, race, run_quietly};
use crate::{cargo, path, scratch};

/// The commit that the current one is compared with, unless `BASELINE` names another.
pub fn baseline() -> String {
    std::env::var("BASELINE").unwrap_or_else(|_| "6784c7b".to_owned())
}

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

fn project([name, dependency, input, answer]: [&str; 4]) -> Result<Project> {
    let project = Project::new(&format!("{name}-waiting"), dependency)?;
    let source = fs::read_to_string(path(&format!("bench/solutions/{name}.rs")))?;
    project.write("src/main.rs", &source)?;
    project.write("tests/fixtures/app/1.in", input)?;
    project.write("tests/fixtures/app/1.out", answer)?;
    Ok(project)
}

/// `cargo solo ARGUMENT`, through Cargo as a user types it.
fn through_cargo(project: &Project, solo: &Path, argument: &str) -> Result<Cost> {
    let others = std::env::var_os("PATH").unwrap_or_default();
    let folders = [solo.with_file_name("")].into_iter();
    let mut command = Command::new("cargo");
    command.args(["solo", argument]).current_dir(&project.root);
    command.env(
        "PATH",
        std::env::join_paths(folders.chain(std::env::split_paths(&others)))?,
    );
    run_quietly(command.env_remove("CARGO_TARGET_DIR"))
}

pub fn after_an_edit() -> Result<()> {
    let solo = cargo_solo()?;
    for solution in SOLUTIONS {
        let project = project(solution)?;
        through_cargo(&project, &solo, "bundle")?;
        let rustc = [
            "--edition=2021",
            "-O",
            "submissions/app/main.rs",
            "-o",
            "bundle",
        ];
        let test = || {
            project.edit("src/main.rs")?;
            through_cargo(&project, &solo, "test")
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
    }
    Ok(())
}

pub fn with_nothing_changed() -> Result<()> {
    let solo = cargo_solo()?;
    for solution in SOLUTIONS {
        let project = project(solution)?;
        through_cargo(&project, &solo, "test")?;
        race(
            &format!("A verdict with nothing changed: {}", solution[0]),
            Clock::Wall,
            &[
                ("cargo check", &|| run_in(&project, "cargo", &["check"])),
                ("cargo solo test", &|| {
                    through_cargo(&project, &solo, "test")
                }),
            ],
        )?;
    }
    Ok(())
}

/// One run each, since each takes minutes.
pub fn installation() -> Result<()> {
    let baseline = baseline();
    let repository = format!("file://{}", path("").display());
    let install = |source: &[&str]| {
        let root = scratch("install")?;
        let mut install = cargo(
            "install --quiet --locked",
            ".",
            "target/bench/work/install/build",
        );
        run_quietly(install.args(source).arg("--root").arg(root))
    };
    let old = install(&["--git", &repository, "--rev", &baseline, "cargo-solo"])?.cpu;
    let new = install(&["--path", "bundler"])?.cpu;
    println!("\ncargo install (CPU time, one run)");
    for (name, time) in [(baseline.as_str(), old), ("this tree", new)] {
        let (seconds, ratio) = (time.as_secs_f64(), time.div_duration_f64(old));
        println!("  {name:<28}{seconds:>10.1} s {ratio:>8.2} x");
    }
    Ok(())
}
