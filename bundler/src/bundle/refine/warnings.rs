//! Where one file cannot do what the Cargo build does: what is refused, and what gets a warning.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::no_std::hidden_method;
use crate::bundle::emit::Unit;
use crate::bundle::graph::Origin;
use crate::bundle::load::{Cfg, ItemId, ItemKind, Program};
use crate::bundle::needs::Need;
use crate::bundle::rustc::Toolchain;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::macros::standard;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Look, Span, Token};
use crate::support::Edition;
use crate::workspace::Workspace;

/// The `extern` blocks that something is used from.
pub fn foreign_blocks<'p>(
    program: &'p Program<'_>,
    selection: &'p Selection,
) -> impl Iterator<Item = ItemId> + 'p {
    selection
        .items
        .keys()
        .copied()
        .filter(|&item| program[item].is(Form::Foreign))
}

pub fn refuse_unbundlable(program: &Program<'_>, selection: &Selection) -> Result<()> {
    let errors = selection
        .needs
        .iter()
        .filter_map(|(need, &item)| match need {
            Need::Error(span, message) if program[item].condition == Cfg::TRUE => {
                Some(format!("{}: {message}", program.sources.place(*span)))
            }
            _ => None,
        });
    if let Some(first) = errors.min().or_else(|| program.procedural_failure()) {
        bail!("{first}");
    }
    let native = foreign_blocks(program, selection).filter_map(|block| {
        let krate = &program.graph[program[block].place.krate];
        Some((
            krate.package.name.as_str(),
            krate.script.native_libraries.first()?,
            program.sources.place(program[block].span),
        ))
    });
    if let Some((name, library, place)) = native.min() {
        bail!(
            "`{name}` cannot be bundled: {place} calls native code, and its build script links `{library}`, which one Rust file cannot carry"
        );
    }
    Ok(())
}

/// Each message with its place. Another author's crate gets each message once, at its first place.
fn located(program: &Program<'_>, found: impl IntoIterator<Item = (Span, String)>) -> Vec<String> {
    let key = |span: Span| {
        program.sources.file(span).map(|file| {
            (
                file.krate,
                file.path.clone(),
                file.line_of((span.position - file.start) as usize),
            )
        })
    };
    let sorted: BTreeMap<_, _> = found
        .into_iter()
        .map(|(span, message)| ((key(span), message), span))
        .collect();
    let mut said = BTreeSet::new();
    let mut warnings = Vec::new();
    for ((place, message), span) in sorted {
        let foreign = place
            .map(|(krate, ..)| krate)
            .filter(|&krate| program.graph[krate].origin != Origin::Local);
        if foreign.is_none_or(|krate| said.insert((krate, message.clone()))) {
            warnings.push(format!("{}: {message}", program.sources.place(span)));
        }
    }
    warnings
}

fn visit_tokens(unit: &Unit, mut visit: impl FnMut(Option<ItemId>, &[Token], usize)) {
    fn walk(tokens: &[Token], visit: &mut impl FnMut(&[Token], usize)) {
        for (at, token) in tokens.iter().enumerate() {
            visit(tokens, at);
            token.contents().iter().for_each(|inner| walk(inner, visit));
        }
    }
    unit.visit(|node| walk(&node.head, &mut |tokens, at| visit(node.item, tokens, at)));
}

/// The positions of the tokens whose values go nowhere but into a message on standard error.
fn only_for_standard_error(program: &Program<'_>, unit: &Unit) -> BTreeSet<u32> {
    fn add(tokens: &[Token], positions: &mut BTreeSet<u32>) {
        for token in tokens {
            positions.insert(token.span.position);
            token
                .contents()
                .iter()
                .for_each(|inner| add(inner, positions));
        }
    }
    let mut reads_panics = false;
    let mut redefined = Vec::new();
    visit_tokens(unit, |item, tokens, at| {
        reads_panics |= matches!(tokens[at].text(), "downcast" | "downcast_ref" | "set_hook");
        if tokens.macro_rules(at).is_some() {
            redefined.push(tokens[at + 2].text());
            redefined.extend(item.map(|item| program[item].name));
        }
    });
    let mut positions = BTreeSet::new();
    visit_tokens(unit, |_, tokens, at| {
        if let Some((name, arguments)) = tokens.macro_call(at)
            && (!reads_panics || name.starts_with("eprint"))
            && !redefined.contains(&name)
        {
            add(
                standard::error_message(name, arguments).unwrap_or_default(),
                &mut positions,
            );
        }
    });
    positions
}

/// Warnings about constructs that are in the bundle, in source order.
pub fn about_code(
    program: &Program<'_>,
    selection: &Selection,
    unit: &Unit,
    from_compiler: &[(Span, String)],
) -> Vec<String> {
    let unjudged = LazyCell::new(|| only_for_standard_error(program, unit));
    let mut found: Vec<_> = selection
        .needs
        .iter()
        .filter_map(|(need, &item)| match need {
            Need::Warning(span, message) => Some((*span, message.to_string())),
            Need::SelfAware(span, message) if !unjudged.contains(&span.position) => {
                Some((*span, message.to_string()))
            }
            Need::Error(span, message) if program[item].condition != Cfg::TRUE => Some((
                *span,
                format!("code under an open cfg is left out: {message}"),
            )),
            _ => None,
        })
        .collect();
    found.extend_from_slice(from_compiler);
    visit_tokens(unit, |item, tokens, at| {
        let krate = item.map(|item| program[item].place.krate);
        found.extend(krate.and_then(|krate| hidden_method(program, krate, tokens, at)));
    });
    let mut warnings = located(program, found);
    unit.visit(|node| {
        if let Some(ItemKind::Broken(message)) = node.item.map(|item| &program[item].kind) {
            warnings.push(format!(
                "{message}; the bundle does not compile where this code's cfg is on"
            ));
        }
    });
    warnings
}

/// Warnings about what the manifest asks for and a judge's compiler will not do.
pub fn about_settings(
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
        may_catch |= matches!(tokens[at].text(), "catch_unwind" | "spawn" | "Drop")
    });
    if may_catch && let Some(cause) = graph.flags.aborts_on_panic(workspace) {
        warnings.push(format!(
            "{cause} sets `panic = \"abort\"`, which a bundle cannot; on the judge, a panic unwinds"
        ));
    }
    warnings
}

/// A warning about the first code that the judge's `target` treats differently from this machine.
pub fn unchecked_for_target(
    program: &Program<'_>,
    selection: &Selection,
    unit: &Unit,
    toolchain: &Toolchain,
    target: &str,
) -> Result<Vec<String>> {
    let branches = selection
        .needs
        .iter()
        .filter_map(|(need, &item)| match need {
            Need::Branch(condition) => Some((item, condition)),
            _ => None,
        });
    let own = selection
        .items
        .keys()
        .map(|&item| (item, &program[item].condition))
        .filter(|&(item, _)| program[item].form().is_some());
    let conditions: Vec<_> = own
        .chain(branches)
        .filter(|(_, condition)| **condition != Cfg::TRUE)
        .collect();
    let mut platform_uses = Vec::new();
    visit_tokens(unit, |item, tokens, at| {
        if tokens.ident(at) == Some("os")
            && tokens.is(at + 1, "::")
            && let Some(family @ ("unix" | "fd" | "linux" | "windows")) = tokens.ident(at + 2)
        {
            platform_uses.extend(item.map(|item| (item, family)));
        }
    });
    if conditions.is_empty() && platform_uses.is_empty() {
        return Ok(Vec::new());
    }
    let (here, there) = (toolchain.cfgs(&toolchain.host)?, toolchain.cfgs(target)?);
    let holds = |condition: &Cfg, cfgs: &[String]| {
        condition.reduce(&mut |name, value| {
            Cfg::is_builtin(name).then(|| Cfg::is_listed(cfgs, name, value))
        }) != Cfg::FALSE
    };
    let advice = format!("(`rustup target add {target}` lets it be checked)");
    let only_there = conditions
        .iter()
        .filter(|(_, condition)| holds(condition, &there) && !holds(condition, &here));
    let mut found: Vec<_> = only_there
        .map(|&(item, _)| {
            (
                program[item].span,
                format!("code that only the judge's target compiles has not been checked {advice}"),
            )
        })
        .collect();
    for (item, family) in platform_uses {
        let is_guarded = conditions
            .iter()
            .any(|&(guarded, condition)| guarded == item && !holds(condition, &there))
            || !holds(&program[item].condition, &there);
        if !is_guarded && (family == "windows") != Cfg::is_listed(&there, "windows", None) {
            found.push((
                program[item].span,
                format!("`std::os::{family}` does not exist on the judge's target {advice}"),
            ));
        }
    }
    Ok(located(program, found).into_iter().take(1).collect())
}
