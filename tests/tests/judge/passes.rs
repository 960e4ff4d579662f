//! Problems that run a solution more than once on a case.

use crate::{ACTOR, CASES, judge, project};

/// Each input is an order and the reply that it must get; what follows is the next pass's.
const VALIDATOR: &str = r#"
test "$1" -a "$(sed -n 2p $1)" = "$reply" || exit 43
echo pass >> $3/judgemessage.txt
test $(wc -l < $1) -gt 2 && tail -n +3 $1 > $3/nextpass.in
exit 42
"#;

#[test]
fn a_kattis_validator_gets_the_passes_that_it_asks_for() {
    let cases = [
        ("1-right", "say 1\n1\nsay 2\n2", ""),
        ("2-wrong-later", "say 1\n1\nsay 2\n3", ""),
        ("3-crash-later", "say 1\n1\npanic\n", ""),
        ("4-remembers", "write memory 1\nok\nshow memory\n1", ""),
        ("5-three", "say 1\n1\nsay 2\n2\nsay 3\n3", ""),
    ];
    let project = project(ACTOR, &cases);
    project.write("check.sh", format!("read reply{VALIDATOR}"));
    project.write("talk.sh", format!("head -1 $1; read reply{VALIDATOR}"));
    let verdicts = "1-right=AC 2-wrong-later=WA 3-crash-later=RE 4-remembers=RE 5-three=";
    judge(
        &project,
        "--protocol kattis --checker 'sh check.sh'",
        &format!("{verdicts}AC"),
    )
    .prints("in pass 2: the checker rejected it")
    .prints(r#""pass\npass\npass""#);
    project.write(&format!("{CASES}/problem.toml"), "passes = 2");
    judge(
        &project,
        "--protocol kattis --interactor 'sh talk.sh'",
        &format!("{verdicts}FAIL"),
    )
    .prints("more passes than 2");
}

#[test]
fn a_testlib_interactor_writes_its_own_next_input() {
    let project = project(ACTOR, &[("1", "say say 7", "7"), ("2", "say say 8", "7")]);
    project.write(&format!("{CASES}/problem.toml"), "passes = 2");
    project.write("talk.sh", "cat $1; read reply; echo $reply > $2");
    project.write("check.sh", "grep -q 'say say' $1 && cmp $2 $3");
    judge(
        &project,
        "--interactor 'sh talk.sh' --checker 'sh check.sh'",
        "1=AC 2=WA",
    );
    judge(&project, "", "")
        .exits(2)
        .says("`passes` needs an interactor");
}
