//! The last touches to linked tokens: crate roots become paths, and attributes without effect go.

use rustc_hash::FxHashMap;

use super::Node;
use crate::bundle::load::{Meta, conditional, meta_name, under};
use crate::bundle::syntax::{
    CrateId, Delimiter, Gap, Kind, Look, Symbol, Token, call, flatten, with_commas,
};

/// Attributes that only tools and lints read, and that can make a bundle fail.
const WITHOUT_EFFECT: &[&str] = &[
    "doc",
    "deny",
    "forbid",
    "diagnostic",
    "rust_analyzer",
    "automatically_derived",
    "path",
    "debugger_visualizer",
];

/// Lints that are errors unless allowed, and that working code is known to allow.
const DENIED_BY_DEFAULT: &[&str] = &[
    "ambiguous_associated_items",
    "arithmetic_overflow",
    "bindings_with_variant_name",
    "dangerous_implicit_autorefs",
    "deref_nullptr",
    "invalid_reference_casting",
    "let_underscore_lock",
    "long_running_const_eval",
    "mutable_transmutes",
    "overflowing_literals",
    "static_mut_refs",
    "unconditional_panic",
];

/// Replaces each attribute by what `rewrite` makes of it, except in a macro's input and matchers.
pub fn rewrite_attributes(
    tokens: &[Token],
    rewrite: &impl Fn(&[Token]) -> Option<Meta>,
) -> Vec<Token> {
    rewrite_in(tokens, false, rewrite)
}

fn rewrite_in(
    tokens: &[Token],
    in_repetition: bool,
    rewrite: &impl Fn(&[Token]) -> Option<Meta>,
) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let brackets = at + 1 + usize::from(tokens.is(at + 1, "!"));
        if let Some(meta) = tokens
            .inside(brackets, Delimiter::Bracket)
            .filter(|_| token.is("#"))
        {
            // A repetition needs its variable.
            let is_needed = in_repetition && meta.any_nested(&|token| token.is("$"));
            let (condition, plain) = conditional(meta);
            if let Some(new) = if is_needed {
                Some(plain.to_vec())
            } else {
                rewrite(plain)
            } {
                output.extend_from_slice(&tokens[at..brackets]);
                output.push(tokens[brackets].with_contents(under(&condition, &new)));
            }
            at = brackets + 1;
            continue;
        }
        output.push(match token.contents() {
            Some(rules) if tokens.macro_rules(at.wrapping_sub(3)).is_some() => {
                let rule = |(at, part): (usize, &Token)| match part.contents() {
                    Some(body) if rules.is(at.wrapping_sub(1), "=>") => {
                        part.with_contents(rewrite_in(body, in_repetition, rewrite))
                    }
                    _ => part.clone(),
                };
                token.with_contents(rules.iter().enumerate().map(rule).collect::<Vec<_>>())
            }
            Some(inner) if !tokens.is_macro_input(at) => token.with_contents(rewrite_in(
                inner,
                in_repetition || tokens.is(at.wrapping_sub(1), "$"),
                rewrite,
            )),
            _ => token.clone(),
        });
        at += 1;
    }
    output
}

/// What is left of an attribute. A library's module allows all warnings, so little is left there.
pub fn useful_part(meta: &[Token], is_library: bool) -> Option<Meta> {
    match meta_name(meta) {
        "allow" | "expect" | "warn" if is_library || meta_name(meta) != "warn" => {
            let is_useful = |lint: &&[Token]| match lint {
                [name] => !is_library || DENIED_BY_DEFAULT.contains(&name.text()),
                _ => lint.is(0, "$") || (!is_library && lint.ident(0) == Some("clippy")),
            };
            let lints: Vec<_> = meta
                .inside(1, Delimiter::Paren)?
                .comma_separated()
                .filter(is_useful)
                .map(<[Token]>::to_vec)
                .collect();
            (!lints.is_empty()).then(|| call("allow", with_commas(lints)))
        }
        "must_use" | "deprecated" | "rustfmt" | "clippy" if is_library => None,
        name if WITHOUT_EFFECT.contains(&name) => None,
        _ => Some(meta.to_vec()),
    }
}

/// Drops the hints for the optimiser from a function that is never called.
pub fn without_hints(function: &[Token]) -> Vec<Token> {
    rewrite_attributes(function, &|meta| {
        (!matches!(meta_name(meta), "inline" | "cold" | "track_caller")).then(|| meta.to_vec())
    })
}

/// Drops each plain `#[inline]`, which one crate hardly needs.
pub fn without_inline_hints(node: &mut Node) {
    node.rewrite(&mut |tokens| {
        rewrite_attributes(tokens, &|meta| {
            (meta.len() > 1 || meta_name(meta) != "inline").then(|| meta.to_vec())
        })
    });
}

/// Where tokens are printed.
#[derive(Clone, Copy)]
pub struct Surroundings<'n> {
    pub modules: &'n FxHashMap<CrateId, Symbol>,
    /// How far below its crate's root the code is; `None` in a macro, which may put it anywhere.
    pub depth: Option<usize>,
}

/// Spells each crate's root as the path to its module.
pub fn spell_roots(tokens: &[Token], around: Surroundings<'_>) -> Vec<Token> {
    spell(&flatten(tokens, true), around)
}

fn spell(tokens: &[Token], around: Surroundings<'_>) -> Vec<Token> {
    let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match &token.kind {
            // In the solution's own macro, where it still means the same.
            Kind::Root(krate, "$crate")
                if token.span.context == 0 && !around.modules.contains_key(krate) =>
            {
                output.extend([
                    token.with_kind(Kind::Punct("$")),
                    Token::keyword("crate").after(Gap::None),
                ]);
            }
            Kind::Root(krate, _) => {
                output.push(token.with_kind(Kind::Keyword("crate")));
                if let Some(&module) = around.modules.get(krate) {
                    output.extend([
                        Token::punct("::"),
                        Token {
                            span: token.span,
                            ..Token::ident_named(module).after(Gap::None)
                        },
                    ]);
                    if let Some(list) = tokens.inside(at + 2, Delimiter::Brace)
                        && list.len() == 3
                        && list.is(0, "self")
                        && list.ident(2) == Some(module)
                    {
                        output.extend([
                            tokens[at + 1].clone(),
                            tokens[at + 2].with_contents(&list[..1]),
                        ]);
                        at += 2;
                    }
                }
            }
            Kind::Group(Delimiter::Paren, inner)
                if tokens.is(at.wrapping_sub(1), "pub")
                    && matches!(inner[..], [Token { kind: Kind::Root(krate, _), .. }] if around.modules.contains_key(&krate)) =>
            {
                match around.depth {
                    Some(0) => _ = output.pop(),
                    Some(1) => {
                        output.push(token.with_contents([Token::keyword("super").after(Gap::None)]))
                    }
                    _ => output.push(token.with_contents(spell(
                        &[
                            Token::keyword("in").after(Gap::None),
                            inner[0].clone().after(Gap::Space),
                        ],
                        around,
                    ))),
                }
            }
            Kind::Group(_, inner) => {
                let may_move = tokens.is_macro_input(at) || tokens.is(at.wrapping_sub(2), "mod");
                output.push(token.with_contents(spell(
                    inner,
                    Surroundings {
                        depth: around.depth.filter(|_| !may_move),
                        ..around
                    },
                )));
            }
            _ => output.push(token.clone()),
        }
        at += 1;
    }
    output
}
