//! A `clone` that is written by hand can show what a `move` closure has captured.

use crate::bundle::syntax::{Look, Token};
use crate::bundle::syntax::{outline, standard};

/// Whether `tokens` define a `clone` that does more than `*self`.
pub fn has_a_written_one(tokens: &[Token]) -> bool {
    let only_copies = |body: &[Token]| body.len() == 2 && body.is(0, "*") && body.is(1, "self");
    tokens.iter().enumerate().any(|(at, token)| {
        let body = || tokens[outline::item_end(tokens, at)? - 1].contents();
        let is_clone = token.is("fn") && tokens.ident(at + 1) == Some("clone");
        (is_clone && body().is_some_and(|body| !only_copies(body)))
            || token
                .contents()
                .is_some_and(|inner| has_a_written_one(inner))
    })
}

/// Whether cloning a value of this type, as rustc prints it, may run code of the bundle.
pub fn may_run_one(text: &str) -> bool {
    !text.starts_with('&') && (text.contains("...") || standard::names_another_type(text))
}
