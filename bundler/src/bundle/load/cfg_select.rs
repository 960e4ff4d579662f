//! std's `cfg_select!`, which the bundle spells with `#[cfg]` so that older compilers read it too.

use super::{Cfg, Program};
use crate::bundle::syntax::{CrateId, Delimiter, Look, Syntax, Token, extent};

impl Program<'_> {
    /// The arms that can still be chosen, each with the condition under which it is.
    pub fn selected_arms(
        &self,
        krate: CrateId,
        mut arms: &[Token],
    ) -> Option<Vec<(Cfg, Vec<Token>)>> {
        let mut selected = Vec::new();
        while let Some(arrow) = arms.iter().position(|token| token.is("=>")) {
            let predicate = if arms.is(0, "_") {
                Cfg::TRUE
            } else {
                self.settler(krate).reduce(&Cfg::parse(&arms[..arrow])?)
            };
            let rest = &arms[arrow + 1..];
            let (body, length) = match rest.inside(0, Delimiter::Brace) {
                Some(body) => (body.to_vec(), 1),
                None => {
                    extent(Syntax::Expr, rest).map(|length| (rest[..length].to_vec(), length))?
                }
            };
            selected.push((predicate, body));
            arms = &rest[length + usize::from(rest.is(length, ","))..];
        }
        Some(Cfg::first_that_holds(selected))
    }
}
