//! The manual's examples, run as a reader would run them.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tests::{Project, Run, workspace_root};

use crate::companion::Listener;
use crate::contest::{add_stand_ins, solo_at_a_desk};
use crate::hello;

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

/// Writes the page's Rust files and runs its consoles in order. Each command must succeed and
/// print the lines shown, apart from figures and spacing. `listen` is sent `problem`.
fn follow(name: &str, problem: &Value) -> Project {
    let project = Project::new("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    add_stand_ins(&project);
    let mut folder = PathBuf::new();
    let write = |folder: &Path, path: &str, text: &str| {
        project.write(folder.join(path).to_str().unwrap(), text)
    };
    for block in blocks(name) {
        if block.language == "rust" && block.subject.ends_with(".rs") {
            write(&folder, &block.subject, &block.text);
        }
        if block.language == "toml" {
            project.append(folder.join(&block.subject).to_str().unwrap(), &block.text);
        }
        let steps = block
            .text
            .split("$ ")
            .skip(1)
            .filter(|_| block.language == "console");
        for (line, shown) in steps.map(|step| step.split_once('\n').unwrap()) {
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
                        Listener::of(solo_at_a_desk(&project, &folder, "listen --port 0 --once"));
                    listener.post(problem);
                    listener.process.wait_for(shown.trim());
                    listener.process.exits(0);
                }
                ("cargo", arguments) if arguments.starts_with("solo ") => {
                    let mut command = solo_at_a_desk(&project, &folder, arguments);
                    assert_shows(&Run::of(&mut command).exits(0), shown);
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
    project
}

#[track_caller]
fn assert_shows(run: &Run, shown: &str) {
    let words = |text: &str| {
        text.chars()
            .filter(|letter| letter.is_alphabetic())
            .collect::<String>()
    };
    let printed: Vec<_> = run
        .stdout
        .lines()
        .chain(run.stderr.lines())
        .map(words)
        .collect();
    // Notes depend on the toolchains that are installed.
    for line in shown.lines().filter(|line| !line.starts_with("note:")) {
        assert!(
            printed.contains(&words(line)),
            "{line:?} is not in:\n{}{}",
            run.stderr,
            run.stdout
        );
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
    let melon = problem(
        "A. Watermelon",
        "https://codeforces.com/contest/4/problem/A",
        ["8\n", "YES\n"],
    );
    let submission = follow("README.md", &melon).read("mine/submissions/sort/main.rs");
    assert!(submission.contains("fn sorted") && submission.len() < 2000);
}

#[test]
fn the_table_of_judges_is_current() {
    let table = hello("").solo("judges").exits(0).stdout;
    assert!(page("docs/judges.md").contains(&table), "{table}");
}

#[test]
fn the_example_settings_are_accepted() {
    let pages = ["docs/commands.md", "docs/judges.md"]
        .into_iter()
        .flat_map(blocks);
    let examples: Vec<_> = pages.filter(|block| block.language == "toml").collect();
    assert!(!examples.is_empty());
    for example in examples {
        let project = hello("");
        match example.text.contains(".metadata.solo") {
            true => project.append("Cargo.toml", &example.text),
            false => project.write(&example.subject, &example.text),
        }
        project.solo("bundle app --stdout --no-verify").exits(0);
    }
}

#[test]
fn every_flag_and_setting_is_documented() {
    let manual = ["commands", "judging", "scores", "library"]
        .map(|name| page(&format!("docs/{name}.md")))
        .concat();
    let project = hello("");
    for command in [
        "bundle", "test", "run", "case", "stress", "scores", "explain", "new", "listen", "init",
        "submit",
    ] {
        let help = project.solo(&format!("{command} --help")).exits(0).stdout;
        let words = help.split(|letter: char| letter != '-' && !letter.is_alphabetic());
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(flag), "{command} {flag}");
        }
    }
    for (setting, name) in [
        ("zzz = 1", "docs/commands.md"),
        ("judges.cses.zzz = 1", "docs/judges.md"),
    ] {
        let error = hello(setting).solo("judges").exits(2).stderr;
        let (_, keys) = error.split_once("the known keys are ").unwrap();
        for key in keys.trim().split(", ") {
            assert!(page(name).contains(&format!("`{key}`")), "{key} in {name}");
        }
    }
}
