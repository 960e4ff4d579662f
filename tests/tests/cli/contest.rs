//! The whole loop: `init`, `listen`, `test`, `submit`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tests::{Project, Run};

use crate::companion::{Listener, problem};
use crate::hello;

/// Gives the project a browser, a clipboard and a submit command that only write down what they get.
pub fn add_stand_ins(project: &Project) {
    let root = project.root().display();
    let log = |name| format!("printf '%s\\n' \"$@\" >> '{root}/{name}'");
    project.write_script("bin/browser", &log("opened"));
    project.write_script(
        "bin/send",
        &format!("{}\ncp \"$2\" '{root}/received'", log("sent")),
    );
    for name in ["wl-copy", "pbcopy"] {
        project.write_script(&format!("bin/{name}"), &format!("cat > '{root}/clipboard'"));
    }
}

/// `cargo-solo` in `folder`, where it finds the stand-ins and no real desktop.
pub fn solo_at_a_desk(project: &Project, folder: &Path, arguments: &str) -> Command {
    let path = format!(
        "{}:{}",
        project.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = project.command(arguments);
    command
        .current_dir(project.root().join(folder))
        .env("PATH", path);
    command
        .env("BROWSER", "browser")
        .env("WAYLAND_DISPLAY", "stand-in")
        .env_remove("WSL_DISTRO_NAME");
    command
}

fn submit(project: &Project, folder: &str, arguments: &str) -> Run {
    Run::of(&mut solo_at_a_desk(
        project,
        folder.as_ref(),
        &format!("submit {arguments}"),
    ))
}

fn receive(project: &Project, problems: &[(&str, &str)]) {
    let mut command = project.command("listen --port 0 --once");
    command.current_dir(project.path("cp"));
    let listener = Listener::of(command);
    for (title, url) in problems {
        let mut message: Value = problem(title, "", problems.len());
        message["url"] = json!(url);
        message["tests"] = json!([{"input": "4\n", "output": "8\n"}]);
        listener.post(&message);
    }
    listener.process.exits(0);
}

fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "{text}");
    project.write(path, text.replace(old, new));
}

#[test]
fn two_contests_go_from_an_empty_folder_to_the_judge() {
    let project = Project::new("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    add_stand_ins(&project);
    project.solo("init cp --offline").exits(0);

    let task = "https://atcoder.jp/contests/abc400/tasks/abc400_";
    receive(
        &project,
        &[
            ("A - Twice", &format!("{task}a")),
            ("B - Later", &format!("{task}b")),
        ],
    );
    let (source, file) = (
        "cp/contests/abc400/src/bin/a.rs",
        "cp/submissions/abc400/a.rs",
    );
    assert!(
        project
            .read(source)
            .starts_with(&format!("// A - Twice\n// {task}a\n\nuse "))
    );
    submit(&project, "cp", "a --offline")
        .exits(1)
        .prints("1 WA")
        .says("nothing was written");
    assert!(!project.exists(file) && !project.exists("opened"));

    edit(&project, source, "output!(n)", "output!(2 * n)");
    let page = "https://atcoder.jp/contests/abc400/submit?taskScreenName=abc400_a\n";
    (submit(&project, "cp", "").exits(0))
        .says("abc400/a, the problem edited last")
        .prints(&format!("submissions/abc400/a.rs\n{page}"))
        .omits("warning");
    assert_eq!(project.read("opened"), page);
    assert_eq!(project.read("clipboard"), project.read(file));

    edit(&project, source, "2 * n", "n + n");
    (project.solo_in("cp", "test a").exits(0)).omits("warning");
    assert!(project.read(file).contains("2 * n"));

    let url = "https://codeforces.com/contest/2050/problem/A?x=$(touch y);z='&w=`v`";
    receive(&project, &[("A. Twice", url)]);
    edit(
        &project,
        "cp/Cargo.toml",
        "# submit = \"oj submit",
        "submit = \"../bin/send",
    );
    edit(
        &project,
        "cp/contests/cf2050/src/bin/a.rs",
        "output!(n)",
        "output!(n << 1)",
    );
    (submit(&project, "cp", "a").exits(0))
        .says("cf2050, the contest edited last")
        .says("codeforces limit");
    let file = std::fs::canonicalize(project.path("cp/submissions/cf2050/a.rs")).unwrap();
    assert_eq!(project.read("sent"), format!("{url}\n{}\n", file.display()));
    assert!(project.read("received").contains("n << 1"));
    project.solo_in("cp", "test").exits(0).omits("abc400");
    (project.solo_in("cp/contests/cf2050", "test --all").exits(1)).says("not abc400/b");
    assert_eq!(project.read("opened"), page);
}

#[test]
fn only_a_web_page_is_opened_or_passed_on() {
    let project = hello("");
    add_stand_ins(&project);
    let settings = "tests/fixtures/app/problem.toml";
    submit(&project, "", "")
        .exits(2)
        .says("`--force` submits it untested");
    for url in ["--version", "file:///tmp/x"] {
        project.write(settings, format!("url = '{url}'"));
        submit(&project, "", "--force")
            .exits(0)
            .says("only an http or https URL is opened");
    }
    let url = "http://example.org/?a=$(b) -c;d";
    project.write(settings, format!("url = '{url}'"));
    submit(&project, "", "--force")
        .exits(0)
        .says("picks no judge");
    assert_eq!(project.read("opened"), format!("{url}\n"));

    project.write(settings, "submit = 'send {url} {file}'");
    submit(&project, "", "--force")
        .exits(2)
        .says("`submit` belongs in Cargo.toml");
    project.append("Cargo.toml", "submit = 'send {url} {file}'\n");
    project.write(settings, "url = '--version'");
    submit(&project, "", "--force")
        .exits(2)
        .says("not an http or https URL");
    assert!(!project.exists("sent"));
}

#[test]
fn force_overrules_a_case_but_not_the_size_limit_or_the_command() {
    let project = hello("submit = 'false'");
    project.write("tests/fixtures/app/1.in", "");
    project.write("tests/fixtures/app/1.out", "bye");
    submit(&project, "", "--force --max-bytes 10")
        .exits(1)
        .says("over the limit");
    assert!(!project.exists("submissions"));
    (submit(&project, "", "--force").exits(2))
        .says("is submitted untested")
        .says("the `submit` command failed");
    assert!(project.exists("submissions/app/main.rs"));
}
