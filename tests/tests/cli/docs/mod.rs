//! The manual's examples, run as a reader would run them.

mod reference;
mod transcript;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tests::{Project, Run, workspace_root};

use crate::companion::Listener;
use crate::contest::{add_stand_ins, solo_at_a_desk};
use transcript::assert_shows;

/// A fenced block, with the last name in backticks of the line that introduces it.
struct Block {
    subject: String,
    language: String,
    text: String,
}

fn page(name: &str) -> String {
    std::fs::read_to_string(workspace_root().join(name))
        .unwrap()
        .replace("\r\n", "\n")
}

fn blocks(name: &str) -> Vec<Block> {
    let page = page(name);
    let parts: Vec<_> = page.split("\n```").collect();
    let block = |[before, fenced]: &[&str; 2]| {
        let (language, text) = fenced.split_once('\n').unwrap();
        let introduction = before.lines().last().unwrap_or_default();
        Block {
            subject: introduction
                .rsplit('`')
                .nth(1)
                .unwrap_or_default()
                .to_owned(),
            language: language.to_owned(),
            text: format!("{text}\n"),
        }
    };
    parts.as_chunks().0.iter().map(block).collect()
}

/// Follows a page from an empty folder. `listen` is sent `problem`.
fn follow(name: &str, problem: &Value) -> Project {
    let project = Project::new("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    follow_in(&project, name, problem, |_| {});
    project
}

/// Writes the page's files and runs its consoles in order. `before` gets each command first, for
/// the steps that the page only describes.
fn follow_in(project: &Project, name: &str, problem: &Value, before: impl Fn(&str)) {
    add_stand_ins(project);
    let mut folder = PathBuf::new();
    let write = |folder: &Path, path: &str, text: &str| {
        project.write(folder.join(path).to_str().unwrap(), text)
    };
    for block in blocks(name) {
        if block.language == "rust" && block.subject.ends_with(".rs") {
            write(&folder, &block.subject, &block.text);
        }
        if block.language == "toml" && block.subject.ends_with("Cargo.toml") {
            project.append(folder.join(&block.subject).to_str().unwrap(), &block.text);
        }
        let steps = block
            .text
            .split("$ ")
            .skip(1)
            .filter(|_| block.language == "console");
        for (line, shown) in steps.map(|step| step.split_once('\n').unwrap()) {
            before(line);
            match line.split_once(' ').unwrap() {
                ("cd", inner) => folder.push(inner),
                ("echo", rest) => {
                    let words = shlex::split(rest).unwrap();
                    let (text, [arrow, path]) = words.split_last_chunk().unwrap();
                    let (text, path) = (text.join(" ") + "\n", folder.join(path));
                    match arrow.as_str() {
                        ">>" => project.append(path.to_str().unwrap(), &text),
                        _ => project.write(path.to_str().unwrap(), text),
                    }
                }
                ("cargo", "solo listen &") => {
                    let mut listener =
                        Listener::of(solo_at_a_desk(project, &folder, "listen --port 0 --once"));
                    listener.post(problem);
                    listener.process.wait_for(shown.trim());
                    listener.process.exits(0);
                }
                ("cargo", arguments) if arguments.starts_with("solo ") => {
                    let mut command = solo_at_a_desk(project, &folder, arguments);
                    assert_shows(Run::of(&mut command), shown);
                }
                ("cargo", arguments) => {
                    let mut cargo = Command::new(env!("CARGO"));
                    Run::of(
                        cargo
                            .args(arguments.split(' '))
                            .current_dir(project.root().join(&folder)),
                    )
                    .exits(0);
                }
                _ => panic!("cannot run `{line}`"),
            }
        }
    }
}

fn problem(title: &str, url: &str, [input, output]: [&str; 2]) -> Value {
    json!({"name": title, "url": url, "memoryLimit": 1024, "tests": [{"input": input, "output": output}]})
}

#[test]
fn the_walk_through_works() {
    let snack = problem(
        "C - Snack",
        "https://atcoder.jp/contests/abc148/tasks/abc148_c",
        ["4 6\n", "12\n"],
    );
    let submission = follow("docs/contest.md", &snack).read("cp/submissions/abc148/c.rs");
    assert!(submission.contains("fn gcd") && !submission.contains("is_prime"));
}

#[test]
fn the_library_is_checked_as_shown() {
    let project = follow("docs/library.md", &Value::Null);
    assert!(project.exists("algo/target/solo/passed"));
}

#[test]
#[ignore = "downloads from crates.io"]
fn the_readme_transcript_is_current() {
    let square = problem(
        "A. Theatre Square",
        "https://codeforces.com/contest/1/problem/A",
        ["6 6 4\n", "4\n"],
    );
    let submission = follow("README.md", &square).read("mine/submissions/sort/main.rs");
    assert!(submission.contains("fn sorted") && submission.len() < 2000);
}

/// A package `engine` that uses this repository's library under that name too.
fn beside_the_engine(files: &str) -> Project {
    let (project, engine) = (Project::new(files), workspace_root().join("engine"));
    let dependency = format!("[dependencies]\nengine = {{ path = {engine:?} }}\n");
    let package = "package = { name = 'engine', version = '0.0.1', edition = '2024' }\n";
    project.write("Cargo.toml", format!("{package}{dependency}"));
    project
}

#[test]
fn judging_goes_as_shown() {
    let project = beside_the_engine(
        "
        //- /src/bin/sum.rs
        use engine::{input, output};

        fn main() {
            input! { pairs: [(u32, u32)] }
            for (a, b) in pairs {
                output!(a + b);
            }
        }
        ",
    );
    for (name, text) in [
        ("1.in", "1\n1 1\n"),
        ("1.out", "2\n"),
        ("2.in", "2\n1 2\n4000000000 1000000000\n"),
        ("2.out", "3\n5000000000\n"),
        ("mine.in", "1\n3 4\n"),
    ] {
        project.write(&format!("tests/fixtures/sum/{name}"), text);
    }
    project.write("big.txt", "1\n5 6\n");
    follow_in(&project, "docs/judging.md", &Value::Null, |_| {});
    assert_eq!(project.read("out.txt"), "11\n");
}

#[test]
fn a_heuristic_is_improved_as_shown() {
    let project = beside_the_engine("");
    project.write(
        "examples/tour_scorer.rs",
        page("engine/examples/tour_scorer.rs"),
    );
    for entry in workspace_root()
        .join("tests/fixtures/tour")
        .read_dir()
        .unwrap()
    {
        let name = format!(
            "tests/fixtures/tour/{}",
            entry.unwrap().file_name().display()
        );
        project.write(&name, page(&name));
    }
    let whole = page("engine/src/bin/tour.rs");
    let untangling = whole
        .lines()
        .find(|line| line.contains("untangle("))
        .unwrap();
    follow_in(&project, "docs/scores.md", &Value::Null, |command| {
        let source = match command.split(' ').nth(5) {
            Some("nearest") => whole.replace(untangling, ""),
            Some("any-start") => {
                whole.replace("nearest_neighbour(&points)", "Vec::from_iter(0..n)")
            }
            _ => whole.clone(),
        };
        project.write("src/bin/tour.rs", source);
    });
}
