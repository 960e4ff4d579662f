//! `#[macro_export(local_inner_macros)]`: each name in the macro's body that ends up being called as
//! a macro is looked up in the root of its crate.

use super::Program;
use crate::bundle::syntax::standard::is_code;
use crate::bundle::syntax::{CrateId, Gap, Kind, Look, Span, Token};

pub fn has_local_inner_macros(export: &[Token]) -> bool {
    export.any_nested(&|token| token.text() == "local_inner_macros")
}

pub fn is_bare_call(tokens: &[Token], at: usize) -> bool {
    tokens.macro_call(at).is_some() && !tokens.is_any(at.wrapping_sub(1), &["::", "$"])
}

/// `$crate::name`.
pub fn in_root(name: &Token, krate: CrateId) -> [Token; 3] {
    [
        name.with_kind(Kind::Root(krate, "$crate")),
        Token::punct("::"),
        name.clone().after(Gap::None),
    ]
}

/// `$crate::` before each call in plain code. What only looks like one in another's input waits
/// for the expansion, since a rule may take it apart.
pub fn qualify_macros(tokens: &[Token], krate: CrateId) -> Vec<Token> {
    let mut output = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.contents() {
            _ if is_bare_call(tokens, at) => output.extend(in_root(token, krate)),
            Some(inner) if is_code(tokens, at) => {
                output.push(token.with_contents(qualify_macros(inner, krate)))
            }
            _ => output.push(token.clone()),
        }
    }
    output
}

impl Program<'_> {
    /// The crate of such a macro, if the token at `span` comes from its body.
    pub(super) fn home_of_inner_macros(&self, span: Span) -> Option<CrateId> {
        let definition = self.contexts.get(span.context).definition;
        self.with_inner_macros.get(&definition).copied()
    }
}
