//! The command line, through the real binary on temporary projects.

mod bundle;
mod changed;
mod companion;
#[cfg(unix)]
mod contest;
#[cfg(unix)]
mod cph_submit;
#[cfg(unix)]
mod docs;
#[cfg(unix)]
mod editor;
mod explain;
mod init;
mod judges;
#[cfg(target_os = "linux")]
mod keyboard;
mod listen;
mod moving;
mod names;
mod new;
mod packages;
#[cfg(unix)]
mod promise;
mod settings;
mod terminal;
mod watch;
#[cfg(unix)]
mod windows;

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

/// A package whose binary uses a little of a path library `algo`.
fn with_library() -> Project {
    Project::new(
        r#"
        //- /Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        algo = { path = "algo" }
        [workspace]
        exclude = ["algo"]
        //- /src/main.rs
        fn main() {
            println!("{}", algo::math::lcm(4, 6));
        }
        //- /algo/Cargo.toml
        package = { name = "algo", edition = "2021" }
        //- /algo/src/lib.rs
        pub mod math;
        pub fn unused() {}
        //- /algo/src/math.rs
        pub fn lcm(first: u64, second: u64) -> u64 {
            first / gcd(first, second) * second
        }
        fn gcd(first: u64, second: u64) -> u64 {
            if second == 0 { first } else { gcd(second, first % second) }
        }
        "#,
    )
}
