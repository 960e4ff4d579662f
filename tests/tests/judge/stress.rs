//! `cargo solo stress`.

use std::fs;
use std::process::Command;

use tests::{Project, Run, workspace_root};

use crate::{Stage, judge, objects, project};

/// Should repeat its number, but fails from 5 on.
const FAULTY: &str = "fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!(\"{}\", line.trim().parse::<u32>().unwrap().min(4));
}";

/// Its generator prints the size.
fn faulty() -> Stage {
    let project = project(FAULTY, &[]);
    project.write("size.sh", "echo $2");
    project.write(
        "tests/fixtures/app/problem.toml",
        "generator = 'sh size.sh'\nseed = 10\ncount = 40",
    );
    project
}

/// The contents of the fixtures, in the order of their names.
fn saved(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.path("tests/fixtures/app")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !path.ends_with("problem.toml"));
    paths.sort();
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn the_first_counterexample_is_small_and_becomes_a_fixture() {
    let project = faulty();
    (project.solo("stress --reference cat --max-size 4").exits(0))
        .prints("no counterexample in 40 cases");
    (project
        .solo("stress --reference cat --max-size 4 --duration 100ms")
        .exits(0))
    .prints("from seed 10");
    (project
        .solo("stress --reference cat --count 1 -j 100")
        .exits(0))
    .prints("no counterexample in 1 case,");
    assert!(saved(&project).is_empty());

    (project.solo("stress app --reference cat").exits(1)).prints("failed at seed 23, size 5");
    assert_eq!(saved(&project), ["5\n", "5\n"]);
    judge(&project, "", "stress-23=WA");

    let again = &objects(
        &project
            .solo("stress --reference cat --jobs 3 --json")
            .exits(1),
    )[0];
    assert!(again["case"] == "stress-23" && again["seed"] == 23 && again["size"] == 5);
    assert_eq!(saved(&project).len(), 2);

    project.write("tests/fixtures/app/stress-23.in", "mine");
    project
        .solo("stress --reference cat")
        .says("stress-23-2.in");
    assert_eq!(saved(&project), ["5\n", "5\n", "mine", "5\n"]);
}

#[test]
fn a_generator_that_ignores_its_arguments_is_pointed_out() {
    let project = faulty();
    let (stress, warning) = ("stress --reference cat --max-size 4", "input was the same");
    project.solo(stress).exits(0).omits(warning);
    project.write("size.sh", "echo 3");
    project.solo(stress).exits(0).says(warning);
}

#[test]
fn a_checker_or_an_interactor_can_decide_alone() {
    let project = faulty();
    project.write("check.sh", "cmp -s $1 $2");
    project.write("talk.sh", "cat $1; read reply; grep -qx $reply $1");
    for flags in ["--checker 'sh check.sh'", "--interactor 'sh talk.sh'"] {
        project
            .solo(&format!("stress {flags}"))
            .exits(1)
            .prints("size 5");
        assert_eq!(saved(&project), ["5\n"]);
        judge(&project, flags, "stress-23=WA");
    }
}

#[test]
fn a_broken_tool_is_named_and_nothing_is_saved() {
    let project = faulty();
    project.write("crash.sh", "echo 9; echo out of cheese >&2; exit 3");
    for role in ["generator", "reference"] {
        let other = if role == "generator" {
            "--reference cat"
        } else {
            ""
        };
        (project
            .solo(&format!("stress --{role} 'sh crash.sh' {other}"))
            .exits(2))
        .says(&format!("the {role} exited with code 3 at seed 10, size 1"))
        .says("out of cheese");
    }
    let reference = "stress --reference 'sh crash.sh'";
    project.solo(reference).says("input        | 1\n");
    project
        .solo("stress --checker 'sh crash.sh'")
        .exits(2)
        .prints("FAIL");
    assert!(saved(&project).is_empty());
}

#[test]
fn with_nothing_else_the_bundle_is_held_against_the_checked_build() {
    let project = faulty();
    project.write(
        "src/main.rs",
        "fn main() { println!(\"{}\", cfg!(solo_checked)); }",
    );
    project.solo("stress").exits(1);
    assert_eq!(saved(&project), ["1\n", "true\n"]);
}

#[test]
fn with_no_reference_an_overflow_is_a_counterexample() {
    let project = faulty();
    project.write("src/main.rs", FAULTY.replace(".min(4)", " * 1_000_000_000"));
    (project.solo("stress").exits(1))
        .prints("overflows at src/main.rs:4:")
        .prints("size 5");
    project.append("tests/fixtures/app/problem.toml", "\nchecked = false");
    project.solo("stress").exits(0);
}

#[test]
fn flying_chess_without_the_kick_fails_on_a_small_board() {
    let project = Project::new("");
    let parts =
        ["src", "examples", "macros"].map(|part| workspace_root().join("engine").join(part));
    Run::of(Command::new("cp").arg("-R").args(parts).arg(project.root())).exits(0);
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml").replace("app", "engine")
            + "[dependencies]\nengine-macros.path = 'macros'\n[profile.release]\nopt-level = 0\n",
    );
    let (solver, kick) = (
        project.read("src/flying_chess.rs"),
        "if place == waiter.1 {",
    );
    assert!(solver.contains(kick), "the kick has moved");
    project.write("src/flying_chess.rs", solver.replace(kick, "if false {"));

    // Its generator and its reference are found by their names.
    let run = project.solo("stress flying_chess --seed 1 --json");
    let found = &objects(&run.exits(1))[0];
    assert_eq!(found["verdict"], "WA");
    let input = project.read(&format!(
        "tests/fixtures/flying_chess/stress-{}.in",
        found["seed"]
    ));
    let cells: u32 = input.split(' ').next().unwrap().parse().unwrap();
    assert!(cells <= 10 && input.lines().count() == 2, "{input}");
}
