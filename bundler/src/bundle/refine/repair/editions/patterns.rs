//! What a pattern leaves of the value that it tests.

use super::scopes::is_binding;
use crate::bundle::syntax::tree::{Node, Shape};
use crate::bundle::syntax::{Delimiter, Look, Site, Token};

/// Whether the patterns that test `value` surely move all of it into variables. A published
/// crate could not be mended, so its guards are trusted not to panic.
pub fn is_taken_apart(value: Site<'_>, is_published: bool) -> bool {
    fn takes_all(pattern: &[Token]) -> bool {
        match pattern {
            [only] if let Some(parts) = only.inside(Delimiter::Paren) => {
                parts.comma_separated().all(takes_all)
            }
            _ => is_binding(pattern),
        }
    }
    let takes = |pattern: &[Token], variants: &[&str]| {
        pattern
            .ident(0)
            .is_some_and(|name| variants.contains(&name))
            && takes_all(&pattern[1..])
    };
    match value.parent().map(|parent| (parent, parent.shape())) {
        Some((test, Shape::Let)) => test
            .part(0)
            .is_some_and(|own| takes(own.tokens(), &["Some"])),
        Some((choice, Shape::Match)) => {
            let arms = choice.inside();
            let mut leaves_only_none = false;
            let mut leaves_nothing = |arm: Node<'_>| {
                let pattern = arm.part(0).map_or(&[][..], Node::tokens);
                let guard = arm.parts().find(|part| part.shape() == Shape::Guard);
                // Nothing has been moved while a guard runs.
                let may_panic =
                    |token: &Token| token.contents().is_some() || token.is_any(&["/", "%"]);
                let leaves = |token: &Token| {
                    token.is_any(&["?", "return", "break", "continue"])
                        || (!is_published && may_panic(token))
                };
                if guard.is_some_and(|guard| guard.tokens().any_nested(&leaves)) {
                    return false;
                }
                leaves_only_none |= takes(pattern, &["Some"]) && guard.is_none();
                takes_all(pattern)
                    || takes(pattern, &["Some", "Ok", "Err"])
                    || matches!(pattern, [only] if only.text() == "None" || leaves_only_none)
            };
            arms.contents().is_some() && arms.roots().all(&mut leaves_nothing)
        }
        _ => false,
    }
}
