//! Settles a comparison that another crate's impl has made ambiguous.
//!
//! A library may write `total == values.iter().sum()` because `i64` compares only with `i64`. In one
//! crate with a solution's `impl PartialEq<Mint> for i64`, that no longer tells the type. An `Option`
//! compares only with its own type, so `Some(&(total)) == Some(&(values.iter().sum()))` does.

use cargo_metadata::diagnostic::Diagnostic;
use quote::quote;

use super::Trial;
use super::refusal::in_bundle;
use crate::bundle::emit::Unit;
use crate::bundle::syntax::expressions::{compared, is_comparison};
use crate::bundle::syntax::{Delimiter, Gap, Look, Span, Syntax, Token, extent, generated};

#[derive(Debug, Default)]
pub struct Comparisons {
    /// The operators, or the names of the `assert_eq!` and its kin.
    places: Vec<Span>,
    /// They did not help, and the error is best shown as it was.
    is_given_up: bool,
}

impl Comparisons {
    /// Learns from an error; returns whether it did.
    pub fn learn(&mut self, trial: &mut Trial<'_, '_>, error: &Diagnostic) -> bool {
        let is_rival = |note: &Diagnostic| {
            note.message.starts_with("multiple `impl`s")
                && [": PartialEq<", ": PartialOrd<"]
                    .iter()
                    .any(|bound| note.message.contains(bound))
        };
        if self.is_given_up || !error.children.iter().any(is_rival) {
            return false;
        }
        let mut has_learned = false;
        for place in error.spans.iter().filter_map(in_bundle) {
            let span = trial.located.span_at(place.byte_start as usize);
            let mut found = None;
            trial
                .unit
                .visit(|node| found = found.or_else(|| around(&node.head, span)));
            if let Some(found) = found.filter(|found| !self.places.contains(found)) {
                self.places.extend((!trial.expose(found)).then_some(found));
                has_learned = true;
            }
        }
        has_learned
    }

    /// Returns whether there was anything to give up.
    pub fn give_up(&mut self) -> bool {
        self.is_given_up = true;
        !std::mem::take(&mut self.places).is_empty()
    }

    pub fn apply(&self, unit: &mut Unit) {
        if !self.places.is_empty() {
            unit.rewrite(|tokens| self.settled(tokens));
        }
    }

    fn settled(&self, tokens: &[Token]) -> Vec<Token> {
        let inside = |token: &Token| match token.contents() {
            Some(inner) => token.with_contents(self.settled(inner)),
            None => token.clone(),
        };
        let mut output: Vec<_> = tokens.iter().map(inside).collect();
        let places = (0..tokens.len())
            .rev()
            .filter(|&at| self.places.contains(&tokens[at].span));
        for at in places {
            if let Some(arguments) = assertion(&output, at).and_then(asserted) {
                output[at + 2] = output[at + 2].with_contents(arguments);
            } else if let Some((left, right)) =
                compared(&output, at).filter(|_| is_comparison(&output, at))
            {
                for side in [right, left] {
                    let wrapped = optional(&output[side.clone()]);
                    output.splice(side, wrapped);
                }
            }
        }
        output
    }
}

fn assertion(tokens: &[Token], at: usize) -> Option<&[Token]> {
    let (name, arguments) = tokens.macro_call(at)?;
    (name.ends_with("assert_eq") || name.ends_with("assert_ne")).then_some(arguments)
}

/// The arguments of an `assert_eq!`, with its two operands wrapped.
fn asserted(arguments: &[Token]) -> Option<Vec<Token>> {
    let (left, rest) = arguments.split_at(extent(Syntax::Expr, arguments)?);
    let (comma, rest) = rest.split_at_checked(1)?;
    let (right, message) = rest.split_at(extent(Syntax::Expr, rest)?);
    Some([&optional(left), comma, &optional(right), message].concat())
}

fn optional(operand: &[Token]) -> Vec<Token> {
    let mut operand = operand.to_vec();
    operand[0].gap = Gap::None;
    let borrowed = [
        Token::punct("&"),
        Token::delimited(Delimiter::Paren, operand),
    ];
    let mut tokens = generated(quote!(::std::option::Option::Some));
    tokens.push(Token::delimited(Delimiter::Paren, borrowed));
    tokens
}

/// The innermost comparison that holds the token at `span`.
fn around(tokens: &[Token], span: Span) -> Option<Span> {
    let holds = |token: &Token| std::slice::from_ref(token).any_nested(&|own| own.span == span);
    let at = tokens.iter().position(holds)?;
    if let Some(inner) = tokens[at].contents().and_then(|inner| around(inner, span)) {
        return Some(inner);
    }
    let is_around = |&index: &usize| {
        let sides = || {
            compared(tokens, index).filter(|(left, right)| (left.start..right.end).contains(&at))
        };
        (assertion(tokens, index).is_some() && (index..index + 3).contains(&at))
            || (is_comparison(tokens, index) && sides().is_some())
    };
    Some(tokens[(0..tokens.len()).find(is_around)?].span)
}
