//! What a run leaves behind, and what the runner itself uses. Both are read from `/proc`.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tests::{Project, Run};

use crate::{ACTOR, judge, project};

#[track_caller]
fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "never: {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Makes the only case start two children, one in a process group of its own.
fn order(project: &Project, order: &str) {
    let _ = fs::remove_file(project.path("ids"));
    let input = format!("{order} {}\n", project.path("ids").display());
    project.write("tests/fixtures/app/1.in", input);
}

fn all_are_gone(project: &Project) -> bool {
    let ids = project.read("ids");
    assert_eq!(ids.split_whitespace().count(), 3);
    let is_gone = |id| !Path::new("/proc").join(id).exists();
    ids.split_whitespace().all(is_gone)
}

#[test]
fn no_child_outlives_its_case() {
    let project = project(ACTOR, &[("1", "", "ok")]);
    order(&project, "spawn");
    judge(&project, "", "1=AC");
    assert!(all_are_gone(&project));
    order(&project, "spawn-and-wait");
    judge(&project, "--time-limit 500ms", "1=TLE");
    assert!(all_are_gone(&project));
}

#[test]
fn nothing_outlives_an_interrupted_run() {
    let project = project(ACTOR, &[("1", "", "ok")]);
    for signal in ["INT", "KILL"] {
        order(&project, "spawn-and-wait");
        let mut command = project.command("test -q --time-limit 5m");
        let mut runner = command.process_group(0).spawn().unwrap();
        let has_started = || fs::read(project.path("ids")).is_ok_and(|ids| ids.ends_with(b"\n"));
        wait_until("the case starts", has_started);
        // A terminal signals the whole group. A background job ignores Ctrl-C, hence the kill.
        let script = format!("kill -{signal} -{}", runner.id());
        Run::of(Command::new("sh").args(["-c", &script])).exits(0);
        runner.kill().unwrap();
        runner.wait().unwrap();
        wait_until("the processes end", || all_are_gone(&project));
        let scratch = || fs::read_dir(project.path("target/solo/scratch")).unwrap();
        wait_until("the scratch folder goes", || scratch().count() == 0);
    }
}

/// The input needs cleaning, and differs from the answer at its very end.
#[test]
fn a_hundred_megabytes_are_judged_in_under_fifty() {
    let project = project(ACTOR, &[("1", "", ""), ("2", "sleep", "")]);
    let megabyte = ("7".repeat(9_998) + "\r\n").repeat(100);
    for (extension, first, last) in [("in", "copy\r\n", "1"), ("out", "", "2")] {
        let path = project.path(&format!("tests/fixtures/app/1.{extension}"));
        let mut file = File::create(path).unwrap();
        for text in [first].into_iter().chain([&*megabyte; 100]).chain([last]) {
            file.write_all(text.as_bytes()).unwrap();
        }
    }
    let mut command = project.command("test -q --json --time-limit 5m");
    let mut runner = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut results = BufReader::new(runner.stdout.take().unwrap()).lines();
    let result = results.next().unwrap().unwrap();
    // The second case keeps the runner there to be measured.
    let status = fs::read_to_string(format!("/proc/{}/status", runner.id())).unwrap();
    runner.kill().unwrap();
    runner.wait().unwrap();

    assert!(
        result.contains("line 10001: expected `2`, found `1`"),
        "{result}"
    );
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib: u64 = peak.unwrap().trim_end_matches("kB").trim().parse().unwrap();
    assert!(kib < 50 << 10, "{kib} KiB");
}
