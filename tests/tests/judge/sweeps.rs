//! Tuning a heuristic: `--env` with several values, `--seeds`, and what is saved of a run.

use serde_json::json;

use crate::{CASES, fresh_project, objects};

const SOLUTION: &str = r#"fn main() {
    let number = |text: String| text.trim().parse::<u64>().unwrap();
    let variable = |name| std::env::var(name).map_or(1, number);
    let seed = number(std::io::read_to_string(std::io::stdin()).unwrap());
    println!("{seed}.00001 {:?}", std::env::args().skip(1).collect::<Vec<_>>());
    eprintln!("Score = {}", seed * variable("T") + variable("U"));
}"#;

#[test]
fn a_sweep_over_generated_cases_keeps_each_run_with_its_values() {
    let project = fresh_project(SOLUTION, &[]);
    (project.solo("test --seeds 1..3").exits(2)).says("no scorer, checker or interactor");
    project.write(&format!("{CASES}/problem.toml"), "score = 'max'");
    (project.solo("test --seeds 1..3").exits(2)).says("needs a generator");
    project.write("gen.sh", "test $1 != 9 && echo $1");
    let seeds = "--generator 'sh gen.sh' --seeds";
    (project.solo(&format!("test {seeds} 8..=9")).exits(2)).says("at seed 9");

    let run = project.solo(&format!(
        "test {seeds} 1..3 --env T=10,20 --env U=3,0 --save-output out"
    ));
    let run = run.exits(0).prints("the slowest, 000").prints("% of 2s");
    let ranking = "100.00%  run 3 (T=20 U=3), mean 33\n";
    assert!(
        run.stdout.contains(ranking) && run.stdout.ends_with("run 2 (T=10 U=0), mean 15\n"),
        "{run:?}"
    );
    assert_eq!(project.read("out/T=20,U=0/0002.txt"), "2.00001 []\n");
    assert_eq!(project.read("out/T=20,U=0/0002.txt.err"), "Score = 40\n");

    let kept = objects(&project.solo("scores --json").exits(0));
    assert_eq!(
        (&kept[3]["env"], &kept[3]["total"]),
        (&json!({"T": "20", "U": "0"}), &json!(60))
    );
    project.solo("scores").exits(0).prints("T=10 U=3");
    project.append(
        "Cargo.toml",
        "[package.metadata.solo]\nsubmit = 'touch sent'\n",
    );
    project
        .solo("submit --label 3")
        .exits(1)
        .says("had T=20 U=3");
    assert!(!project.exists("sent"));
    project
        .solo("submit --label 3 --force")
        .exits(0)
        .says("it has run with T=20 U=3");
    assert!(project.exists("sent"));
}

#[test]
fn arguments_reach_a_run_and_a_near_miss_shows_its_setting() {
    let project = fresh_project(
        SOLUTION,
        &[("日本語", "1", "1.0 []"), ("abcd", "2", "2.00001 []")],
    );
    (project
        .solo(&format!("run --input {CASES}/abcd.in -- 'a b' --debug"))
        .exits(0))
    .prints(r#"["a b", "--debug"]"#);

    let run = project.solo("test").exits(1);
    let column = |name| {
        let line = run.stdout.lines().find(|line| line.contains(name)).unwrap();
        let before = &line[..line.find(" ms").unwrap()];
        before
            .chars()
            .map(|letter| if letter.is_ascii() { 1 } else { 2 })
            .sum::<usize>()
    };
    assert_eq!(column("日本語"), column("abcd"));
    let (_, rest) = run
        .stdout
        .split_once(&format!("{CASES}/problem.toml:\n"))
        .unwrap();
    project.write(
        &format!("{CASES}/problem.toml"),
        rest.lines().next().unwrap(),
    );
    project.solo("test").exits(0);
}
