//! The calls that cannot stay calls, since the bundle's edition may run their code otherwise.

use super::scan::Scanner;
use super::substitute::Position;
use crate::bundle::load::ItemId;
use crate::bundle::syntax::{Look, Token};
use crate::support::Edition;

impl Scanner<'_, '_> {
    /// Whether a call that may leave nothing behind makes the statement before it a block's value,
    /// whose temporaries the bundle's edition drops at another time.
    pub(super) fn may_uncover_a_tail(&self, expansion: &[Token]) -> bool {
        let is_older = |edition| edition < Edition::E2024;
        self.position
            == Position::Statement {
                has_semicolon: false,
            }
            && is_older(self.program.graph[self.place.krate].edition)
                != is_older(self.program.edition)
            && (expansion.is_empty()
                || expansion
                    .attribute(0)
                    .is_some_and(|meta| meta.ident(0) == Some("cfg")))
    }

    /// Whether a macro's rules hold code that the bundle's edition may run differently, for all
    /// that can be told without an expansion.
    pub(super) fn may_run_otherwise(&mut self, definition: ItemId) -> bool {
        fn has_if_let(tokens: &[Token]) -> bool {
            (0..tokens.len()).any(|at| {
                (tokens.is(at, "if")
                    && tokens.is(at + 1, "let")
                    && tokens.iter().any(|token| token.is("else")))
                    || tokens[at].contents().is_some_and(|inner| has_if_let(inner))
            })
        }
        let body = self.program.macro_body(definition).0;
        let (bundle, name) = (
            self.program.edition,
            self.program[definition].tokens[2].span,
        );
        let crosses = |since| {
            (self.program.sources.edition(name))
                .is_some_and(|own| (own < since) != (bundle < since))
        };
        let iterates = || body.any_nested(&|token| token.ident() == Some("into_iter"));
        (crosses(Edition::E2024) && has_if_let(&body)) || (crosses(Edition::E2021) && iterates())
    }
}
