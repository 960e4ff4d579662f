//! The `open` setting.

use tests::Project;

use crate::companion::{Listener, problem};
use crate::hello;

fn project(command: &str) -> Project {
    let project = hello(&format!("open = '{command}'"));
    project.write_script("editor", "printf '%s\\n' \"$@\" >> opened");
    project
}

/// The editor runs apart, so this waits for its lines.
fn opened(project: &Project, count: usize) -> Vec<String> {
    let root = std::fs::canonicalize(project.root()).unwrap();
    for _ in 0..1000 {
        if project.exists("opened") && project.read("opened").lines().count() >= count {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let text = project.read("opened").replace(root.to_str().unwrap(), "");
    text.lines().map(String::from).collect()
}

#[test]
fn new_opens_its_first_problem() {
    let project = project("./editor -r");
    project.solo("new app a b").exits(2);
    assert_eq!(opened(&project, 2), ["-r", "/src/bin/a.rs"]);

    std::fs::remove_file(project.path("editor")).unwrap();
    (project.solo("new c").exits(0)).says("cannot run the `open` command `./editor`");
    project.write("tests/fixtures/c/problem.toml", "open = 'x'");
    project
        .solo("bundle c")
        .exits(2)
        .says("`open` belongs in Cargo.toml");
}

#[test]
fn listen_opens_one_problem_of_each_click_and_no_title_becomes_code() {
    let project = project("sh -c \"./editor {file}\"");
    let mut listener = Listener::start(&project, "");
    listener.post(&problem("$(touch x); `touch y`", "A", 2));
    listener.post(&problem("Second", "B", 2));
    listener.process.wait_for("second.rs");
    assert_eq!(opened(&project, 1), ["/src/bin/touch_x_touch_y.rs"]);

    let mut alone = problem("Alone", "C", 1);
    alone["batch"]["id"] = "another".into();
    listener.post(&alone);
    assert_eq!(opened(&project, 2)[1..], ["/src/bin/alone.rs"]);
    assert!(!project.exists("x") && !project.exists("y"));
}
