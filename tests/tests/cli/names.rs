//! Which binaries a command takes, and where their files go.

use tests::Project;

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
