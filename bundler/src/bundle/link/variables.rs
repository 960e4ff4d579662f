//! Finds where variables are surely in scope, so that they do not keep functions of the same name.
//! Missing one only keeps more.

use std::ops::Range;

use super::triggers::is_binary;
use crate::bundle::outline::{body_of, starts_statement};
use crate::bundle::tokens::{Look, Symbol, Token};

/// A variable's name and hygiene context.
pub type Variable = (Symbol, u32);

/// The variables of one pattern, and the tokens among which their names mean them.
#[derive(Debug)]
pub struct Binding {
    pub variables: Vec<Variable>,
    pub pattern: Range<usize>,
    pub scope: Range<usize>,
}

/// The `let`, `for` or closure that starts at `at`.
pub fn binding_at(tokens: &[Token], at: usize) -> Option<Binding> {
    let next = |from: usize, texts: &[&str]| {
        (from..tokens.len()).find(|&index| tokens.is_any(index, texts))
    };
    let block = |keyword| body_of(tokens, keyword).map(|body| body..body + 1);
    let (end, scope) = match tokens[at].text() {
        "let" if starts_statement(tokens, at) => {
            (next(at, &["=", ":", ";"])?, next(at, &[";"])?..tokens.len())
        }
        "let" if tokens.is_any(at - 1, &["if", "while"]) => (next(at, &["="])?, block(at - 1)?),
        "for" if tokens[at].is("for") => block(at)
            .and_then(|body| Some((next(at, &["in"]).filter(|&end| end < body.start)?, body)))?,
        "|" if !is_binary(tokens, at) && !tokens.is_any(at.wrapping_sub(1), &["..", "|"]) => {
            let end = next(at + 1, &["|", "=>", ";"]).filter(|&end| tokens.is(end, "|"))?;
            (
                end,
                end..next(end, &[",", ";", "=>"]).unwrap_or(tokens.len()),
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

/// The variables in a list of patterns, each of which may have a type.
pub fn variables_in(patterns: &[Token]) -> Vec<Variable> {
    let mut variables = Vec::new();
    for pattern in patterns
        .comma_separated()
        .filter(|pattern| pattern.attribute(0).is_none())
    {
        for (at, token) in pattern
            .iter()
            .enumerate()
            .take_while(|(_, token)| !token.is_any(&[":", "!", ">", ">>"]))
        {
            let is_alone = !pattern.is(at.wrapping_sub(1), "::")
                && pattern
                    .get(at + 1)
                    .is_none_or(|next| next.is_any(&[":", "@"]));
            match token.contents() {
                // `field: pattern` binds no `field`.
                Some(inner) if inner.iter().all(|token| !token.is(":")) => {
                    variables.extend(variables_in(inner))
                }
                _ => variables.extend(
                    token
                        .ident()
                        .filter(|_| is_alone)
                        .map(|name| (name, token.span.context)),
                ),
            }
        }
    }
    variables
}
