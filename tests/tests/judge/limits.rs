//! Each verdict of a batch problem, and the limits behind them.

use std::process::Command;

use tests::{Run, cargo_solo};

use crate::{ACTOR, fresh_project, judge, objects, project};

#[test]
fn a_right_output_needs_a_clean_exit() {
    let cases = [
        ("abort", "abort", "ok"),
        ("exit", "exit 3", "ok"),
        ("panic", "panic", "ok"),
        ("right", "say 7", "7"),
        ("wrong", "say 8", "7"),
    ];
    let project = project(ACTOR, &cases);
    let verdicts = "abort=RE exit=RE panic=RE right=AC wrong=WA";
    judge(&project, "", verdicts).exits(1);
    judge(&project, "--jobs 3", verdicts).exits(1);
    judge(&project, "--case right", "right=AC").exits(0);
    (project.solo("test").exits(1))
        .prints("died of SIGABRT")
        .prints("exited with code 3")
        .prints("on purpose")
        .prints("app: 1 AC, 1 WA, 3 RE; at most ");
}

#[test]
fn a_busy_or_a_sleeping_program_is_stopped() {
    let project = project(ACTOR, &[("sleep", "sleep", "ok"), ("spin", "spin", "ok")]);
    let run = judge(&project, "--time-limit 200ms", "sleep=TLE spin=TLE").exits(1);
    let [sleep, spin] = [0, 1].map(|case| objects(&run)[case]["cpu_ms"].as_u64().unwrap());
    assert!(sleep < 200 && spin >= 200, "{run:?}");
}

#[test]
fn memory_counts_once_it_is_touched() {
    let cases = [
        ("1-within", "touch 40", "ok"),
        ("2-just-over", "touch 65", "ok"),
        ("3-endless", "grow", "ok"),
        ("4-untouched", "reserve 500", "ok"),
        ("5-refused", "reserve 1000000000", "ok"),
    ];
    let verdicts = "1-within=AC 2-just-over=MLE 3-endless=MLE 4-untouched=AC 5-refused=MLE";
    let run = judge(
        &project(ACTOR, &cases),
        "--memory-limit 64MiB --time-limit 20s",
        verdicts,
    );
    let kib = objects(&run)[0]["memory_kib"].as_u64().unwrap();
    assert!((40 << 10..48 << 10).contains(&kib), "{kib}");
}

#[test]
#[cfg(target_os = "linux")]
fn on_a_windows_judge_memory_counts_once_it_is_allocated() {
    let cases = [
        ("1-within", "reserve 200", "ok"),
        ("2-over", "reserve 300", "ok"),
        ("3-together", "reserve-twice 150", "ok"),
        ("4-stack", "thread 200", "ok"),
        ("5-in-a-thread", "thread 300", "ok"),
    ];
    let verdicts = "1-within=AC 2-over=MLE 3-together=MLE 4-stack=AC 5-in-a-thread=MLE";
    let run = judge(&project(ACTOR, &cases), "--judge codeforces", verdicts);
    let kib = objects(&run)[0]["memory_kib"].as_u64().unwrap();
    assert!((200 << 10..204 << 10).contains(&kib), "{kib}");
}

#[test]
fn a_solution_sees_only_the_variables_that_are_asked_for() {
    let project = project(ACTOR, &[("1", "variables", "T=10\nU=1\nok")]);
    project.write("tests/fixtures/app/problem.toml", "env = 'T=10 U=0'");
    judge(&project, "--env U=1", "1=AC");
}

#[test]
#[cfg(target_os = "linux")]
fn recursion_that_meets_the_memory_limit_is_a_stack_overflow() {
    let project = project(ACTOR, &[("1", "recurse 100000000", "ok")]);
    judge(&project, "--stack unlimited --memory-limit 32MiB", "1=MLE").prints("stack overflow");
}

/// By the time that the case runs, the runner has held the executable's 8 MiB.
#[test]
fn the_runners_memory_is_not_the_solutions() {
    let source = "static BALLAST: [u8; 8 << 20] = [1; 8 << 20];
        fn main() { println!(\"{}\", std::hint::black_box(&BALLAST)[0]); }";
    judge(
        &fresh_project(source, &[("1", "", "1")]),
        "--memory-limit 7MiB",
        "1=AC",
    );
}

#[test]
fn endless_output_is_stopped_and_standard_error_is_free() {
    let cases = [
        ("at-the-limit", "say 123456789", "123456789"),
        ("chatter", "chatter 500000", "ok"),
        ("flood", "flood", "ok"),
        ("one-over", "say 1234567890", "1234567890"),
    ];
    let verdicts = "at-the-limit=AC chatter=AC flood=OLE one-over=OLE";
    judge(&project(ACTOR, &cases), "--output-limit 10", verdicts);
}

#[test]
fn large_output_and_unread_input_do_not_block() {
    let text = "12345 67890\n".repeat(100_000);
    let (copy, unread) = (format!("copy\n{text}"), format!("say ok\n{text}"));
    let project = project(ACTOR, &[("copy", &copy, &text), ("unread", &unread, "ok")]);
    judge(&project, "", "copy=AC unread=AC");
}

#[test]
fn the_main_thread_has_the_judges_stack() {
    let cases = [
        ("2mib", "recurse 2000", "ok"),
        ("40mib", "recurse 40000", "ok"),
    ];
    let project = project(ACTOR, &cases);
    judge(&project, "", "2mib=AC 40mib=RE").prints("overflowed its stack of 8MiB");
    judge(&project, "--stack 1MiB", "2mib=RE 40mib=RE");
    judge(&project, "--stack unlimited", "2mib=AC 40mib=AC");
    judge(&project, "--judge codeforces", "2mib=AC 40mib=AC");

    // macOS has such a hard limit on every stack.
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -s 16384 && exec \"$0\" test --stack unlimited",
    ]);
    (Run::of(shell.arg(cargo_solo()).current_dir(project.root())))
        .prints("allows only 16MiB")
        .prints("AC   2mib")
        .prints("FAIL 40mib");
}
