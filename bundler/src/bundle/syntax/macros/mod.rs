//! Expands `macro_rules!`, on tokens alone.

mod budget;
mod contexts;
mod explosion;
mod fragment;
mod matcher;
mod transcribe;

pub use budget::{Budget, TOO_LARGE};
pub use contexts::Contexts;
pub use explosion::exploding_call;
use matcher::{Attempt, Matcher};

use super::flatten::flatten_expansion;
use super::{CrateId, Kind, Look, SourceMap, Token, Tokens};
use crate::support::Edition;

/// The rules of one `macro_rules!`.
#[derive(Debug)]
pub struct Rules(Vec<(Matcher, Tokens)>);

#[derive(Debug)]
pub struct Expansion {
    pub tokens: Vec<Token>,
    /// The rule that matched, after the earlier ones that only a parser could reject. Without the
    /// other rules the call expands just the same.
    pub rules: Vec<usize>,
    /// The crates whose root was matched as one token, which a library's root is not once printed.
    pub roots: Vec<CrateId>,
    /// The first edition whose fragments take what these took: `a | b` for a `pat` since 2021, and
    /// `_` or a `const` block for an `expr` since 2024.
    pub since: Edition,
    /// `tokens` with the invisible brackets around their fragments.
    pub written: Vec<Token>,
}

/// The `matcher => transcriber` triples of a macro's body.
pub fn rule_tokens(body: &[Token]) -> impl Iterator<Item = &[Token]> {
    body.split(|token| token.is(";"))
        .filter(|rule| !rule.is_empty())
}

impl Rules {
    pub fn parse(body: &[Token], sources: &SourceMap) -> Option<Self> {
        let parse = |rule: &[Token]| match rule {
            [matcher, _, transcriber] if rule.is(1, "=>") => Some((
                Matcher::compile(matcher.contents()?, sources)?,
                transcriber.contents()?.clone(),
            )),
            _ => None,
        };
        rule_tokens(body)
            .map(parse)
            .collect::<Option<_>>()
            .map(Self)
    }

    /// What the rules write has their macro's edition, even a token that an outer macro got from
    /// another crate and put there.
    pub fn in_edition(mut self, edition: Edition, sources: &SourceMap) -> Self {
        fn adopted(tokens: &[Token], edition: Edition, sources: &SourceMap) -> Tokens {
            let adopt = |token: &Token| {
                let inner = token
                    .contents()
                    .map(|inner| adopted(inner, edition, sources));
                let mut own = token.with_contents(inner.unwrap_or_default());
                if sources
                    .edition(own.span)
                    .is_some_and(|other| other != edition)
                {
                    own.span = own.span.in_edition(edition);
                }
                own
            };
            tokens.iter().map(adopt).collect()
        }
        for (_, output) in &mut self.0 {
            *output = adopted(output, edition, sources);
        }
        self
    }

    /// Expands one step, with `context` mapping the hygiene context of the macro's own tokens.
    /// `None` if no rule matches, if it cannot be told which does, or if `budget` is spent.
    pub fn expand(
        &self,
        arguments: &[Token],
        context: &mut dyn FnMut(u32) -> u32,
        budget: &mut Budget,
    ) -> Option<Expansion> {
        budget.spend_on_call()?;
        let mut rules = Vec::new();
        for (index, (matcher, transcriber)) in self.0.iter().enumerate() {
            match matcher.run(arguments)? {
                Attempt::Rejected { by_parser } => rules.extend(by_parser.then_some(index)),
                Attempt::Split(operator, at) => {
                    return self.expand(&split(arguments, operator, at), context, budget);
                }
                Attempt::Matched {
                    bindings,
                    roots,
                    since,
                } => {
                    rules.push(index);
                    let written = transcribe::transcribe(transcriber, &bindings, context, budget)?;
                    return Some(Expansion {
                        tokens: flatten_expansion(written.clone()),
                        written,
                        rules,
                        roots,
                        since,
                    });
                }
            }
        }
        None
    }
}

/// `tokens` with `operator`, which is one of them at some depth, in two parts.
fn split(tokens: &[Token], operator: &Token, at: usize) -> Vec<Token> {
    let mut output = Vec::new();
    for token in tokens {
        if std::ptr::eq(token, operator) {
            let (first, second) = token.text().split_at(at);
            output.extend([token.with_kind(Kind::Punct(first)), Token::punct(second)]);
        } else {
            output.push(token.contents().map_or_else(
                || token.clone(),
                |inner| token.with_contents(split(inner, operator, at)),
            ));
        }
    }
    output
}

#[cfg(test)]
mod tests;
