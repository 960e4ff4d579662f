//! Finds the method calls that change their meaning once a `no_std` crate is compiled with std.
//!
//! Without std, `f64` has no `sqrt` of its own, so `x.sqrt()` reaches a trait's. In the bundle it
//! has one, which goes before any trait's. Which method a call
//! reaches is asked of rustc: given an argument too many, it says where the method is defined.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use quote::quote;

use super::{Finding, visit_tokens};
use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::{Program, conditional, meta_name};
use crate::bundle::rustc::{Compiler, code};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Delimiter, Look, Span, Symbol, Token, generated};

/// The methods that each standard crate adds to the language's own types.
#[rustfmt::skip]
const ADDED_METHODS: &[(&str, &[&str])] = &[
    ("std", &[
        "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh",
        "div_euclid", "exp", "exp2", "exp_m1", "floor", "fract", "hypot", "ln", "ln_1p", "log",
        "log10", "log2", "mul_add", "powf", "powi", "rem_euclid", "round", "round_ties_even", "sin",
        "sin_cos", "sinh", "sqrt", "tan", "tanh", "trunc",
    ]),
    ("alloc", &[
        "concat", "join", "repeat", "replace", "replacen", "sort", "sort_by", "sort_by_cached_key",
        "sort_by_key", "to_ascii_lowercase", "to_ascii_uppercase", "to_lowercase", "to_uppercase",
        "to_vec",
    ]),
];

/// The calls of a trait's method that the bundle would hand to std.
pub fn hidden_methods(
    program: &Program<'_>,
    compiler: &Compiler,
    unit: &Unit,
) -> Result<Vec<Finding>> {
    let (mut calls, mut found) = (Vec::new(), Vec::new());
    visit_tokens(unit, |item, tokens, at| {
        let before = at.wrapping_sub(1);
        if let Some((name, item)) = tokens.ident(at).zip(item)
            && tokens.is_any(before, &[".", "::"])
            && let Some(hider) = hider(program, program[item].place.krate, name)
        {
            let is_on_primitive = matches!(
                tokens.ident(at.wrapping_sub(2)),
                Some("f32" | "f64" | "str")
            );
            if arguments(tokens, at).is_some() {
                calls.push((tokens[at].span, name, hider));
            } else if is_on_primitive {
                found.push(finding(tokens[at].span, name, hider));
            }
        }
    });
    if calls.is_empty() {
        return Ok(found);
    }
    let mut probe = unit.clone();
    probe.rewrite(|tokens| overfed(tokens, &|span| calls.iter().any(|call| call.0 == span)));
    let located = Located::new(&probe);
    let verdict = compiler.examine(&located.text, &["--emit=metadata"])?;
    for error in verdict.errors().filter(|error| code(error) == "E0061") {
        let call = calls.iter().find(|call| is_about(&located, error, call.0));
        // A macro's call gets the methods of the crate that it is expanded in.
        let primary = error.spans.iter().find(|span| span.is_primary);
        let outermost =
            std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span)).last();
        let item = outermost.and_then(|place| located.item_on_line(place.line_start));
        if let Some((&(span, name, hider), item)) = call.zip(item)
            && is_defined_in(error, hider)
            && !links(program, program[item].place.krate, hider)
        {
            found.push(finding(span, name, hider));
        }
    }
    Ok(found)
}

fn finding(span: Span, name: &str, hider: &str) -> Finding {
    let message = format!(
        "this crate is `no_std` and the bundle is not, so `{name}` would be the method of `{hider}` and not the trait's; call it as `Trait::{name}(..)`, or build the crate with std"
    );
    (span, message)
}

/// The standard crate that would take a call of `name` in `krate` from a trait.
fn hider(program: &Program<'_>, krate: CrateId, name: Symbol) -> Option<&'static str> {
    let &(hider, _) = ADDED_METHODS
        .iter()
        .find(|(_, added)| added.contains(&name))?;
    (!links(program, krate, hider) && has_trait_method(program, krate, name)).then_some(hider)
}

/// The index of the arguments of the function that is named at `at`.
fn arguments(tokens: &[Token], at: usize) -> Option<usize> {
    let next = if tokens.is(at + 1, "::") {
        tokens.after_angles(at + 2)
    } else {
        at + 1
    };
    tokens.inside(next, Delimiter::Paren).map(|_| next)
}

/// `tokens` with one more argument in the calls whose names pass `is_wanted`.
fn overfed(tokens: &[Token], is_wanted: &dyn Fn(Span) -> bool) -> Vec<Token> {
    let inside = |token: &Token| match token.contents() {
        Some(inner) => token.with_contents(overfed(inner, is_wanted)),
        None => token.clone(),
    };
    let mut output: Vec<_> = tokens.iter().map(inside).collect();
    let names =
        (0..tokens.len()).filter(|&at| tokens.ident(at).is_some() && is_wanted(tokens[at].span));
    for list in names.filter_map(|name| arguments(tokens, name)) {
        let given: Vec<_> = output[list]
            .contents()
            .map_or(Vec::new(), |own| own.to_vec());
        let comma =
            (!given.is_empty() && !given.is(given.len() - 1, ",")).then(|| Token::punct(","));
        let more = given.into_iter().chain(comma).chain(generated(quote!(())));
        output[list] = output[list].with_contents(more.collect::<Vec<_>>());
    }
    output
}

/// Whether the error's place is the name at `span`, or a path that ends in it.
fn is_about(located: &Located, error: &Diagnostic, span: Span) -> bool {
    let mut primary = error.spans.iter().filter(|place| place.is_primary);
    primary.any(|place| {
        (place.byte_start..place.byte_end).any(|offset| located.span_at(offset as usize) == span)
    })
}

fn is_defined_in(error: &Diagnostic, krate: &str) -> bool {
    let mut places = error.children.iter().flat_map(|note| &note.spans);
    places.any(|place| {
        place
            .file_name
            .replace('\\', "/")
            .contains(&format!("library/{krate}/src/"))
    })
}

/// Squeezing cuts a method that is hidden, so this looks at all that has been read.
fn has_trait_method(program: &Program<'_>, krate: CrateId, name: Symbol) -> bool {
    let closure = program.graph.closure(krate).into_iter();
    let roots = closure
        .filter_map(|krate| program.loaded(krate))
        .map(|loaded| loaded.root);
    roots
        .flat_map(|root| program.tree.descendants(root))
        .any(|item| {
            program[item].name == name
                && program[item]
                    .parent
                    .is_some_and(|parent| program[parent].is(Form::Trait))
        })
}

/// Whether `krate` is known to have the standard crate `name`, by itself or through a dependency.
fn links(program: &Program<'_>, krate: CrateId, name: &str) -> bool {
    let closure = program.graph.closure(krate).into_iter();
    closure
        .filter_map(|krate| program.loaded(krate))
        .any(|loaded| {
            let mut attributes = program[loaded.root].attributes.iter();
            !attributes.any(|meta| meta_name(conditional(meta).1) == "no_std")
                || loaded.declares("std")
                || loaded.declares(name)
        })
}
