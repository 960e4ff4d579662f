//! Notes on what is not known about a judge, or not at hand.

use super::ui::{self, Verbosity};
use crate::bundle::Bundle;
use crate::problem::{Address, Problem, one_line};
use crate::support::files;
use crate::workspace::Workspace;

/// Says so if the problem's URL is on a site that no profile covers.
pub fn unknown_host(problem: &Problem) {
    if let (None, Some(url)) = (&problem.judge, &problem.settings.url) {
        ui::note(format_args!(
            "the host `{}` picks no judge, so the source limit and the compiler are not known; \
             `cargo solo judges` lists those that the `judge` setting can name",
            one_line(&Address::new(url).host)
        ));
    }
}

/// Says which compiler stood in for the judge's: with `-v`, and otherwise once in a project, where
/// it may accept code that the judge's does not.
pub fn other_compiler(workspace: &Workspace, problem: &Problem, bundle: &Bundle) {
    let (Some(judge), settings) = (&problem.judge, &problem.settings) else {
        return;
    };
    if settings.no_verify == Some(true) {
        return;
    }
    let (id, ours) = (&judge.id, bundle.compiler.release());
    let theirs = judge
        .rustc
        .as_deref()
        .unwrap_or("a version that is not known");
    ui::detail(
        "Verified",
        format_args!("with rustc {ours}; {id} has {theirs}"),
    );
    let is_older = minor(theirs).is_some_and(|theirs| Some(theirs) < minor(ours));
    if !is_older || settings.rustc.is_some() || ui::verbosity() == Verbosity::Quiet {
        return;
    }
    let mark = workspace
        .target_dir
        .join(format!("solo/said/rustc-{theirs}"));
    if !mark.exists() && files::create_new(&mark, b"").unwrap_or(true) {
        ui::note(format_args!(
            "{id} has rustc {theirs}, which may refuse what your {ours} accepts. To build with that \
             very version from now on, run\n      rustup toolchain install {theirs} --profile minimal"
        ));
    }
}

fn minor(version: &str) -> Option<u32> {
    version.split('.').nth(1)?.parse().ok()
}
