//! However Cargo is configured, and wherever it puts its files.

use tests::{Project, Run, compile_and_run};

use crate::output;

/// The library is linted for the binary's edition, against a dependency that Cargo has checked.
const OLDER_LIBRARY: &str = r#"
    //- /src/main.rs
    fn main() { println!("{}", algo::value()); }
    //- /algo/Cargo.toml
    package.edition = "2018"
    dependencies.base.path = "base"
    //- /algo/src/lib.rs
    #[cfg(not(needed))]
    const _: () = base::needs_the_flag();
    pub fn value() -> u8 { *[base::ONE].into_iter().next().unwrap() }
    //- /algo/base/src/lib.rs
    pub const ONE: u8 = 1;
    #[cfg(not(needed))]
    pub const fn needs_the_flag() {}
"#;

fn host() -> String {
    let said = Run::of(std::process::Command::new("rustc").arg("--print=host-tuple"));
    said.exits(0).stdout.trim().to_owned()
}

#[test]
fn older_code_is_linted_with_the_configured_target_and_flags() {
    let project = Project::of_packages(OLDER_LIBRARY);
    let flags = r#"["--cfg", "needed", "-C", "opt-level=2", "--cap-lints", "warn"]"#;
    let config = format!(
        "build.target = {:?}\ntarget.'cfg(all())'.rustflags = {flags}",
        host()
    );
    project.write(".cargo/config.toml", config);
    assert_eq!(output(&project, "2021"), "1\n");
}

#[test]
fn flags_that_change_a_program_are_named_where_they_are_set() {
    let project = Project::new(
        "//- /src/main.rs
         fn main() { let _ = std::panic::catch_unwind(|| ()); }
         //- /.cargo/config.toml
         include = [\"more.toml\"]
         build.rustflags = [\"-C\", \"overflow-checks\"]
         //- /.cargo/more.toml
         build.rustflags = [\"-Coverflow-checks=off\"]
         profile.release.panic = \"abort\"",
    );
    let bundle = || project.command("bundle --stdout --no-verify");
    Run::of(&mut bundle())
        .exits(0)
        .says(".cargo/config.toml: `-C overflow-checks`, which overrides Cargo.toml, turns on overflow checks")
        .says(".cargo/more.toml: the release profile sets `panic");
    Run::of(bundle().env("RUSTFLAGS", "-Cdebug-assertions -Coverflow-checks=no"))
        .exits(0)
        .says("RUSTFLAGS: `-C debug-assertions`, which overrides Cargo.toml, turns on debug assertions")
        .omits("overflow");
}

#[test]
#[cfg(unix)]
fn the_configured_compiler_verifies() {
    let project = Project::new(
        "//- /src/main.rs\nfn main() {}\n//- /.cargo/config.toml\nbuild.rustc = \"bin/own\"",
    );
    project.write_script(
        "bin/own",
        r#"case "$*" in *" main.rs"*) echo 'the own one says no' >&2; exit 1 ;; esac; exec rustc "$@""#,
    );
    let mut command = project.command("bundle");
    command.current_dir(project.path("src")).env_remove("RUSTC");
    Run::of(&mut command).exits(2).says("the own one says no");
}

#[test]
#[cfg(unix)]
fn a_cargo_that_is_too_old_is_named_as_the_cause() {
    let project = Project::new("//- /src/main.rs\nfn main() {}");
    let script = format!(
        r#"case "$*" in
    --version) echo 'cargo 1.65.0' ;;
    *--keep-going*) echo 'error: the flag is unstable' >&2; exit 101 ;;
    *) exec {:?} "$@" ;;
esac"#,
        env!("CARGO")
    );
    project.write_script("bin/cargo", &script);
    Run::of(
        project
            .command("bundle")
            .env("CARGO", project.path("bin/cargo")),
    )
    .exits(2)
    .says("Cargo 1.65.0 is too old")
    .omits("does not compile");
}

#[test]
fn a_cfg_that_a_build_script_declares_and_leaves_unset_is_off() {
    let project = Project::new(
        r#"
        //- /build.rs
        fn main() { println!("cargo::rustc-check-cfg=cfg(slow_path)"); }
        //- /src/main.rs
        fn main() {
            #[cfg(slow_path)]
            println!("slowly");
            println!("done");
        }
        "#,
    );
    let source = project
        .solo("bundle --stdout")
        .exits(0)
        .omits("slow")
        .stdout;
    compile_and_run(&source, "2021", b"").prints("done");
}

#[test]
#[ignore = "downloads from crates.io"]
fn a_judges_crates_are_linked_whatever_the_configuration() {
    let project = Project::of_packages(
        r#"
        //- /Cargo.toml
        package.edition = "2024"
        dependencies.itertools = "=0.14.0"
        dependencies.proconio = { version = "=0.5.0", features = ["derive"] }
        //- /src/main.rs
        use itertools::Itertools;
        #[proconio::fastout]
        fn main() {
            proconio::input! { values: [u8; 3] }
            println!("{}", values.iter().sorted().join("<"));
        }
        //- /tests/fixtures/app/1.in
        3 1 2
        //- /tests/fixtures/app/1.out
        1<2<3
        "#,
    );
    let config = format!(
        "build.target = {:?}\nprofile.release.panic = \"abort\"",
        host()
    );
    project.write(".cargo/config.toml", config);
    let tested = project.solo("test --judge atcoder");
    tested.exits(0).omits("stood in");
    let bundled = project.solo("bundle --stdout --judge atcoder");
    bundled.exits(0).omits("mod itertools");
}
