//! With nothing changed no Cargo is started, and yet no change goes unnoticed.

use std::fs;
use std::process::Command;

use tests::{Project, Run};

const BUNDLE: &str = "bundle --stdout --no-verify";

/// A project whose calls of Cargo are logged.
struct Logged(Project);

impl Logged {
    fn new(files: &str) -> Self {
        let project = Project::of_packages(files);
        let log = project.path("bin/calls");
        let script = format!("echo \"$1\" >> {log:?}; exec {:?} \"$@\"", env!("CARGO"));
        project.write_script("bin/cargo", &script);
        Self(project)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(arguments);
        command.env("CARGO", self.0.path("bin/cargo"));
        command
    }

    fn solo(&self, arguments: &str) -> Run {
        self.0.write("bin/calls", "");
        Run::of(&mut self.command(arguments))
    }

    /// The subcommands of Cargo that the last run started.
    fn calls(&self) -> String {
        self.0.read("bin/calls")
    }

    /// Repeats a command until it starts no Cargo. A file made a moment ago may delay that.
    #[track_caller]
    fn settle(&self, arguments: &str) -> Run {
        let mut runs = (0..5).map(|_| self.solo(arguments).exits(0));
        let settled = runs.find(|_| self.calls().is_empty());
        settled.unwrap_or_else(|| panic!("Cargo is still asked: {}", self.calls()))
    }

    fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.0.read(path).contains(old));
        self.0.write(path, self.0.read(path).replace(old, new));
    }
}

const SOLUTION: &str = r#"
    //- /Cargo.toml
    features.loud = []
    //- /src/main.rs
    fn main() {
        println!("{} {} {}", algo::value(), include_str!("word.txt"), env!("CARGO_PKG_VERSION"));
        #[cfg(feature = "loud")]
        println!("LOUD");
    }
    //- /src/word.txt
    first
    //- /algo/src/lib.rs
    mod inner;
    pub mod unused;
    pub fn value() -> u32 { inner::VALUE }
    //- /algo/src/inner.rs
    pub const VALUE: u32 = 1001;
    //- /algo/src/unused.rs
    pub fn nothing() {}
"#;

#[test]
fn every_kind_of_edit_reaches_the_next_bundle() {
    let project = Logged::new(SOLUTION);
    for (path, old, new, expected) in [
        ("src/main.rs", "{} {} {}", "{}-{}-{}", "{}-{}-{}"),
        ("algo/src/inner.rs", "1001", "1002", "1002"),
        ("src/word.txt", "first", "other", "other"),
        ("Cargo.toml", "0.1.0", "0.2.0", "\"0.2.0\""),
        (
            "Cargo.toml",
            "loud = []",
            "loud = []\ndefault = [\"loud\"]",
            "LOUD",
        ),
    ] {
        project.settle(BUNDLE).omits(expected);
        project.edit(path, old, new);
        project.solo(BUNDLE).exits(0).prints(expected);
    }
    project.settle(BUNDLE).prints("LOUD");
    let plain = project.solo(&format!("{BUNDLE} --no-default-features"));
    plain.exits(0).omits("LOUD");
}

#[test]
fn a_mistake_is_shown_at_its_line_even_in_code_that_the_bundle_leaves_out() {
    let project = Logged::new(SOLUTION);
    for (path, mistake, place) in [
        ("src/main.rs", "fn dead() -> u8 { \"\" }", "src/main.rs:6"),
        ("src/main.rs", "fn open( {", "src/main.rs:6"),
        (
            "algo/src/unused.rs",
            "const X: u8 = ();",
            "algo/src/unused.rs:2",
        ),
    ] {
        project.settle("bundle --stdout");
        let sound = project.0.read(path);
        project.0.append(path, mistake);
        for _ in 0..2 {
            let failed = project.solo("bundle --stdout").exits(2);
            failed.says(place).omits("panicked").omits("has changed");
        }
        project.0.write(path, sound);
    }
}

#[test]
fn an_edit_of_the_solution_costs_one_check_and_one_compile() {
    let project = Logged::new(
        "//- /src/main.rs
         fn main() { println!(\"1\"); }
         //- /tests/fixtures/app/1.in
         //- /tests/fixtures/app/1.out
         1",
    );
    let log = project.0.path("bin/calls");
    let script =
        format!("case \"$*\" in *main.rs*) echo rustc >> {log:?};; esac; exec rustc \"$@\"");
    project.0.write_script("bin/rustc", &script);
    project.settle("test --rustc bin/rustc");

    project.edit("src/main.rs", "1", "2");
    project.edit("tests/fixtures/app/1.out", "1", "2");
    project.solo("test --rustc bin/rustc").exits(0).prints("AC");
    let calls = project.calls();
    let mut calls: Vec<_> = calls.lines().collect();
    calls.sort();
    assert_eq!(calls, ["check", "rustc"]);

    project.solo("bundle --rustc bin/rustc").exits(0);
    assert!(!project.calls().contains("rustc"));
}

#[test]
fn a_guess_from_another_binary_never_stands_in_for_the_check() {
    let project = Logged::new(
        r#"
        //- /src/bin/a.rs
        fn main() { print!("plain a"); }
        //- /src/bin/b.rs
        fn main() { print!(env!("CARGO_BIN_NAME")); }
        //- /src/bin/c.rs
        fn main() { print!("plain c"); }
        //- /src/bin/d.rs
        fn main() { print!(env!("WORD")); }
        //- /src/bin/e.rs
        fn main() {}
        fn dead() -> u8 {}
        //- /.cargo/config.toml
        env.WORD = "configured"
        "#,
    );
    project.settle(&format!("{BUNDLE} a"));
    for (name, text) in [("b", "\"b\""), ("c", "plain c"), ("d", "configured")] {
        project
            .solo(&format!("{BUNDLE} {name}"))
            .exits(0)
            .prints(text);
    }
    project
        .solo(&format!("{BUNDLE} e"))
        .exits(2)
        .says("src/bin/e.rs:2");
}

#[test]
fn verifying_after_several_edits_still_finds_what_only_code_generation_does() {
    let project = Project::of_packages(
        "//- /algo/src/lib.rs
         pub fn half<const N: u8>() -> u8 { const { assert!(N % 2 == 0, \"odd\") }; N / 2 }",
    );
    for number in [2, 4, 6, 7, 8] {
        let main = format!(
            "fn main() {{\n{}algo::half::<{number}>(); }}",
            "\n".repeat(number)
        );
        project.write("src/main.rs", main);
        match (project.solo("bundle --stdout"), number) {
            (run, 7) => run.exits(2).says("odd").says("algo/src/lib.rs:1"),
            (run, _) => run.exits(0),
        };
    }
    // Only rustc's own folder and the lock stay, however many edits there were.
    let mut folders = fs::read_dir(project.path("target/solo/incremental")).unwrap();
    let folder = folders.next().unwrap().unwrap().path();
    assert_eq!(fs::read_dir(folder).unwrap().count(), 2);
}

#[test]
fn a_build_script_is_always_left_to_cargo() {
    let project = Logged::new(
        "//- /src/main.rs
         fn main() { println!(\"{}\", cfg!(fast)); }
         //- /value.txt
         fast",
    );
    project.settle(BUNDLE);
    project.0.write(
        "build.rs",
        r#"fn main() {
            let value = std::fs::read_to_string("value.txt").unwrap();
            let made = std::env::var("OUT_DIR").unwrap() + "/made.rs";
            std::fs::write(made, format!("{:?}", value.trim())).unwrap();
            println!("cargo::rerun-if-changed=value.txt");
            println!("cargo::rustc-cfg=fast");
        }"#,
    );
    project.solo(BUNDLE).exits(0).prints("true");
    project.edit(
        "src/main.rs",
        "cfg!(fast)",
        r#"include!(concat!(env!("OUT_DIR"), "/made.rs"))"#,
    );
    for value in ["quick", "rapid", "swift"] {
        project.0.write("value.txt", value);
        project.solo(BUNDLE).exits(0).prints(value);
    }
}

#[test]
fn a_procedural_macro_is_always_run_again() {
    let project = Logged::new(
        r#"
        //- /src/main.rs
        fn main() { println!("{}", reader::value!()); }
        //- /reader/Cargo.toml
        lib.proc-macro = true
        //- /reader/src/lib.rs
        #[proc_macro]
        pub fn value(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/value.txt");
            (std::fs::read_to_string(path).unwrap() + "u32").parse().unwrap()
        }
        "#,
    );
    for value in ["1001", "1002", "1003"] {
        project.0.write("reader/value.txt", value);
        project.solo(BUNDLE).exits(0).prints(value);
    }
    project.edit("reader/src/lib.rs", "u32", "i64");
    project.solo(BUNDLE).exits(0).prints("1003i64");
}

#[test]
fn a_procedural_macro_that_a_library_only_offers_is_no_reason_to_start_anything() {
    let project = Logged::new(
        r#"//- /Cargo.toml
        dependencies.algo.path = "algo"
        //- /src/main.rs
        use algo::*;
        fn main() { println!("{}", one().pow(2)); }
        //- /algo/Cargo.toml
        dependencies.marks.path = "marks"
        //- /algo/src/lib.rs
        pub use marks::mark;
        pub fn one() -> u8 { 1 }
        //- /algo/marks/Cargo.toml
        lib.proc-macro = true
        //- /algo/marks/src/lib.rs
        #[proc_macro]
        pub fn mark(input: proc_macro::TokenStream) -> proc_macro::TokenStream { input }"#,
    );
    project.settle("bundle --stdout").prints("fn one");
}

#[test]
fn variables_configuration_and_toolchains_are_followed() {
    let main = |call: &str| format!("fn main() {{ print!(\"{{:?}}\", {call}!(\"WORD\")); }}");
    let project = Logged::new(&format!("//- /src/main.rs\n{}", main("option_env")));
    project.settle(BUNDLE).omits("warning");
    for _ in 0..3 {
        let run = Run::of(project.command(BUNDLE).env("WORD", "other"));
        run.exits(0).says("warning").omits("other");
    }
    let mut command = project.command(BUNDLE);
    Run::of(command.env("WORD", "other")).exits(0);
    project.0.write("bin/calls", "");
    Run::of(command.env("UNREAD", "1")).exits(0);
    assert_eq!(project.calls(), "");

    project.0.write("src/main.rs", main("env"));
    for word in ["third", "final"] {
        (project.0).write(".cargo/config.toml", format!("env.WORD = \"{word}\""));
        project.solo(BUNDLE).exits(0).prints(word);
        project.settle(BUNDLE).prints(word);
    }

    // A script may stand for another compiler each time, although it stays the same.
    project.0.write_script(
        "bin/rustc",
        &format!(
            r#"if [ -e {:?} ]; then case "$*" in
    -vV) rustc -vV; echo newer; exit ;;
    *main.rs*) echo 'the newer one says no' >&2; exit 1 ;;
esac; fi; exec rustc "$@""#,
            project.0.path("updated")
        ),
    );
    project.settle("bundle --rustc bin/rustc");
    project.0.write("updated", "");
    let refused = project.solo("bundle --rustc bin/rustc");
    refused.exits(2).says("the newer one says no");
}

#[test]
fn new_members_and_binaries_are_found() {
    let main = "fn main() {}";
    let manifest = |name| format!("package = {{ name = \"{name}\", edition = \"2021\" }}");
    let project = Logged::new("//- /Cargo.toml\nworkspace.members = [\"contests/*\"]");
    project.0.write("contests/one/Cargo.toml", manifest("one"));
    project.0.write("contests/one/src/bin/a.rs", main);
    project.0.write("src/main.rs", main);
    fs::create_dir(project.0.path("contests/one/src/bin/c")).unwrap();
    for (name, file) in [
        ("b", "contests/one/src/bin/b.rs"),
        ("c", "contests/one/src/bin/c/main.rs"),
        ("one", "contests/one/src/main.rs"),
        ("two", "contests/two/src/main.rs"),
    ] {
        project.settle(&format!("{BUNDLE} app"));
        project
            .0
            .write(file, format!("fn main() {{ print!(\"new {name}\"); }}"));
        if name == "two" {
            project.0.write("contests/two/Cargo.toml", manifest(name));
        }
        let bundled = project.solo(&format!("{BUNDLE} {name}"));
        bundled.exits(0).prints(&format!("new {name}"));
    }
}

#[test]
fn runs_at_the_same_time_each_get_their_own_bundle() {
    let project = Logged::new(SOLUTION);
    project.settle("bundle --stdout");
    for value in ["1002", "1003"] {
        (project.0).write(
            "algo/src/inner.rs",
            format!("pub const VALUE: u32 = {value};"),
        );
        std::thread::scope(|threads| {
            for flags in ["", "", "--features loud"] {
                let mut command = project.command(&format!("bundle --stdout {flags}"));
                threads.spawn(move || {
                    let run = Run::of(&mut command).exits(0).prints(value);
                    assert_eq!(run.stdout.contains("LOUD"), !flags.is_empty());
                });
            }
        });
    }
}

#[test]
fn a_later_run_removes_the_scratch_folder_of_one_that_was_killed() {
    let project = Project::new("//- /src/main.rs\nfn main() {}");
    project.write_script(
        "bin/rustc",
        r#"case "$*" in *main.rs*) kill -KILL $PPID; exit 1 ;; esac; exec rustc "$@""#,
    );
    let left = || {
        fs::read_dir(project.path("target/solo/scratch"))
            .unwrap()
            .count()
    };
    assert_eq!(project.solo("bundle --rustc bin/rustc").code, None);
    assert_eq!(left(), 1);
    project.solo("judges").exits(0);
    assert_eq!(left(), 0);
}
