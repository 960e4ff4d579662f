//! Manifests, `problem.toml` and flags, and their order.

use crate::hello;

const PROBLEM: &str = "tests/fixtures/app/problem.toml";

#[test]
fn each_layer_wins_over_the_one_before() {
    let project = hello("");
    let limit = |flags: &str, limit: &str| {
        project
            .solo(&format!("bundle --stdout {flags}"))
            .exits(0)
            .says(limit);
    };
    project.append(
        "Cargo.toml",
        "[workspace.metadata.solo]\nmax-bytes = 1000\n",
    );
    limit("", "of 1,000");
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        manifest.replacen("solo]\n", "solo]\nmax-bytes = '2KiB'\n", 1),
    );
    limit("", "of 2,048");
    project.write(PROBLEM, "\u{FEFF}max-bytes = 3000\r\n");
    limit("", "of 3,000");
    limit("--max-bytes 4000", "of 4,000");
}

#[test]
fn a_problems_url_beats_the_projects_judge_but_not_the_flag() {
    let project = hello("judge = 'mine'\njudges.mine.max-bytes = 1000");
    project.write(PROBLEM, "url = 'https://example.org/1'");
    project
        .solo("bundle --stdout")
        .exits(0)
        .says("of the mine limit");
    project.write(
        PROBLEM,
        "url = 'https://codeforces.com/problemset/problem/4/A'",
    );
    project
        .solo("bundle --stdout")
        .exits(0)
        .says("of the codeforces limit");
    project
        .solo("bundle --stdout --judge mine")
        .exits(0)
        .says("of the mine limit");
}

#[test]
fn a_bad_setting_is_named_with_its_place() {
    let project = hello("");
    let faults = [
        (
            "\ntime_limit = 2",
            "problem.toml:2: unknown key `time_limit`; did you mean `time-limit`?",
        ),
        ("memory-limit = 256", "`256` needs a unit, as in 256MiB"),
        (
            "compare = 'fuzzy'",
            "`fuzzy` is not one of tokens, lines, exact",
        ),
        ("tolerance = -1", "`-1` is not a tolerance"),
        ("tolerance = 1e6", "is not a tolerance below 1"),
        ("time-limit = 2000", "`2000` needs a unit, as in 2000ms"),
        ("checker = 'a \"b'", "unclosed quote"),
        ("minify = [true]", "`minify` takes one value"),
        (
            "judge = 'codeforce'",
            "problem.toml: unknown judge `codeforce`; did you mean `codeforces`?",
        ),
        ("judge = ", "line 1"),
        ("fixtures = 'cases'", "`fixtures` belongs in Cargo.toml"),
    ];
    for (text, message) in faults {
        project.write(PROBLEM, text);
        project.solo("bundle").exits(2).says(message);
    }
    project.write(PROBLEM, b"jobs = 1\n# caf\xe9\n");
    (project.solo("bundle").exits(2)).says("problem.toml: line 2 is not UTF-8");
    let run = hello("submission = 'out'").solo("bundle").exits(2);
    run.says("Cargo.toml, [package.metadata.solo]")
        .says("did you mean `submissions`?");
    hello("fixtures = '{nome}'")
        .solo("bundle")
        .exits(2)
        .says("{name} and {package}");
    let run = hello("judge = 'nowhere'").solo("bundle").exits(2);
    run.says("the settings of `app`: unknown judge");
    let run = hello("[package.metadata.cargo-solo]").solo("bundle");
    run.exits(2).says("is called `solo`");
}

#[test]
fn bad_settings_of_one_problem_do_not_stop_another() {
    let project = hello("submissions = 'out/{name}.rs'");
    project.write("src/bin/other.rs", "fn main() {}");
    project.write(PROBLEM, "not toml");
    project.solo("bundle other").exits(0);
    std::fs::remove_file(project.path("out/other.rs")).unwrap();
    project.solo("bundle").exits(2).says("problem.toml");
    assert!(project.exists("out/other.rs") && !project.exists("out/app.rs"));
}
