//! Finds the code whose pointers to functions the compiler settles before it looks for mentions.

use rustc_hash::FxHashSet;

use super::values::{any_run, interface, is_varying};
use crate::bundle::load::{Item, ItemId, Program};
use crate::bundle::needs::{Linker, Need, Part};
use crate::bundle::shake::is_const_fn;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Delimiter, Look, Symbol, Token};

/// The items in which the compiler may settle a pointer to a function or to a trait object: in a
/// constant's value, or in a table that it makes a constant of, behind a varying branch.
pub fn choosing_code(
    program: &mut Program<'_>,
    linker: &mut Linker,
    live: &[ItemId],
    constants: &FxHashSet<Symbol>,
) -> Vec<ItemId> {
    let is_pointer = |tokens: &[Token], at: usize| {
        tokens.is(at, "dyn")
            || (tokens.is(at, "fn") && tokens.inside(at + 1, Delimiter::Paren).is_some())
            || matches!(tokens.ident(at), Some("LazyLock" | "LazyCell"))
    };
    let mut holders = FxHashSet::default();
    let holds_code = |tokens: &[Token], holders: &FxHashSet<Symbol>| {
        any_run(tokens, &|tokens, at| {
            is_pointer(tokens, at) || holders.contains(tokens[at].text())
        })
    };
    let mut types: Vec<_> = live.iter().map(|&item| &program[item]).collect();
    types.retain(|item| {
        matches!(
            item.form(),
            Some(Form::Struct | Form::Enum | Form::TypeAlias)
        )
    });
    // `PhantomData<fn() -> T>` holds nothing.
    let fields = |item: &Item| without_phantoms(&item.tokens);
    while let Some(at) = types
        .iter()
        .position(|item| holds_code(&fields(item), &holders))
    {
        holders.insert(types.swap_remove(at).name);
    }
    let is_table = |tokens: &[Token], at: usize| {
        let list = tokens
            .inside(at, Delimiter::Bracket)
            .filter(|_| !tokens.is_macro_input(at) && !tokens.is(at.wrapping_sub(1), "#"));
        list.is_some_and(|list| {
            list.comma_separated().count() > 1
                && list.any_nested(&|token| token.is_any(&["&", "|", "||", "::"]))
        })
    };
    let mut roots = Vec::new();
    for &id in live {
        let item = &program[id];
        let is_constant =
            matches!(item.form(), Some(Form::Const | Form::Static)) || is_const_fn(item);
        let has_varying_branch = item.is(Form::Fn)
            && item
                .tokens
                .any_nested(&|token| token.is_any(&["if", "match", "while", "&&", "||"]))
            && any_run(&item.tokens[item.tokens.len() - 1..], &|tokens, at| {
                is_varying(tokens, at, constants)
            });
        if !(is_constant || has_varying_branch) {
            continue;
        }
        let parent = item
            .parent
            .filter(|_| is_constant)
            .map_or(&[][..], |parent| &program[parent].tokens);
        let has_pointer = holds_code(&item.tokens, &holders) || holds_code(parent, &holders);
        let has_table = !is_constant && any_run(&item.tokens, &is_table);
        let linked = linker.link(program, id, Part::Whole);
        let passes_function = |need: &Need| match *need {
            Need::Item(other) if program[other].is(Form::Fn) => {
                let is_value = |tokens: &[Token], at: usize| {
                    tokens.ident(at) == Some(program[other].name)
                        && (at + 1 == tokens.len() || tokens.is_any(at + 1, &[",", "as"]))
                };
                let is_listed = |tokens: &[Token], at: usize| {
                    let list = tokens.inside(at, Delimiter::Bracket);
                    list.is_some_and(|list| any_run(list, &is_value))
                };
                let tokens = &program[id].tokens;
                holds_code(interface(&program[other]), &holders)
                    || any_run(tokens, &is_listed)
                    || (is_constant && any_run(tokens, &is_value))
            }
            _ => false,
        };
        if has_pointer || has_table || linked.needs.iter().any(passes_function) {
            roots.push(id);
        }
    }
    roots
}

fn without_phantoms(tokens: &[Token]) -> Vec<Token> {
    let mut output = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at = match token.ident() {
            Some("PhantomData") => tokens.after_angles(at + 1),
            _ => at + 1,
        };
        output.push(token.contents().map_or_else(
            || token.clone(),
            |inner| token.with_contents(without_phantoms(inner)),
        ));
    }
    output
}
