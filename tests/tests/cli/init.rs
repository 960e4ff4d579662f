//! `cargo solo init`, and the copy of the engine that it writes.

use std::fs;
use std::path::Path;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use tests::{Project, workspace_root};

const COPY: &str = "bundler/src/contest/starter/engine.txt";

const LIBRARY_HEAD: &str = "\
//! Fast input and output, and your own library. Declare your modules here, as in `pub mod graph;`.
//! A submission holds only what its `main` can reach.
";

/// Appends each file below `folder` but those of the `solvers`.
fn gather(folder: &Path, solvers: &[&str], copy: &mut String) {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    for path in paths {
        if solvers.contains(&path.file_stem().unwrap().to_str().unwrap()) {
            continue;
        }
        if path.is_dir() {
            gather(&path, &[], copy);
        } else if path.extension() == Some("rs".as_ref()) {
            let name = path
                .strip_prefix(workspace_root())
                .unwrap()
                .to_str()
                .unwrap();
            *copy += &format!("//- {}\n{}", name.replace('\\', "/"), text_of(&path));
        }
    }
}

fn text_of(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

#[test]
fn the_copy_of_the_engine_is_fresh() {
    let sources = workspace_root().join("engine/src");
    let library = text_of(&sources.join("lib.rs"));
    // The first paragraph is the crate's manual, and the last declares the solvers.
    let (_, library) = library.split_once("\n\n").unwrap();
    let (library, solvers) = library.rsplit_once("\n\n").unwrap();
    let solvers = solvers
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let mut copy = format!("//- engine/src/lib.rs\n{LIBRARY_HEAD}\n{library}\n");
    gather(
        &sources,
        &solvers.chain(["bin", "lib"]).collect::<Vec<_>>(),
        &mut copy,
    );
    for name in ["engine/macros/Cargo.toml", "engine/macros/src/lib.rs"] {
        copy += &format!("//- {name}\n{}", text_of(&workspace_root().join(name)));
    }

    let path = workspace_root().join(COPY);
    if std::env::var_os("SOLO_RENEW_STARTER").is_some() {
        fs::write(&path, &copy).unwrap();
    }
    assert!(
        text_of(&path) == copy,
        "{COPY} is stale; run `make starter`"
    );
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::new("");
    project
        .solo("init")
        .exits(2)
        .says("Cargo.toml exists already");
    assert!(!project.exists("engine") && !project.exists("template.rs"));

    project.write("my cp/template.rs", "mine");
    (project.solo("init 'my cp'").exits(0))
        .says("your own template.rs")
        .prints("cd 'my cp'\n    cargo solo listen\n");
    assert_eq!(project.read("my cp/template.rs"), "mine");

    project
        .solo_in("my cp", "init")
        .exits(0)
        .says("Kept a workspace")
        .omits("cd ");
    project.append("my cp/engine/src/lib.rs", "pub fn mine() {}\n");
    project.solo("init 'my cp'").exits(0);
    assert!(
        project
            .read("my cp/engine/src/lib.rs")
            .ends_with("mine() {}\n")
    );

    project.write("other/engine/src/lib.rs", "pub fn mine() {}\n");
    (project.solo("init other").exits(2)).says("lib.rs exists already");
}

/// The record says that a file was written as `text`, as if by an earlier release.
fn pretend_older(project: &Project, path: &str, text: &str) {
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    project.append("cp/engine/.written", &format!("{path} 1 {hash:x}\n"));
    project.write(&format!("cp/{path}"), text);
}

#[test]
fn an_older_engine_is_named_once_and_renewed_unless_that_breaks_it() {
    let project = Project::new("");
    project.solo("init cp").exits(0);
    project.solo_in("cp", "new c/a").exits(0);
    let (path, file) = ("engine/src/files.rs", "cp/engine/src/files.rs");
    let (new, old) = (project.read(file), "pub fn use_files() {}\n");
    pretend_older(&project, path, old);
    let bundle = || project.solo_in("cp", "bundle a --no-verify").exits(0);
    bundle().says("has an older engine");
    bundle().omits("has an older engine");

    let clashing = format!("{old}fn redirect() {{}}\n");
    project.write(file, &clashing);
    (project.solo("init cp").exits(2))
        .says("does not compile with what you have in engine/src/files.rs");
    assert_eq!(project.read(file), clashing);

    project.write(file, format!("{old}// Mine.\n"));
    (project.solo("init cp").exits(0)).says("your own lines in engine/src/files.rs");
    assert_eq!(project.read(file), new + "// Mine.\n");
}

#[test]
fn run_shows_what_the_engine_prints_as_it_comes() {
    let project = Project::new("");
    std::fs::remove_file(project.path("Cargo.toml")).unwrap();
    project.solo("init").exits(0);
    project.solo("new c/a").exits(0);
    let source = r#"fn main() {
        engine::output!(7);
        let waits = (0..3000).take_while(|_| !std::path::Path::new("seen").exists());
        waits.for_each(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        std::fs::remove_file("seen").unwrap();
    }"#;
    project.write("contests/c/src/bin/a.rs", source);
    let mut command = project.command("run -q");
    let mut run = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(run.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "7");
    project.write("seen", "");
    assert!(run.wait().unwrap().success());
}
