//! Finds the variables that a closure captures whole before 2021, and since then only in part.

use super::scopes::is_binding;
use crate::bundle::load::{Cfg, condition_on};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Site, Token, bound_names};

/// Whether it is a closure, or an `async` block, which captures as one does.
pub fn captures(site: Site<'_>) -> bool {
    site.shape() == Shape::Closure
        || (site.shape() == Shape::Deferred && site.own_tokens().any(|token| token.is("async")))
}

/// The token that an edit knows a closure by, and whose edition counts.
pub fn bar_of(closure: Site<'_>) -> &Token {
    let mut own = closure.own_tokens();
    own.find(|token| token.is_any(&["|", "||"]))
        .unwrap_or(&closure.tokens()[0])
}

/// The closures that capture `site`, if it is a variable of which only a part may be used.
pub fn capturing_in_part(site: Site<'_>) -> Vec<Site<'_>> {
    let is_variable = site.shape() == Shape::Path
        && match site.tokens() {
            [only] => only.is("self") || only.ident().is_some_and(|name| !site.names_an_item(name)),
            _ => false,
        };
    let is_closure = |outer: &Site<'_>| captures(*outer);
    if !is_variable || !is_partly_used(site.ungrouped()) {
        return Vec::new();
    }
    let Some(outermost) = site.ancestors().filter(is_closure).last() else {
        return Vec::new();
    };
    let inside = site.ancestors().take_while(|&inner| inner != outermost);
    let free = inside.take_while(|&inner| !is_declared_for(inner, site.last()));
    let mut closures: Vec<_> = free.filter_map(Site::parent).filter(is_closure).collect();
    // Whether all of it is borrowed or a part, it is dropped where it was.
    if is_borrowed(site.ungrouped()) && !closures.iter().copied().any(moves) {
        closures.clear();
    }
    closures
}

pub fn moves(closure: Site<'_>) -> bool {
    closure.own_tokens().any(|token| token.is("move"))
}

/// Whether the place that starts with `variable` is the operand of `&` or `&mut`.
fn is_borrowed(variable: Site<'_>) -> bool {
    let mut shapes = variable.ancestors().skip(1).map(Site::shape);
    let is_place =
        |shape: &Shape| matches!(shape, Shape::Field | Shape::Unary("*") | Shape::Fragment);
    shapes.find(|shape| !is_place(shape)) == Some(Shape::Unary("&"))
}

fn is_partly_used(variable: Site<'_>) -> bool {
    variable
        .parent()
        .is_some_and(|parent| match parent.shape() {
            Shape::Field | Shape::Unary("*") | Shape::Match | Shape::Let => true,
            Shape::Local => parent
                .part(0)
                .is_some_and(|pattern| !is_binding(pattern.tokens())),
            Shape::Assign => parent.part(0).is_some_and(|left| {
                !matches!(
                    left.shape(),
                    Shape::Path | Shape::Field | Shape::Index | Shape::Unary(_)
                )
            }),
            Shape::Struct => variable.follows(".."),
            Shape::Macro => parent.name() == Some("matches"),
            _ => false,
        })
}

/// Whether a statement before `site`, or a pattern of its parent, declares `variable` for it.
fn is_declared_for(site: Site<'_>, variable: &Token) -> bool {
    let binds = |pattern: Site<'_>| {
        let is_it = |name: &&Token| *name == variable && name.span.context == variable.span.context;
        pattern.shape() == Shape::Pattern && bound_names(pattern.tokens()).iter().any(is_it)
    };
    if matches!(site.shape(), Shape::Statement | Shape::Local) {
        let before = site.siblings().take_while(|&own| own != site);
        let locals = before.filter(|own| own.shape() == Shape::Local);
        let declaring = locals.filter(|local| local.part(0).is_some_and(binds));
        return !Cfg::any(declaring.map(condition_on))
            .negated()
            .is_possible();
    }
    site.parent().is_some_and(|parent| match parent.shape() {
        Shape::Closure | Shape::Arm => parent.parts().any(binds),
        Shape::For => site.shape() == Shape::Body && parent.parts().any(binds),
        Shape::If | Shape::While | Shape::Binary("&&") if parent.part(1) == Some(site) => {
            let mut tests = Vec::from_iter(parent.part(0));
            while let Some(test) = tests.pop() {
                match test.shape() {
                    Shape::Binary("&&") => tests.extend(test.parts()),
                    Shape::Let if test.parts().any(binds) => return true,
                    _ => {}
                }
            }
            false
        }
        _ => false,
    })
}

/// Whether the part of `variable` that is used here is not plainly borrowed.
pub fn may_move_a_field(variable: Site<'_>) -> bool {
    let mut around = variable.ancestors().skip(1);
    let user = around.find(|site| site.shape() != Shape::Field);
    !user.is_some_and(|site| matches!(site.shape(), Shape::Unary("&" | "*") | Shape::Index))
}
