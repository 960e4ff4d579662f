//! Checkers in both protocols.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::{ACTOR, judge, project};

#[test]
fn a_testlib_checkers_own_failure_is_no_wrong_answer() {
    // The answer file is the checker's script.
    let cases = [
        ("1-accept", "say 7", "grep -q say $1 && grep -qx 7 $2"),
        ("2-reject", "say 7", "echo too small >&2; exit 1"),
        ("3-format", "say 7", "exit 2"),
        ("4-fail", "say 7", "exit 3"),
        ("5-panic", "say 7", "exit 101"),
        ("6-signal", "say 7", "kill -9 $$"),
        (
            "7-python",
            "say 7",
            "echo '  File \"check.py\", line 1' >&2; exit 1",
        ),
        ("7-syntax", "say 7", "if then"),
        ("8-hang", "say 7", "sleep 600"),
        ("9-crash", "exit 1", "exit 0"),
    ];
    let project = project(ACTOR, &cases);
    project.write("check.sh", ". $3");
    let verdicts = "1-accept=AC 2-reject=WA 3-format=WA 4-fail=FAIL 5-panic=FAIL 6-signal=FAIL \
        7-python=FAIL 7-syntax=FAIL 8-hang=FAIL 9-crash=RE";
    (judge(
        &project,
        "--checker 'sh check.sh' --time-limit 500ms",
        verdicts,
    ))
    .prints("too small")
    .exits(2);
}

#[test]
fn a_checker_that_cannot_run_is_one_error_with_its_cause() {
    let project = project(ACTOR, &[("1", "say 7", "7"), ("2", "say 7", "7")]);
    project.write("check.sh", "exit 0");
    project.write("crlf.sh", "#!/bin/sh\r\nexit 0\r\n");
    fs::set_permissions(project.path("crlf.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    for (checker, cause) in [
        ("sh chek.sh", "there is no file chek.sh"),
        ("sh -e chek.sh", "there is no file chek.sh"),
        ("no-such-checker", "neither a binary or example"),
        ("./check.sh", "Put a script's interpreter before it"),
        ("./crlf.sh", "ends in CRLF"),
        ("sh check.sh > log", "`>` needs a shell"),
    ] {
        let run = judge(&project, &format!("--checker '{checker}'"), "").exits(2);
        assert_eq!(run.stderr.matches(cause).count(), 1, "{run:?}");
    }
    let quoted = r#"--checker 'sh -c "true && . ./check.sh"'"#;
    judge(&project, quoted, "1=AC 2=AC").omits("warning");
    judge(&project, "--checker true --ignore-case", "1=AC 2=AC").says("have no effect");
}

#[test]
fn a_kattis_validator_reads_the_output_and_exits_with_42() {
    let cases = [
        ("1", "say 7", "grep -q say $1 && grep -qx 7 && exit 42"),
        (
            "2",
            "say 7",
            "echo too small > ${3}judgemessage.txt; exit 43",
        ),
        ("3", "say 7", "exit 0"),
    ];
    let project = project(ACTOR, &cases);
    project.write("tests/fixtures/app/check.sh", ". $2");
    let settings = "checker = 'sh check.sh'\nprotocol = 'kattis'";
    project.write("tests/fixtures/app/problem.toml", settings);
    let run = judge(&project, "", "1=AC 2=WA 3=FAIL");
    assert_eq!(run.stdout.matches("too small").count(), 1);
}

#[test]
fn a_binary_of_the_project_can_check_and_is_then_no_problem() {
    let project = project(ACTOR, &[("even", "say 4", "2"), ("odd", "say 5", "2")]);
    let checker = "fn main() {
        let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        std::process::exit(output.trim().parse::<i32>().unwrap() % 2);
    }";
    project.write("src/bin/is_even.rs", checker);
    project.write("tests/fixtures/app/problem.toml", "checker = 'is-even'");
    project.write("tests/fixtures/app/unanswered.in", "say 6\n");
    judge(&project, "", "even=AC odd=WA unanswered=AC").omits("`is_even` has no cases");
}
