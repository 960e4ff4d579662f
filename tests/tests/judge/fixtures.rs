//! Finding, reading and comparing cases, and showing what differs.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use tests::Run;

use crate::{ACTOR, judge, project};

#[test]
fn any_layout_and_encoding_gives_the_same_verdict() {
    let project = project(ACTOR, &[]);
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let clean = b"copy\n1 2\n3\n".to_vec();
    for (input, answer, saved) in [
        ("x.in", "x.ans", clean.clone()),
        ("10", "10.a", b"copy\r\n1 2\r\n3\r\n".to_vec()),
        ("9", "9.a", b"\xef\xbb\xbfcopy\n1 2\n3\n\x1a".to_vec()),
        (
            "in/y.in",
            "out/y.out",
            utf16("\u{feff}copy\r\n1 2\r\n3\r\n"),
        ),
        (
            "data/sample/1.in",
            "data/sample/1.ans",
            b"copy\r1 2\r3\r".to_vec(),
        ),
        ("input1.txt", "output1.txt", clean),
    ] {
        project.write(&format!("cases/{input}"), saved);
        project.write(&format!("cases/{answer}"), utf16("\u{feff}1 2\r\n3\r\n"));
    }
    let verdicts = "9=AC 10=AC data/sample/1=AC input1=AC x=AC y=AC";
    judge(&project, "--fixtures cases --compare exact", verdicts).exits(0);
    judge(
        &project,
        "--fixtures cases --case 1 --case [xy]",
        "data/sample/1=AC x=AC y=AC",
    );

    project.write("cases/x.ans", b"\xff\xfe1");
    (project.solo("test --fixtures cases").exits(2))
        .says("x.ans: line 1 is not UTF-16LE")
        .prints("5 AC, 1 not run");
}

#[test]
fn an_input_without_an_answer_is_shown_and_no_input_is_an_error() {
    let project = project(ACTOR, &[]);
    project.solo("test").exits(2).says("`app` has no cases");
    project.write("tests/fixtures/app/1.in", "say hello there\n");
    project.write("tests/fixtures/app/2.out", "");
    (project.solo("test").exits(2))
        .prints("| hello there")
        .prints("1 unchecked")
        .says("2.out is an answer without an input");
    judge(&project, "", "1=none");
    judge(&project, "--case 1 --case 7", "1=none").says("warning: no case of `app` matches `7`");
    project
        .solo("test --case 7")
        .exits(2)
        .says("no case of `app` matches");
}

#[test]
fn a_named_pipe_is_refused_and_not_waited_for() {
    let project = project(ACTOR, &[("1", "say 1", "1")]);
    Run::of(&mut project.program("mkfifo", "tests/fixtures/app/0.in")).exits(0);
    (judge(&project, "", "1=AC").exits(2)).says("0.in: it is not a regular file");
}

#[test]
fn flags_and_settings_choose_the_comparison() {
    let cases = [
        ("case", "say Yes", "YES"),
        ("float", "say 0.3333334", "0.3333333"),
        ("line", "say 1 2", "1\n2"),
        ("nan", "say NaN", "0.5"),
        ("trailing", "say 1", "1 \n"),
    ];
    let project = project(ACTOR, &cases);
    judge(&project, "", "case=WA float=WA line=AC nan=WA trailing=AC");
    judge(
        &project,
        "--compare lines --ignore-case",
        "case=AC float=WA line=WA nan=WA trailing=AC",
    );
    project.write(
        "tests/fixtures/app/problem.toml",
        "tolerance = 1e-6\ncompare = \"exact\"",
    );
    judge(&project, "", "case=WA float=AC line=WA nan=WA trailing=WA")
        .prints("only whitespace differs");
    judge(
        &project,
        "--compare tokens",
        "case=WA float=AC line=AC nan=WA trailing=AC",
    );
}

#[test]
fn a_mismatch_is_shown_escaped_and_cut_to_the_screen() {
    let padding = "1 ".repeat(300);
    let input = format!("copy\nfirst\n{padding}\x1b[2J {padding}");
    let project = project(
        ACTOR,
        &[("1", &input, &format!("first\n{padding}5 {padding}"))],
    );
    let run = Run::of(project.command("test").env("COLUMNS", "60"));
    let details: Vec<_> = run.stdout.lines().skip(1).take(8).collect();
    let expected = r"     line 2: expected `5`, found `\x1b[2J`
  input        | copy
               | first
               | 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 ...
  expected   1 | first
             2 | ... 1 1 1 1 1 1 1 1 1 1 1 1 5 1 1 1 1 1 ...
  found      1 | first
             2 | ... 1 1 1 1 1 1 1 1 1 1 \x1b[2J 1 1 1 1 ...";
    assert_eq!(details.join("\n"), expected);
}

#[test]
fn watching_follows_the_fixtures() {
    let project = project(ACTOR, &[("1", "say 1", "2")]);
    let mut command = project.command("test -q --json --watch");
    let mut watcher = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first = lines.next();
    project.write("tests/fixtures/app/1.out", "1");
    let mended = lines.find(|line| line.contains("\"AC\""));
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(first.unwrap().contains("\"WA\"") && mended.is_some());
}
