//! What helps to understand a verdict.

use tests::{Background, Run};

use crate::{ACTOR, CASES, fresh_project, judge, objects, project};

/// The text of the file that a line such as `... 30 lines left out; all is in FILE` names.
fn named_file(project: &tests::Project, run: &Run, start: &str) -> String {
    let rest = run.stdout.split_once(&format!("... {start}; all is in "));
    project.read(
        rest.unwrap_or_else(|| panic!("{run:?}"))
            .1
            .lines()
            .next()
            .unwrap(),
    )
}

#[test]
fn cut_text_says_how_much_is_left_out_and_where_all_of_it_is() {
    let numbers: String = (1..=600).map(|number| format!("{number}\n")).collect();
    let project = project(
        ACTOR,
        &[("1", &format!("complain 60\n{}", "x\n".repeat(18)), "")],
    );
    project.write(&format!("{CASES}/2.in"), format!("copy\n{numbers}"));
    let run = project.solo("test").exits(1);
    let stderr = named_file(&project, &run, "30 lines left out");
    assert_eq!(stderr.lines().count(), 60);
    assert_eq!(run.stdout.matches("| complaint").count(), 30);
    assert_eq!(named_file(&project, &run, "100 lines left out"), numbers);
    run.prints(&format!("... 8 lines left out; all is in {CASES}/1.in"));
}

#[test]
fn a_near_miss_names_the_flag() {
    let cases = [
        ("1", "say impossible", "IMPOSSIBLE"),
        ("2", "say 0.3333334", "0.3333333"),
        ("3", "copy\n\n7", "7"),
        ("4", "say 8", "7"),
    ];
    let project = project(ACTOR, &cases);
    let run = judge(&project, "", "1=WA 2=WA 3=AC 4=WA");
    let flags = [
        "`--ignore-case`",
        "`--tolerance 1e-6`",
        "`--compare lines`",
        "found `8`",
    ];
    for (object, flag) in objects(&run).iter().zip(flags) {
        assert!(
            object["message"].as_str().unwrap().ends_with(flag),
            "{object}"
        );
    }
    project
        .solo("test --case 3")
        .exits(0)
        .prints("note: whitespace differs");
}

#[test]
fn an_overflow_says_when_the_judges_stack_is_unknown() {
    let project = project(ACTOR, &[("1", "recurse 40000", "ok")]);
    judge(&project, "", "1=RE").prints("no judge is set, so its stack is not known");
    judge(&project, "--stack 8MiB", "1=RE").omits("not known");
    project.append("Cargo.toml", "[package.metadata.solo.judges.mine]\n");
    judge(&project, "--judge mine", "1=RE").prints("the stack of mine is not known");
}

#[test]
fn debug_shows_the_solutions_warnings_each_time_but_not_its_librarys() {
    let project = fresh_project("fn main() { let forgotten = 1; }", &[("1", "", "")]);
    project.write("src/lib.rs", "fn neglected() {}");
    for command in ["test --debug", "run --debug"] {
        let run = project.solo(command).exits(0).omits("neglected");
        run.says("unused variable: `forgotten`")
            .says("src/main.rs:1");
    }
}

#[test]
fn an_interactive_problem_without_an_interactor_is_compiled() {
    let project = fresh_project("fn main() { let _: u8 = \"text\"; }", &[]);
    project.write(&format!("{CASES}/problem.toml"), "interactive = true");
    project.solo("test").exits(2).says("mismatched types");
    project.write("src/main.rs", "fn main() {}");
    project
        .solo("test")
        .exits(2)
        .says("Compiled app")
        .says("cargo solo run app");
}

#[test]
fn what_a_checker_writes_among_the_cases_does_not_start_another_round() {
    let project = project(ACTOR, &[("1", "say 1", "1")]);
    project.write(
        &format!("{CASES}/check.sh"),
        "echo called >> log.txt; cp $2 seen.out",
    );
    project.write(&format!("{CASES}/problem.toml"), "checker = 'sh check.sh'");
    let mut watcher = Background::start(project.command("test --watch"));
    let calls = || project.read(&format!("{CASES}/log.txt")).lines().count();
    watcher.wait_for("Watching");
    let before = calls();
    project.write(&format!("{CASES}/1.in"), "say 22\n");
    watcher.wait_for("Changed");
    watcher.wait_for("Watching");
    assert_eq!(calls(), before + 1);
}

#[test]
fn only_the_bundle_can_be_too_slow() {
    let source = "fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        while cfg!(debug_assertions) || input.contains(\"spin\") {}
    }";
    let project = fresh_project(source, &[("1", "", ""), ("2", "spin", "")]);
    judge(&project, "--debug --time-limit 100ms", "1=AC 2=TLE").prints("the bundle was judged");
    let search = "stress --debug --time-limit 100ms --count 1 --generator echo --reference true";
    project.solo(search).exits(0).prints("no counterexample");
}
