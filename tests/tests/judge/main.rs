//! `cargo solo test` and `cargo solo stress`, on real processes.
#![cfg(unix)]

mod building;
mod checkers;
mod fixtures;
mod interactive;
mod limits;
mod processes;
mod stress;

use serde_json::Value;
use tests::{Project, Run};

/// A solution that does what the first line of its input says.
const ACTOR: &str = include_str!("programs/actor.rs");

/// A project whose one binary, `app`, is `source`. Each case is a name, an input and an answer.
fn project(source: &str, cases: &[(&str, &str, &str)]) -> Project {
    let project = Project::new("");
    project.write("src/main.rs", source);
    for (name, input, answer) in cases {
        project.write(
            &format!("tests/fixtures/app/{name}.in"),
            format!("{input}\n"),
        );
        project.write(
            &format!("tests/fixtures/app/{name}.out"),
            format!("{answer}\n"),
        );
    }
    project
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
