//! Finds the closures that match another crate's `#[non_exhaustive]` enum of one variant.
//!
//! They capture all of it, since it might be another variant. In one crate they would capture only
//! the fields that they use, and the others would be dropped at another time.

use super::Finding;
use super::code::Code;
use crate::bundle::load::{Item, attributes_named};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Token, visit_sites};

const MESSAGE: &str = "this closure matches another crate's `#[non_exhaustive]` enum, and would capture only a part of it in the bundle; move the value into a variable of the closure first";

pub fn captured_whole(code: &mut Code<'_, '_>) -> Vec<Finding> {
    let enums: Vec<_> = code
        .items()
        .filter(|&id| has_one_variant(&code.program()[id]))
        .collect();
    let mut found = Vec::new();
    for id in enums {
        for item in code.users_of(id).to_vec() {
            if code.program()[item].place.krate == code.program()[id].place.krate {
                continue;
            }
            let may_be_variant = |token: &Token| token.text().starts_with(char::is_uppercase);
            visit_sites(&code.of(item), |site| {
                let matches_it = site.shape() == Shape::Pattern
                    && site.tokens().any_nested(&may_be_variant)
                    && site
                        .ancestors()
                        .skip(2)
                        .any(|own| own.shape() == Shape::Closure);
                found.extend(matches_it.then(|| (site.last().span, MESSAGE.to_owned())));
            });
        }
    }
    found
}

fn has_one_variant(item: &Item) -> bool {
    let variants = item.tokens.last().and_then(Token::contents);
    item.is(Form::Enum)
        && attributes_named(&item.attributes, "non_exhaustive")
            .next()
            .is_some()
        && variants.is_some_and(|list| list.comma_separated().count() == 1)
}
