//! Finds where variables are surely in scope, so that they do not keep functions of the same name.
//! Missing one only keeps more.

use std::ops::Range;

use super::Base;
use crate::bundle::syntax::expressions::is_binary;
use crate::bundle::syntax::outline::body_of;
use crate::bundle::syntax::{Kind, Look, Symbol, Token, bound_names, starts_statement};

/// A variable's name and hygiene context.
pub type Variable = (Symbol, u32);

/// What the item being read has declared around the current token.
pub struct Locals {
    /// What `Self` is.
    pub self_type: Base,
    /// The variables that are surely in scope, with their hygiene contexts.
    pub variables: Vec<Variable>,
    /// Likewise those of the patterns, loops and closures around the current token.
    pub bound: Vec<Variable>,
    /// Types and traits declared in blocks, and whether each is only an alias.
    pub types: Vec<(Symbol, bool)>,
}

impl Locals {
    pub fn new(self_type: Base) -> Self {
        Self {
            self_type,
            variables: Vec::new(),
            bound: Vec::new(),
            types: Vec::new(),
        }
    }
}

/// The variables of one pattern, and the tokens among which their names mean them.
#[derive(Debug)]
pub struct Binding {
    pub variables: Vec<Variable>,
    pub pattern: Range<usize>,
    pub scope: Range<usize>,
}

/// The match arm, `let`, `for` or closure that starts at `at`.
pub fn binding_at(tokens: &[Token], at: usize) -> Option<Binding> {
    if let Some(arm) = arm_at(tokens, at) {
        return Some(arm);
    }
    let block = |keyword| body_of(tokens, keyword).map(|body| body..body + 1);
    let (end, scope) = match tokens[at].text() {
        "let" if starts_statement(tokens, at) => (
            next(tokens, at, &["=", ":", ";"])?,
            next(tokens, at, &[";"])?..tokens.len(),
        ),
        "let" if tokens.is_any(at - 1, &["if", "while"]) => {
            (next(tokens, at, &["="])?, block(at - 1)?)
        }
        "for" if tokens[at].is("for") => block(at).and_then(|body| {
            Some((
                next(tokens, at, &["in"]).filter(|&end| end < body.start)?,
                body,
            ))
        })?,
        "|" if !is_binary(tokens, at) && !tokens.is_any(at.wrapping_sub(1), &["..", "|"]) => {
            let end = next(tokens, at + 1, &["|", "=>", ";"]).filter(|&end| tokens.is(end, "|"))?;
            (
                end,
                end..next(tokens, end, &[",", ";", "=>"]).unwrap_or(tokens.len()),
            )
        }
        _ => return None,
    };
    Some(Binding {
        variables: variables_in(&tokens[at + 1..end]),
        pattern: at..end,
        scope,
    })
}

fn arm_at(tokens: &[Token], at: usize) -> Option<Binding> {
    let is_operator = matches!(tokens[at].kind, Kind::Punct(_)) && !tokens[at].is("&");
    if is_operator || !(starts_statement(tokens, at) || tokens.is(at - 1, ",")) {
        return None;
    }
    let stop = next(tokens, at, &["=>", "if", ",", ";", "else"])?;
    let arrow = next(tokens, stop, &["=>", ",", ";", "else"])
        .filter(|&arrow| stop > at && tokens.is(arrow, "=>"))?;
    // An arm that ends in a block needs no comma.
    let end = match next(tokens, arrow + 1, &[",", "=>"]) {
        Some(later) if tokens.is(later, "=>") => {
            (arrow..later).find(|&index| starts_statement(tokens, index + 1))? + 1
        }
        comma => comma.unwrap_or(tokens.len()),
    };
    Some(Binding {
        variables: variables_in(&tokens[at..stop]),
        pattern: at..stop,
        scope: stop..end,
    })
}

/// The first of `texts` at or after `from`.
fn next(tokens: &[Token], from: usize, texts: &[&str]) -> Option<usize> {
    (from..tokens.len()).find(|&index| tokens.is_any(index, texts))
}

/// The variables in a list of patterns, each of which may have a type.
pub fn variables_in(patterns: &[Token]) -> Vec<Variable> {
    let names = bound_names(patterns).into_iter();
    names.map(|name| (name.text(), name.span.context)).collect()
}
