//! What a case file cannot state: runs that follow one another, huge inputs and git dependencies.

mod caches;
#[cfg(unix)]
mod compilers;
mod configuration;
mod credits;
mod judge_side;
mod limits;
#[cfg(unix)]
mod memory;
mod repeatable;
mod squeezing;
mod written;

use tests::{Project, compile_and_run};

/// What the bundle of `app` for `edition` prints.
#[track_caller]
fn output(project: &Project, edition: &str) -> String {
    let bundled = project.solo(&format!("bundle app --stdout --edition {edition}"));
    let source = bundled.exits(0).omits("warning:").stdout;
    compile_and_run(&source, edition, b"").exits(0).stdout
}
