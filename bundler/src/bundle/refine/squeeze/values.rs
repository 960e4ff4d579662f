//! Tells the constants that are the same everywhere from those that may differ on the judge.

use rustc_hash::FxHashSet;

use crate::bundle::load::{Cfg, Item, Program};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Kind, Look, PRIMITIVES, Symbol, Token};

pub fn any_run(tokens: &[Token], test: &impl Fn(&[Token], usize) -> bool) -> bool {
    (0..tokens.len()).any(|at| {
        test(tokens, at)
            || tokens[at]
                .contents()
                .is_some_and(|inner| any_run(inner, test))
    })
}

/// What an item shows of itself: a function's signature, a constant's type, or all of a type.
pub fn interface(item: &Item) -> &[Token] {
    let end = match item.form() {
        Some(Form::Fn) => item.tokens.len() - 1,
        Some(Form::Const | Form::Static) => item
            .tokens
            .find_outside_angles(0, |token| token.is("="))
            .unwrap_or(0),
        _ => item.tokens.len(),
    };
    &item.tokens[..end]
}

/// The names of the constants, but for those that plainly are the same everywhere: made of
/// literals, operators and other such constants, and under no open cfg.
pub fn varying_constants(program: &Program<'_>, selection: &Selection) -> FxHashSet<Symbol> {
    let constants = selection.items.keys().map(|&item| &program[item]);
    let mut fixed: Vec<_> = constants.filter(|item| item.is(Form::Const)).collect();
    let own: FxHashSet<_> = fixed.iter().map(|item| item.name).collect();
    let mut varying = FxHashSet::default();
    loop {
        let is_unknown = |tokens: &[Token], at: usize| match tokens[at].kind {
            Kind::Ident("usize" | "isize") => tokens.is(at + 1, "::"),
            Kind::Ident(name) => {
                let is_of_primitive = tokens
                    .ident(at.wrapping_sub(2))
                    .is_some_and(|owner| PRIMITIVES.contains(&owner));
                varying.contains(name)
                    || !(own.contains(name) || PRIMITIVES.contains(&name) || is_of_primitive)
            }
            // `!0` depends on the width.
            _ => tokens.is_any(at, &["!", "#"]),
        };
        let varies = |item: &mut &Item| {
            let value = &item.tokens[interface(item).len()..];
            item.condition != Cfg::TRUE || (value.is(0, "=") && any_run(value, &is_unknown))
        };
        let found: Vec<_> = fixed.extract_if(.., varies).collect();
        if found.is_empty() {
            return varying;
        }
        varying.extend(found.iter().map(|item| item.name));
    }
}

/// Whether the constant expression at `at` may have another value on the judge.
pub fn is_varying(tokens: &[Token], at: usize, constants: &FxHashSet<Symbol>) -> bool {
    match tokens[at].kind {
        Kind::Ident("usize" | "isize") => {
            tokens.is(at + 1, "::")
                && tokens
                    .ident(at + 2)
                    .is_some_and(|name| name.starts_with(char::is_uppercase))
        }
        Kind::Ident("cfg" | "option_env") => tokens.is(at + 1, "!"),
        Kind::Ident(name) => constants.contains(name),
        Kind::Keyword("const") => !tokens.is(at.wrapping_sub(1), "*"),
        _ => false,
    }
}
