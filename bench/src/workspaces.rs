//! The rows about workspaces that have grown: many contests, and a library with many problems.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::bundling::{cargo_solo, run_in};
use crate::library::Project;
use crate::measure::{Clock, race};

const INDICES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

/// What `init` makes, with `count` contests of seven problems, each with a sample.
fn with_contests(solo: &Path, count: usize) -> Result<Project> {
    let project = Project {
        root: crate::scratch(&format!("contests-{count}"))?,
    };
    run_in(&project, solo, &["init"])?;
    run_in(&project, solo, &["new", "abc0/a"])?;
    let read = |path| fs::read_to_string(project.root.join("contests/abc0").join(path));
    let (manifest, source) = (read("Cargo.toml")?, read("src/bin/a.rs")?);
    for contest in (0..count).map(|number| format!("abc{number}")) {
        let write =
            |path: &str, text: &str| project.write(&format!("contests/{contest}/{path}"), text);
        write("Cargo.toml", &manifest.replace("abc0", &contest))?;
        for index in INDICES {
            let url = format!("https://atcoder.jp/contests/{contest}/tasks/{contest}_{index}");
            write(&format!("src/bin/{index}.rs"), &source)?;
            write(
                &format!("cases/{index}/problem.toml"),
                &format!("url = \"{url}\"\n"),
            )?;
            write(&format!("cases/{index}/sample-1.in"), "7\n")?;
            write(&format!("cases/{index}/sample-1.out"), "7\n")?;
        }
    }
    Ok(project)
}

pub fn many_contests() -> Result<()> {
    let solo = cargo_solo()?;
    let (one, many) = (with_contests(&solo, 1)?, with_contests(&solo, 300)?);
    let test = |project: &Project| {
        project.edit("contests/abc0/src/bin/a.rs")?;
        run_in(project, &solo, &["test", "a"])
    };
    race(
        "`test a` after an edit",
        Clock::Wall,
        &[
            ("1 contest", &|| test(&one)),
            ("300 contests", &|| test(&many)),
        ],
    )?;
    Ok(())
}

pub fn changed_problems() -> Result<()> {
    const PROBLEMS: usize = 100;
    const USERS: usize = 3;
    let solo = cargo_solo()?;
    let project = Project::new("changed", "")?;
    let write_library = |rare: &str| {
        let common = "pub fn common(n: usize) -> usize { n }";
        project.write(
            "src/lib.rs",
            &format!("{common}\npub fn rare(n: usize) -> usize {{ {rare} }}\n"),
        )
    };
    write_library("n")?;
    for number in 0..PROBLEMS {
        let function = if number < USERS { "rare" } else { "common" };
        let source = format!("fn main() {{ println!(\"{{}}\", app::{function}({number})); }}\n");
        project.write(&format!("src/bin/p{number}.rs"), &source)?;
        project.write(&format!("tests/fixtures/p{number}/1.in"), "")?;
        project.write(
            &format!("tests/fixtures/p{number}/1.out"),
            &format!("{number}\n"),
        )?;
    }
    run_in(&project, &solo, &["test"])?;

    write_library("n.max(0)")?;
    let cost = run_in(
        &project,
        &solo,
        &["test", "--changed", "--summary", "summary.md"],
    )?;
    let summary = fs::read_to_string(project.root.join("summary.md"))?;
    let ran = summary.matches("| passed |").count();
    println!(
        "\nAn edit that {USERS} of {PROBLEMS} problems use ran {ran}, in {:.1?}",
        cost.wall
    );
    ensure!(
        ran == USERS,
        "`--changed` ran the wrong problems:\n{summary}"
    );

    run_in(&project, &solo, &["bundle"])?;
    race(
        "100 problems that share a library, with no edit",
        Clock::Wall,
        &[
            ("bundle --check", &|| {
                run_in(&project, &solo, &["bundle", "--check"])
            }),
            ("test --changed", &|| {
                run_in(&project, &solo, &["test", "--changed"])
            }),
        ],
    )?;
    Ok(())
}
