//! Bounds the time and memory that one call in the source takes, with all the calls it leads to.

use crate::bundle::syntax::Token;

const TOKENS: usize = 2_000_000;
/// What a call costs besides its tokens.
const CALL: usize = 32;

pub const TOO_LARGE: &str = "this macro call expands to more than 2,000,000 tokens";

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    pub fn is_spent(self) -> bool {
        self.spent > TOKENS
    }

    pub(super) fn spend(&mut self, tokens: usize) -> Option<()> {
        self.spent += tokens;
        (!self.is_spent()).then_some(())
    }

    pub(super) fn spend_on_call(&mut self) -> Option<()> {
        self.spend(CALL)
    }

    /// Copies of a bracket share its contents, but later stages visit those of each.
    pub(super) fn spend_on(&mut self, tokens: &[Token]) -> Option<()> {
        self.spend(tokens.len())?;
        let mut brackets = tokens.iter().filter_map(Token::contents);
        brackets.try_for_each(|inner| self.spend_on(inner))
    }
}
