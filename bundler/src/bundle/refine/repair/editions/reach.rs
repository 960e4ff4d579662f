//! Finds the items of published crates in which a guard can turn up. The others need no probe.
//! The project's own items always get one, since inference can bring a guard that no name shows.
//!
//! Code comes by a guard in two ways: it names something that has one, or it is generic, and is used
//! by code that can come by one. A name counts as a use of all that has it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::guards::Guards;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{Delimiter, Look, Symbol, Token};

/// For each item, given with the head of its impl or trait, whether it can come by a guard.
/// `aliases` are the names that imports give, each with its original.
pub fn reached(
    items: &[(&[Token], &[Token])],
    aliases: &[(Symbol, Symbol)],
    guards: &Guards,
) -> Vec<bool> {
    let outlines: Vec<_> = items
        .iter()
        .map(|(item, _)| outline::item(item, 0))
        .collect();
    let is_type = |form| matches!(form, Form::Struct | Form::Enum | Form::TypeAlias);
    let types: FxHashSet<_> = outlines
        .iter()
        .flatten()
        .filter(|own| is_type(own.form))
        .map(|own| own.name)
        .collect();

    let mut pending = Vec::new();
    let mut used_by: FxHashMap<Symbol, Vec<usize>> = FxHashMap::default();
    for (index, (&(item, owner), outline)) in items.iter().zip(&outlines).enumerate() {
        let mut names = Vec::new();
        match outline {
            _ if guards.is_hinted_in(item) || guards.is_hinted_in(owner) => pending.push(index),
            Some(own) if own.form == Form::Enum => add_names(item, &mut names),
            Some(own) if is_type(own.form) && owner.is_empty() => names.push(own.name),
            // An impl in a body has users that name nothing of the item.
            _ if item.last().is_some_and(|body| {
                body.contents().is_some_and(|inner| has_word(inner, "impl"))
            }) =>
            {
                pending.push(index)
            }
            Some(own) if is_generic(item) || is_generic(owner) || has_word(item, "impl") => {
                // std calls the methods of its traits without their names being written.
                add_names(owner, &mut names);
                names.retain(|name| types.contains(name));
                names.push(own.name);
            }
            Some(_) => {}
            // The head of an impl or a trait has no braces, and no code.
            None => pending.extend(
                item.any_nested(&|token| token.inside(Delimiter::Brace).is_some())
                    .then_some(index),
            ),
        }
        names
            .into_iter()
            .for_each(|name| used_by.entry(name).or_default().push(index));
    }

    let mut reached = vec![false; items.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            let mut names = Vec::new();
            add_names(items[index].0, &mut names);
            add_names(items[index].1, &mut names);
            while let Some(name) = names.pop() {
                pending.extend(used_by.remove(name).into_iter().flatten());
                let renamed = aliases
                    .iter()
                    .filter(|&&(alias, original)| alias == name && used_by.contains_key(original));
                names.extend(renamed.map(|&(_, original)| original));
            }
        }
    }
    reached
}

fn add_names(tokens: &[Token], names: &mut Vec<Symbol>) {
    tokens.for_each_nested(&mut |token| names.extend(token.ident()));
}

fn has_word(tokens: &[Token], word: &str) -> bool {
    tokens.any_nested(&|token| token.is(word))
}

/// Whether `tokens` declare a type parameter, or a trait, whose `Self` is one.
fn is_generic(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let open = at + 1 + usize::from(token.is("fn"));
        let has_types = || {
            let list = &tokens[open..tokens.after_angles(open)];
            let constants = list.iter().filter(|token| token.is("const")).count();
            outline::generic_names(list).len() > constants
        };
        token.is("trait")
            || (token.is_any(&["fn", "impl"]) && tokens.is(open, "<") && has_types())
            || token.contents().is_some_and(|inner| is_generic(inner))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::lex;
    use crate::support::Edition;

    #[test]
    fn a_guard_gets_only_into_the_generic_code_that_its_users_lead_to() {
        let items = [
            ("fn drop(&mut self) {}", "impl Drop for Loud", true),
            ("fn main() { pass(Loud); plain(); }", "", true),
            ("fn original<T>(value: T) { Outer(value).0 + 1 }", "", true),
            ("struct Outer<T>(Inner<T>);", "", true),
            ("struct Inner<T>(T);", "", true),
            (
                "fn add(self, n: u8) {}",
                "impl<T> Add<u8> for Inner<T>",
                true,
            ),
            ("impl<T> Add<u8> for Other<T>", "", false),
            ("fn plain() { numeric(1) }", "", false),
            ("fn numeric(value: impl Copy) {}", "", false),
            ("fn callback() { with(|it| it.clone().get()) }", "", true),
            ("fn with(work: impl Fn(&Loud)) {}", "", true),
        ];
        let read = |text| lex(text, 0, Edition::E2021).unwrap();
        let tokens = items.map(|(item, owner, _)| (read(item), read(owner)));
        let code: Vec<_> = tokens
            .iter()
            .map(|(item, owner)| (&item[..], &owner[..]))
            .collect();
        let guards = Guards::of(&code, &[]);
        assert_eq!(
            reached(&code, &[("pass", "original")], &guards),
            items.map(|(.., it)| it)
        );
    }
}
