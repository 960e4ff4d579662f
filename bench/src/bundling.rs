//! The rows about `cargo solo bundle` and `cargo solo test`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::library::Project;
use crate::measure::{Clock, Cost, race, run_quietly, succeed};
use crate::{cargo, path};

/// Each file of `solutions/`, and the crate that it uses.
const SOLUTIONS: [(&str, &str); 4] = [
    ("acl-dsu", r#"ac-library-rs = "=0.2.0""#),
    ("acl-conv", r#"ac-library-rs = "=0.2.0""#),
    ("fixedbitset", r#"fixedbitset = "=0.5.9""#),
    ("rustc-hash", r#"rustc-hash = "=2.1.5""#),
];

/// A release build of the bundler, or the one that `CARGO_SOLO` names.
pub fn cargo_solo() -> Result<PathBuf> {
    if let Ok(given) = std::env::var("CARGO_SOLO") {
        return Ok(path(&given));
    }
    succeed(&mut cargo(
        "build --quiet --release --package cargo-solo",
        ".",
        "target",
    ))?;
    Ok(path("target/release/cargo-solo"))
}

fn cargo_equip() -> Result<PathBuf> {
    let root = path("target/bench/equip");
    let program = root.join("bin/cargo-equip");
    if !program.exists() {
        let install = "install cargo-equip --version 0.20.1 --locked --root";
        succeed(cargo(install, ".", "target/bench/equip/build").arg(root))?;
    }
    Ok(program)
}

pub fn run_in(project: &Project, program: impl AsRef<Path>, arguments: &[&str]) -> Result<Cost> {
    let mut command = Command::new(program.as_ref());
    command.args(arguments).current_dir(&project.root);
    // Without this, cargo-equip clones each crate's repository.
    command.env("GIT_ALLOW_PROTOCOL", "file");
    run_quietly(command.env_remove("CARGO_TARGET_DIR"))
}

pub fn against_equip() -> Result<()> {
    let (solo, equip) = (cargo_solo()?, cargo_equip()?);
    let mut product = 1.0;
    for (name, dependency) in SOLUTIONS {
        let source = fs::read_to_string(path(&format!("bench/solutions/{name}.rs")))?;
        // A copy each, so that neither spoils or warms the other's build.
        let copy = |owner| -> Result<Project> {
            let project = Project::new(&format!("{name}-{owner}"), dependency)?;
            project.write("src/main.rs", &source)?;
            Ok(project)
        };
        let (ours, theirs) = (copy("solo")?, copy("equip")?);
        let bundle = |project: &Project, program, arguments: [&str; 3]| {
            project.edit("src/main.rs")?;
            run_in(project, program, &arguments)
        };
        product *= race(
            &format!("Verified bundle after an edit: {name}"),
            Clock::Wall,
            &[
                ("cargo solo", &|| {
                    bundle(&ours, &solo, ["bundle", "app", "--stdout"])
                }),
                ("cargo equip", &|| {
                    bundle(&theirs, &equip, ["equip", "--bin", "app"])
                }),
            ],
        )?[1];
    }
    let mean = product.powf(1.0 / SOLUTIONS.len() as f64);
    println!("\nGeometric mean against cargo-equip: {mean:.2} x");
    Ok(())
}

pub fn large_library() -> Result<()> {
    let solo = cargo_solo()?;
    for (files, megabytes) in [(400, 2), (4000, 20)] {
        let project = Project::with_library(&format!("library-{files}"), files, 1)?;
        run_in(&project, &solo, &["bundle"])?;
        let compile = || {
            project.edit("src/bin/p0.rs")?;
            let check = run_in(&project, "cargo", &["check", "--bin", "p0"])?;
            let rustc = [
                "--edition=2021",
                "-O",
                "submissions/p0/main.rs",
                "-o",
                "bundle",
            ];
            Ok(check.then(run_in(&project, "rustc", &rustc)?))
        };
        let bundle = || {
            project.edit("src/bin/p0.rs")?;
            run_in(&project, &solo, &["bundle", "p0"])
        };
        race(
            &format!("Verified bundle after an edit: {files} files, {megabytes} MB"),
            Clock::Wall,
            &[
                ("cargo check + rustc -O", &compile),
                ("cargo solo", &bundle),
            ],
        )?;
    }
    Ok(())
}

pub fn many_binaries() -> Result<()> {
    let solo = cargo_solo()?;
    let project = Project::with_library("binaries", 400, 100)?;
    let bundle = |binaries, arguments: &[&str]| {
        for binary in 0..binaries {
            project.edit(&format!("src/bin/p{binary}.rs"))?;
        }
        run_in(&project, &solo, arguments)
    };
    race(
        "Bundling edited binaries that share a library of 400 files",
        Clock::Wall,
        &[
            ("one", &|| bundle(1, &["bundle", "p0"])),
            ("all 100", &|| bundle(100, &["bundle"])),
        ],
    )?;
    Ok(())
}

pub fn tiny_cases() -> Result<()> {
    const DOUBLER: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", 2 * text.trim().parse::<u32>().unwrap());
}
";
    const LOOP: &str = r#"for input in tests/fixtures/app/*.in; do
    ./app < "$input" | cmp - "${input%.in}.out" || exit
done"#;
    let solo = cargo_solo()?;
    let project = Project::new("tiny-cases", "")?;
    project.write("src/main.rs", DOUBLER)?;
    for case in 0..200 {
        let stem = format!("tests/fixtures/app/{case}");
        project.write(&format!("{stem}.in"), &format!("{case}\n"))?;
        project.write(&format!("{stem}.out"), &format!("{}\n", 2 * case))?;
    }
    run_in(
        &project,
        "rustc",
        &["--edition=2021", "-O", "src/main.rs", "-o", "app"],
    )?;
    race(
        "Judging 200 tiny cases, already compiled",
        Clock::Wall,
        &[
            ("shell loop with cmp", &|| {
                run_in(&project, "sh", &["-c", LOOP])
            }),
            ("cargo solo test", &|| run_in(&project, &solo, &["test"])),
        ],
    )?;
    Ok(())
}
