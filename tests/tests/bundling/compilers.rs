//! Which compiler verifies a bundle, and what follows when it says no.

use std::env;

use tests::{Project, Run};

/// A project whose `bin/judge-rustc` is this machine's rustc posing as a version that nobody has. It
/// rejects a `main.rs` for which the shell command `rejects` succeeds.
fn with_compiler(rejects: &str) -> Project {
    let project = Project::of_packages(
        r#"
        //- /Cargo.toml
        package.metadata.solo.judges.old = { rustc = "1.42.9", editions = [2021] }
        //- /src/main.rs
        fn main() { println!("{}", algo::used::Dice.min(1).count() + algo::used::Dice.sides()); }
        //- /algo/src/lib.rs
        pub mod used {
            pub struct Dice;
            impl Dice {
                pub fn sides(&self) -> usize { 6 }
                pub fn min(&self, least: u8) -> std::ops::Range<u8> { least..7 }
                pub fn count(&self) -> usize { 0xd1ce }
            }
            pub fn neighbour() {}
        }
        pub mod other { pub fn stranger() {} }
        "#,
    );
    project.write_script(
        "bin/judge-rustc",
        &format!(
            r#"case "$*" in
    -vV) rustc -vV | sed 's/^release: .*/release: 1.42.9/'; exit ;;
    *main.rs*) if {rejects}; then echo 'the judge says no' >&2; exit 1; fi ;;
esac
exec rustc "$@""#
        ),
    );
    project
}

fn bundle(project: &Project, flags: &str) -> Run {
    project.solo(&format!("bundle --stdout --rustc bin/judge-rustc {flags}"))
}

#[test]
fn a_named_compiler_has_the_last_word() {
    let project = with_compiler("true");
    project.solo("bundle --stdout").exits(0);
    bundle(&project, "").exits(2).says("the judge says no");
    bundle(&project, "--no-verify").exits(0);
}

#[test]
fn a_version_is_not_taken_for_a_compiler() {
    with_compiler("false")
        .solo("bundle --rustc 1.42.9")
        .exits(2)
        .says("the path of a compiler");
}

#[test]
fn the_judges_version_is_used_if_rustup_has_it() {
    let project = with_compiler("true");
    project
        .solo("bundle --stdout --judge old")
        .exits(0)
        .says("old has rustc 1.42.9");

    project.write_script(
        "bin/rustup",
        r#"case "$1" in
    toolchain) printf 'stable-host (default)\n1.42.9-host\n' ;;
    which) echo "$(dirname "$0")/judge-rustc" ;;
    *) echo "$*" >> unasked; exit 1 ;;
esac"#,
    );
    let folders = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = env::join_paths([project.path("bin")].into_iter().chain(folders)).unwrap();
    let mut command = project.command("bundle --stdout --judge old");
    Run::of(command.env("PATH", path))
        .exits(2)
        .says("the judge says no");
    assert!(!project.exists("unasked"));
}

#[test]
fn a_rejected_bundle_falls_back_no_further_than_it_must() {
    bundle(&with_compiler("false"), "")
        .exits(0)
        .omits("falling back")
        .omits("neighbour");
    bundle(&with_compiler("! grep -q neighbour main.rs"), "")
        .exits(0)
        .says("falling back")
        .prints("neighbour")
        .omits("stranger");
    bundle(&with_compiler("! grep -q stranger main.rs"), "")
        .exits(0)
        .says("falling back")
        .prints("stranger");
}

#[test]
fn a_rejected_squeeze_falls_back_to_the_shaken_bundle() {
    bundle(&with_compiler("false"), "--squeeze")
        .exits(0)
        .omits("0xd1ce");
    let is_squeezed = r#"echo "$*" | grep -q emit=obj && ! grep -q 0xd1ce main.rs"#;
    bundle(&with_compiler(is_squeezed), "--squeeze")
        .exits(0)
        .says("falling back to keeping more code")
        .prints("0xd1ce")
        .omits("neighbour");
}

#[test]
fn a_macro_server_that_fails_is_named_where_a_macro_is_used() {
    let project = Project::of_packages(
        r#"
        //- /src/main.rs
        fn main() { println!("{}", facade::one!()); }
        //- /src/bin/plain.rs
        use facade::*;
        fn main() { println!("{}", two()); }
        //- /facade/Cargo.toml
        dependencies.made.path = "made"
        //- /facade/src/lib.rs
        pub use made::*;
        pub fn two() -> u8 { 2 }
        //- /facade/made/Cargo.toml
        lib.proc-macro = true
        //- /facade/made/src/lib.rs
        use proc_macro::TokenStream;
        #[proc_macro]
        pub fn one(_: TokenStream) -> TokenStream { "1".parse().unwrap() }
        "#,
    );
    project.write_script(
        "future/libexec/rust-analyzer-proc-macro-srv",
        r#"read -r request; echo '{"ApiVersionCheck":99}'"#,
    );
    project.write_script(
        "future/rustc",
        r#"if [ "$*" = --print=sysroot ]; then dirname "$0"; else exec rustc "$@"; fi"#,
    );
    let bundle = |arguments| {
        let mut command = project.command(arguments);
        Run::of(command.env("RUSTC", project.path("future/rustc")))
    };
    bundle("bundle app --stdout --no-verify")
        .exits(2)
        .says("src/main.rs:1: cannot expand the procedural macro `one`")
        .says("speaks protocol 99");
    bundle("bundle plain --stdout").exits(0);
}
