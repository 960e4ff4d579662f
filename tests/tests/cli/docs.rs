//! The manual's examples, run as a reader would run them.

use std::path::{Path, PathBuf};
use std::process::Command;

use tests::{Project, Run, workspace_root};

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
/// print the lines shown, apart from figures and spacing.
fn follow(name: &str) -> Project {
    let project = Project::new("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    let mut folder = PathBuf::new();
    let write = |folder: &Path, path: &str, text: &str| {
        project.write(folder.join(path).to_str().unwrap(), text)
    };
    for block in blocks(name) {
        if block.language == "rust" && block.subject.ends_with(".rs") {
            write(&folder, &block.subject, &block.text);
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
                    let (text, path) = rest.split_once(" > ").unwrap();
                    write(&folder, path, &format!("{text}\n"));
                }
                ("cargo", arguments) if arguments.starts_with("solo ") => {
                    assert_shows(
                        &project
                            .solo_in(folder.to_str().unwrap(), arguments)
                            .exits(0),
                        shown,
                    );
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

#[test]
fn the_walk_through_works() {
    let submission = follow("docs/contest.md").read("contest/submissions/lcm/main.rs");
    assert!(submission.contains("fn gcd") && !submission.contains("is_prime"));
}

#[test]
#[ignore = "downloads from crates.io"]
fn the_readme_transcript_is_current() {
    let submission = follow("README.md").read("contest/submissions/sort/main.rs");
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
    let manual = ["commands", "judging", "scores"]
        .map(|name| page(&format!("docs/{name}.md")))
        .concat();
    let project = hello("");
    for command in [
        "bundle", "test", "run", "case", "stress", "scores", "explain", "new", "listen",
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
