//! Where a temporary ends, in the editions on either side of 2024.

use super::{Change, Crossing};
use crate::bundle::load::{Cfg, condition_on};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{BORROWING_MACROS, COMPARISONS, Look, Site, Span, Token};
use crate::support::Edition::E2024;

/// A block or an `if let`, which since 2024 ends the temporaries of its value or of its test.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub site: Site<'s>,
    /// The braces or the `let`, by which an edit knows it.
    pub token: &'s Token,
    /// The statement that is a block's value.
    tail: Option<Site<'s>>,
}

impl<'s> Scope<'s> {
    pub fn is_block(self) -> bool {
        self.tail.is_some()
    }

    /// The place of the braces or the `if`, whose edition counts.
    pub fn opener(self) -> Span {
        let keyword = self.site.own_tokens().find(|token| token.is("if"));
        keyword.unwrap_or(self.token).span
    }

    /// The change that makes a newer scope end its temporaries in an older bundle.
    pub fn ending_early(self) -> Change {
        if self.is_block() {
            Change::EarlyTail
        } else {
            Change::IfLet
        }
    }

    /// Whether any code runs between its end and where earlier editions end the temporary.
    pub fn is_open(self) -> bool {
        let whole = self.site.ungrouped();
        let is_closed = whole.parent().is_none_or(|parent| match parent.shape() {
            // A value that a semicolon drops has a time of its own.
            Shape::Statement => !self.is_block() || !parent.last().is(";"),
            Shape::Local => parent
                .part(0)
                .is_some_and(|pattern| is_binding(pattern.tokens())),
            // These end temporaries only after their own work.
            Shape::Macro | Shape::For | Shape::Assign => false,
            _ => ends_temporaries(parent),
        });
        match self.site.shape() {
            Shape::Body => false,
            Shape::If => !is_closed || self.site.part(2).is_some(),
            _ => !is_closed,
        }
    }

    /// Whether an open cfg decides if the statement is the block's value.
    pub fn is_unsure(self) -> bool {
        self.tail.is_some_and(|tail| {
            let is_followed = Cfg::any(tail.later().map(condition_on));
            Cfg::all([condition_on(tail), is_followed]).is_possible()
        })
    }

    /// The statements before a block's value.
    pub fn statements(self) -> impl Iterator<Item = Site<'s>> {
        let before = |tail: Site<'s>| tail.siblings().take_while(move |&own| own != tail);
        self.tail.into_iter().flat_map(before)
    }

    pub fn value(self) -> &'s [Token] {
        self.tail.unwrap_or(self.site).tokens()
    }
}

/// Whether a pattern is one variable, which takes the whole value.
pub fn is_binding(pattern: &[Token]) -> bool {
    let name = usize::from(pattern.is(0, "mut"));
    pattern.len() == name + 1
        && pattern
            .ident(name)
            .is_some_and(|name| !name.starts_with(char::is_uppercase))
}

/// Whether no temporary from inside `site` outlives it, in any edition.
fn ends_temporaries(site: Site<'_>) -> bool {
    use Shape::*;
    match site.shape() {
        Statement | Local | Item | Arm | Guard | Closure | Deferred | If | While | For | Loop => {
            true
        }
        Binary(operator) => matches!(operator, "&&" | "||"),
        Assign => site.part(0).is_some_and(is_destructured),
        Macro => !site.name().is_some_and(|name| {
            matches!(
                name,
                "addr_of" | "addr_of_mut" | "dbg" | "ready" | "try" | "vec"
            ) || BORROWING_MACROS.contains(&name)
        }),
        _ => false,
    }
}

/// Whether an assignment to `left` stands for a block with a `let`, as `(a, b) = c` does.
fn is_destructured(left: Site<'_>) -> bool {
    match left.shape() {
        Shape::Array | Shape::Call | Shape::Struct => true,
        Shape::Parentheses => {
            let inside = left.last().contents().map_or(&[][..], |inner| inner);
            inside.is_empty() || inside.iter().any(|token| token.is_any(&[",", ".."]))
        }
        _ => matches!(left.tokens(), [only] if only.is("_")),
    }
}

/// The scopes that a temporary would outlive if all were older than 2024, from the inside out.
fn around(temporary: Site<'_>) -> Vec<Scope<'_>> {
    let mut scopes = Vec::new();
    let mut inner = temporary;
    while let Some(parent) = inner.parent() {
        let scope = match (parent.shape(), parent.parent()) {
            (Shape::Statement, Some(site))
                if inner.may_be_tail() && matches!(site.shape(), Shape::Block | Shape::Body) =>
            {
                Scope {
                    site,
                    token: site.last(),
                    tail: Some(parent),
                }
            }
            (Shape::Let, Some(site)) if site.shape() == Shape::If => Scope {
                site,
                token: &parent.tokens()[0],
                tail: None,
            },
            _ if ends_temporaries(parent) => break,
            _ => {
                inner = parent;
                continue;
            }
        };
        scopes.push(scope);
        inner = scope.site;
    }
    scopes
}

/// The scopes that `site` outlives in the original or in the bundle, but not in both. Empty if it
/// is no temporary, or ends at the same time.
pub fn disputed<'s>(site: Site<'s>, crossing: Crossing<'_>) -> Vec<Scope<'s>> {
    match site.is_temporary() {
        true => disputed_if_value(site, crossing),
        false => Vec::new(),
    }
}

/// Likewise for a path, were it known to name a value and no place.
pub fn disputed_if_value<'s>(site: Site<'s>, crossing: Crossing<'_>) -> Vec<Scope<'s>> {
    match site.is_used_in_place() && site.extended_by().is_none() {
        true => disputed_if_not_extended(site, crossing),
        false => Vec::new(),
    }
}

/// Likewise for a temporary, were it known that no `let` keeps it alive.
pub fn disputed_if_not_extended<'s>(site: Site<'s>, crossing: Crossing<'_>) -> Vec<Scope<'s>> {
    let crosses = |scope: &Scope<'_>| crossing.crosses(scope.opener(), E2024);
    let scopes = around(site).into_iter();
    match crossing.bundle >= E2024 {
        true => scopes.take_while(crosses).collect(),
        false => scopes.skip_while(|scope| !crosses(scope)).collect(),
    }
}

/// The assignments around `temporary` inside `host`, each with whether it is on their left.
pub fn assignments<'s>(
    temporary: Site<'s>,
    host: Site<'s>,
) -> impl Iterator<Item = (Site<'s>, bool)> {
    let inside = temporary.ancestors().take_while(move |&own| own != host);
    inside.filter_map(|inner| {
        let outer = inner.parent()?;
        let assigns = match outer.shape() {
            Shape::Binary(operator) => operator.ends_with('=') && !COMPARISONS.contains(&operator),
            shape => shape == Shape::Assign,
        };
        assigns.then(|| (outer, outer.part(0) == Some(inner)))
    })
}

/// The token that an edit knows a temporary by.
pub fn key_of(temporary: Site<'_>) -> &Token {
    match temporary.shape() {
        Shape::Binary(_) | Shape::Unary(_) | Shape::Cast | Shape::Range | Shape::Closure => {
            temporary.own_tokens().next().unwrap_or(temporary.last())
        }
        _ => temporary.last(),
    }
}
