//! Projects of cargo-compete and of CPH, judged as they are.

use serde_json::json;
use tests::{Project, Run};

const ECHO: &str =
    "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()); }";
const HASH: &str = "0123456789abcdef0123456789abcdef";

/// Each case's name and verdict.
fn verdicts(run: Run) -> String {
    let verdict = |line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str().unwrap_or("none").to_owned();
        format!("{}={}", text("case"), text("verdict"))
    };
    let all: Vec<_> = run.stdout.lines().map(verdict).collect();
    assert!(!all.is_empty(), "{}", run.stderr);
    all.join(" ")
}

#[cfg(unix)]
#[test]
fn a_cargo_compete_package_is_judged_in_place() {
    let project = Project::new(
        r#"
        //- /Cargo.toml
        [package]
        name = "abc1"
        edition = "2021"
        [package.metadata.cargo-compete.bin]
        abc1-ex = { alias = "ex", problem = "https://atcoder.jp/contests/abc1/tasks/abc1_h" }
        [[bin]]
        name = "abc1-ex"
        path = "src/bin/ex.rs"
        //- /compete.toml
        test-suite = "{{ manifest_dir }}/suites/{{ bin_alias | kebabcase }}.yml"
        //- /suites/ex.yml
        ---
        type: Batch
        timelimit: 2s 500ms
        match: Lines

        cases:
          - name: sample1
            in: |
              1 2
            out: |
              1 2
          - { name: blank, in: "1 \n", out: "1\n" }
          - { name: split, in: "1 \n2", out: "1 2", match: SplitWhitespace }
          - { name: zeros, in: 007, out: 7 }
          - name: ../float
            in: "0.1234"
            out: "0.1235"
            match: { Float: { relative_error: ~, absolute_error: 1e-3 } }
          - { name: checked, in: a, out: b, match: &checker { Checker: { shell: Bash, cmd: ./check } } }
          - { name: rejected, in: a, out: c, match: *checker }
          - { name: alone, in: a, match: *checker }
          - { name: open, in: a }

        extend:
          - { type: Text, path: "./ex", in: /in/*.txt, out: /out/*.txt }
        //- /suites/ex/in/more.txt
        5
        //- /suites/ex/out/more.txt
        5
        "#,
    );
    project.write("src/bin/ex.rs", ECHO);
    project.write_script(
        "check",
        r#"cmp "$INPUT" "$ACTUAL_OUTPUT" && { [ -z "$EXPECTED_OUTPUT" ] || grep b "$EXPECTED_OUTPUT"; }"#,
    );
    let run = project
        .solo("test ex --json")
        .exits(1)
        .says("10 cases; 2.5s");
    assert_eq!(
        verdicts(run),
        "sample1=AC blank=WA split=AC zeros=WA _float=AC checked=AC rejected=WA alone=AC open=none more=AC"
    );
    project
        .solo("bundle abc1/ex")
        .exits(0)
        .says("atcoder limit");
    (project.solo("test ex --case open --accept").exits(2))
        .says("suites/ex.yml, which is only read");
    project
        .solo("test ex --case more --save-output suites/ex/out")
        .exits(2);
    assert_eq!(project.read("suites/ex/out/more.txt"), "5\n");

    project.solo("new ex_checker").exits(0).says("checker");
    project.write("src/bin/ex_checker.rs", "fn main() {}");
    project
        .solo("test --case blank --case rejected")
        .exits(0)
        .prints("2 AC");

    project.write(
        "suites/ex.yml",
        "type: Batch\nmatch: Lines\ncases:\n- out: a",
    );
    (project.solo("test ex").exits(2)).says("suites/ex.yml:4, `in`: it is missing");
}

#[test]
fn a_cph_folder_is_judged_after_a_move_with_or_without_cargo() {
    let saved = json!({
        "name": "A. Echo",
        "url": "https://codeforces.com/contest/1/problem/A",
        "timeLimit": 1500,
        "memoryLimit": 64,
        "srcPath": "c:\\old\\A. Echo.rs",
        "tests": [
            {"id": 7, "input": "\n 1 2 \n", "output": "1 2\r\n"},
            {"id": 3, "input": "1\n2\n", "output": "1 2\n"},
            {"id": 9, "input": "", "output": ""},
        ],
    });
    let project = Project::new("");
    project.write("src/main.rs", ECHO);
    project.write(&format!("src/.cph/.main.rs_{HASH}.prob"), saved.to_string());
    let run = project.solo("test --json").exits(1).says("1.5s, 64MiB");
    assert_eq!(verdicts(run), "cph-1=AC cph-2=WA");

    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    project.write("A. Echo.rs", ECHO);
    project.write(&format!(".cph/.A. Echo.rs_{HASH}.prob"), saved.to_string());
    let run = project.solo("test 'A. Echo.rs' --json").exits(1);
    assert_eq!(verdicts(run), "cph-1=AC cph-2=WA");
    project.solo("bundle a").exits(0).says("codeforces limit");
    assert!(project.exists("submissions/A__Echo.rs"));
}
