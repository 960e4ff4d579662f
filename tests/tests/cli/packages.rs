//! Problem packages of each format, judged by their own rules.

use tests::Project;

/// A project whose solution prints its input back, with these `files` besides.
fn echo(files: &str) -> Project {
    let project = Project::new(files);
    let source =
        "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap()); }";
    project.write("src/main.rs", source);
    project
}

#[test]
fn a_kattis_package_gives_limits_comparison_and_validator() {
    let project = echo(
        r#"
        //- /old/problem.yaml
        limits: {memory: 100}
        validator_flags: float_absolute_tolerance 0.5
        //- /old/data/secret/1.in
        yes 100.4
        //- /old/data/secret/1.ans
        YES 100
        //- /old/data/secret/2.in
        101
        //- /old/data/secret/2.ans
        100
        //- /old/data/secret/strict/testdata.yaml
        output_validator_flags: case_sensitive
        //- /old/data/secret/strict/3.in
        yes
        //- /old/data/secret/strict/3.ans
        YES
        //- /new/problem.yaml
        problem_format_version: 2025-09
        limits: {time_limit: 3.5}
        //- /new/data/secret/test_group.yaml
        output_validator_args: [lenient]
        //- /new/data/secret/1.in
        1
        //- /new/data/secret/1.ans
        2
        //- /new/data/sample/1.in
        //- /new/data/sample/1.ans
        //- /new/data/sample/1.yaml
        output_validator_args: [lenient, too]
        //- /new/output_validator/check.rs
        fn main() {
            let is_lenient = std::env::args().nth(4).is_some_and(|flag| flag == "lenient");
            std::process::exit(if is_lenient { 42 } else { 43 });
        }
        "#,
    );
    (project.solo("test --fixtures old").exits(1))
        .says("2s, 100MiB")
        .prints("1 AC, 2 WA");
    (project
        .solo("test --fixtures old --tolerance 0.1 --ignore-case --time-limit 9")
        .exits(0))
    .omits("warning");
    project
        .solo("test --fixtures new")
        .exits(0)
        .says("3.5s, 2GiB")
        .omits("warning");
    project.write("new/data/secret/test_group.yaml", "");
    project
        .solo("test --fixtures new")
        .exits(1)
        .prints("1 AC, 1 WA");
    project.write("new/problem.yaml", "name: x\n  limits: [\n");
    project
        .solo("test --fixtures new")
        .exits(2)
        .says("new/problem.yaml:2:");
}

#[test]
fn a_polygon_package_gives_limits_and_checker() {
    let project = echo(
        r#"
        //- /pack/problem.xml
        <problem>
          <judging><testset name="tests">
            <time-limit>4000</time-limit><memory-limit>134217728</memory-limit>
          </testset></judging>
          <assets><checker name="std::yesno.cpp"><source path="files/check.rs"/></checker></assets>
        </problem>
        //- /pack/files/check.rs
        fn main() { eprintln!("never"); std::process::exit(1); }
        //- /pack/tests/01
        Yes
        //- /pack/tests/01.a
        YES
        "#,
    );
    project
        .solo("test --fixtures pack")
        .exits(0)
        .says("1 case; 4s, 128MiB");
    let custom = project
        .read("pack/problem.xml")
        .replace("std::yesno.cpp", "check.rs");
    project.write(
        "pack/problem.xml",
        format!("\u{FEFF}{}", custom.replace('\n', "\r\n")),
    );
    project
        .solo("test --fixtures pack")
        .exits(1)
        .prints("never");
}

#[test]
fn a_library_checker_problem_waits_for_its_checkout_and_its_cases() {
    let project = echo(
        "
        //- /tests/fixtures/app/problem.toml
        package = '../../../checkout/sample/echo'
        //- /tests/fixtures/app/mine.in
        1
        //- /tests/fixtures/app/mine.out
        2
        ",
    );
    project.solo("bundle").exits(0).omits("warning");
    project
        .solo("test")
        .exits(2)
        .says("checkout/sample/echo does not exist");

    project.write("checkout/generate.py", "");
    project.write("checkout/common/testlib.h", "const int ACCEPTED = 0;\n");
    let write = |path, text| project.write(&format!("checkout/sample/echo/{path}"), text);
    write(
        "info.toml",
        "timelimit = 5\n[[tests]]\nname = 'example.in'\nnumber = 1\n",
    );
    write(
        "checker.cpp",
        "#include \"testlib.h\"\nint main() { return ACCEPTED; }\n",
    );
    write("gen/example_00.in", "1\n");
    project
        .solo("test")
        .exits(2)
        .says("run `python3 checkout/generate.py -p echo`");

    write("in/example_00.in", "1\n");
    write("out/example_00.out", "2\n");
    let run = project.solo("test");
    // The checker accepts anything, where there is a compiler for it.
    match std::process::Command::new("c++").arg("--version").output() {
        Ok(_) => run.exits(0).says("2 cases; 5s, 1GiB").prints("2 AC"),
        Err(_) => run.exits(2).says("checker.cpp"),
    };
}

#[test]
fn points_make_a_problem_scored_and_a_second_run_has_no_interactor() {
    let project = echo(
        r#"
        //- /pack/problem.xml
        <problem>
          <judging run-count="2"><testset name="tests">
            <tests><test points="10"/><test points="20"/><test points="20"/></tests>
          </testset></judging>
          <assets>
            <checker><source path="files/check.py"/></checker>
            <interactor><source path="files/talk.py"/></interactor>
          </assets>
        </problem>
        //- /pack/files/talk.py
        import os, sys
        os.close(1)
        open(sys.argv[2], "w").write("second " + open(sys.argv[1]).read())
        //- /pack/files/check.py
        import sys
        _, points = open(sys.argv[2]).read().split()
        if points != "all":
            print("points", points, file=sys.stderr)
            sys.exit(7)
        //- /pack/tests/01
        all
        //- /pack/tests/01.a
        //- /pack/tests/02
        2.5
        //- /pack/tests/02.a
        //- /pack/tests/03
        0
        //- /pack/tests/03.a
        "#,
    );
    (project.solo("test --fixtures pack").exits(1))
        .prints("2 AC, 1 WA")
        .prints("total 12.5");
}
