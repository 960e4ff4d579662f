//! The expansions of the calls that are printed as calls, for passes that have to see all code.

use rustc_hash::FxHashMap;

use super::substitute::Position;
use crate::bundle::syntax::outline::macro_name;
use crate::bundle::syntax::{Look, Token, Tokens, flatten};

/// A call is known by the address of its input, which is held so that no other can get it.
#[derive(Debug, Default)]
pub struct KeptCalls(FxHashMap<*const Token, (Tokens, Position, Vec<Token>)>);

impl KeptCalls {
    pub(super) fn add(&mut self, input: &Tokens, position: Position, expansion: Vec<Token>) {
        self.0
            .insert(input.as_ptr(), (input.clone(), position, expansion));
    }

    /// The expansion of the call whose input is the group `input`.
    pub(super) fn expansion(&self, input: &Token) -> Option<(Position, &[Token])> {
        let (_, position, expansion) = self.0.get(&input.contents()?.as_ptr())?;
        Some((*position, expansion))
    }

    /// `tokens` with no calls left but those that cannot be expanded, such as std's.
    pub fn expanded(&self, tokens: &[Token]) -> Vec<Token> {
        self.expanded_with(tokens, &mut <[Token]>::to_vec)
    }

    /// Likewise, with each expansion put through `prepare` first.
    pub(super) fn expanded_with(
        &self,
        tokens: &[Token],
        prepare: &mut impl FnMut(&[Token]) -> Vec<Token>,
    ) -> Vec<Token> {
        if self.0.is_empty() {
            return tokens.to_vec();
        }
        flatten(&self.inlined(tokens, prepare), true)
    }

    fn inlined(
        &self,
        tokens: &[Token],
        prepare: &mut impl FnMut(&[Token]) -> Vec<Token>,
    ) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some(name) = macro_name(tokens, at)
                && let Some((position, expansion)) = self.expansion(&tokens[name + 2])
            {
                let inner = self.inlined(&prepare(expansion), prepare);
                at = position.substitute(tokens, at, name + 2, inner, &mut output);
                continue;
            }
            output.push(match token.contents() {
                Some(inner) if tokens.macro_rules(at.wrapping_sub(3)).is_none() => {
                    token.with_contents(self.inlined(inner, prepare))
                }
                _ => token.clone(),
            });
            at += 1;
        }
        output
    }
}
