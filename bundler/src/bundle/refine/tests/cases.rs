//! The files of `tests/cases/` that need neither Cargo nor rustc. `make test-all` builds and runs them.

use std::collections::HashSet;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use super::{PLAIN, bundle};
use crate::support::pool;

/// What only Cargo or a compiler can act on.
const NOT_IN_MEMORY: [&str; 7] = [
    "Cargo.toml",
    "build.rs",
    " escaped\n",
    "\nflags: ",
    "\nerror: ",
    "\nwarning: ",
    "\nneeds: ",
];

/// The case's files in the form that [`bundle`] takes, which starts with the binary's root.
fn project(files: &str) -> String {
    let mut files: Vec<_> = files.split("//- /").collect();
    files.sort_by_key(|file| !file.starts_with("src/main.rs\n"));
    files.retain(|file| !file.is_empty());
    files.join("//- /").replacen("src/main.rs\n", "", 1)
}

/// Some cases nest deeply, and need the stack that bundling has on the pool's threads.
#[test]
fn each_case_gives_its_bundle() {
    pool::on_threads(
        [()],
        1,
        |()| |_| check_all(),
        |()| Ok(ControlFlow::Continue(())),
    )
    .unwrap();
}

fn check_all() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests");
    let mut count = 0;
    for path in tests
        .join("cases")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let text = format!("\n{}", fs::read_to_string(&path).unwrap()).replace("\r\n", "\n");
        if NOT_IN_MEMORY.iter().any(|mark| text.contains(mark)) {
            continue;
        }
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (header, files) = text.split_at(text.find("//- /").unwrap());
        let bundled = bundle(&project(files), PLAIN).expect(name);
        assert_eq!(bundled.warnings, [""; 0], "{name}");
        let words: HashSet<_> = (bundled.text)
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .collect();
        for (key, is_wanted) in [("present: ", true), ("absent: ", false)] {
            let listed = header.lines().filter_map(|line| line.strip_prefix(key));
            for word in listed.flat_map(str::split_whitespace) {
                assert_eq!(words.contains(word), is_wanted, "{word} in {name}");
            }
        }
        count += 1;
    }
    assert!(count > 100, "only {count} cases");
}
