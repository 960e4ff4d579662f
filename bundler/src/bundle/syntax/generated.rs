//! Code that the bundler writes itself. It comes from `quote!`, so a slip does not compile.

use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::{Delimiter, Gap, Kind, OPERATORS, Token, intern, is_keyword};
use crate::support::Edition;

/// The tokens of `code`, without a position, and spaced about as people space them.
pub fn generated(code: TokenStream) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut is_joint = false;
    for tree in code {
        let before = tokens.last().filter(|_| is_joint).map_or("", Token::text);
        is_joint = matches!(&tree, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
        let joined = intern(&format!("{before}{tree}"));
        if before == "'" || (!before.is_empty() && OPERATORS.contains(&joined)) {
            tokens.pop();
        }
        let kind = match tree {
            TokenTree::Ident(_) if before == "'" => Kind::Lifetime(joined),
            TokenTree::Punct(_) if OPERATORS.contains(&joined) => Kind::Punct(joined),
            TokenTree::Punct(mark) => Kind::Punct(intern(&mark.to_string())),
            TokenTree::Ident(word) => match intern(&word.to_string()) {
                word if is_keyword(word, Edition::E2021) => Kind::Keyword(word),
                word => Kind::Ident(word),
            },
            TokenTree::Literal(literal) => Kind::Literal(intern(&literal.to_string())),
            TokenTree::Group(group) => group_of(&group),
        };
        let token = Token::new(kind);
        let gap = tokens.last().map_or(Gap::Space, |last| gap(last, &token));
        tokens.push(token.after(gap));
    }
    tokens
}

fn group_of(group: &proc_macro2::Group) -> Kind {
    let delimiter = match group.delimiter() {
        proc_macro2::Delimiter::Brace => Delimiter::Brace,
        proc_macro2::Delimiter::Bracket => Delimiter::Bracket,
        proc_macro2::Delimiter::Parenthesis | proc_macro2::Delimiter::None => Delimiter::Paren,
    };
    let mut inner = generated(group.stream());
    if let Some(first) = inner.first_mut().filter(|_| delimiter != Delimiter::Brace) {
        first.gap = Gap::None;
    }
    Kind::Group(delimiter, inner.into())
}

fn gap(before: &Token, token: &Token) -> Gap {
    let follows_name = (before.is_segment() || before.is(">"))
        && (token.is("::") || token.inside(Delimiter::Paren).is_some());
    let is_tight = follows_name
        || before.is_any(&["::", "#", "!", "<", "&", "?", "."])
        || token.is_any(&[",", ";", ":", "!", "<", ">", "."]);
    if is_tight { Gap::None } else { Gap::Space }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::generated;
    use crate::bundle::syntax::{lex, plain_text};
    use crate::support::Edition;

    #[test]
    fn reads_and_prints_as_the_same_text_would() {
        let text = "#[inline] let x: &'static str = ::a::b::<T>::f(c!(1), \"d\") => { e };";
        let tokens =
            generated(quote!(#[inline] let x: &'static str = ::a::b::<T>::f(c!(1), "d") => { e };));
        assert_eq!(tokens, lex(text, 0, Edition::E2021).unwrap());
        assert_eq!(plain_text(&tokens), text);
    }
}
