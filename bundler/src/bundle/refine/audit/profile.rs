//! What the manifest asks for, and only the judge's flags can give.

use super::visit_tokens;
use crate::bundle::emit::Unit;
use crate::bundle::load::Program;
use crate::bundle::syntax::{CrateId, Look};
use crate::support::Edition;
use crate::workspace::Workspace;

/// The warnings for that.
pub fn about_profile(
    program: &Program<'_>,
    workspace: &Workspace,
    binary: CrateId,
    unit: &Unit,
) -> Vec<String> {
    let graph = program.graph;
    let crates = || {
        unit.libraries
            .iter()
            .map(|&(krate, _)| krate)
            .chain([binary])
            .map(|krate| &graph[krate])
    };
    let mut warnings = Vec::new();
    if graph[binary].edition == Edition::E2015 {
        let manifest = graph[binary].display(graph[binary].package.manifest_path.as_std_path());
        warnings.push(format!(
            "{manifest}: the binary is in edition 2015, and its bundle needs edition {}",
            program.edition
        ));
    }
    if graph[binary].script.has_link_arguments {
        let manifest = graph[binary].display(graph[binary].package.manifest_path.as_std_path());
        warnings.push(format!(
            "{manifest}: the build script passes arguments to the linker, which a bundle cannot"
        ));
    }
    let in_profile = |is_on: bool| is_on.then(|| "Cargo.toml: the release profile".to_owned());
    let (overflow_checks, debug_assertions) = graph.flags.checks(
        in_profile(crates().any(|krate| krate.overflow_checks)),
        in_profile(crates().any(|krate| krate.debug_assertions)),
    );
    warnings.extend(overflow_checks.map(|cause| {
        format!("{cause} turns on overflow checks, which a bundle cannot; on the judge, arithmetic wraps")
    }));
    warnings.extend(
        debug_assertions
            .map(|cause| format!("{cause} turns on debug assertions, which a bundle cannot")),
    );
    let mut may_catch = false;
    visit_tokens(unit, |_, tokens, at| {
        may_catch |= matches!(
            tokens[at].text(),
            "catch_unwind" | "spawn" | "BufWriter" | "Drop" | "LineWriter"
        ) || (tokens[at].text() == "panic" && tokens.is(at + 1, "="))
    });
    if may_catch && let Some(cause) = graph.flags.aborts_on_panic(workspace) {
        warnings.push(format!(
            "{cause} sets `panic = \"abort\"`, which a bundle cannot; on the judge, a panic unwinds"
        ));
    }
    warnings
}
