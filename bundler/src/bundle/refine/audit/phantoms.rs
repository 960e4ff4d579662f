//! Finds where `{:?}` may print a `PhantomData` or a `MaybeUninit`, which names its type as `type_name` does.

use anyhow::Result;

use super::flow::Flow;
use super::{Audit, located};
use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::{ItemId, Program};
use crate::bundle::refine::Stages;
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::{Form, header_of};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Site, Span, Token, standard, string_value, visit_sites};
use crate::problem::JudgeProfile;

const NAMING: &[&str] = &["PhantomData", "MaybeUninit"];

/// A warning for each `{:?}` that the judge may see, if the bundle can format such a value.
pub fn printed_phantoms(
    stages: &mut Stages<'_>,
    (selection, unit): (&Selection, &Unit),
    compiler: &Compiler,
    judge: Option<&JudgeProfile>,
) -> Result<Vec<String>> {
    let mut audit = Audit::new(stages, selection, judge);
    if !audit.code.names(NAMING) {
        return Ok(Vec::new());
    }
    let (mut formats, mut calls) = (Vec::new(), Vec::new());
    let reads_payloads = Flow::new(&mut audit.code).reads_payloads();
    for item in audit.code.items() {
        let program = audit.code.program();
        if !program.is_the_projects(item) || is_in_debug_impl(program, item) {
            continue;
        }
        let code = audit.code.of(item);
        let may_forward =
            code.any_nested(&|token| token.text() == "fmt") && audit.code.sees_debug(item);
        if reads_payloads
            || may_forward
            || code.any_nested(&|token| has_debug_placeholder(token) || is_debugging(token.text()))
        {
            visit_sites(&code, |site| {
                formats.extend(is_debug_format(site).then(|| (item, site.last().span)));
                calls.extend(
                    debugging_call(site)
                        .or(forwarding_call(site).filter(|_| may_forward))
                        .or(failing_call(site).filter(|_| reads_payloads))
                        .map(|span| (item, span)),
                );
            });
        }
    }
    formats.retain(|&(item, span)| audit.may_show(item, span));
    calls.retain(|&(item, span)| audit.may_run(item, span));
    if formats.is_empty() && calls.is_empty() {
        return Ok(Vec::new());
    }
    let text = Located::new(unit).text;
    let instances = compiler
        .ask_all(&text, |each| each.instances(&text))?
        .concat();
    let Some(name) = instances.lines().find_map(formatted_phantom) else {
        return Ok(Vec::new());
    };
    if formats_only_std(&instances) {
        formats.clear();
    }
    let warning = format!(
        "`{{:?}}` of a `{name}` shows the bundle's crate and module names, not the original ones"
    );
    let found = formats
        .into_iter()
        .chain(calls)
        .map(|(_, span)| (span, warning.clone()));
    Ok(located(&stages.program, found.collect()))
}

fn has_debug_placeholder(token: &Token) -> bool {
    string_value(token).is_some_and(|text| text.replace(char::is_whitespace, "").contains("?}"))
}

fn is_debug_format(site: Site<'_>) -> bool {
    let mut calls = site
        .ancestors()
        .skip(1)
        .take_while(|call| call.shape() == Shape::Macro);
    let call = calls.find(|call| call.name() != Some("concat"));
    site.shape() == Shape::Literal
        && has_debug_placeholder(site.last())
        && call
            .and_then(|call| standard::format_string(call.name()?))
            .is_some()
}

fn is_debugging(name: &str) -> bool {
    matches!(
        name,
        "Debug" | "debug_list" | "debug_map" | "debug_set" | "debug_struct" | "debug_tuple"
    )
}

/// The place of a call that formats as `{:?}` does.
fn debugging_call(site: Site<'_>) -> Option<Span> {
    let is_call = site.shape() == Shape::MethodCall
        || (site.shape() == Shape::Path && site.name() == Some("fmt"));
    let name = site
        .own_tokens()
        .find(|token| is_call && is_debugging(token.text()))?;
    Some(name.span)
}

/// The place of a `fmt` that names no other trait. Where `Debug` is in scope, it is that one's or ambiguous.
fn forwarding_call(site: Site<'_>) -> Option<Span> {
    const OTHERS: &[&str] = &[
        "Binary", "Display", "LowerExp", "LowerHex", "Octal", "Pointer", "UpperExp", "UpperHex",
    ];
    let is_call =
        matches!(site.shape(), Shape::MethodCall | Shape::Path) && site.name() == Some("fmt");
    let is_other = || {
        site.own_tokens()
            .any(|token| OTHERS.contains(&token.text()))
    };
    (is_call && !is_other()).then(|| site.last().span)
}

/// The place of a call that puts a `{:?}` into its panic's message.
fn failing_call(site: Site<'_>) -> Option<Span> {
    let fails = |name| {
        matches!(
            name,
            "assert_eq" | "assert_ne" | "expect" | "expect_err" | "unwrap" | "unwrap_err"
        )
    };
    let name = site.own_tokens().find(|token| fails(token.text()))?;
    Some(name.span)
}

/// Such code runs only for a `{:?}` elsewhere.
fn is_in_debug_impl(program: &Program<'_>, item: ItemId) -> bool {
    let owner = program[item].parent.map(|parent| &program[parent]);
    owner.is_some_and(|owner| {
        owner.is(Form::Impl) && header_of(&owner.tokens).trait_name() == Some("Debug")
    })
}

/// Whether each `{:?}` is for a type of std alone. `assert_eq!` and `unwrap` format without one.
fn formats_only_std(instances: &str) -> bool {
    let mut types = instances
        .lines()
        .filter_map(|line| line.split_once("::new_debug::<")?.1.split(" @@").next())
        .peekable();
    types.peek().is_some()
        && types.all(|text| {
            !standard::names_another_type(text)
                && !text.contains("dyn ")
                && !text.contains("io::Error")
        })
}

/// Which of them `instance` formats, if that is for a type with a name. All but std's have another in
/// a bundle.
fn formatted_phantom(instance: &str) -> Option<&str> {
    let (path, rest) = instance.split_once("fn <std::")?.1.split_once('<')?;
    let argument = rest.split_once("> as std::fmt::Debug>::fmt")?.0;
    (path.rsplit(':').next())
        .filter(|name| NAMING.contains(name) && standard::names_another_type(argument))
}
