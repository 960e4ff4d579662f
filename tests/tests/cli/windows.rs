//! The whole loop as Windows programs. `.ci/run windows_loop` sets up Wine and runs this.

use std::process::Command;

use serde_json::json;
use tests::{Background, Project, Run};

use crate::companion::{Listener, problem};
use crate::cph_submit::{PORT_VARIABLE, free_port, take};

const SOURCE: &str = "contests/cf1/src/bin/a.rs";

fn solo(project: &Project, arguments: &str) -> Command {
    let runner = std::env::var("WINDOWS_RUNNER").expect("it names what runs a Windows program");
    project.program(runner, &format!("cargo.exe solo {arguments}"))
}

fn program(body: &str) -> String {
    format!("use engine::{{input, output}};\r\n\r\nfn main() {{\r\n    {body}\r\n}}\r\n")
}

#[test]
#[ignore = "needs Wine and a toolchain for it"]
fn a_contest_goes_from_init_to_submit() {
    let outer = Project::new("");
    std::fs::remove_file(outer.path("Cargo.toml")).unwrap();
    Run::of(&mut solo(&outer, "init 'my contests'")).exits(0);
    let project = Project::at(outer.path("my contests"));
    let run = |arguments: &str| Run::of(&mut solo(&project, arguments));
    project.append("Cargo.toml", "submit-through = 'cph-submit'\n");

    let listener = Listener::of(solo(&project, "listen --port 0 --once"));
    let mut problems = [problem("A. 二倍", "A", 2), problem("B. Guess", "B", 2)];
    problems[0]["tests"] = json!([{"input": "4\n", "output": "8\n"}]);
    problems[0]["timeLimit"] = 2000.into();
    problems[1]["interactive"] = true.into();
    problems.iter().for_each(|problem| listener.post(problem));
    listener.process.exits(0);
    run("test a").exits(1).prints("1 WA");

    // Wine tells one process nothing of another's CPU time, so it is the clock that gives TLE.
    // It tells the memory only of a process that still runs.
    project.write(
        SOURCE,
        program(
            "input! { n: usize }
            let hoard = std::hint::black_box(vec![1u8; if n == 1 { 300 << 20 } else { 1 }]);
            if n < 3 { std::thread::sleep(std::time::Duration::from_secs(600)) }
            assert!(n != 3);
            output!(if n < 7 { 2 * n } else { hoard.len() });",
        ),
    );
    for (name, input) in [("memory", 1), ("time", 2), ("crash", 3)] {
        project.write(&format!("odd/{name}.in"), format!("{input}\r\n"));
    }
    (run("test a --fixtures odd").exits(1))
        .prints("MLE  memory")
        .prints("TLE  time")
        .prints("RE   crash")
        .prints("a.rs:7");

    let tool = |name, body| project.write(&SOURCE.replace("a.rs", name), program(body));
    tool("a_generator.rs", "output!(7);");
    tool("a_reference.rs", "input! { n: usize } output!(n + n);");
    run("stress a --count 3").exits(1).prints("WA");
    project.write(SOURCE, program("input! { n: usize } output!(2 * n);"));
    run("test a").exits(0).prints("2 AC");

    tool("b.rs", "output!(\"?\"); input! { n: u8 } output!(n + 1);");
    tool(
        "judge.rs",
        "input! { _ask: String } output!(5); input! { n: u8 } assert_eq!(n, 6);",
    );
    project.write("contests/cf1/cases/b/1.in", "");
    run("test b --interactor judge").exits(0).prints("1 AC");

    let (port, mut command) = (free_port(), solo(&project, "submit a"));
    command.env(PORT_VARIABLE, port.to_string());
    let mut process = Background::start(command);
    process.wait_for("Offering");
    assert_eq!(
        take(port)["sourceCode"],
        project.read("submissions/cf1/a.rs")
    );
    process.exits(0);
}
