//! Nothing that an earlier run left behind changes a later one, or is lost by it.

use std::fs;

use tests::Project;

use crate::output;

const MAIN: &str = "//- /src/main.rs\nfn main() { println!(\"{}\", algo::value()); }\n";

fn with_library(edition: &str, source: &str) -> Project {
    Project::of_packages(&format!(
        "{MAIN}//- /algo/Cargo.toml\npackage.edition = \"{edition}\"\n//- /algo/src/lib.rs\n{source}"
    ))
}

/// Passes `cargo check`; for any other width, only code generation fails.
fn asserting_width(bytes: usize) -> String {
    format!(
        "fn width<T>() -> usize {{ const {{ assert!(size_of::<T>() == {bytes}, \"wrong width\") }}; {bytes} }}
         pub fn value() -> usize {{ width::<u32>() }}"
    )
}

#[test]
fn a_failed_run_keeps_the_old_submission() {
    let project = with_library("2021", &asserting_width(4));
    project.solo("bundle").exits(0);
    let submission = project.read("submissions/app/main.rs");
    for (broken, complaint) in [
        ("pub fn value() -> u8 { \"text\" }", "mismatched types"),
        ("mod absent;", "absent.rs"),
        (&asserting_width(8), "wrong width"),
    ] {
        project.write("algo/src/lib.rs", broken);
        // A second run must not mistake the first for a success.
        for _ in 0..2 {
            project
                .solo("bundle")
                .exits(2)
                .says(complaint)
                .says("lib.rs:1");
        }
        assert_eq!(project.read("submissions/app/main.rs"), submission);
    }
    assert_eq!(
        fs::read_dir(project.path("submissions/app"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn an_unverified_bundle_is_not_remembered_as_verified() {
    let project = with_library("2021", &asserting_width(8));
    project.solo("bundle --stdout --no-verify").exits(0);
    project.solo("bundle --stdout").exits(2).says("wrong width");
}

#[test]
fn a_text_that_passed_in_one_edition_is_verified_again_in_another() {
    // Before 2021 the closure borrows the whole pair.
    let project = Project::new(
        "//- /Cargo.toml
         package = { name = \"app\", edition = \"2021\" }
         //- /src/main.rs
         fn main() { let mut p = (0, 0); let mut f = || p.0 += 1; p.1 += 2; f(); println!(\"{}\", p.0 + p.1); }",
    );
    assert_eq!(output(&project, "2021"), "3\n");
    project
        .solo("bundle --stdout --edition 2018")
        .exits(2)
        .says("main.rs:1");
}

#[test]
fn edition_fixes_follow_every_edit() {
    // Arrays yield references in 2018, so each call needs a fix, at an offset that moves.
    let by_reference =
        "pub fn value() -> usize { size_of_val(&[1u8].into_iter().next().unwrap()) }";
    let fixed_by_hand = by_reference.replace("[1u8].into_iter()", "vec![1u8].drain(..)");
    let reference = format!("{}\n", size_of::<&u8>());
    let project = with_library("2018", by_reference);
    for (source, expected) in [
        (by_reference, &*reference),
        (&format!("// Moved.\n{by_reference}"), &reference),
        (&format!("{by_reference}\n// Moved."), &reference),
        (&fixed_by_hand, "1\n"),
        (by_reference, &reference),
    ] {
        project.write("algo/src/lib.rs", source);
        assert_eq!(output(&project, "2021"), expected, "{source}");
    }
    assert_eq!(output(&project, "2018"), reference);

    let manifest = project.read("algo/Cargo.toml");
    project.write("algo/Cargo.toml", manifest.replace("2018", "2021"));
    assert_eq!(output(&project, "2024"), "1\n");
}

#[test]
fn a_solution_that_comes_to_need_an_edition_fix_gets_it() {
    let project = Project::new("");
    let reference = format!("{}\n", size_of::<&u8>());
    for (value, expected) in [
        ("1u8", "1\n"),
        ("1u16", "2\n"),
        // Before 2024, a boxed slice yields references.
        (
            "Box::<[u8]>::from([1]).into_iter().next().unwrap()",
            &reference,
        ),
    ] {
        let main = format!("fn main() {{ println!(\"{{}}\", size_of_val(&{value})); }}");
        project.write("src/main.rs", main);
        assert_eq!(output(&project, "2024"), expected);
    }
}

#[test]
fn a_repair_that_becomes_necessary_is_in_what_is_judged() {
    let project = with_library("2021", "pub fn value() -> usize { 1 }");
    project.write("tests/fixtures/app/1.in", "");
    project.write("tests/fixtures/app/1.out", "1");
    project.solo("test --edition 2018").exits(0);
    // Before 2021, an array yields references.
    let by_value = "pub fn value() -> usize { size_of_val(&[1u8].into_iter().next().unwrap()) }";
    project.write("algo/src/lib.rs", by_value);
    project.solo("test --edition 2018").exits(0);
}

#[test]
fn features_and_included_files_are_read_afresh() {
    let project = Project::of_packages(
        r#"
        //- /Cargo.toml
        features.loud = []
        //- /src/main.rs
        fn main() { print!("{} {}", cfg!(feature = "loud"), include_str!("word.txt")); }
        //- /src/word.txt
        first
        "#,
    );
    assert_eq!(output(&project, "2021"), "false first\n");
    project.write("src/word.txt", "second");
    let manifest = project.read("Cargo.toml");
    project.write(
        "Cargo.toml",
        manifest.replace("loud = []", "loud = []\ndefault = [\"loud\"]"),
    );
    assert_eq!(output(&project, "2021"), "true second");
}

#[test]
fn an_edit_that_keeps_a_files_time_is_never_bundled_as_the_old_code() {
    let source =
        |value| format!("pub fn value() -> u8 {{ *[{value}].into_iter().next().unwrap() }}");
    let project = with_library("2018", &source("1"));
    assert_eq!(output(&project, "2021"), "1\n");

    let path = project.path("algo/src/lib.rs");
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    fs::write(&path, source("20 + 3")).unwrap();
    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_modified(modified).unwrap();
    assert_eq!(output(&project, "2021"), "23\n");
}
