//! Spells the `let` chains of edition 2024 as nested `if`s, for a bundle of an earlier edition.
//!
//! ```text
//! if a && let P = e { T }            if a { if let P = e { T } }
//! if a && let P = e { T } else F     'l: { if a { if let P = e { break 'l T; } } break 'l F; }
//! while a && let P = e { T }         loop { if a { if let P = e { T; continue } } break }
//! ```
//!
//! The second form also drops the temporaries of `e` before `F` runs, as edition 2024 does.

use quote::quote;

use crate::bundle::syntax::macros::standard::is_code;
use crate::bundle::syntax::outline::{body_of, if_end};
use crate::bundle::syntax::{Delimiter, Gap, Kind, Look, Span, Token, generated, intern};

/// `tokens` without `let` chains at any depth. A `let` that passes `lone` counts as a chain by itself.
pub fn without_let_chains(tokens: &[Token], lone: &dyn Fn(Span) -> bool) -> Vec<Token> {
    let mut lowering = Lowering {
        whole: tokens,
        lone,
        labels: 0,
    };
    lowering.lower(tokens)
}

struct Lowering<'t> {
    whole: &'t [Token],
    lone: &'t dyn Fn(Span) -> bool,
    labels: usize,
}

impl Lowering<'_> {
    fn label(&mut self) -> Token {
        loop {
            self.labels += 1;
            let label = Token::new(Kind::Lifetime(intern(&format!("'chain{}", self.labels))));
            if !self.whole.any_nested(&|token| *token == label) {
                return label;
            }
        }
    }

    fn lower(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let body = token
                .is_any(&["if", "while", "for", "loop"])
                .then(|| body_of(tokens, at))
                .flatten();
            let lowered = match body {
                Some(body) if token.is("if") => self.lower_if(tokens, at, body),
                Some(body) if has_chain(&tokens[at..=body], self.lone) => {
                    Some((self.lower_loop(&tokens[at..=body], &mut output), body + 1))
                }
                _ => None,
            };
            match lowered {
                Some((lowered, end)) => {
                    // Only a block or an `if` may follow `else`.
                    let is_else = tokens.is(at.wrapping_sub(1), "else");
                    output.extend(if is_else {
                        vec![block(lowered)]
                    } else {
                        lowered
                    });
                    at = end;
                }
                None => {
                    output.push(token.contents().map_or_else(
                        || token.clone(),
                        |inner| token.with_contents(self.lower(inner)),
                    ));
                    at += 1;
                }
            }
        }
        output
    }

    fn lower_if(
        &mut self,
        tokens: &[Token],
        keyword: usize,
        body: usize,
    ) -> Option<(Vec<Token>, usize)> {
        let conditions = chain(&tokens[keyword + 1..body], self.lone)?;
        let then = self.lower(&tokens[body..=body]);
        let end = if_end(tokens, keyword)?;
        if end == body + 1 {
            return Some((self.nested(&conditions, then[0].clone()), end));
        }
        let label = self.label();
        // As a statement, each branch still ends its own temporaries.
        let leave = |value| {
            vec![
                Token::keyword("break"),
                label.clone(),
                Token::delimited(Delimiter::Paren, value).after(Gap::Space),
                Token::punct(";"),
            ]
        };
        let taken = self.nested(&conditions, block(leave(then)));
        let branches = [taken, leave(self.lower(&tokens[body + 2..end]))].concat();
        Some((vec![label, Token::punct(":"), block(branches)], end))
    }

    /// A labelled block may not hold a bare `break` or `continue`, so the loop gets a label too.
    fn lower_loop(&mut self, tokens: &[Token], before: &mut Vec<Token>) -> Vec<Token> {
        let label = match &before[..] {
            [.., label, colon] if matches!(label.kind, Kind::Lifetime(_)) && colon.is(":") => {
                label.clone().after(Gap::Space)
            }
            _ => {
                let label = self.label();
                before.extend([label.clone(), Token::punct(":")]);
                label
            }
        };
        let (head, body) = tokens.split_at(tokens.len() - 1);
        let body = self.lower(&with_label(body, &label));
        match chain(&head[1..], self.lone).filter(|_| head.is(0, "while")) {
            Some(conditions) => {
                let round = self.nested(
                    &conditions,
                    block([body, generated(quote!(; continue;))].concat()),
                );
                vec![
                    Token::keyword("loop"),
                    block([round, generated(quote!(break;))].concat()),
                ]
            }
            None => [
                vec![head[0].clone().after(Gap::Space)],
                self.lower(&head[1..]),
                body,
            ]
            .concat(),
        }
    }

    /// One `if` inside another, of which the innermost has the block `body`.
    fn nested(&mut self, conditions: &[&[Token]], mut body: Token) -> Vec<Token> {
        let mut whole = Vec::new();
        for condition in conditions.iter().rev() {
            whole = [
                vec![Token::keyword("if")],
                self.lower(condition),
                vec![body],
            ]
            .concat();
            body = block(whole.clone());
        }
        whole
    }
}

fn block(tokens: Vec<Token>) -> Token {
    Token::delimited(Delimiter::Brace, tokens).after(Gap::Space)
}

/// The parts of a condition, if it is a chain with a `let` in it.
fn chain<'t>(condition: &'t [Token], lone: &dyn Fn(Span) -> bool) -> Option<Vec<&'t [Token]>> {
    let mut parts = Vec::new();
    let (mut start, mut in_pattern) = (0, false);
    for (at, token) in condition.iter().enumerate() {
        in_pattern = token.is("let") || (in_pattern && !token.is("="));
        let has_left_side = at > start
            && (!matches!(condition[at - 1].kind, Kind::Punct(_))
                || condition.is_any(at - 1, &["?", ">", ">>"]));
        if token.is("&&") && !in_pattern && has_left_side {
            parts.push(&condition[start..at]);
            start = at + 1;
        }
    }
    parts.push(&condition[start..]);
    let is_lone = condition.first().is_some_and(|first| lone(first.span));
    ((parts.len() > 1 || is_lone) && parts.iter().any(|part| part.is(0, "let"))).then_some(parts)
}

fn has_chain(tokens: &[Token], lone: &dyn Fn(Span) -> bool) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let starts_chain = token.is_any(&["if", "while"])
            && body_of(tokens, at).is_some_and(|body| chain(&tokens[at + 1..body], lone).is_some());
        starts_chain || token.contents().is_some_and(|inner| has_chain(inner, lone))
    })
}

/// Gives `label` to each bare `break` and `continue` that is not in a loop of its own. A macro may
/// put its input in one, so that is left alone: where it needs the label, the call gets expanded.
fn with_label(tokens: &[Token], label: &Token) -> Vec<Token> {
    let loops: Vec<_> = (0..tokens.len())
        .filter(|&at| tokens.is_any(at, &["while", "for", "loop"]))
        .filter_map(|at| body_of(tokens, at))
        .collect();
    let mut output = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        output.push(match token.contents() {
            Some(inner) if !loops.contains(&at) && is_code(tokens, at) => {
                token.with_contents(with_label(inner, label))
            }
            _ => token.clone(),
        });
        let has_label = tokens
            .get(at + 1)
            .is_some_and(|next| matches!(next.kind, Kind::Lifetime(_)));
        output.extend((token.is_any(&["break", "continue"]) && !has_label).then(|| label.clone()));
    }
    output
}
