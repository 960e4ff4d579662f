//! Writes out a rule's body with its variables filled in.

use super::Budget;
use super::matcher::{Binding, Name, name_of, repetition_suffix};
use crate::bundle::syntax::{Delimiter, Fragment, Gap, Kind, Look, Token};

/// `None` if the repetitions do not fit the bindings.
pub fn transcribe(
    body: &[Token],
    bindings: &[(Name, Binding<'_>)],
    context: &mut dyn FnMut(u32) -> u32,
    budget: &mut Budget,
) -> Option<Vec<Token>> {
    let mut output = Vec::new();
    Transcriber {
        bindings,
        context,
        indices: Vec::new(),
        budget,
    }
    .write(body, &mut output)?;
    Some(output)
}

struct Transcriber<'b, 'a> {
    bindings: &'b [(Name, Binding<'a>)],
    context: &'b mut dyn FnMut(u32) -> u32,
    /// The current round of each enclosing repetition.
    indices: Vec<usize>,
    budget: &'b mut Budget,
}

impl<'b, 'a> Transcriber<'b, 'a> {
    fn write(&mut self, body: &[Token], output: &mut Vec<Token>) -> Option<()> {
        let mut at = 0;
        while let Some(token) = body.get(at) {
            self.budget.spend(usize::from(!token.is("$")))?;
            let first = output.len();
            if token.is("$")
                && let Some(inner) = body.inside(at + 1, Delimiter::Paren)
            {
                let (separator, _, next) = repetition_suffix(body, at + 1)?;
                for round in 0..self.rounds(inner)? {
                    output.extend(separator.filter(|_| round > 0).cloned());
                    self.indices.push(round);
                    self.write(inner, output)?;
                    self.indices.pop();
                }
                at = next;
            } else if let Some(binding) = self.variable(body, at) {
                let Binding::One(fragment, tokens) = binding else {
                    return None;
                };
                self.budget.spend_on(tokens)?;
                match (fragment, tokens) {
                    (Fragment::Lifetime, [name]) => output.push(Token {
                        verbatim: true,
                        ..name.clone()
                    }),
                    (Fragment::Tt | Fragment::Ident, _) => output.extend_from_slice(tokens),
                    (_, [only]) if only.inside(Delimiter::Fragment(*fragment)).is_some() => {
                        output.push(only.clone())
                    }
                    _ => output.push(Token::delimited(Delimiter::Fragment(*fragment), *tokens)),
                }
                at += 2;
            } else {
                let mut copy = match &token.kind {
                    Kind::Group(Delimiter::Fragment(_), inner) => {
                        self.budget.spend_on(inner)?;
                        self.in_new_context(token)
                    }
                    Kind::Group(_, inner) => {
                        let mut contents = Vec::with_capacity(inner.len());
                        self.write(inner, &mut contents)?;
                        token.with_contents(contents)
                    }
                    _ => token.clone(),
                };
                copy.span.context = (self.context)(token.span.context);
                output.push(copy);
                at += 1;
            }
            // Tokens of `$($t:tt)*` keep the spacing they came with, which `stringify!` shows.
            let keeps_spacing =
                token.gap == Gap::None && first > 0 && !self.indices.is_empty() && body.len() == 2;
            if let Some(written) = output.get_mut(first).filter(|_| !keeps_spacing) {
                written.gap = token.gap;
            }
        }
        Some(())
    }

    /// A fragment that an outer macro has put into this one's rules.
    fn in_new_context(&mut self, token: &Token) -> Token {
        let inner = token.contents().into_iter().flat_map(|inner| inner.iter());
        let inner: Vec<_> = inner.map(|each| self.in_new_context(each)).collect();
        let mut copy = token.with_contents(inner);
        copy.span.context = (self.context)(token.span.context);
        copy
    }

    /// What the `$name` at `at` stands for in the current round.
    fn variable(&self, body: &[Token], at: usize) -> Option<&'b Binding<'a>> {
        let name = name_of(body.get(at + 1).filter(|_| body.is(at, "$"))?);
        let (_, binding) = self.bindings.iter().find(|(own, _)| *own == name)?;
        self.indices
            .iter()
            .try_fold(binding, |binding, &index| match binding {
                Binding::Many(list) => list.get(index),
                Binding::One(..) => Some(binding),
            })
    }

    fn rounds(&self, body: &[Token]) -> Option<usize> {
        body.iter()
            .enumerate()
            .find_map(|(at, token)| match self.variable(body, at) {
                Some(Binding::Many(list)) => Some(list.len()),
                _ => self.rounds(token.contents()?),
            })
    }
}
