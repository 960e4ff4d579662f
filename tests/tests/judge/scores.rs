//! Scored problems: where scores come from, and the runs that are kept.

use serde_json::{Value, json};
use tests::{Project, Run};

use crate::{ACTOR, CASES, judge, objects, project};

fn scores(run: &Run) -> Value {
    objects(run)
        .iter()
        .map(|object| object["score"].clone())
        .collect()
}

#[test]
fn a_scorer_scores_or_rejects_and_a_missing_score_is_never_zero() {
    let project = project(ACTOR, &[("1", "say 7", "not compared")]);
    // After the order, each input is the scorer's script.
    project.write("score.sh", "test $# = 2 && eval \"$(tail -n +2 $1)\"");
    for (name, script) in [
        ("1", "echo Score = $(cat $2)"),
        ("2", "echo Score = 1 >&2; echo Score=-2.5 >&2"),
        ("3", "echo Score = 0"),
        ("4", "echo Score = 9; exit 1"),
        ("5", "echo fine"),
        ("6", "echo Score = many"),
        ("7", "echo Out of range; echo Score = 0"),
    ] {
        project.write(&format!("{CASES}/{name}.in"), format!("say 7\n{script}"));
    }
    let run = judge(
        &project,
        "--scorer 'sh score.sh'",
        "1=AC 2=AC 3=AC 4=WA 5=FAIL 6=FAIL 7=FAIL",
    );
    assert_eq!(scores(&run), json!([7, -2.5, 0, null, null, null, null]));
    (run.exits(2)
        .prints("the scorer printed no line `Score = N`"))
    .prints("which is not a number")
    .says("total 4.5, mean 1.5 of the 3 cases with a score; mean share 75.00%");
    judge(
        &project,
        "--scorer 'sh score.sh' --protocol atcoder --case 3",
        "3=WA",
    );
}

#[test]
fn a_checker_or_the_solution_gives_the_score() {
    let cases = [
        ("1", "say 7", "echo points 2.5 good >&2; exit 7"),
        (
            "2",
            "say 7",
            "echo 'partially correct (40) so so' >&2; exit 40",
        ),
        ("3", "say 7", "echo 'partially correct (0) ' >&2; exit 0"),
        ("4", "say 7", "echo 'partially correct (3) ' >&2; exit 3"),
        ("5", "log Score = 11", "exit 0"),
        ("6", "say 7", "exit 0"),
    ];
    let project = project(ACTOR, &cases);
    project.write("check.sh", ". $3");
    judge(
        &project,
        "--checker 'sh check.sh'",
        "1=WA 2=WA 3=WA 4=WA 5=AC 6=AC",
    )
    .exits(1);
    let flags = "--checker 'sh check.sh' --score max";
    let run = judge(&project, flags, "1=AC 2=AC 3=AC 4=AC 5=AC 6=FAIL");
    assert_eq!(scores(&run), json!([2.5, 40, 0, 3, 11, null]));
    let run = judge(&project, "--score min --case [56]", "5=AC 6=FAIL");
    assert_eq!(scores(&run), json!([11, null]));

    // The first case's score must not be left over for the second.
    project.write("check.sh", "grep -qx 7 && echo 12 > $3/score.txt; exit 42");
    let run = judge(
        &project,
        &format!("{flags} --protocol kattis --case [45]"),
        "4=AC 5=AC",
    );
    assert_eq!(scores(&run), json!([12, 11]));
}

/// Like AtCoder's, it starts its argument, and gives 0 to a wrong reply.
const TESTER: &str = r#"
read order; read ending
dir=$(mktemp -d); mkfifo $dir/in $dir/out
"$1" < $dir/in > $dir/out &
exec 3> $dir/in 4< $dir/out; rm -r $dir
echo "$order" >&3; read reply <&4; echo "$reply"
eval "$ending"
case $reply in 7|ok) echo Score = 70 >&2;; *) echo Score = 0 >&2;; esac
"#;

#[test]
fn a_tester_starts_the_solution_which_still_has_its_own_limits() {
    let cases = [
        ("1-waits", "touch 20\nwait", ""),
        ("2-leaves", "say 7", ""),
        ("3-kills", "say 7\nkill -9 $!", ""),
        ("4-wrong", "say 8", ""),
        ("5-panic", "panic", ""),
        ("6-late-crash", "exit 3", ""),
        ("7-spin", "spin", ""),
        ("8-grow", "grow", ""),
    ];
    let project = project(ACTOR, &cases);
    project.write("tester.sh", TESTER);
    let flags = "--protocol atcoder --time-limit 500ms --memory-limit 32MiB --interactor";
    let verdicts = "1-waits=AC 2-leaves=AC 3-kills=AC 4-wrong=WA 5-panic=RE 6-late-crash=RE \
        7-spin=TLE 8-grow=MLE";
    let run = judge(
        &project,
        &format!("{flags} 'sh tester.sh' --save-output out"),
        verdicts,
    );
    assert_eq!(
        scores(&run),
        json!([70, 70, 70, null, null, null, null, null])
    );
    assert!(objects(&run)[0]["memory_kib"].as_u64() > Some(20 << 10));
    assert_eq!(project.read("out/2-leaves.in"), "7\n");
    judge(&project, &format!("{flags} true --case 1*"), "1-waits=FAIL").prints("never started");
}

#[test]
fn a_tester_under_another_protocol_is_no_wrong_answer() {
    let project = project(ACTOR, &[("1", "say 7", "")]);
    project.write(
        "tester.sh",
        "echo failed to execute the command >&2; exit 1",
    );
    judge(&project, "--scorer 'sh tester.sh'", "1=FAIL").prints("--protocol atcoder");
}

/// Makes the next run give these scores, of which less is better; 0 rejects.
fn scoring(project: &Project, scores: [u32; 6]) {
    let scores = scores.map(|score| format!("{score}\n")).concat();
    project.write(&format!("{CASES}/list.text"), scores);
}

#[test]
fn runs_are_kept_compared_and_submitted() {
    let project = project(ACTOR, &[]);
    for number in 1..=6 {
        project.write(
            &format!("{CASES}/in/{number}.txt"),
            format!("say {number}\n"),
        );
    }
    let scorer = "score=$(sed -n $(cat $2)p list.text); echo Score = $score; test $score != 0";
    project.write(&format!("{CASES}/score.sh"), scorer);
    project.write(
        &format!("{CASES}/problem.toml"),
        "scorer = 'sh score.sh'\nscore = 'min'",
    );
    project
        .solo("test --against first")
        .exits(2)
        .says("no kept run")
        .omits("Testing");

    scoring(&project, [2000; 6]);
    project
        .solo("test --label first")
        .exits(0)
        .prints("2,000   first")
        .omits("output");
    scoring(&project, [1000; 6]);
    (project.solo("test --label good --against first").exits(0))
        .prints("1,000 200.00% of 2,000")
        .prints("total 6,000, mean 1,000; mean share 200.00% of run 1 (first)")
        .prints("6 wins, 0 losses, 0 ties; better by more than noise");
    scoring(&project, [500, 4000, 0, 1000, 1000, 1000]);
    (project
        .solo(&format!("test --save-output {CASES}/out"))
        .exits(1))
    .prints("mean share 87.50% of the best so far");
    assert_eq!(project.read(&format!("{CASES}/out/3.txt")), "3\n");
    // One lucky case does not make the best run.
    project
        .solo("test --case 1")
        .exits(0)
        .prints("100.00% of 500");

    (project.solo("scores app --label 3").exits(0))
        .prints("run 3 against run 2 (good): 1 win, 2 losses, 3 ties; the difference may be noise")
        .prints("worst  3  WA against 1,000\n         2  4,000 against 1,000 (25.00%)");
    project
        .solo("scores")
        .exits(0)
        .prints("5/6")
        .prints("best: run 2 (good)");
    let runs = objects(&project.solo("scores --json"));
    let totals: Value = runs.iter().map(|run| run["total"].clone()).collect();
    assert_eq!(totals, json!([12000, 6000, 7500, 500]));

    let bundle = project.solo("bundle --stdout").stdout;
    project.append(
        "Cargo.toml",
        "[package.metadata.solo]\nsubmit = 'cp {file} sent.rs'\n",
    );
    project.write("src/main.rs", "broken since");
    project
        .solo("submit --label 3")
        .exits(1)
        .says("failed 1 case");
    project.solo("submit --label best").exits(0);
    assert_eq!(project.read("sent.rs"), bundle);
}

#[test]
fn saved_outputs_never_replace_or_become_cases() {
    let project = project(ACTOR, &[("a/1", "say 1", "1"), ("b/1", "say 2", "2")]);
    for folder in [CASES.to_owned(), format!("{CASES}/saved")] {
        judge(&project, &format!("--save-output {folder}"), "")
            .exits(2)
            .says("among the cases");
    }
    judge(&project, "--save-output saved", "a/1=AC b/1=AC");
    assert_eq!(
        ["saved/a/1.in", "saved/b/1.in"].map(|path| project.read(path)),
        ["1\n", "2\n"]
    );
    assert!(!project.exists(".scores"));
    project.write("src/bin/other.rs", "fn main() {}");
    judge(&project, "--save-output saved", "")
        .exits(2)
        .says("exactly one problem");
}

#[test]
fn a_corrected_scorer_starts_afresh() {
    let project = project(ACTOR, &[("1", "say 7", "")]);
    project.write(&format!("{CASES}/problem.toml"), "scorer = 'sh score.sh'");
    for score in [1000, 1] {
        project.write(
            &format!("{CASES}/score.sh"),
            format!("echo Score = {score}"),
        );
        project.solo("test").exits(0).prints("first");
    }
    project
        .solo("test --label best")
        .exits(2)
        .says("cannot be a label");
    (project.solo("scores").prints("best: run 2")).says("run 1 leads, but was scored by another");
    (project
        .solo("submit --label best --max-bytes 10 --force")
        .exits(1))
    .says("over the limit of 10");
}
