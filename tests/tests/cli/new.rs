//! `cargo solo new`.

use tests::{Project, workspace_root};

use crate::hello;

#[test]
fn a_new_problem_bundles_for_the_judge_of_its_url() {
    let project = hello("");
    let manifest = project.read("Cargo.toml");
    let url = "https://codeforces.com/problemset/problem/4/A";
    project
        .solo(&format!("new 4a --url {url}"))
        .exits(0)
        .says("Created");
    assert!(
        project
            .read("src/bin/4a.rs")
            .starts_with(&format!("// {url}\n"))
    );
    assert!(
        project
            .read("tests/fixtures/4a/problem.toml")
            .contains(&format!("url = \"{url}\""))
    );
    assert_eq!(project.read("Cargo.toml"), manifest);
    project
        .solo("bundle 4a")
        .exits(0)
        .says("codeforces limit")
        .omits("warning");
}

#[test]
fn this_workspaces_template_solves_with_the_engine() {
    let root = workspace_root();
    let template = toml::Value::from(root.join("engine/template.rs").to_str().unwrap());
    let engine = toml::Value::from(root.join("engine").to_str().unwrap());
    let project = hello(&format!(
        "template = {template}\n[dependencies]\nengine.path = {engine}"
    ));
    project.solo("new echo").exits(0);
    project.write("tests/fixtures/echo/1.in", "2\n-5\n7\n");
    project.write("tests/fixtures/echo/1.out", "-5 7\n");
    project
        .solo("test echo")
        .exits(0)
        .prints("1 AC")
        .omits("warning");
}

#[test]
fn the_template_and_the_places_are_settings() {
    let project = hello("template = 'start.rs'\nfixtures = 'cases/{name}'");
    project.solo("new a").exits(2).says("start.rs is missing");
    assert!(!project.exists("cases"));
    project.write("start.rs", "fn main() { /* {name} */ }\n");
    project.solo_in("src", "new a").exits(0);
    assert_eq!(project.read("src/bin/a.rs"), project.read("start.rs"));
    assert!(project.exists("cases/a/problem.toml"));
}

#[test]
fn nothing_is_overwritten() {
    let project = hello("");
    project.write("src/bin/two_sum.rs", "mine");
    for name in ["two_sum", "Two-Sum", "app"] {
        project
            .solo(&format!("new {name}"))
            .exits(2)
            .says("exists already");
    }
    assert_eq!(project.read("src/bin/two_sum.rs"), "mine");

    let settings = "# Mine.\nurl = 'https://example.org/old'\n";
    project.write("tests/fixtures/b/problem.toml", settings);
    project
        .solo("new b --url https://example.org/new")
        .exits(0)
        .says("picks no judge");
    assert_eq!(project.read("tests/fixtures/b/problem.toml"), settings);
}

#[test]
fn a_bad_name_creates_nothing() {
    let project = hello("");
    for name in ["../up", "app/../up", "'a b'", "build", "''"] {
        project.solo(&format!("new {name}")).exits(2).says("error");
    }
    assert!(!project.exists("src/bin") && !project.exists("tests"));
}

#[test]
fn a_manifest_that_lists_its_binaries_keeps_comments_order_and_line_ends() {
    let project = hello("");
    let start = "# Top.\n[package]\nname = 'app' # Why.\nedition = '2021'\nautobins = false\n\n\
                 [[bin]]\nname = 'z'\npath = 'src/main.rs'\n";
    let end = "\n# Later.\n[dependencies]\n";
    project.write("Cargo.toml", format!("{start}{end}").replace('\n', "\r\n"));
    project.solo("new a").exits(0);
    let entry = "\n[[bin]]\nname = \"a\"\npath = \"src/bin/a.rs\"\n";
    assert_eq!(
        project.read("Cargo.toml"),
        format!("{start}{entry}{end}").replace('\n', "\r\n")
    );
}

#[test]
fn in_a_workspace_the_package_is_found_or_asked_for() {
    let project = Project::new(
        r#"
        //- /Cargo.toml
        [workspace]
        members = ["one", "two"]
        //- /one/Cargo.toml
        package.name = "one"
        //- /one/src/lib.rs
        //- /two/Cargo.toml
        package.name = "two"
        //- /two/src/lib.rs
        "#,
    );
    project
        .solo("new a")
        .exits(2)
        .says("choose the package with `-p`");
    project.solo("new a -p two").exits(0);
    project.solo("new b").exits(0);
    project.solo_in("one", "new c").exits(0);
    project
        .solo("new one/a")
        .exits(2)
        .says("tests/fixtures/{package}/{name}");
    for source in ["two/src/bin/a.rs", "two/src/bin/b.rs", "one/src/bin/c.rs"] {
        assert!(project.exists(source), "{source}");
    }
    assert!(!project.exists("one/src/bin/a.rs"));
}

#[test]
fn a_missing_package_is_made_beside_the_others() {
    let project = Project::new(
        r#"
        //- /Cargo.toml
        [workspace]
        members = ["rounds/one", "algo"] # Mine.
        metadata.solo.fixtures = "cases/{package}/{name}"
        metadata.solo.template = "start.rs"
        //- /start.rs
        fn main() { algo::go(); let index = 0; println!("{index}"); } // {contest}/{index}
        //- /algo/Cargo.toml
        package.name = "algo"
        //- /algo/src/lib.rs
        pub fn go() {}
        //- /rounds/one/Cargo.toml
        package.name = "one"
        dependencies.algo.path = "../../algo"
        //- /rounds/one/src/main.rs
        fn main() {}
        "#,
    );
    project.solo("new two/a b one/c").exits(0);
    assert!(
        project
            .read("Cargo.toml")
            .contains("\"algo\", \"rounds/two\"] # Mine.")
    );
    assert!(
        project
            .read("rounds/two/src/bin/b.rs")
            .ends_with("println!(\"{index}\"); } // two/b\n")
    );
    assert!(
        project.exists("rounds/one/src/bin/c.rs") && project.exists("cases/two/a/problem.toml")
    );
    project.solo("bundle two/b").exits(0);
    project
        .solo("new 3rd/a")
        .exits(2)
        .says("cannot name a package");
}

#[cfg(unix)]
#[test]
fn the_default_template_answers_before_its_input_ends() {
    let project = hello("");
    project.solo("new echo").exits(0);
    let source = project.read("src/bin/echo.rs");
    let twice = source.replace(
        "    io.output.flush()\n",
        "    let _: i64 = io.read();\n    Ok(())\n",
    );
    assert_ne!(twice, source);
    project.write("src/bin/echo.rs", twice);
    project.write("tests/fixtures/echo/1.in", "");
    let interactor = "sh -c 'echo 7; read n; echo 0; [ $n = 7 ]'";
    (project.solo(&format!(
        "test echo --interactor {}",
        shlex::try_quote(interactor).unwrap()
    )))
    .exits(0)
    .prints("1 AC");
}
