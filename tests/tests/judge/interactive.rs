//! Interactors in both protocols. Each case is an input alone: the interactor's script.

use crate::{ACTOR, Stage, judge, project};

fn scripted(cases: &[(&str, &str)]) -> Stage {
    let project = project(ACTOR, &[]);
    project.write("talk.sh", ". $1");
    for (name, script) in cases {
        project.write(&format!("tests/fixtures/app/{name}.in"), script);
    }
    project
}

#[test]
fn the_side_that_caused_a_failure_decides_the_verdict() {
    let project = scripted(&[
        ("1-accepted", "echo say 7; read reply; test $reply = 7"),
        ("2-rejected", "echo say 8; read reply; test $reply = 7"),
        // The solution crashes on the rejection while the interactor is still there.
        ("3-late-rejection", "echo wrong; sleep 0.2; exit 1"),
        ("4-rejected-and-busy", "echo spin; exit 1"),
        // The interactor would reject the silence after the crash.
        ("5-crash", "echo panic; read reply || exit 1"),
        ("6-accepted-then-crash", "echo exit 3; read reply"),
        ("7-broken", "exit 3"),
        ("8-to-the-end", "echo say 7; cat > /dev/null"),
    ]);
    let verdicts = "1-accepted=AC 2-rejected=WA 3-late-rejection=WA 4-rejected-and-busy=WA \
        5-crash=RE 6-accepted-then-crash=RE 7-broken=FAIL 8-to-the-end=AC";
    judge(
        &project,
        "--interactor 'sh talk.sh' --time-limit 20s",
        verdicts,
    );
    (project
        .solo("test --interactor 'sh talk.sh' --case 2*")
        .exits(1))
    .prints("| < say 8\n")
    .prints("| > 8\n");
}

#[test]
fn limits_hold_in_a_dialogue() {
    let project = scripted(&[
        ("deadlock", "read reply || exit 1"),
        ("flood", "echo flood; cat > /dev/null; exit 1"),
        ("grow", "echo grow; read reply || exit 1"),
    ]);
    let flags =
        "--interactor 'sh talk.sh' --time-limit 500ms --memory-limit 16MiB --output-limit 1MiB -j3";
    judge(&project, flags, "deadlock=TLE flood=OLE grow=MLE");
}

#[test]
#[cfg(target_os = "linux")]
fn the_interactors_time_is_not_the_solutions() {
    let think = "until [ $((ns)) -gt 800000000 ]; do read ns rest < /proc/$$/schedstat; done";
    let project = scripted(&[("1", &format!("{think}; echo say 7; read reply"))]);
    judge(
        &project,
        "--interactor 'sh talk.sh' --time-limit 50ms",
        "1=AC",
    );
}

#[test]
fn an_interactor_under_the_wrong_protocol_leaves_the_answer_alone() {
    let project = scripted(&[("1", "echo say 7; read reply; grep -qx $reply $2 && : > $2")]);
    project.write("tests/fixtures/app/1.ans", "7\n");
    judge(
        &project,
        "--interactor 'sh talk.sh' --protocol kattis",
        "1=FAIL",
    )
    .prints("code 0, not 42 or 43");
    assert_eq!(project.read("tests/fixtures/app/1.ans"), "7\n");
}

#[test]
fn kattis_interactors_and_testlib_checkers_after_one() {
    let project = scripted(&[
        ("1", "echo say 7; read reply; exit 42"),
        ("2", "echo say 7; read reply; exit 43"),
        ("3", "echo say 7; read reply; echo $reply > $2"),
    ]);
    judge(
        &project,
        "--interactor 'sh talk.sh' --protocol kattis",
        "1=AC 2=WA 3=FAIL",
    );
    let flags = "--interactor 'sh talk.sh' --case 3 --checker";
    judge(
        &project,
        &format!("{flags} 'sh -c \"grep -qx 7 $1\"'"),
        "3=AC",
    );
    judge(
        &project,
        &format!("{flags} 'sh -c \"grep -qx 8 $1\"'"),
        "3=WA",
    );

    project.write("tests/fixtures/app/problem.toml", "interactive = true");
    project.solo("test").exits(2).says("name an interactor");
}
