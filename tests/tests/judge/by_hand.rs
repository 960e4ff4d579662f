//! `run`, `case` and `test --accept`, and problems that name their files.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use tests::{Project, Run};

use crate::{ACTOR, CASES, judge, project};

fn typing(project: &Project, arguments: &str, input: &str) -> Run {
    let mut command = project.command(arguments);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn run_answers_before_its_input_ends() {
    ["", "--output-limit 1KiB"].into_iter().for_each(converse);
}

fn converse(flags: &str) {
    let project = project(ACTOR, &[]);
    let mut command = project.command(&format!("run -q {flags}"));
    let mut run = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut questions = run.stdin.take().unwrap();
    let mut replies = BufReader::new(run.stdout.take().unwrap()).lines();
    writeln!(questions, "echo").unwrap();
    for word in ["one", "two"] {
        writeln!(questions, "{word}").unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), word);
    }
    drop(questions);
    assert!(run.wait().unwrap().success());
}

#[test]
fn run_has_the_judges_stack_and_only_the_limits_that_flags_ask_for() {
    let project = project(ACTOR, &[]);
    let settings = "memory-limit = '16MiB'\noutput-limit = 1\nmax-bytes = 20";
    project.write(&format!("{CASES}/problem.toml"), settings);
    let run = typing(&project, "run app", "touch 32\n").exits(0);
    assert_eq!(run.says("too large to submit").stdout, "ok\n");
    project.write(&format!("{CASES}/problem.toml"), "");
    for (flags, order, complaint) in [
        ("--memory-limit 16MiB", "touch 32", "used more than 16MiB"),
        ("--time-limit 100ms", "spin", "used more than 100ms"),
        ("--output-limit 1KiB", "flood", "wrote more than 1KiB"),
        ("", "recurse 40000", "its stack was 8MiB"),
    ] {
        typing(&project, &format!("run {flags}"), order)
            .exits(1)
            .says(complaint);
    }
    typing(&project, "run --stack 64MiB", "recurse 40000").exits(0);
}

#[test]
fn a_failed_run_leaves_the_output_file_as_it_was() {
    let project = project(ACTOR, &[]);
    project.write("in.txt", "\u{feff}copy\r\n1 2\r\n");
    let run = project.solo("run --input in.txt --output out.txt").exits(0);
    assert_eq!((&*run.stdout, &*project.read("out.txt")), ("", "1 2\n"));
    (typing(&project, "run --output out.txt", "exit 3").exits(1))
        .says("exited with code 3")
        .says("out.txt was not written");
    (project
        .solo("run --input out.txt --output ./out.txt")
        .exits(2))
    .says("replace the input");
    project
        .solo("run --input no.txt --output out.txt")
        .exits(2)
        .says("no file no.txt");
    (project.solo("run --output out.txt/x").exits(2))
        .says("cannot write")
        .omits("Running");
    assert_eq!(project.read("out.txt"), "1 2\n");

    let redirected = std::fs::File::open(project.path("in.txt")).unwrap();
    assert_eq!(
        Run::of(project.command("run").stdin(redirected))
            .exits(0)
            .stdout,
        "1 2\n"
    );
}

#[test]
fn no_flag_replaces_a_source_a_case_or_the_input() {
    let project = project(ACTOR, &[("1", "say 1", "1")]);
    project.write(
        "src/bin/other.rs",
        "const T: &str = include_str!(\"table\");",
    );
    let files = [
        "src/bin/table",
        "tests/fixtures/other/1.in",
        "tests/fixtures/other/1.out",
    ];
    files.iter().for_each(|file| project.write(file, ""));
    for file in files {
        for command in ["run app --output", "bundle app -o", "test app --summary"] {
            (project.solo(&format!("{command} {file}")).exits(2)).says("would replace a");
        }
    }
    project
        .solo("run app --output Cargo.toml")
        .exits(2)
        .says("a source");
    (project.solo("test app --save-output tests/fixtures/other"))
        .exits(2)
        .says("a case");

    project.write("in.txt", "say 1");
    let redirected = std::fs::File::open(project.path("in.txt")).unwrap();
    let run = Run::of(project.command("run app -o in.txt").stdin(redirected));
    run.exits(2).says("replace the input");
    assert!(files.iter().all(|file| project.read(file).is_empty()));
}

#[test]
fn a_new_case_gets_its_answer_and_nothing_is_overwritten() {
    let project = project(ACTOR, &[("case-1", "say 1", "2")]);
    typing(&project, "case app", "say 3\r\n")
        .exits(0)
        .says("case-2.in");
    typing(&project, "case app", "say 3\n")
        .exits(0)
        .says("there already");
    typing(&project, "case app", "exit 1\n")
        .exits(0)
        .says("case-3.in");
    typing(&project, "case app", "\n")
        .exits(2)
        .says("nothing was saved");
    project.write("question", "say 4\n");
    project.write("answer", "4\n");
    project
        .solo("case --input question --answer answer")
        .exits(0);
    project.write(&format!("{CASES}/in/5.txt"), "say 5\n");

    let verdicts = "5=none case-1=WA case-2=none case-3=RE case-4=AC";
    judge(&project, "--accept", verdicts).says("saved nothing");
    let flags = "--accept --case 5 --case case-2";
    let broken = format!("{flags} --checker 'sh -c \"exit 3\"'");
    judge(&project, &broken, "5=FAIL case-2=FAIL").exits(2);
    let comparing = format!("{flags} --checker 'sh -c \"cmp $1 $2\"'");
    judge(&project, &comparing, "5=none case-2=none").exits(0);
    judge(&project, "", "5=AC case-1=WA case-2=AC case-3=RE case-4=AC");
    let read = |name| project.read(&format!("{CASES}/{name}"));
    assert_eq!(
        ["case-1.out", "case-2.in", "out/5.txt"].map(read),
        ["2\n", "say 3\n", "5\n"]
    );
    assert!(!project.exists(&format!("{CASES}/case-3.out")));
}

#[test]
fn named_files_serve_test_stress_and_run() {
    let cases = [
        ("1-right", "write output.txt 7", "7"),
        // The file of the case before must not count for this one.
        ("2-no-file", "say 7", "7"),
        ("3-wrong", "write output.txt 8", "7"),
        ("4-long", "write output.txt 12345678901", "7"),
    ];
    let project = project(ACTOR, &cases);
    let settings = "input-file = 'input.txt'\noutput-file = 'output.txt'";
    project.write(&format!("{CASES}/problem.toml"), settings);
    let verdicts = "1-right=AC 2-no-file=WA 3-wrong=WA 4-long=OLE";
    judge(&project, "--output-limit 10", verdicts).prints("wrote no file `output.txt`");

    assert_eq!(
        typing(&project, "run", "write output.txt 9\n")
            .exits(0)
            .stdout,
        "9\n"
    );
    typing(&project, "run", "say 9\n")
        .exits(1)
        .says("wrote no file");

    project.write("gen.sh", "echo write output.txt $2");
    project.write("files.sh", "cut -d' ' -f3 input.txt > output.txt");
    project.write("streams.sh", "cut -d' ' -f3");
    project.write("wrong.sh", "echo 1 > output.txt");
    for (reference, code) in [("files", 0), ("streams", 0), ("wrong", 1)] {
        let tools = format!("--generator 'sh gen.sh' --reference 'sh {reference}.sh'");
        project
            .solo(&format!("stress --count 3 {tools}"))
            .exits(code);
    }
    assert!(!project.exists("output.txt") && !project.exists("input.txt"));
}

#[test]
fn the_output_of_an_overflow_is_not_accepted() {
    let source = "fn main() { println!(\"{}\", std::hint::black_box(255u8) + 1); }";
    let project = crate::fresh_project(source, &[]);
    project.write(&format!("{CASES}/1.in"), "");
    judge(&project, "--accept", "1=none")
        .exits(2)
        .says("overflow");
    assert!(!project.exists(&format!("{CASES}/1.out")));
}
