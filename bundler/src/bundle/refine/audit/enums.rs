//! Finds the closures that match another crate's `#[non_exhaustive]` enum of one variant.
//!
//! They capture all of it, since it might be another variant. In one crate they would capture only
//! the fields that they use, and the others would be dropped at another time.

use super::Finding;
use super::code::Code;
use crate::bundle::load::{Item, attributes_named};
use crate::bundle::syntax::outline::{Form, attributes_end};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Site, Symbol, visit_sites};

const MESSAGE: &str = "this closure matches another crate's `#[non_exhaustive]` enum, and would capture only a part of it in the bundle; move the value into a variable of the closure first";

pub fn captured_whole(code: &mut Code<'_, '_>) -> Vec<Finding> {
    let program = code.program();
    let enums = code
        .items()
        .filter_map(|id| Some((program[id].place.krate, only_variant(&program[id])?)));
    let mut found = Vec::new();
    let enums: Vec<_> = enums.filter(|_| code.names(&["Drop"])).collect();
    for (home, variant) in enums {
        for item in code.items() {
            if code.program()[item].place.krate == home {
                continue;
            }
            visit_sites(&code.of(item), |site| {
                let is_in_closure = || {
                    site.ancestors()
                        .any(|own: Site<'_>| own.shape() == Shape::Closure)
                };
                let matches_it = site.shape() == Shape::Pattern
                    && site.tokens().any_nested(&|token| token.text() == variant);
                found.extend(
                    (matches_it && is_in_closure()).then(|| (site.last().span, MESSAGE.to_owned())),
                );
            });
        }
    }
    found
}

/// The name of its one variant, if `item` is such an enum and that has fields.
fn only_variant(item: &Item) -> Option<Symbol> {
    attributes_named(&item.attributes, "non_exhaustive")
        .next()
        .filter(|_| item.is(Form::Enum))?;
    let mut variants = item.tokens.last()?.contents()?.comma_separated();
    let variant = variants.next().filter(|_| variants.next().is_none())?;
    let name = attributes_end(variant, 0);
    variant.get(name + 1)?.contents().and(variant.ident(name))
}
