//! What `#[non_exhaustive]` does for other crates, which a bundle makes one.

use super::Finding;
use super::code::Code;
use crate::bundle::load::{Item, ItemId, Meta, attributes_named, metas};
use crate::bundle::syntax::outline::{Form, attributes_end};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Symbol, Token, visit_sites};

const MESSAGE: &str = "this closure matches another crate's `#[non_exhaustive]` enum, and would capture only a part of it in the bundle; move the value into a variable of the closure first";

/// The closures that match another crate's enum of one variant. They capture all of it, since it might
/// be another variant, and in one crate only the fields that they use.
pub fn captured_whole(code: &mut Code<'_, '_>) -> Vec<Finding> {
    let enums: Vec<_> = code
        .items()
        .filter(|&id| has_one_variant(&code.program()[id]))
        .collect();
    let mut found = Vec::new();
    for id in enums {
        for item in users_in_other_crates(code, id) {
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

/// The names that mean something else only because another crate's constructor is hidden from a glob.
pub fn revealed_constructors(code: &mut Code<'_, '_>) -> Vec<Finding> {
    let mut found = Vec::new();
    for id in code.items() {
        let names = hidden_constructors(&code.program()[id]);
        if names.is_empty() {
            continue;
        }
        for item in users_in_other_crates(code, id) {
            visit_sites(&code.of(item), |site| {
                if let (Shape::Path | Shape::Pattern, [name]) = (site.shape(), site.tokens())
                    && names.contains(&name.text())
                {
                    let message = format!(
                        "in one crate, a glob may bring the `#[non_exhaustive]` constructor `{}` here; give yours another name",
                        name.text()
                    );
                    found.push((name.span, message));
                }
            });
        }
    }
    found
}

fn users_in_other_crates(code: &mut Code<'_, '_>, used: ItemId) -> Vec<ItemId> {
    let mut users = code.users_of(used).to_vec();
    let program = code.program();
    users.retain(|&user| program[user].place.krate != program[used].place.krate);
    users
}

fn is_marked(attributes: &[Meta]) -> bool {
    attributes_named(attributes, "non_exhaustive")
        .next()
        .is_some()
}

fn hidden_constructors(item: &Item) -> Vec<Symbol> {
    match (item.form(), item.tokens.last().and_then(Token::contents)) {
        (Some(Form::Struct), None) if is_marked(&item.attributes) => vec![item.name],
        (Some(Form::Enum), Some(variants)) => (variants.comma_separated())
            .filter_map(|variant| {
                let name = attributes_end(variant, 0);
                variant
                    .ident(name)
                    .filter(|_| is_marked(&Vec::from_iter(metas(&variant[..name]))))
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn has_one_variant(item: &Item) -> bool {
    let variants = item.tokens.last().and_then(Token::contents);
    item.is(Form::Enum)
        && is_marked(&item.attributes)
        && variants.is_some_and(|list| list.comma_separated().count() == 1)
}
