//! What a statement leaves for its block to drop.

use rustc_hash::FxHashSet;

use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Site, Span, Symbol, extends_a_temporary, standard};

pub fn is_unknown_call(site: Site<'_>) -> bool {
    site.shape() == Shape::Macro && !site.name().is_some_and(standard::takes_code)
}

/// What a statement leaves for the end of its block to drop.
pub enum Declared {
    Nothing,
    /// Those of the `let` at this place, and nothing else.
    Variables(Span),
    Unknown,
}

pub fn declared_by(statement: Site<'_>, odd_callees: &FxHashSet<Symbol>) -> Declared {
    let tokens = statement.tokens();
    match (statement.shape(), statement.parts().last()) {
        (Shape::Local, Some(last)) => {
            let has_value = !matches!(last.shape(), Shape::Pattern | Shape::Type);
            let may_extend = extends_a_temporary(tokens)
                || is_unknown_call(last)
                || tokens.any_nested(&|token| {
                    token.is("ref")
                        || matches!(token.text(), "format_args" | "pin")
                        || odd_callees.contains(token.text())
                });
            match has_value && !may_extend && tokens.is(0, "let") {
                true => Declared::Variables(tokens[0].span),
                false => Declared::Unknown,
            }
        }
        (Shape::Statement, Some(call)) if is_unknown_call(call) => Declared::Unknown,
        _ => Declared::Nothing,
    }
}
