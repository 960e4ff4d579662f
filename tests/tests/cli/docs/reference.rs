//! The manual's lists and links, against the product and against each other.

use std::collections::BTreeSet;
use std::fs;

use tests::workspace_root;

use super::{blocks, page};
use crate::hello;

/// The manual's pages, by their paths from the root.
fn pages() -> Vec<String> {
    let entries = fs::read_dir(workspace_root().join("docs")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name());
    names
        .map(|name| format!("docs/{}", name.display()))
        .collect()
}

fn flags_in(text: &str) -> BTreeSet<String> {
    let words = text.split(|letter: char| letter != '-' && !letter.is_alphabetic());
    let is_a_flag = |word: &&str| {
        (word.strip_prefix("--")).is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    words.filter(is_a_flag).map(String::from).collect()
}

#[test]
fn the_table_of_judges_is_current() {
    let table = hello("").solo("judges").exits(0).stdout;
    let shown = &blocks("docs/judges.md")[0].text;
    assert_eq!(*shown, format!("$ cargo solo judges\n{table}"));
}

#[test]
fn the_flags_of_the_manual_are_those_of_the_commands() {
    let project = hello("");
    let help = |command: &str| project.solo(&format!("{command} --help")).exits(0).stdout;
    let overview = help("");
    let listed = overview.split_once("Commands:\n").unwrap().1.lines();
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let helps = commands.filter(|command| *command != "help").map(help);
    let real = flags_in(&helps.collect::<String>());

    let manual: String = pages().iter().map(|name| page(name)).collect();
    assert_eq!(Vec::from_iter(real.difference(&flags_in(&manual))), [""; 0]);
    // Elsewhere in the manual, a flag may be another program's.
    let tables = ["commands", "judging", "stress", "library"]
        .map(|name| page(&format!("docs/{name}.md")))
        .concat();
    let rows = tables.lines().filter(|line| line.starts_with("| `-"));
    let explained: String = rows.filter_map(|row| row.split('|').nth(1)).collect();
    assert_eq!(
        Vec::from_iter(flags_in(&explained).difference(&real)),
        [""; 0]
    );
}

#[test]
fn every_setting_has_a_row() {
    for (setting, name) in [
        ("zzz = 1", "docs/commands.md"),
        ("judges.cses.zzz = 1", "docs/judges.md"),
    ] {
        let (error, page) = (hello(setting).solo("judges").exits(2).stderr, page(name));
        let heads: String = page
            .lines()
            .filter_map(|row| row.split('|').nth(1))
            .collect();
        let (_, keys) = error.split_once("the known keys are ").unwrap();
        for key in keys.trim().split(", ") {
            assert!(heads.contains(&format!("`{key}`")), "{key} in {name}");
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        words.replace(
            |letter: char| letter != '-' && !letter.is_alphanumeric(),
            "",
        )
    };
    let others = [
        "README.md",
        "CONTRIBUTING.md",
        "CHANGELOG.md",
        "tests/README.md",
    ];
    for name in pages().into_iter().chain(others.map(String::from)) {
        let (text, own) = (page(&name), workspace_root().join(&name));
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() {
                own.clone()
            } else {
                own.with_file_name(file)
            };
            let target = fs::read_to_string(path).unwrap_or_else(|_| panic!("{link} in {name}"));
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            let is_there = section.is_empty() || headings.any(|heading| anchor(heading) == section);
            assert!(is_there, "{link} in {name}");
        }
    }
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
