//! The comments that credit third-party crates, here from a git repository on this machine.

use tests::{Project, Run, compile_and_run};

/// Bundles a binary that uses the package `gift` of `repository`, and checks that it still runs.
fn bundle(repository: &str, settings: &str) -> String {
    let repository = Project::of_packages(&format!(
        "{repository}\n//- /gift/src/lib.rs\npub fn value() -> u8 {{ 7 }}\n//- /spare/src/lib.rs\npub fn unused() {{}}\n//- /src/lib.rs"
    ));
    let identity = "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
    for arguments in ["init", "add .", &format!("{identity} commit -m Start")] {
        Run::of(&mut repository.program("git", arguments)).exits(0);
    }
    let folder = repository.root().to_str().unwrap().replace('\\', "/");
    let url = format!("file:///{}", folder.trim_start_matches('/'));
    let project = Project::of_packages(&format!(
        r#"
        //- /Cargo.toml
        package.metadata.solo = {{ {settings} }}
        dependencies = {{ gift.git = "{url}", spare.git = "{url}", own.path = "own" }}
        //- /src/main.rs
        fn main() {{ println!("{{}}", gift::value() + own::value()); }}
        //- /own/Cargo.toml
        package.license = "Zlib"
        //- /own/src/lib.rs
        pub fn value() -> u8 {{ 1 }}
        "#
    ));
    let mut command = project.command("bundle --stdout");
    // Keeps the clone out of the user's own Cargo home.
    command.env("CARGO_HOME", project.path("cargo-home"));
    let source = Run::of(&mut command).exits(0).omits("warning:").stdout;
    assert!(!source.contains(&folder), "{source}");
    compile_and_run(&source, "2021", b"").exits(0).prints("8");
    source
}

const LICENSED: &str = r#"
//- /gift/Cargo.toml
package = { version = "1.2.3", license = "MIT", repository = "https://example.invalid/gift" }
//- /gift/LICENSE
Copyright (c) 2020 The Gift Project

Permission is given.
"#;

#[test]
fn only_a_third_party_crate_with_code_in_the_bundle_gets_a_line() {
    let source = bundle(LICENSED, "");
    let line = "// gift 1.2.3, MIT, (c) The Gift Project, https://example.invalid/gift";
    assert_eq!(
        source.lines().filter(|own| *own == line).count(),
        1,
        "{source}"
    );
    for word in ["Permission", "spare", "Zlib"] {
        assert!(!source.contains(word), "{source}");
    }
}

#[test]
fn a_setting_adds_the_full_text() {
    let source = bundle(LICENSED, "licenses = \"full\", minify = true");
    let text = "// Copyright (c) 2020 The Gift Project\n//\n// Permission is given.\n";
    assert!(source.contains(text), "{source}");
}

#[test]
fn metadata_cannot_leave_its_comment() {
    let repository = r#"
//- /gift/Cargo.toml
package.license = "MIT\ncompile_error!(\"licence\");"
package.authors = ["A\r\ncompile_error!(\"author\");", "*/ B \u202e \u2028 /*"]
package.repository = "x\rcompile_error!(\"repository\");\n"
//- /gift/LICENSE escaped
/ A doc comment?
! An inner one?<CR>compile_error!("text");
*/ <0xE2><0x81><0xA6>
"#;
    let source = bundle(repository, "licenses = \"full\"");
    let mentions = source.lines().filter(|line| line.contains("compile_error"));
    assert_eq!(
        mentions.map(|line| &line[..3]).collect::<Vec<_>>(),
        ["// "; 2]
    );
    assert!(!source.contains(['\r', '\u{2028}']), "{source:?}");
}

#[cfg(unix)]
#[test]
fn a_path_cannot_leave_a_comment() {
    let project = Project::of_packages(
        r#"
        //- /Cargo.toml
        bin = [{ name = "app", path = "a\nb */ c/main.rs" }]
        "#,
    );
    project.write("a\nb */ c/main.rs", "fn main() { println!(\"ran\"); }");
    assert_eq!(crate::output(&project, "2021"), "ran\n");
}
