//! What is compiled, and when.

use std::fs;
use std::process::Stdio;

use tests::Run;

use crate::{fresh_project, judge};

fn printing(number: u32) -> String {
    format!("fn main() {{ println!(\"{number}\"); }}")
}

#[test]
fn the_cache_spares_work_but_is_never_stale() {
    let project = fresh_project(&printing(1), &[("1", "", "1")]);
    let spawn = |_| {
        let mut command = project.command("test");
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for concurrent in [0; 3].map(spawn) {
        Run::from(concurrent.wait_with_output().unwrap()).exits(0);
    }
    judge(&project, "", "1=AC").omits("Compiling");

    let mut entries = fs::read_dir(project.path("target/solo/executables")).unwrap();
    let entry = entries.next().unwrap().unwrap().path();
    let sound = fs::read(&entry).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for damaged in [&flipped, &sound[..sound.len() / 2]] {
        fs::write(&entry, damaged).unwrap();
        judge(&project, "", "1=AC").says("Compiling");
    }
    project.write("src/main.rs", printing(2));
    judge(&project, "", "1=WA");
}

#[test]
fn only_a_brief_and_clean_run_is_left_to_the_incremental_build() {
    let source = |body: &str| format!("fn main() {{ {body}; println!(\"{{}}\", app::one()); }}");
    let project = fresh_project(&source(""), &[("1", "", "1")]);
    project.write(
        "src/lib.rs",
        "pub fn one() -> u8 { 1 }\npub fn fail() { panic!() }",
    );
    let judges_build = project.path("target/solo/executables");
    judge(&project, "", "1=AC").says("Compiling");
    assert!(!judges_build.exists());

    project.write("src/main.rs", source("app::fail()"));
    (project.solo("test").exits(1)).prints("src/lib.rs:2:");
    fs::remove_dir_all(&judges_build).unwrap();
    project.write("src/main.rs", source("()"));
    judge(&project, "", "1=AC");
    // After a crash, the next run does not try the incremental build first.
    fs::remove_dir_all(&judges_build).unwrap();

    let slow = "(0..100_000_000).for_each(|n| _ = std::hint::black_box(n))";
    project.write("src/main.rs", source(slow));
    judge(&project, "", "1=AC");
    assert!(judges_build.exists());
}

#[test]
fn the_judges_cfgs_and_size_limit_apply() {
    let source = "fn main() { println!(\"{}\", cfg!(ONLINE_JUDGE)); }";
    let project = fresh_project(source, &[("1", "", "true")]);
    judge(&project, "", "1=WA");
    judge(&project, "--judge codeforces", "1=AC");
    judge(&project, "--max-bytes 20", "")
        .exits(1)
        .says("over the limit");
}

#[test]
fn debug_finds_an_overflow_at_the_users_own_line() {
    let source = "fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!(\"{}\", line.trim().parse::<u8>().unwrap() + 100);
    }";
    let project = fresh_project(source, &[("1", "200", "300")]);
    judge(&project, "", "1=WA");
    (project.solo("test --debug").exits(1))
        .prints("RE   1")
        .prints("src/main.rs:4:")
        .prints("attempt to add with overflow");
}

#[test]
fn a_broken_or_unstarted_problem_stops_no_other() {
    let project = fresh_project(&printing(1), &[("1", "", "1")]);
    project.write("src/bin/unstarted.rs", printing(2));
    judge(&project, "", "1=AC")
        .exits(0)
        .says("skipped: `unstarted` has no cases");
    judge(&project, "app unstarted", "1=AC").exits(2);
    project.write("src/bin/abc.rs", "\n\nfn main() { let _: u8 = \"text\"; }");
    project.write("tests/fixtures/abc/1.in", "");
    judge(&project, "", "1=AC")
        .exits(2)
        .says("src/bin/abc.rs:3");
    judge(&project, "app abc unstarted", "1=AC")
        .says("1 of 2 problems passed; not abc; others could not be judged");
}
