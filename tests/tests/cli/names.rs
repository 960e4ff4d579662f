//! Which binaries a command takes, and where their files go.

use std::time::{Duration, SystemTime};

use tests::{Background, Project};

fn two_contests() -> Project {
    Project::new(
        r#"
        //- /Cargo.toml
        [workspace]
        members = ["abc300", "abc301"]
        resolver = "2"
        //- /abc300/Cargo.toml
        package = { name = "abc300", edition = "2021" }
        //- /abc300/src/bin/a.rs
        fn main() { println!("first contest"); }
        //- /abc301/Cargo.toml
        package = { name = "abc301", edition = "2021" }
        //- /abc301/src/bin/a.rs
        fn main() { println!("second contest"); }
        //- /abc301/src/bin/two-sum.rs
        fn main() { println!("two sum"); }
        "#,
    )
}

fn bundled(project: &Project) -> Vec<String> {
    let entries = std::fs::read_dir(project.path("submissions")).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_shared_name_is_told_apart_by_package_or_folder() {
    let project = two_contests();
    project
        .solo("bundle a --stdout")
        .exits(2)
        .says("`abc300/a`, `abc301/a`");
    project
        .solo("bundle abc300/a --stdout")
        .exits(0)
        .prints("first contest");
    project
        .solo("bundle a -p abc301 --stdout")
        .exits(0)
        .prints("second contest");
    project
        .solo_in("abc301/src", "bundle a --stdout")
        .exits(0)
        .prints("second contest");
    project
        .solo("bundle a --stdout --manifest-path abc300/Cargo.toml")
        .exits(0)
        .prints("first contest");
    project
        .solo_in("abc300", "bundle two_sum --stdout")
        .exits(0)
        .prints("two sum");
}

#[test]
fn namesakes_never_share_a_file() {
    let project = two_contests();
    let advice = "submissions = \"submissions/{package}/{name}\"";
    project.solo("bundle").exits(2).says(advice);
    assert_eq!(bundled(&project), ["two-sum"]);

    project.append(
        "Cargo.toml",
        &format!("[workspace.metadata.solo]\n{advice}\n"),
    );
    project.solo_in("abc300", "bundle").exits(0).omits("abc301");
    project.solo("bundle").exits(0);
    assert!(
        project
            .read("submissions/abc300/a/main.rs")
            .contains("first contest")
    );
    assert!(
        project
            .read("submissions/abc301/a/main.rs")
            .contains("second contest")
    );

    project.write("tests/fixtures/a/problem.toml", "judge = 'cses'");
    project
        .solo("bundle abc300/a")
        .exits(2)
        .says("tests/fixtures/{package}/{name}");
}

#[test]
fn a_shared_place_is_mended_where_it_is_set() {
    let project = two_contests();
    let table = "package.metadata.solo.submissions = 'out'\n";
    project.write(
        "abc301/Cargo.toml",
        format!("package.name = 'abc301'\n{table}"),
    );
    (project.solo("bundle two-sum").exits(2))
        .says("change the setting in abc301/Cargo.toml")
        .says("submissions = \"out/{package}/{name}\"")
        .omits("[workspace");
}

#[test]
fn an_unknown_name_or_package_lists_the_known_ones() {
    let project = two_contests();
    let run = project.solo("bundle two-sun").exits(2);
    run.says("did you mean `two-sum`?")
        .says("`abc300/a`, `abc301/a`, `two-sum`");
    let run = project.solo("bundle src/bin/two-sum.rs").exits(2);
    run.says("did you mean `two-sum`?");
    project
        .solo("bundle -p abc")
        .exits(2)
        .says("`abc300`, `abc301`");
}

#[test]
fn one_destination_needs_one_problem() {
    let project = two_contests();
    for flag in ["--stdout", "-o out.rs", "--copy"] {
        project
            .solo(&format!("bundle {flag}"))
            .exits(2)
            .says("exactly one problem, not 3");
    }
    project.solo("bundle two-sum two_sum --stdout").exits(0);
}

#[test]
fn tools_and_binaries_left_out_are_not_problems() {
    let project = crate::hello("problems = ['a*', 'app/*-tool']\nreference = 'a-brute'");
    for name in [
        "a",
        "a_brute",
        "check_tool",
        "gen_tool",
        "real_tool",
        "scratch",
    ] {
        project.write(&format!("src/bin/{name}.rs"), "fn main() {}");
    }
    project.write(
        "tests/fixtures/a/problem.toml",
        "checker = 'check-tool'\ngenerator = 'gen_tool --small'",
    );
    project.solo("bundle").exits(0);
    assert_eq!(bundled(&project), ["a", "app", "real_tool"]);
    project.solo("bundle scratch --stdout").exits(0);
}

/// Makes `source` the file that was edited last.
fn touch(project: &Project, source: &str, minutes_from_now: u64) {
    let file = std::fs::File::options()
        .write(true)
        .open(project.path(source));
    let time = SystemTime::now() + Duration::from_secs(60 * minutes_from_now);
    file.unwrap().set_modified(time).unwrap();
}

#[test]
fn a_name_may_be_a_path_a_glob_or_a_start() {
    let project = crate::hello("");
    for name in ["a_sum", "a_sum_generator", "b", "b_two", "c1", "c2"] {
        project.write(&format!("src/bin/{name}.rs"), "fn main() {}");
    }
    let take = |names: &str| {
        let _ = std::fs::remove_dir_all(project.path("submissions"));
        project
            .solo_in("src", &format!("bundle --no-verify {names}"))
            .exits(0);
        bundled(&project)
    };
    assert_eq!(take("a_ B main.rs"), ["a_sum", "app", "b"]);
    assert_eq!(
        take("'c?' ../src/bin/b_two.rs 'a_*'"),
        ["a_sum", "b_two", "c1", "c2"]
    );
    touch(&project, "src/bin/c1.rs", 1);
    touch(&project, "src/bin/a_sum_generator.rs", 2);
    assert_eq!(take("--last"), ["c1"]);
    assert_eq!(take("c"), ["c1"]);
    touch(&project, "src/bin/b.rs", 3);
    project
        .solo("bundle c")
        .exits(2)
        .says("`c` could be `c1`, `c2`");
    project
        .solo("bundle 'z*'")
        .exits(2)
        .says("no problem matches `z*`");
}

#[test]
fn a_bare_name_means_the_contest_edited_last() {
    let project = two_contests();
    project.append("Cargo.toml", "metadata.solo.naming = '{contest}/{index}'\n");
    let print = "bundle a --stdout --no-verify";
    touch(&project, "abc300/src/bin/a.rs", 1);
    (project.solo(print).exits(0))
        .prints("first contest")
        .says("abc300, the contest edited last");
    (project.solo_in("abc301", print).exits(0))
        .prints("second contest")
        .omits("edited last");
    touch(&project, "abc301/src/bin/two-sum.rs", 2);
    project.solo(print).exits(0).prints("second contest");

    for source in [
        "abc300/src/bin/c.rs",
        "abc301/src/bin/c1.rs",
        "abc301/src/bin/c2.rs",
    ] {
        project.write(source, "fn main() {}");
    }
    project
        .solo("bundle c")
        .exits(2)
        .says("`abc301/c1`, `abc301/c2`");
}

#[test]
fn the_problem_in_work_is_told_by_its_own_files_alone() {
    let project = two_contests();
    let settings =
        "metadata.solo = { naming = '{contest}/{index}', fixtures = '{package}/cases/{name}' }\n";
    project.append("Cargo.toml", settings);
    let taken = |name: &str| project.solo(&format!("scores {name}")).exits(0);
    project.write("abc300/src/bin/b/main.rs", "mod solve; fn main() {}");
    project.write("abc300/src/bin/b/solve.rs", "");
    touch(&project, "abc301/src/bin/a.rs", 1);
    touch(&project, "abc300/src/bin/b/solve.rs", 2);
    taken("").says("abc300/b, the problem edited last");

    project.solo("new abc301/c").exits(0);
    project.write("abc301/src/bin/a_checker.rs", "fn main() {}");
    project.write("abc301/cases/a_checker/problem.toml", "# Nothing.");
    touch(&project, "abc301/src/bin/c.rs", 3);
    touch(&project, "abc301/src/bin/a_checker.rs", 4);
    taken("").says("abc300/b, the problem edited last");
    taken("a").says("`abc300/a`");

    project.write("abc301/cases/a/1.out", "");
    touch(&project, "abc301/cases/a/1.out", 5);
    taken("").says("abc301/a, the problem edited last");
}

#[test]
fn last_follows_the_edits_under_watch() {
    let project = two_contests();
    touch(&project, "abc300/src/bin/a.rs", 1);
    let mut watcher =
        Background::start(project.command("bundle --last --watch --stdout --no-verify"));
    watcher.wait_for("abc300/a, the problem edited last");
    watcher.wait_for("Watching");
    touch(&project, "abc301/src/bin/two-sum.rs", 2);
    watcher.wait_for("two-sum, the problem edited last");
}

#[test]
fn an_example_is_a_problem_when_named_or_listed() {
    let project = Project::new(
        r#"
        //- /Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dev-dependencies]
        extra = { path = "extra" }
        //- /extra/Cargo.toml
        package = { name = "extra", edition = "2021" }
        //- /extra/src/lib.rs
        pub fn two() -> u8 { 2 }
        //- /src/main.rs
        fn main() {}
        //- /examples/verify_two.rs
        fn main() { println!("{}", extra::two()); }
        //- /examples/a_case.rs
        fn main() {}
        //- /examples/a_tool.rs
        fn main() {}
        //- /tests/fixtures/a_case/1.in
        "#,
    );
    project.solo("bundle").exits(0);
    assert_eq!(bundled(&project), ["app"]);
    project
        .solo("bundle verify_two --stdout")
        .exits(0)
        .prints("fn two");
    project.append(
        "Cargo.toml",
        "[package.metadata.solo]\nproblems = ['a*', 'verify_*']",
    );
    project.solo("bundle").exits(0);
    assert_eq!(bundled(&project), ["a_case", "app", "verify_two"]);
}
