//! Tools that are given as source, and how their words are passed.

use tests::Run;

use crate::{ACTOR, CASES, judge, project};

#[test]
fn a_rust_file_of_assertions_is_a_checker_and_is_built_once() {
    let project = project(ACTOR, &[("1", "say 4", ""), ("2", "say 5", "")]);
    let checker = "mod rule;
        fn main() {
            let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
            assert_eq!(output.trim().parse::<u8>().unwrap() % 2, rule::REST);
        }";
    project.write("my tools/check.rs", checker);
    project.write("my tools/rule.rs", "pub const REST: u8 = 0;");
    let flags = "--checker \"'my tools/check.rs'\"";
    judge(&project, flags, "1=AC 2=FAIL").prints("--protocol exit-code");
    let flags = &format!("{flags} --protocol exit-code");
    judge(&project, flags, "1=AC 2=WA").omits("Compiling");
    project.write("my tools/rule.rs", "pub const REST: u8 = 1;");
    judge(&project, flags, "1=WA 2=AC").says("Compiling my tools/check.rs");
    project.write("my tools/rule.rs", "");
    judge(&project, flags, "")
        .exits(2)
        .says("cannot find value `REST`");
}

/// Rust needs a C compiler to link with, so this test can count on one.
#[test]
fn a_folder_of_c_is_built_again_when_a_header_changes() {
    let project = project(ACTOR, &[("1", "say 7", "")]);
    project.write(
        "validators/only/main.c",
        "int code(void); int main(void) { return code(); }",
    );
    project.write(
        "validators/only/code.c",
        "#include <code.h>\nint code(void) { return CODE; }",
    );
    for (code, verdict) in [(42, "1=AC"), (43, "1=WA")] {
        project.write("validators/only/code.h", format!("#define CODE {code}\n"));
        judge(&project, "--checker validators --protocol kattis", verdict);
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let project = project(ACTOR, &[("1", "say 7", "")]);
    project.write("check.cpp", "int main() {}");
    let mut test = project.command("test --checker check.cpp");
    Run::of(test.env("CXX", "no-such-g++"))
        .exits(2)
        .says("the compiler `no-such-g++`");
    project
        .solo("test --checker chek.cpp")
        .exits(2)
        .says("there is no file chek.cpp");
}

#[test]
#[ignore = "needs g++ and python3"]
fn stress_finds_and_runs_tools_in_cpp_and_python() {
    let project = project(ACTOR, &[]);
    let generator = "#!/usr/bin/env python3\r\nimport sys\r\nprint('say', sys.argv[2])\r\n";
    project.write("src/app_generator.py", generator);
    let reference = "#include <cstdio>\nint main() { int n; std::scanf(\"say %d\", &n); \
        std::printf(\"%d\", n < 5 ? n : 0); }";
    project.write(&format!("{CASES}/app_reference.cpp"), reference);
    project
        .solo("stress --seed 1 --count 40")
        .exits(1)
        .prints("size 5");
    project.write(
        "check.py",
        "import sys\nassert open(sys.argv[2]).read() == '6\\n'",
    );
    judge(
        &project,
        "--checker check.py --protocol exit-code",
        "stress-14=WA",
    );
}

#[test]
fn a_validators_flags_follow_the_feedback_folder() {
    let project = project(ACTOR, &[("1", "show extra", "")]);
    project.write(&format!("{CASES}/1.files/extra"), "7\n");
    let script = r#"test -f "$1" -a -d "$3" -a "$4 $5" = "tolerance 1" && grep -qx 7 && exit 42"#;
    project.write_script("validate", script);
    project.write("validate.sh", script);
    project.write("built/build", "#!/bin/sh\ncp source run && chmod +x run");
    project.write("built/source", format!("#!/bin/sh\n{script}"));
    for program in ["./validate", "sh -e validate.sh", "built"] {
        let flags = format!("--protocol kattis --checker '{program} tolerance 1'");
        judge(&project, &flags, "1=AC");
    }
    assert!(!project.exists("built/run"));
    // Other protocols have no place for flags, so the words stay where they were written.
    judge(
        &project,
        "--checker 'sh -c \"test $0 = first\" first'",
        "1=AC",
    );
}
