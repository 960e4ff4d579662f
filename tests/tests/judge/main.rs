//! The commands that run a solution, on real processes.
#![cfg(unix)]

mod building;
mod by_hand;
mod checkers;
mod debugging;
mod drawn;
mod fixtures;
mod interactive;
mod limits;
mod passes;
mod processes;
mod scores;
mod stage;
mod stress;
mod sweeps;
mod tools;

use serde_json::Value;
use tests::{Project, Run};

use stage::Stage;

/// A solution that does what the first line of its input says.
const ACTOR: &str = include_str!("programs/actor.rs");
const CASES: &str = "tests/fixtures/app";

/// A name, an input and an answer.
type Case<'a> = (&'a str, &'a str, &'a str);

/// A project whose one binary, `app`, is `source`, which another test may have built already.
fn project(source: &str, cases: &[Case<'_>]) -> Stage {
    let stage = Stage::of(source);
    write_cases(&stage, cases);
    stage
}

/// Like [`project`], with nothing built.
fn fresh_project(source: &str, cases: &[Case<'_>]) -> Project {
    let project = Project::new("");
    project.write("src/main.rs", source);
    write_cases(&project, cases);
    project
}

fn write_cases(project: &Project, cases: &[Case<'_>]) {
    for (name, input, answer) in cases {
        project.write(&format!("{CASES}/{name}.in"), format!("{input}\n"));
        project.write(&format!("{CASES}/{name}.out"), format!("{answer}\n"));
    }
}

/// The objects that `--json` printed.
fn objects(run: &Run) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {run:?}"));
    run.stdout.lines().map(parse).collect()
}

/// Runs `test --json` with more `flags`, and expects `verdicts` such as `a=AC b=WA`.
#[track_caller]
fn judge(project: &Project, flags: &str, verdicts: &str) -> Run {
    let run = project.solo(&format!("test --json {flags}"));
    let pair = |object: &Value| {
        let [case, verdict] = ["case", "verdict"].map(|key| object[key].as_str().unwrap_or("none"));
        format!("{case}={verdict}")
    };
    let found: Vec<_> = objects(&run).iter().map(pair).collect();
    assert_eq!(
        found.join(" "),
        verdicts,
        "\n{}\n{}",
        run.stdout,
        run.stderr
    );
    run
}
