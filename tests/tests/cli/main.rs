//! The command line, through the real binary on temporary projects.

mod judges;
mod listen;
mod names;
mod new;
mod settings;
mod terminal;

use tests::Project;

/// A package `app` whose one binary prints `hello`, with `settings` in its manifest.
fn hello(settings: &str) -> Project {
    let project = Project::new("//- /src/main.rs\nfn main() { println!(\"hello\"); }");
    project.append(
        "Cargo.toml",
        &format!("[package.metadata.solo]\n{settings}\n"),
    );
    project
}
