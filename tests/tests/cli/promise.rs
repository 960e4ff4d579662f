//! What `submit` stops for, what a failure says of itself, and tools that are found by name.

use tests::Project;

const SOURCE: &str = "contests/c/src/bin/a.rs";
const CASES: &str = "contests/c/cases/a";

/// A workspace from `init` with the problem `c/a`, whose `submit` copies the file to `sent.rs`.
fn contest() -> Project {
    let project = Project::new("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    project.solo("init --offline").exits(0);
    project.solo("new c/a").exits(0);
    project.append(
        "Cargo.toml",
        "\nsubmit = 'cp {file} sent.rs'\nsearch = 'off'\n",
    );
    project
}

/// `code` starts on line 2.
fn solve(project: &Project, code: &str, [input, answer]: [&str; 2]) {
    project.write(
        SOURCE,
        format!("use engine::{{input, marker::*, output}};\n{code}\n"),
    );
    project.write(&format!("{CASES}/1.in"), input);
    project.write(&format!("{CASES}/1.out"), answer);
}

#[test]
fn submit_stops_for_what_the_judge_would_not_accept() {
    let project = contest();
    let early_return = "fn solve() { input! { n: usize } if n == 1 { return output!(0); } \
        input! { a: [u32; n] } output!(a[0]); }\n\
        fn main() { input! { t: usize } for _ in 0..t { solve() } }";
    for (code, case, objection) in [
        (
            "fn main() { input! { a: [i32; 2] } output!(a.iter().sum::<i32>() & 1); }",
            ["2000000000 2000000000", "0"],
            format!("overflows at {SOURCE}:2:"),
        ),
        (
            "fn main() { input! { n: u32 } output!(dbg!(n)); }",
            ["3", "3"],
            format!("the `dbg!` at {SOURCE}:2:"),
        ),
        (
            early_return,
            ["2\n2\n3 4\n1\n9\n", "3\n0\n"],
            "never reads line 5 of case 1".into(),
        ),
        (
            "fn main() { input! { p: with Permutation(2) } output!(p.len()); }",
            ["1 1", "2"],
            format!("copied wrongly\n{SOURCE}:2: `p`"),
        ),
    ] {
        solve(&project, code, case);
        project
            .solo("submit a")
            .exits(1)
            .prints("1 AC")
            .says(&objection);
        assert!(!project.exists("sent.rs") && !project.exists("submissions/c/a.rs"));
    }
    project.solo("submit a --force").exits(0).omits("Testing");
    assert!(project.exists("sent.rs"));
}

#[test]
fn submit_lets_through_what_only_looks_wrong() {
    let project = contest();
    let enough = "fn main() { input! { n: usize } for _ in 0..n { input! { x: i32 } \
        if x < 0 { return output!(x); } if cfg!(debug_assertions) { dbg!(x); } } }";
    solve(&project, enough, ["4\n1\n2\n-3\n4\n", "-3"]);
    (project.solo("submit a").exits(0))
        .says("unread from line 5 on")
        .says("Checked overflow on 1 case, dbg!");

    solve(
        &project,
        "fn main() { input! { n: u8 } output!(n * 16); }",
        ["17", "16"],
    );
    project.append(&format!("{CASES}/problem.toml"), "checked = false\n");
    project
        .solo("submit a")
        .exits(0)
        .says("not overflow (`checked = false`)");
}

#[test]
fn a_std_item_that_the_judge_lacks_is_named() {
    let project = crate::hello(
        "submit = 'true'\njudge = 'old'\njudges.old = { rustc = '1.83.9', editions = ['2021'] }",
    );
    project.write("tests/fixtures/app/1.in", "");
    project.write("tests/fixtures/app/1.out", "4");
    let call = "fn main() {\n    println!(\"{}\", 17_u64.isqrt());\n}\n";
    project.write("src/main.rs", call);
    (project.solo("submit").exits(1)).says("src/main.rs:2:27: `isqrt` came with 1.84.0");

    // That compiler would take this one.
    let own =
        "trait Root { fn isqrt(self) -> u64; }\nimpl Root for u64 { fn isqrt(self) -> u64 { 4 } }";
    project.append("src/main.rs", own);
    project.solo("submit").exits(0).says("std of rustc 1.83.9");
}

#[test]
fn a_failure_shows_its_test_and_its_line() {
    let project = contest();
    let code = "fn main() { input! { t: usize } for _ in 0..t {\n\
        input! { n: usize, a: [i32; n] } output!(a[0] * a[1]); } }";
    let easy = "2\n1 1\n".repeat(20);
    let case = [
        format!("21\n{easy}2\n99999 88888\n"),
        "1\n".repeat(20) + "8888711112\n",
    ];
    solve(&project, code, [&case[0], &case[1]]);
    (project.solo("test a").exits(1))
        .prints("test 21      | 2\n               | 99999 88888\n")
        .prints(&format!("it overflows at {SOURCE}:3:"));

    project.write(
        &format!("{CASES}/1.in"),
        format!("22\n{easy}1\n7\n2\n1 1\n"),
    );
    (project.solo("test a").exits(1))
        .prints(&format!("panicked at {SOURCE}:3:"))
        .prints("test 21      | 1\n               | 7\n");
    (project
        .solo(&format!("run a --input {CASES}/1.in"))
        .exits(1))
    .says(&format!("{SOURCE}:3:"));
}

#[test]
fn each_new_tool_compiles_and_is_found() {
    let project = contest();
    let code = "fn main() { input! { n: usize in 1..=99, a: [u32 in 1..=99; n] } output!(a[0]); }";
    solve(&project, code, ["1\n7\n", "8"]);
    (project
        .solo("new a_reference a_generator a_checker")
        .exits(0))
    .says("a_checker.rs, the checker of c/a");
    assert!(!project.exists("contests/c/cases/a_checker"));
    project
        .solo("new a_checker")
        .exits(2)
        .says("has its checker already");
    (project.solo("test").exits(1))
        .says("the checker a_checker")
        .prints("it differs from the answer");
    (project.solo("stress a").exits(2))
        .says("the generator a_generator")
        .says("not yet implemented");

    project.solo("new b b_interactor a_scorer").exits(0);
    project.write("contests/c/src/bin/b.rs", "fn main() { println!(\"! 7\") }");
    project.write("contests/c/cases/b/1.in", "7");
    project.solo("test b").exits(0).prints("1 AC");
    project.solo("bundle a_scorer --stdout").exits(0);
}

#[test]
fn another_solution_is_judged_in_the_place_of_ours() {
    let project = crate::hello("");
    project.write("tests/fixtures/app/1.in", "hi\n");
    project.write("tests/fixtures/app/1.out", "hi\n");
    project.write("theirs.rs", "fn main() { println!(\"ho\") }");
    project.write("echo.sh", "cat");
    project
        .solo("test --solution theirs.rs")
        .exits(1)
        .prints("found `ho`");
    project
        .solo("test --solution 'sh echo.sh'")
        .exits(0)
        .prints("1 AC");
    project
        .solo("run --solution theirs.rs")
        .exits(0)
        .prints("ho");
    project
        .solo("submit --solution theirs.rs")
        .exits(2)
        .says("unexpected argument");
}
