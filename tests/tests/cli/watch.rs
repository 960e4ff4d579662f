//! `--watch`.

use tests::{Background, Project};

use crate::with_library;

/// Waits until a round of work has left `text` in the file.
fn wait_until(watcher: &mut Background, project: &Project, path: &str, text: &str) {
    loop {
        watcher.wait_for("Watching");
        if project.exists(path) && project.read(path).contains(text) {
            return;
        }
    }
}

#[test]
fn it_follows_libraries_through_errors_renames_and_new_problems() {
    let project = with_library();
    let submission = "submissions/app/main.rs";
    let (library, source) = ("algo/src/math.rs", project.read("algo/src/math.rs"));
    project.write(library, "pub fn lcm(");
    let mut watcher = Background::start(project.command("bundle --watch --no-verify"));
    watcher.wait_for("unclosed delimiter");
    project.write(library, &source);
    wait_until(&mut watcher, &project, submission, "fn gcd");

    for name in ["hcf", "gcf"] {
        project.write("draft", source.replace("gcd", name));
        std::fs::rename(project.path("draft"), project.path(library)).unwrap();
        wait_until(&mut watcher, &project, submission, name);
    }

    let manifest = project.read("Cargo.toml");
    project.write("Cargo.toml", "[package");
    watcher.wait_for("error");
    project.write("Cargo.toml", manifest);
    watcher.wait_for("Bundled");

    project.write("tests/fixtures/app/problem.toml", "minfy = true");
    watcher.wait_for("unknown key");
    project.write("src/bin/late.rs", "fn main() {}");
    wait_until(
        &mut watcher,
        &project,
        "submissions/late/main.rs",
        "fn main",
    );
}
