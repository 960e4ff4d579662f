//! The edition of an expression that starts in one crate's tokens and ends in another's.
//!
//! rustc asks the span of a whole `if let`, closure or call of `panic!`. Later passes ask one token.
//! Only a fresh expansion still shows where the expression ends, so that token gets its edition here.

use std::cell::OnceCell;

use super::PANICS;
use crate::bundle::syntax::outline::attributes_end;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Site, SourceMap, Span, Token, rewrite_sites};
use crate::support::Edition;

/// `is_new` tells the tokens that this expansion has written from those that it was given.
pub fn join_editions(
    expansion: Vec<Token>,
    sources: &SourceMap,
    is_new: impl Fn(Span) -> bool,
) -> Vec<Token> {
    let one = OnceCell::new();
    let is_other = |token: &Token| {
        sources
            .edition(token.span)
            .is_some_and(|own| *one.get_or_init(|| own) != own)
    };
    let expansion = match expansion.any_nested(&|token| token.ident() == Some("macro_rules")) {
        true => with_specifiers(&expansion, sources, None),
        false => expansion,
    };
    let is_given = |token: &Token| may_decide(token) && !is_new(token.span);
    if !expansion.any_nested(&is_given) || !expansion.any_nested(&is_other) {
        return expansion;
    }
    rewrite_sites(&expansion, |site| {
        let (first, deciding) = ends(site)?;
        let last = site.last().span;
        // The caller's span gives way to the macro's.
        let is_outer = !first.is_from_macro() || (!is_new(first) && is_new(last));
        let whole = if is_outer && last.is_from_macro() {
            last
        } else {
            first
        };
        let edition = sources
            .edition(whole)
            .filter(|&it| sources.edition(deciding) != Some(it))?;
        let mut output = site.output();
        let span = &mut output.iter_mut().find(|token| token.span == deciding)?.span;
        *span = span.in_edition(edition);
        Some(output)
    })
}

/// A fragment specifier that no macro has written means what it does in the edition of the
/// `macro_rules!` around it, which is `defining`.
fn with_specifiers(tokens: &[Token], sources: &SourceMap, defining: Option<Edition>) -> Vec<Token> {
    let adopt = |(at, token): (usize, &Token)| {
        let keyword = at.wrapping_sub(3);
        if let Some(inner) = token.contents() {
            let own = tokens
                .macro_rules(keyword)
                .and_then(|_| sources.edition(tokens[keyword].span));
            return token.with_contents(with_specifiers(inner, sources, own.or(defining)));
        }
        let is_given =
            tokens.is(keyword, "$") && tokens.is(at - 1, ":") && !token.span.is_from_macro();
        let span = match defining.filter(|&it| is_given && sources.edition(token.span) != Some(it))
        {
            Some(edition) => token.span.in_edition(edition),
            None => token.span,
        };
        Token {
            span,
            ..token.clone()
        }
    };
    tokens.iter().enumerate().map(adopt).collect()
}

fn may_decide(token: &Token) -> bool {
    token.is_any(&["if", "|", "||", "async"]) || PANICS.contains(&token.text())
}

/// The first token after a node's attributes, and the one that is asked for its edition.
fn ends(site: Site<'_>) -> Option<(Span, Span)> {
    let is_deciding = |token: &&Token| match site.shape() {
        Shape::If => token.is("if"),
        Shape::Closure => token.is_any(&["|", "||"]),
        Shape::Deferred => token.is("async"),
        Shape::Macro => PANICS.contains(&token.text()),
        _ => false,
    };
    let deciding = site.own_tokens().find(is_deciding)?;
    let tokens = site.tokens();
    Some((tokens[attributes_end(tokens, 0)].span, deciding.span))
}
