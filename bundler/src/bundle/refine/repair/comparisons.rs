//! Settles a comparison that another crate's impl has made ambiguous.
//!
//! A library may write `total == values.iter().sum()` because `i64` compares only with `i64`. In one
//! crate with a solution's `impl PartialEq<Mint> for i64`, that no longer tells the type. A tuple
//! compares only with its own type, and by the same operator, so `(total,) == (values.iter().sum(),)` does.
//! All but scalars are borrowed for that. Where one side is a list, as in `values == []`, both are taken as slices first.

use cargo_metadata::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use super::Trial;
use super::refusal::in_bundle;
use crate::bundle::emit::Unit;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    COMPARISONS, Delimiter, Gap, Look, PRIMITIVES, Site, Span, Token, rewrite_sites, visit_sites,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operands {
    /// The left one is read before the right one runs.
    Scalars,
    Borrowed,
}

#[derive(Clone, Debug, Default)]
pub struct Comparisons {
    /// The operators, or the brackets of an `assert_eq!` and its kin.
    places: FxHashMap<Span, Operands>,
    /// They did not help, and the error is best shown as it was.
    is_given_up: bool,
}

impl Comparisons {
    /// Learns from an error; returns whether it did.
    pub fn learn(&mut self, trial: &mut Trial<'_, '_>, error: &Diagnostic) -> bool {
        let Some(operands) = ambiguous(error).filter(|_| !self.is_given_up) else {
            return false;
        };
        let mut has_learned = false;
        for place in error.spans.iter().filter_map(in_bundle) {
            let span = trial.located.span_at(place.byte_start as usize);
            if trial.expose(span) {
                has_learned = true;
                continue;
            }
            let mut found = None;
            (trial.unit).visit(|node| found = found.or_else(|| around(&node.head, span)));
            if let Some(found) = found.filter(|found| !self.places.contains_key(found)) {
                self.places.insert(found, operands);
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
        let is_place = |token: &Token| self.places.contains_key(&token.span);
        if !self.places.is_empty() {
            unit.rewrite(|tokens| match tokens.any_nested(&is_place) {
                true => rewrite_sites(tokens, |site| self.settled(site)),
                false => tokens.to_vec(),
            });
        }
    }

    /// The new form of `operand`, if it is one of a comparison that has to be settled.
    fn settled(&self, operand: Site<'_>) -> Option<Vec<Token>> {
        let comparison = operand.parent()?;
        let operands = self.places.get(&key_of(comparison)?)?;
        let sides: Vec<_> = match operand.is_part() {
            true => comparison.parts().collect(),
            false => operand.siblings().take(2).collect(),
        };
        let mut output = operand.output();
        output[0].gap = Gap::None;
        if *operands == Operands::Borrowed {
            output = vec![
                Token::punct("&"),
                Token::delimited(Delimiter::Paren, output),
            ];
        }
        if sides.iter().any(|&side| is_list(side)) {
            output.push(Token::delimited(Delimiter::Bracket, [Token::punct("..")]));
        }
        output.push(Token::punct(","));
        let tuple = Token::delimited(Delimiter::Paren, output).after(operand.tokens()[0].gap);
        sides.contains(&operand).then(|| vec![tuple])
    }
}

/// What a comparison has on its left, if `error` says that several impls fit it.
fn ambiguous(error: &Diagnostic) -> Option<Operands> {
    let notes = || error.children.iter().map(|note| note.message.as_str());
    let bound = notes().find_map(|note| note.strip_prefix("multiple `impl`s satisfying `"))?;
    let is_for_a_part = notes().any(|note| note.starts_with("required for"));
    let (left, _) = bound
        .split_once(": PartialEq<")
        .or_else(|| bound.split_once(": PartialOrd<"))?;
    Some(
        match !is_for_a_part
            && left != "str"
            && (PRIMITIVES.contains(&left) || left.starts_with('{'))
        {
            true => Operands::Scalars,
            false => Operands::Borrowed,
        },
    )
}

fn is_list(site: Site<'_>) -> bool {
    match site.shape() {
        Shape::Unary("&") => site.part(0).is_some_and(is_list),
        Shape::Macro => site.name() == Some("vec"),
        shape => shape == Shape::Array,
    }
}

/// The place that a comparison is known by; `None` for any other node.
fn key_of(site: Site<'_>) -> Option<Span> {
    let is_assertion = |name: &str| name.ends_with("assert_eq") || name.ends_with("assert_ne");
    let is_comparison = match site.shape() {
        Shape::Binary(operator) => COMPARISONS.contains(&operator),
        Shape::Macro => site.name().is_some_and(is_assertion),
        _ => false,
    };
    is_comparison.then(|| Some(site.own_tokens().next_back()?.span))?
}

/// The innermost comparison that holds the token at `span`.
fn around(tokens: &[Token], span: Span) -> Option<Span> {
    let mut found = None;
    if tokens.any_nested(&|token| token.span == span) {
        visit_sites(tokens, |site| {
            if found.is_none() && site.own_tokens().any(|token| token.span == span) {
                found = site.ancestors().find_map(key_of);
            }
        });
    }
    found
}
