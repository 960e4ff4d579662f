//! Checking a library: `test --changed`, `--require-cases` and `--summary`.

use tests::Project;

fn library() -> Project {
    Project::new(
        r#"
        //- /src/lib.rs
        pub fn one() -> u8 { 1 }
        pub fn two() -> u8 { 2 }
        pub fn is_fine() -> bool { true }
        //- /src/bin/a.rs
        fn main() { println!("{}", app::one()); }
        //- /src/bin/b.rs
        fn main() { println!("{}", app::two()); }
        //- /tests/fixtures/a/1.in
        //- /tests/fixtures/a/1.out
        1
        //- /tests/fixtures/b/1.in
        //- /tests/fixtures/b/1.out
        2
        "#,
    )
}

/// The problems that `--changed` runs.
#[track_caller]
fn rerun(project: &Project, code: i32) -> String {
    let printed = project.solo("test --changed -q").exits(code).stdout;
    let names = printed.lines().filter(|line| line.contains("; at most"));
    names.map(|line| &line[..1]).collect()
}

fn replace(project: &Project, path: &str, old: &str, new: &str) {
    project.write(path, project.read(path).replace(old, new));
}

#[test]
fn only_a_changed_bundle_case_or_rule_is_run() {
    let project = library();
    project.solo("test a").exits(0);
    project.solo("test b --case 1").exits(0);
    assert_eq!(rerun(&project, 0), "b");

    replace(&project, "src/lib.rs", "{ 2 }", "{ 1 + 1 }");
    project.write("tests/fixtures/a/1.out", "1\n");
    project.write(
        "tests/fixtures/a/problem.toml",
        "# A comment.\ntitle = 'A'\n",
    );
    assert_eq!(rerun(&project, 0), "b");

    project.append("tests/fixtures/a/problem.toml", "time-limit = 5\n");
    assert_eq!(rerun(&project, 0), "a");
    project.append("tests/fixtures/a/problem.toml", "judge = 'mine'\n");
    project.append("Cargo.toml", "[package.metadata.solo.judges.mine]\n");
    assert_eq!(rerun(&project, 0), "a");
    project.append("Cargo.toml", "env = 'T=1'\n");
    assert_eq!(rerun(&project, 0), "a");
    project.write("tests/fixtures/b/1.out", "3\n");
    assert_eq!(rerun(&project, 1), "b");
    assert_eq!(rerun(&project, 1), "b");
}

#[cfg(target_os = "linux")]
#[test]
fn all_that_a_tool_reads_counts_and_survives_a_move() {
    let project = library();
    let check =
        r#"fn main() { assert!(app::is_fine() && !std::path::Path::new("veto").exists()); }"#;
    project.write("examples/check.rs", check);
    project.write("tests/fixtures/a/problem.toml", "checker = 'check'");
    project.write("tests/fixtures/b/problem.toml", "checker = 'sh check.sh'");
    project.write("tests/fixtures/b/check.sh", "exit $(cat ../../../far/code)");
    project.write("far/code", "0");
    assert_eq!(rerun(&project, 0), "ab");

    project.append("src/lib.rs", "pub fn unused() {}\n");
    let elsewhere = tempfile::tempdir().unwrap();
    let moved = Project::at(elsewhere.path().join("moved"));
    std::fs::rename(project.root(), moved.root()).unwrap();
    assert_eq!(rerun(&moved, 0), "");
    moved.write("far/code", "00");
    assert_eq!(rerun(&moved, 0), "b");
    replace(&moved, "src/lib.rs", "true", "!false");
    assert_eq!(rerun(&moved, 0), "a");
    moved.write("tests/fixtures/a/veto", "");
    assert_eq!(rerun(&moved, 2), "a");
}

#[test]
fn what_was_not_checked_does_not_pass() {
    let project = library();
    project.append(
        "Cargo.toml",
        "[package.metadata.solo]\nsubmit = 'never-run {file}'\n",
    );
    std::fs::remove_file(project.path("tests/fixtures/b/1.out")).unwrap();
    project
        .solo("test")
        .exits(0)
        .says("skipped: nothing was checked");
    (project.solo("test --changed --require-cases --summary all.md")).exits(2);
    assert!(
        project
            .read("all.md")
            .contains("| `b` |  | **unchecked** |")
    );
    project
        .solo("submit b")
        .exits(2)
        .says("nothing was checked")
        .omits("never-run");
    project.write("tests/fixtures/b/problem.toml", "package = 'missing'");
    project.solo("test").exits(2).says("does not exist");
}

#[test]
fn a_summary_lists_every_problem_and_cases_can_be_required() {
    let project = library();
    std::fs::remove_dir_all(project.path("tests/fixtures/b")).unwrap();
    project.write(
        "tests/fixtures/a/problem.toml",
        "title = 'A | <B>'\nurl = 'https://example.org/a'",
    );
    project
        .solo("test --summary out/all.md")
        .exits(0)
        .says("skipped");
    let summary = project.read("out/all.md");
    let row = r"| `a` | [A \| &lt;B&gt;](https://example.org/a) | passed | 1 AC";
    assert!(
        summary.contains(row) && summary.contains("| `b` |  | skipped |"),
        "{summary}"
    );

    (project
        .solo("test --changed --require-cases --summary out/all.md")
        .exits(2))
    .says("error: `b` has no cases");
    let summary = project.read("out/all.md");
    assert!(
        summary.contains("| passed before | 1 AC") && summary.contains("| **error** |"),
        "{summary}"
    );
    project
        .solo("test --summary src/lib.rs")
        .exits(2)
        .says("is not a summary");
}
