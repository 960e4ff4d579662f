//! `cargo solo bundle`: where a bundle goes, and when it does not.

use crate::{hello, with_library};

const SUBMISSION: &str = "submissions/app/main.rs";

#[test]
fn every_destination_gets_the_same_bytes() {
    let project = with_library();
    let printed = project.solo("bundle --stdout").exits(0).stdout;
    project.solo_in("src", "bundle -o ../out/one.rs").exits(0);
    project.solo("bundle -o -").exits(2).says("use `--stdout`");
    assert!(!project.exists("submissions"));
    let run = project.solo("solo bundle").exits(0);
    assert_eq!(
        run.stderr,
        format!("     Bundled {SUBMISSION} ({} bytes)\n", printed.len())
    );
    assert_eq!(project.read(SUBMISSION), printed);
    assert_eq!(project.read("out/one.rs"), printed);
}

#[test]
fn check_tells_missing_fresh_and_stale_apart_and_writes_nothing() {
    let project = hello("");
    project.solo("bundle --check").exits(1).says("is missing");
    assert!(!project.exists("submissions"));
    project.solo("bundle").exits(0);
    let fresh = project.read(SUBMISSION);
    project.write(SUBMISSION, fresh.replace('\n', "\r\n"));
    project.solo("bundle --check").exits(0);

    let edited = fresh.replace("hello", "edited");
    project.write(SUBMISSION, &edited);
    let run = project.solo("bundle --check").exits(1).says("is stale");
    run.prints("-fn main() { println!(\"edited\"); }\n+fn main() { println!(\"hello\"); }");
    assert_eq!(project.read(SUBMISSION), edited);
    project.solo("bundle").exits(0);
    assert_eq!(project.read(SUBMISSION), fresh);
}

#[test]
fn the_users_own_files_are_left_alone() {
    let project = hello("");
    project.write(SUBMISSION, "// Mine.\n");
    project.solo("bundle").exits(2).says("left alone");
    project
        .solo("bundle -o Cargo.toml")
        .exits(2)
        .says("left alone");
    assert_eq!(project.read(SUBMISSION), "// Mine.\n");

    project.write(SUBMISSION, "");
    project.solo("bundle").exits(0);
    let source = project.read(SUBMISSION) + "// Work goes on here.\n";
    project.write("src/main.rs", &source);
    project
        .solo("bundle -o src/main.rs")
        .exits(2)
        .says("would replace a source");
    assert_eq!(project.read("src/main.rs"), source);
}

#[test]
fn a_broken_problem_keeps_its_submission_and_stops_no_other() {
    let project = hello("");
    project.solo("bundle").exits(0);
    let before = project.read(SUBMISSION);
    project.write("src/main.rs", "fn main() {\n    let _: u8 = \"text\";\n}\n");
    project.write("src/bin/other.rs", "fn main() {}");
    let run = project.solo("bundle").exits(2);
    run.says("error: `app` does not compile")
        .says("\nerror[E0308]")
        .says("main.rs:2:17");
    assert_eq!(project.read(SUBMISSION), before);
    assert!(project.exists("submissions/other/main.rs"));
}

#[test]
fn a_bundle_is_fitted_to_its_limit_or_not_written() {
    let project = with_library();
    let run = project.solo("bundle --max-bytes 100").exits(1);
    run.says("over the limit of 100")
        .says("algo::math::gcd")
        .omits(" 0  ");
    project
        .solo("bundle --max-bytes 100 --stdout")
        .exits(1)
        .omits("fn main");
    assert!(!project.exists("submissions"));

    let limit = project.solo("bundle --stdout").exits(0).stdout.len() - 1;
    project
        .solo(&format!("bundle --max-bytes {limit} --no-minify"))
        .exits(1);
    project
        .solo(&format!("bundle --max-bytes {limit}"))
        .exits(0)
        .says("minified");
    assert!(project.read(SUBMISSION).len() <= limit);
}

#[test]
fn the_judge_decides_the_edition_unless_a_flag_does() {
    let project = hello("");
    project
        .solo("bundle --judge atcoder")
        .exits(0)
        .says("edition 2024");
    project
        .solo("bundle --judge cses")
        .exits(0)
        .omits("edition 20");
    project
        .solo("bundle --judge cses --edition 2018")
        .exits(0)
        .says("edition 2018")
        .omits("warning");
    (project.solo("bundle --judge cses --edition 2024").exits(0))
        .says("warning: cses does not offer edition 2024");
}

#[test]
fn a_judge_with_unknown_editions_gets_none_newer_than_its_compiler() {
    let project = hello("");
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml").replace("2021", "2024"),
    );
    project
        .solo("bundle --judge spoj")
        .exits(0)
        .says("edition 2021");
    project
        .solo("bundle --judge codingame")
        .exits(0)
        .omits("edition 20");
}

#[test]
fn switches_work_as_settings_and_flags_win() {
    let project = with_library();
    project
        .solo("bundle --stdout")
        .exits(0)
        .omits("unused()")
        .prints("first: u64");
    project.write(
        "tests/fixtures/app/problem.toml",
        "no-shake = true\nminify = true",
    );
    project
        .solo("bundle --stdout")
        .exits(0)
        .prints("unused()")
        .prints("first:u64");
    project
        .solo("bundle --stdout --minify --no-minify")
        .exits(0)
        .prints("first: u64");
}

#[cfg(target_os = "linux")]
#[test]
fn copy_feeds_a_clipboard_program_or_says_why_it_cannot() {
    use tests::Run;

    let project = hello("");
    let copy = || {
        let mut command = project.command("bundle --copy");
        let path = format!(
            "{}:{}",
            project.path("bin").display(),
            std::env::var("PATH").unwrap()
        );
        command
            .env("PATH", path)
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WSL_DISTRO_NAME");
        command
    };
    project.write_script("bin/xclip", "echo 'no such display' >&2; exit 1");
    project.write_script("bin/xsel", "exit 1");
    Run::of(copy().env_remove("DISPLAY"))
        .exits(2)
        .says("neither DISPLAY nor");
    Run::of(copy().env("DISPLAY", "mock"))
        .exits(2)
        .says("xclip: no such display");
    project.write_script("bin/xsel", "cat > clipboard");
    Run::of(copy().env("DISPLAY", "mock"))
        .exits(0)
        .says("Copied");
    assert_eq!(
        project.read("clipboard"),
        project.solo("bundle --stdout").stdout
    );
    assert!(!project.exists("submissions"));
}

#[test]
fn the_hint_of_check_writes_the_file_that_was_checked() {
    let project = hello("");
    let hint = "bundle app -o 'my file.rs' --judge cses --minify";
    let check = "bundle --check -o 'my file.rs' --judge cses app --minify";
    project
        .solo(check)
        .exits(1)
        .says(&format!("run `cargo solo {hint}`"));
    project.solo(hint).exits(0);
    project.solo(check).exits(0);
}

#[test]
fn a_submission_that_was_edited_by_hand_is_kept() {
    let (project, path) = (crate::hello(""), "submissions/app/main.rs");
    for source in ["fn main() {}", "fn main() { () }"] {
        project.write("src/main.rs", source);
        project.solo("bundle --no-verify").exits(0).omits("by hand");
    }
    for number in 1..=2 {
        project.append(path, &format!("// fix {number}\n"));
        let (edited, copy) = (project.read(path), format!("{path}.edited-{number}"));
        project
            .solo("bundle --no-verify")
            .exits(0)
            .says(&format!("main.rs.edited-{number}"));
        assert_eq!(project.read(&copy), edited);
    }
}
