//! Any mix of the ways to read and to print uses one stream each way, whatever the back ends.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use fastrand::Rng;
use tests::{Project, Run};

use crate::build::{Submission, with_engine};

const LIBRARY: &str = r#"
pub fn say(text: &str) { println!("{text}") }
#[macro_export]
macro_rules! say { ($text:expr) => { println!("{}", $text) } }
pub fn read_line() -> String {
    std::io::stdin().lines().next().unwrap().unwrap()
}
"#;

/// The mixer's letters that need no feature.
const READS: &str = "iwLrlnt";
const PRINTS: &str = "ophymwft";

fn mixer() -> Project {
    let features = "[features]\nstdin = []\nstdout = []\nthreads = []";
    let project = with_engine(&format!("library.path = 'library'\n{features}"));
    let manifest = "[package]\nname = 'library'\nedition = '2021'\n";
    project.write("library/Cargo.toml", manifest);
    project.write("library/src/lib.rs", LIBRARY);
    project.write("src/main.rs", include_str!("programs/mixer.rs"));
    project
}

/// The mixer as a submission, which must have just these `modules` of the back ends.
fn bundled(feature: &str, modules: [&str; 2]) -> Submission {
    let arguments = format!("bundle app --stdout --no-verify --features '{feature}'");
    let source = mixer().solo(&arguments).exits(0).omits("warning:").stdout;
    let (reading, printing) = source.split_once("pub mod stdout {").unwrap();
    for (code, wanted) in [reading, printing].into_iter().zip(modules) {
        let has = |name: &&str| code.contains(&format!("mod {name} {{"));
        assert_eq!(
            ["plain", "awaited", "tuned"].into_iter().find(has),
            Some(wanted)
        );
    }
    Submission::of_text(&source)
}

/// A line of input, the steps that read all of it, and what std's own functions make of each.
fn random_line(random: &mut Rng, reads: &str, prints: &str) -> (String, String, String) {
    let numbers = (0..random.usize(1..6)).map(|_| random.i64(..) >> random.u32(..64));
    let line = Vec::from_iter(numbers.map(|number| number.to_string())).join(" ");
    let (mut plan, mut printed, mut rest) = (String::new(), String::new(), line.as_str());
    while !rest.is_empty() {
        let ways = [reads, prints].map(|ways| random.choice(ways.as_bytes()).unwrap());
        plan.extend(ways.map(|&way| char::from(way)));
        let split = rest.split_once(' ').filter(|_| !b"Lls".contains(ways[0]));
        let (taken, after) = split.unwrap_or((rest, ""));
        printed += &format!("{taken}\n");
        rest = after;
    }
    (line + ["\n", "\r\n"][random.usize(..2)], plan, printed)
}

fn check(command: impl Fn() -> Command, reads: &str, prints: &str) {
    let files = Project::new("");
    for (seed, (ending, code)) in [("", 0), ("!p", 101), ("!e", 3)].into_iter().enumerate() {
        let mut random = Rng::with_seed(seed as u64);
        let lines = (0..1200).map(|_| random_line(&mut random, reads, prints));
        let (input, plan, expected): (String, String, String) = lines.collect();
        files.write("in", input);
        let input = File::open(files.path("in")).unwrap();
        let printed = Run::of(command().arg(plan + ending).stdin(input))
            .exits(code)
            .stdout;
        let mut pairs = printed.lines().zip(expected.lines()).enumerate();
        assert_eq!(
            pairs.find(|(_, (one, other))| one != other),
            None,
            "seed {seed}"
        );
        assert_eq!(printed.len(), expected.len());
    }
    converse(command(), reads, prints);
}

/// Sends each line only once all of the last has come back.
fn converse(mut command: Command, reads: &str, prints: &str) {
    let mut random = Rng::with_seed(7);
    let lines = Vec::from_iter((0..100).map(|_| random_line(&mut random, reads, prints)));
    command.arg(String::from_iter(
        lines.iter().map(|(_, plan, _)| plan.as_str()),
    ));
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let (sender, answers) = std::sync::mpsc::channel();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines();
    std::thread::spawn(move || printed.try_for_each(|line| sender.send(line.unwrap())));
    for (line, _, expected) in &lines {
        questions.write_all(line.as_bytes()).unwrap();
        for expected in expected.lines() {
            let answer = answers.recv_timeout(crate::outcome::PATIENCE);
            assert_eq!(answer.as_deref(), Ok(expected));
        }
    }
    assert!(child.wait().unwrap().success());
}

/// Threads that run at once read each token once, and tear no line.
fn check_crowd(mut command: Command) {
    const EACH: u32 = 5000;
    let files = Project::new("");
    files.write(
        "in",
        String::from_iter((0..3 * EACH).map(|n| format!("{n} "))),
    );
    let input = File::open(files.path("in")).unwrap();
    let printed = Run::of(command.arg(EACH.to_string()).stdin(input))
        .exits(0)
        .stdout;
    let mut lines = Vec::from_iter(printed.lines());
    lines.sort_by_key(|line| (line.len(), *line));
    assert!(
        lines
            .into_iter()
            .eq((0..3 * EACH).map(|n| format!("{n} {n} .")))
    );
}

#[test]
fn the_engine_and_println_share_the_tuned_back_ends() {
    let submission = bundled("", ["tuned", "tuned"]);
    check(|| submission.command(), READS, PRINTS);
}

#[test]
fn stds_handle_may_read_too() {
    let submission = bundled("stdin", ["plain", "awaited"]);
    check(|| submission.command(), &format!("{READS}sbu"), PRINTS);
}

#[test]
fn stds_handle_may_print_too() {
    let submission = bundled("stdout", ["tuned", "plain"]);
    check(|| submission.command(), READS, &format!("{PRINTS}sq"));
}

#[test]
fn threads_may_run_at_once() {
    let submission = bundled("threads", ["plain", "awaited"]);
    check(|| submission.command(), READS, PRINTS);
    check_crowd(submission.command());
}

#[test]
fn all_of_it_holds_under_cargo() {
    let project = mixer();
    let build = "build --quiet --all-features --target-dir built";
    Run::of(&mut project.program(env!("CARGO"), build)).exits(0);
    let command = || Command::new(project.path("built/debug/app"));
    check(command, &format!("{READS}sbu"), &format!("{PRINTS}sq"));
    check_crowd(command());
}
