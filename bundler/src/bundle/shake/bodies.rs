//! Which functions can do without their bodies, as long as nothing calls them.

use super::Shaker;
use crate::bundle::load::{Item, ItemId};
use crate::bundle::needs::Part;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Look, Token};

impl Shaker<'_, '_> {
    /// Whether `id` is a function that neither the compiler nor the linker runs, with no impl inside.
    pub fn only_acts_when_called(&mut self, id: ItemId) -> bool {
        let item = &self.program[id];
        item.is(Form::Fn)
            && !(item.pinned || is_const_fn(item))
            && self.link(id, Part::Whole).impls.is_empty()
    }
}

pub fn is_const_fn(item: &Item) -> bool {
    let mut qualifiers = item.tokens.iter().take_while(|token| !token.is("fn"));
    item.is(Form::Fn) && qualifiers.any(|token| token.is("const"))
}

/// A function that returns `impl Trait` needs its body to compile.
pub fn can_lose_body(function: &[Token]) -> bool {
    let Some((body, signature)) = function.split_last() else {
        return false;
    };
    let returned = signature
        .iter()
        .position(|token| token.is("->"))
        .map_or(&[][..], |arrow| &signature[arrow..]);
    body.contents().is_some_and(|body| {
        body.weight() > "unreachable!()".len() || body.iter().any(Token::is_segment)
    }) && !returned.any_nested(&|token| token.is("impl"))
}
