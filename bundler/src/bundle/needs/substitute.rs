//! Puts an expansion where its call was.

use crate::bundle::load::{Cfg, with_attributes};
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{Delimiter, Fragment, Look, Syntax, Token, extent, starts_statement};

/// The one expansion, or a block in which open cfgs choose between several.
pub fn choose(mut expansions: Vec<(Cfg, Vec<Token>)>) -> Vec<Token> {
    if expansions.len() == 1 {
        return expansions.remove(0).1;
    }
    let branch = |(condition, tokens): (Cfg, Vec<Token>)| {
        with_attributes(
            condition.meta().as_slice(),
            &[Token::delimited(Delimiter::Brace, tokens)],
        )
    };
    vec![Token::delimited(
        Delimiter::Brace,
        expansions.into_iter().flat_map(branch).collect::<Vec<_>>(),
    )]
}

/// Puts `expansion` in the place of the call at `start..=input`; returns the index to go on from.
pub fn substitute(
    tokens: &[Token],
    start: usize,
    input: usize,
    mut expansion: Vec<Token>,
    output: &mut Vec<Token>,
) -> usize {
    let has_attribute = tokens.attribute(start.wrapping_sub(2)).is_some();
    let is_last = input + 1 == tokens.len();
    let has_semicolon = tokens.is(input + 1, ";");
    let is_braced = tokens.inside(input, Delimiter::Brace).is_some()
        && !tokens.is_any(input + 1, &[".", "?", ",", "=>"]);
    let is_statement = (starts_statement(tokens, start) || has_attribute)
        && (is_last || has_semicolon || is_braced);
    if !is_statement {
        expansion.pop_if(|last| last.is(";"));
        output.push(
            Token::delimited(Delimiter::Fragment(Fragment::Expr), expansion)
                .after(tokens[start].gap),
        );
        return input + 1;
    }
    if has_attribute {
        expansion = each_with_attributes(&expansion, output);
    }
    let is_ended = expansion.last().is_none_or(|last| last.is(";"));
    let needs_semicolon =
        !is_ended && !is_last && !has_semicolon && !starts_statement(&expansion, expansion.len());
    output.extend(expansion);
    output.extend(needs_semicolon.then(|| Token::punct(";")));
    input + 1 + usize::from(has_semicolon && is_ended)
}

/// Moves the attributes at the end of `output` onto each of `statements`.
fn each_with_attributes(mut statements: &[Token], output: &mut Vec<Token>) -> Vec<Token> {
    let count = output
        .rchunks(2)
        .take_while(|pair| pair.attribute(0).is_some())
        .count();
    let attributes = output.split_off(output.len() - 2 * count);
    let mut marked = Vec::new();
    while !statements.is_empty() {
        let declaration = outline::item(statements, 0)
            .filter(|item| item.form != Form::MacroCall || starts_statement(statements, item.end))
            .map(|item| item.end);
        let (statement, rest) = statements.split_at(
            declaration
                .or_else(|| extent(Syntax::Stmt, statements))
                .unwrap_or(statements.len()),
        );
        marked.extend_from_slice(&attributes);
        // Most expressions cannot take an attribute. A macro call can, and may declare variables.
        if declaration.is_some() || statement.is(outline::attributes_end(statement, 0), "let") {
            marked.extend_from_slice(statement);
        } else {
            marked.push(Token::delimited(Delimiter::Brace, statement));
        }
        statements = rest;
    }
    marked
}
