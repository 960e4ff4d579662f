//! The rows about libraries that have to be squeezed to fit Codeforces' limit.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bundling::{cargo_solo, run_in};
use crate::library::Project;
use crate::measure::{Clock, race, succeed};
use crate::waiting::baseline;
use crate::{cargo, path};

/// A file of `solutions/`, the crate that it uses, and a limit that it has to be squeezed to fit.
const SOLUTIONS: [[&str; 3]; 4] = [
    ["bitvec-sieve", r#"bitvec = "=1.0.1""#, "65535"],
    ["ndarray-grid", r#"ndarray = "=0.16.1""#, "65535"],
    ["rand-small", r#"rand = "=0.9.2""#, "30000"],
    ["rand-thread", r#"rand = "=0.9.2""#, "250000"],
];

fn project([name, dependency, _]: [&str; 3]) -> Result<Project> {
    let project = Project::new(&format!("{name}-fitting"), dependency)?;
    let source = fs::read_to_string(path(&format!("bench/solutions/{name}.rs")))?;
    project.write("src/main.rs", &source)?;
    Ok(project)
}

pub fn after_an_edit() -> Result<()> {
    let (solo, project) = (cargo_solo()?, project(SOLUTIONS[0])?);
    project.write("tests/fixtures/app/1.in", "")?;
    project.write("tests/fixtures/app/1.out", "168")?;
    run_in(&project, &solo, &["bundle", "--judge=codeforces"])?;
    let rustc = [
        "--edition=2021",
        "-O",
        "submissions/app/main.rs",
        "-obundle",
    ];
    let test = || {
        project.edit("src/main.rs")?;
        run_in(&project, &solo, &["test", "--judge=codeforces"])
    };
    race(
        "A verdict on a squeezed bundle after an edit",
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

/// Cargo has built the libraries, and the bundler remembers nothing.
pub fn first_time() -> Result<()> {
    let (earlier, current) = (earlier_solo()?, cargo_solo()?);
    for solution @ [name, _, limit] in SOLUTIONS {
        let project = project(solution)?;
        let fit = |solo: &Path| {
            let remembered = project.root.join("target/solo");
            if remembered.exists() {
                fs::remove_dir_all(remembered)?;
            }
            let flags = ["--stdout", "--judge=codeforces", "--max-bytes", limit];
            run_in(&project, solo, &[&["bundle", "app"], &flags[..]].concat())
        };
        race(
            &format!("The first fitting: {name}"),
            Clock::Wall,
            &[
                (&baseline(), &|| fit(&earlier)),
                ("current", &|| fit(&current)),
            ],
        )?;
    }
    Ok(())
}

/// The bundler of the baseline commit, or the one that `BASELINE_SOLO` names.
fn earlier_solo() -> Result<PathBuf> {
    if let Ok(given) = std::env::var("BASELINE_SOLO") {
        return Ok(path(&given));
    }
    let root = path("target/bench/baseline").join(baseline());
    let program = root.join("bin/cargo-solo");
    if !program.exists() {
        let repository = format!("file://{}", path("").display());
        let mut install = cargo(
            "install --quiet --locked",
            ".",
            "target/bench/baseline/build",
        );
        install.args(["--git", &repository, "--rev", &baseline(), "cargo-solo"]);
        succeed(install.arg("--root").arg(root))?;
    }
    Ok(program)
}
