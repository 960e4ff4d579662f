//! The variables whose names start with a capital, as in `let N = 5;`, and so look like constants.

use rustc_hash::FxHashSet;

use super::{Delimiter, Look, Symbol, Token};

pub fn variables_with_capitals(item: &[Token]) -> FxHashSet<Symbol> {
    let mut names = FxHashSet::default();
    add_bound(item, false, &mut names);
    names
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Adds the names with a capital that a pattern that cannot fail, or a parameter, has alone.
fn add_bound(tokens: &[Token], is_in_pattern: bool, names: &mut FxHashSet<Symbol>) {
    let mut is_pattern = is_in_pattern;
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        if token.is_any(&["let", "for"]) {
            is_pattern = !tokens.is_any(before, &["if", "while", "&&"])
                && (token.is("let")
                    || tokens[at..]
                        .iter()
                        .take_while(|it| it.inside(Delimiter::Brace).is_none())
                        .any(|it| it.is("in")));
        } else if token.is_any(&["=", "in", ";"]) || (token.is(":") && !is_in_pattern) {
            is_pattern = false;
        }
        let is_alone = || {
            !tokens.is(at + 1, "::")
                && tokens
                    .get(at + 1)
                    .is_none_or(|next| next.contents().is_none())
        };
        let is_parameter =
            || tokens.is(at + 1, ":") && (at == 0 || tokens.is_any(before, &[",", "mut", "|"]));
        match token.contents() {
            Some(inner) => add_bound(inner, is_pattern, names),
            None => names.extend(token.ident().filter(|name| {
                is_capitalised(name)
                    && !tokens.is(before, "::")
                    && ((is_pattern && is_alone()) || is_parameter())
            })),
        }
    }
}
