//! The edition of an expression that starts in one crate's tokens and ends in another's.
//!
//! rustc asks the span of a whole `if let`, closure or call of `panic!`. Later passes ask one token.
//! Only a fresh expansion still shows where the expression ends, so that token gets its edition here.

use std::cell::OnceCell;

use crate::bundle::syntax::outline::attributes_end;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Made, Site, SourceMap, Span, Token, rewrite_sites};

const PANICS: &[&str] = &["panic", "unreachable", "assert", "debug_assert"];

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
        let serial = span.made.map_or(0, |made| made.serial);
        span.made = Some(Made { edition, serial });
        Some(output)
    })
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
