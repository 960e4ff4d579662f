//! Finds the method calls that change their meaning once a `no_std` crate is compiled with std.
//!
//! Without std, `f64` has no `sqrt` of its own, so `x.sqrt()` reaches a trait's. In the bundle it
//! has one, which goes before any trait's.

use crate::bundle::load::{Program, conditional, meta_name};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Look, Span, Symbol, Token};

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

/// A warning if the token at `at`, in `krate`, calls a trait's method that the bundle hides.
pub fn hidden_method(
    program: &Program<'_>,
    krate: CrateId,
    tokens: &[Token],
    at: usize,
) -> Option<(Span, String)> {
    let is_on_primitive = tokens.is(at.wrapping_sub(1), "::")
        && matches!(
            tokens.ident(at.wrapping_sub(2)),
            Some("f32" | "f64" | "str")
        );
    let name = tokens
        .ident(at)
        .filter(|_| tokens.is(at.wrapping_sub(1), ".") || is_on_primitive)?;
    let (hider, _) = ADDED_METHODS
        .iter()
        .find(|(_, added)| added.contains(&name))?;
    let message = || {
        format!(
            "this crate is `no_std` and the bundle is not, so `{name}` may become the method of `{hider}` and not the trait's; call it as `Trait::{name}(..)`"
        )
    };
    (!links(program, krate, hider) && has_trait_method(program, krate, name))
        .then(|| (tokens[at].span, message()))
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
