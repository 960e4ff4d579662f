//! Checks the code for the judge's system where that target is not installed.
//!
//! The bundle is compiled for this machine with the judge's values for `windows` and its kin. That
//! shows every mistake but those in code that needs the other system's part of std.

use anyhow::{Result, bail};
use cargo_metadata::diagnostic::Diagnostic;

use super::judge_cfgs::{Platform, SYSTEM_OPTIONS};
use super::{located, refuse, visit_tokens};
use crate::bundle::emit::{Located, Unit};
use crate::bundle::graph::{Origin, Role};
use crate::bundle::load::{Cfg, ItemId, Program};
use crate::bundle::needs::Need;
use crate::bundle::refine::repair::{origin, refusal};
use crate::bundle::rustc::{Compiler, code};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::{Kind, Look, Token, minified, string_value};
use crate::support::store::{Cache, digest};

/// The kind of the cache's entries: whether some code could be checked.
const CHECKED: &str = "targets";

/// Takes the place of a module of `std::os` that the judge lacks.
const ABSENT: &str = "__absent";

/// Returns a warning if some of the solution's own code for `target` cannot be checked here.
pub fn check_without_target(
    program: &Program<'_>,
    selection: &Selection,
    unit: &Unit,
    (compiler, cache): (&Compiler, &Cache),
    target: &str,
) -> Result<Vec<String>> {
    let (here, there) = (Platform(&compiler.toolchain.host), Platform(target));
    let branches = selection
        .needs
        .iter()
        .filter_map(|(need, &item)| match need {
            Need::Branch(condition) => Some((item, condition)),
            _ => None,
        });
    let items = selection
        .items
        .keys()
        .filter(|&&item| program[item].form().is_some());
    let mut conditions: Vec<_> = (items.map(|&item| (item, &program[item].condition)))
        .chain(branches)
        .collect();
    conditions.retain(|(_, own)| here.reduce(own) == Cfg::FALSE && there.reduce(own) != Cfg::FALSE);

    let mut concerned: Vec<_> = conditions.iter().map(|&(item, _)| item).collect();
    visit_tokens(unit, |item, tokens, at| {
        concerned.extend(item.filter(|_| is_absent(there, tokens, at)))
    });
    if concerned.is_empty() {
        return Ok(Vec::new());
    }
    // The libraries seldom change, and then this takes no compile.
    let mut texts = Vec::new();
    concerned.extend(
        concerned
            .clone()
            .into_iter()
            .map(|item| program.tree.outermost_call(item)),
    );
    unit.visit(|node| {
        let item = node.item.filter(|item| concerned.contains(item));
        texts.extend(item.map(|item| (minified(&node.head), program[item].condition.text())));
    });
    let slot = digest((texts, target, compiler.fingerprint()));
    let is_checked = match cache.get(CHECKED, &slot, "") {
        Some(known) => known == [1],
        None => compile_as(program, unit, compiler, there)?,
    };
    cache.put(CHECKED, &slot, "", &[is_checked.into()]);

    let is_own = |item: ItemId| program.graph[program[item].place.krate].role == Role::Binary;
    let unchecked = conditions.into_iter().filter(|&(item, condition)| {
        let pretended = condition.reduce(&mut |name, value| system_value(there, name, value));
        is_own(item) && !(is_checked && here.reduce(&pretended) != Cfg::FALSE)
    });
    let message = format!(
        "code that only the judge's target compiles has not been checked (`rustup target add {target}` lets it be checked)"
    );
    let found = unchecked.map(|(item, _)| (program[item].span, message.clone()));
    Ok(located(program, found.collect())
        .into_iter()
        .take(1)
        .collect())
}

/// Whether the bundle compiles as if for `system`. Fails where it surely will not on the judge.
fn compile_as(
    program: &Program<'_>,
    unit: &Unit,
    compiler: &Compiler,
    system: Platform<'_>,
) -> Result<bool> {
    let mut pretended = unit.clone();
    pretended.rewrite(|tokens| pretend(tokens, system, false));
    let located = Located::new(&pretended);
    let verdict = compiler.examine(&located.text, &["--emit=metadata", "--cap-lints=allow"])?;

    let target = system.0;
    let is_in_std = |error: &&Diagnostic| {
        let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
        let mut texts = labels.chain([error.message.as_str()]);
        texts.any(|text| text.contains(&format!("`{ABSENT}` in `os`")))
    };
    let absent = verdict.errors().filter(is_in_std).filter_map(|error| {
        let message = format!("this part of `std::os` does not exist on the judge's target, {target}; put it under a `#[cfg]`");
        Some((origin(&located, error)?, message))
    });
    refuse(program, absent.collect())?;

    // These come from this machine's std, C types and linking, whatever the cfgs say.
    let mut is_doubtful = false;
    visit_tokens(unit, |_, tokens, at| {
        is_doubtful |= matches!(tokens[at].text(), "c_long" | "c_ulong" | "link");
    });
    let is_sure = |error: &Diagnostic| {
        let file = origin(&located, error).and_then(|span| program.sources.file(span));
        let rendered = error.rendered.as_deref().unwrap_or_default();
        file.is_some_and(|file| program.graph[file.krate].origin == Origin::Local)
            && !rendered.contains("`os`")
            && code(error) != "E0570"
    };
    let mut errors = verdict.errors().filter(|error| !error.spans.is_empty());
    if !verdict.is_accepted && !is_doubtful && errors.all(is_sure) {
        let errors = refusal(program, compiler.release(), &located, &verdict);
        bail!("for the judge's target, {target}, {errors}");
    }
    Ok(verdict.is_accepted)
}

fn system_value(system: Platform<'_>, name: &str, value: Option<&str>) -> Option<bool> {
    system
        .value(name, value)
        .filter(|_| SYSTEM_OPTIONS.contains(&name))
}

/// Whether the token at `at` names a module of `std::os` that `system` lacks.
fn is_absent(system: Platform<'_>, tokens: &[Token], at: usize) -> bool {
    let family = match tokens[at].text() {
        "unix" | "fd" | "linux" => "unix",
        "windows" => "windows",
        _ => return false,
    };
    let is_in_std = match tokens[..at] {
        [.., ref root, ref colons, _, _] if colons.is("::") => root.text() == "std",
        _ => true,
    };
    is_in_std
        && tokens.is(at.wrapping_sub(1), "::")
        && tokens.ident(at.wrapping_sub(2)) == Some("os")
        && system.value(family, None) == Some(false)
}

/// `tokens` with the cfgs that tell systems apart settled as for `system`.
fn pretend(tokens: &[Token], system: Platform<'_>, is_in_cfg: bool) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let value = tokens
            .get(at + 2)
            .filter(|_| tokens.is(at + 1, "="))
            .and_then(string_value);
        if is_in_cfg && let Some(known) = system_value(system, token.text(), value.as_deref()) {
            output.extend(Cfg::Known(known).tokens());
            at += 2 * usize::from(value.is_some());
        } else if let Some(inner) = token.contents() {
            let name = at.wrapping_sub(1 + usize::from(tokens.is_macro_input(at)));
            let is_cfg = matches!(tokens.ident(name), Some("cfg" | "cfg_attr"));
            output.push(token.with_contents(pretend(inner, system, is_in_cfg || is_cfg)));
        } else if is_absent(system, tokens, at) {
            output.push(token.with_kind(Kind::Ident(ABSENT)));
        } else {
            output.push(token.clone());
        }
        at += 1;
    }
    output
}
