//! Which expressions leave a temporary, and which of those a `let` keeps alive.

use super::capitals::is_capitalised;

use super::sites::Site;
use super::tree::Shape;
use super::{Delimiter, Gap, Kind, Look, Span, Token};

pub const COMPARISONS: &[&str] = &["==", "!=", "<", ">", "<=", ">="];

/// The macros of std that borrow their arguments, and end no temporary.
pub const BORROWING_MACROS: &[&str] = &[
    "assert_eq",
    "assert_ne",
    "format_args",
    "matches",
    "write",
    "writeln",
];

/// `(*slot.insert(value))`, which puts a temporary into an `Option` that lives longer. It has `span`
/// at both ends, so that an error about it leads back there.
pub fn stored_in(slot: &Token, mut value: Vec<Token>, span: Span) -> Token {
    let gap = std::mem::replace(&mut value[0].gap, Gap::None);
    let placed = |token: Token| Token { span, ..token };
    let stored = [
        placed(Token::punct("*")),
        slot.clone().after(Gap::None),
        Token::punct("."),
        Token::ident_named("insert").after(Gap::None),
        placed(Token::delimited(Delimiter::Paren, value)),
    ];
    placed(Token::delimited(Delimiter::Paren, stored)).after(gap)
}

impl Site<'_> {
    /// Whether `name` has a capital, and is no variable of the item around all the same, as `N` may be.
    pub fn names_an_item(self, name: &str) -> bool {
        let is_variable = || self.capitals_in_item().contains(name);
        is_capitalised(name) && (matches!(name, "Err" | "None" | "Ok" | "Some") || !is_variable())
    }

    /// Itself with the parentheses around it.
    pub fn ungrouped(self) -> Self {
        let mut around = self.ancestors().skip_while(|site| site.is_grouped());
        around.next().unwrap_or(self)
    }

    /// Whether it makes a value that may be used where it is, and not moved away. A method's receiver
    /// counts, and so do `Self` and a path with a capital, which may also be a static.
    pub fn is_temporary(self) -> bool {
        let is_value = match self.shape() {
            Shape::Path => {
                self.last().is("Self") || self.name().is_some_and(|name| self.names_an_item(name))
            }
            Shape::Parentheses => {
                let inside = self.inside();
                let first = inside.roots().next().map(|first| first.range().end);
                first != self.last().contents().map(|inner| inner.len())
            }
            Shape::Unary(operator) => matches!(operator, "-" | "!"),
            Shape::Field | Shape::Index | Shape::Literal | Shape::Fragment => false,
            Shape::Pattern | Shape::Type | Shape::Body | Shape::Arm | Shape::Statement => false,
            _ => true,
        };
        is_value && self.is_used_in_place()
    }

    /// Whether the code around it may use it where it is.
    pub fn is_used_in_place(self) -> bool {
        let whole = self.ungrouped();
        let borrows = |call: Self| {
            call.shape() == Shape::Macro
                && call
                    .name()
                    .is_some_and(|name| BORROWING_MACROS.contains(&name))
        };
        whole.parent().is_some_and(|parent| match parent.shape() {
            Shape::Unary("&" | "*") | Shape::Field | Shape::Let => true,
            Shape::Index | Shape::MethodCall | Shape::Match => whole.is_part(),
            Shape::Call => whole.is_part() && self.shape() != Shape::Path,
            Shape::Binary(operator) => COMPARISONS.contains(&operator),
            Shape::Struct => whole.follows(".."),
            Shape::Macro => self.shape() != Shape::Assign && borrows(parent),
            // A named argument, as in `write!(out, "{a}", a = b())`.
            Shape::Assign => parent.part(1) == Some(whole) && parent.parent().is_some_and(borrows),
            _ => false,
        })
    }

    /// For a temporary, the `let` or the constant that keeps it alive, as in `let a = (&b(), 1);`.
    pub fn extended_by(self) -> Option<Self> {
        // Up to the first value that is built around it, borrows and places may alternate.
        let (mut inner, mut is_borrowed, mut is_place) = (self, false, true);
        for outer in self.ancestors().skip(1) {
            let passes = match outer.shape() {
                Shape::Local | Shape::Item => {
                    return (is_borrowed && inner.shape() != Shape::Body).then_some(outer);
                }
                Shape::Unary("&") => true,
                _ if inner.is_grouped() => true,
                Shape::Field | Shape::Index | Shape::Unary("*") => {
                    is_borrowed = false;
                    is_place && inner.is_part()
                }
                Shape::Macro if outer.name() == Some("format_args") => {
                    is_borrowed = true;
                    true
                }
                _ if !is_borrowed => false,
                Shape::Cast | Shape::Parentheses | Shape::Struct => true,
                Shape::Array => !outer.last().contents()?.iter().any(|token| token.is(";")),
                // `a..=b` stands for a function's call.
                Shape::Range => {
                    outer.parts().count() < 2 || !outer.own_tokens().any(|token| token.is("..="))
                }
                Shape::Block | Shape::Body | Shape::Arm => true,
                Shape::Statement => inner.may_be_tail(),
                Shape::If | Shape::Match => outer.part(0) != Some(inner),
                Shape::Call => {
                    !inner.is_part()
                        && outer
                            .part(0)?
                            .name()
                            .is_some_and(|name| outer.names_an_item(name))
                }
                _ => false,
            };
            if !passes {
                return None;
            }
            is_borrowed |= outer.shape() == Shape::Unary("&");
            is_place &= inner.is_grouped()
                || matches!(
                    outer.shape(),
                    Shape::Field | Shape::Index | Shape::Unary("&" | "*")
                );
            inner = outer;
        }
        None
    }

    /// Whether it names no variable and no function, so that rustc may make a constant of it.
    pub fn is_constant(self) -> bool {
        fn is_constant(site: Site<'_>, tokens: &[Token]) -> bool {
            tokens
                .iter()
                .enumerate()
                .all(|(at, token)| match &token.kind {
                    Kind::Group(_, inner) => is_constant(site, inner),
                    Kind::Ident(name) => {
                        site.names_an_item(name)
                            || tokens.is_any(at + 1, &["::", ":"])
                            || super::PRIMITIVES.contains(name)
                    }
                    _ => !token.is("self"),
                })
        }
        is_constant(self, self.tokens())
    }
}

/// Whether the `let` that is `statement` keeps a borrowed temporary alive.
pub fn extends_a_temporary(statement: &[Token]) -> bool {
    let mut is_found = false;
    if statement.any_nested(&|token| token.is_any(&["&", "&&"])) {
        super::visit_sites(statement, |site| {
            is_found |= site.is_temporary()
                && site
                    .extended_by()
                    .is_some_and(|owner| owner.parent().is_none())
        });
    }
    is_found
}
