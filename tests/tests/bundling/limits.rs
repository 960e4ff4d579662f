//! Input past the stated limits is refused, and input within them is bundled.

use std::fs::File;

use tests::Project;

use crate::output;

fn nested(depth: usize) -> String {
    format!(
        "pub fn value() -> u8 {{\n{}7{} }}",
        "(".repeat(depth),
        ")".repeat(depth)
    )
}

fn with_module(source: &str) -> Project {
    Project::new(&format!(
        "//- /src/main.rs\nmod deep;\nfn main() {{ println!(\"{{}}\", deep::value()); }}\n//- /src/deep.rs\n{source}"
    ))
}

#[test]
fn brackets_nest_up_to_the_limit() {
    assert_eq!(output(&with_module(&nested(500)), "2021"), "7\n");
    let refused = with_module(&nested(513)).solo("bundle").exits(2);
    refused.says("deep.rs:2").says("more than 512 deep");
}

#[test]
fn nesting_that_crashes_rustc_is_refused_by_name_in_the_root() {
    let project = Project::new(&format!(
        "//- /src/main.rs\n{}\nfn main() {{}}",
        nested(100_000)
    ));
    project
        .solo("bundle")
        .exits(2)
        .says("main.rs:2")
        .says("more than 512 deep");
}

#[test]
fn long_chains_without_brackets_overflow_no_stack() {
    let source = format!(
        "macro_rules! same {{ ($e:expr) => {{ $e }} }}\npub fn value() -> i32 {{ same!({}1{}) }}",
        "- ".repeat(400),
        " + 1".repeat(1_000)
    );
    assert_eq!(output(&with_module(&source), "2021"), "1001\n");
}

#[test]
fn an_oversized_file_is_refused() {
    let project = with_module("pub fn value() -> usize { include_bytes!(\"huge.bin\").len() }");
    let file = File::create(project.path("src/huge.bin")).unwrap();
    file.set_len((64 << 20) + 1).unwrap();
    let refused = project.solo("bundle").exits(2);
    refused
        .says("deep.rs:1")
        .says("huge.bin")
        .says("larger than 64 MiB");
}

#[test]
fn nesting_that_crashes_rustc_is_refused_by_name_in_a_module() {
    let refused = with_module(&nested(100_000)).solo("bundle").exits(2);
    refused.says("deep.rs:2").says("more than 512 deep");
}
