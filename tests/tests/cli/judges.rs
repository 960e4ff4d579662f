//! `cargo solo judges`.

use tests::Project;

use crate::hello;

#[test]
fn the_built_in_judges_are_listed_without_a_project() {
    let project = hello("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    let run = project.solo("judges").exits(0);
    let row = run
        .stdout
        .lines()
        .find(|row| row.starts_with("codeforces"))
        .unwrap();
    let cells: Vec<_> = row.split_whitespace().collect();
    assert_eq!(
        cells,
        [
            "codeforces",
            "1.89.0",
            "2021",
            "2024",
            "65,535",
            "256MiB",
            "-",
            "2026-04"
        ]
    );
    project
        .solo("judges atcoder")
        .exits(0)
        .prints("proconio 0.5.0 +derive");
    project
        .solo("judges atcode")
        .exits(2)
        .says("did you mean `atcoder`?");
}

#[test]
#[ignore = "downloads from crates.io"]
fn a_preinstalled_crate_stays_out_only_at_a_version_that_will_do() {
    let project = hello("judges.older.crates.itertools = '0.13.0'");
    project.append("Cargo.toml", "[dependencies]\nitertools = '0.14'\n");
    let source = "use itertools::Itertools;\nfn main() { println!(\"{}\", (1..4).join(\"+\")); }";
    project.write("src/main.rs", source);
    project.write("tests/fixtures/app/1.in", "");
    project.write("tests/fixtures/app/1.out", "1+2+3");
    project
        .solo("bundle --stdout --judge atcoder")
        .exits(0)
        .omits("trait Itertools");
    project.solo("test --judge atcoder").exits(0).prints("1 AC");
    project
        .solo("bundle --stdout --judge older")
        .exits(0)
        .prints("trait Itertools");
}

#[test]
fn settings_change_and_add_judges() {
    let project = hello(
        "judges.cses.rustc = '1.90'\njudges.school = { stack = '8MiB', crates.rand = '0.9' }",
    );
    project
        .solo("judges cses")
        .exits(0)
        .prints("1.90")
        .prints("128000");
    project
        .solo("judges school")
        .exits(0)
        .prints("8MiB")
        .prints("rand 0.9.0");
    hello("judges.cses.rustc = 1.90")
        .solo("judges")
        .exits(2)
        .says("in quotes");
    hello("judges.cses.edition = 2021")
        .solo("judges")
        .exits(2)
        .says("did you mean `editions`?");
}

#[test]
fn an_older_compiler_is_mentioned_once() {
    let project = hello("judge = 'old'\njudges.old.rustc = '1.57.0'\njudges.new.rustc = '1.999.0'");
    let advice = "rustup toolchain install 1.57.0";
    project.solo("bundle --judge new").exits(0).omits("note");
    project.solo("bundle -q").exits(0).omits(advice);
    project.solo("bundle").exits(0).says(advice);
    project.solo("bundle").exits(0).omits("note");
    project.solo("bundle -v").exits(0).says("old has 1.57.0");
}

#[test]
fn a_profile_gives_its_stack_and_its_rule_for_letter_case() {
    let project = Project::new(
        r#"
        //- /src/main.rs
        fn descend(depth: u32) -> u8 {
            let frame = std::hint::black_box([0u8; 64]);
            if depth == 0 { 0 } else { std::hint::black_box(descend(depth - 1)) + std::hint::black_box(&frame)[9] }
        }
        fn main() { println!("impossible {}", descend(200_000)); }
        //- /tests/fixtures/app/1.in
        //- /tests/fixtures/app/1.out
        IMPOSSIBLE 0
        "#,
    );
    project.solo("test --judge atcoder").exits(1).prints("1 WA");
    project.solo("test --judge atcoder --ignore-case").exits(0);
    project
        .solo("test --judge atcoder --stack 8MiB")
        .exits(1)
        .prints("1 RE");
    project.solo("test --judge kattis").exits(0);
    project
        .solo("test --judge kattis --compare exact")
        .exits(1)
        .prints("1 WA");
}

#[test]
#[ignore = "downloads from crates.io"]
fn a_crate_that_the_judge_has_at_another_version_gets_a_note() {
    let project = hello("judge = 'atcoder'\n[dependencies]\nproconio = '0.6'");
    project.solo("bundle").exits(0).omits("preinstalled");
    project.write(
        "src/main.rs",
        "fn main() { proconio::input! { n: u8 } println!(\"{n}\"); }",
    );
    (project.solo("bundle").exits(0))
        .says("version 0.5.0 is preinstalled on atcoder; with `proconio = \"0.5\"`");
}
