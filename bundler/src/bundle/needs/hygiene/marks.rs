//! Numbers the names in an item, so that a name in syn's tree leads back to its token.

use std::ops::Index;

use rustc_hash::FxHashMap;

use super::scopes::{Role, Use};
use crate::bundle::needs::KeptCalls;
use crate::bundle::syntax::{Gap, Kind, Look, Symbol, Token, format_captures, format_text, intern};

/// What a mark starts with. No identifier that is left unmarked does.
const PREFIX: &str = "__mark";

pub struct Renaming {
    pub used: Use,
    pub new: Symbol,
}

/// The token behind each mark.
#[derive(Default)]
pub struct Marks(Vec<Token>);

impl Index<usize> for Marks {
    type Output = Token;

    fn index(&self, mark: usize) -> &Token {
        &self.0[mark]
    }
}

/// The number of the mark that an identifier, a lifetime or a string's text is.
pub fn mark_in(text: &str) -> Option<usize> {
    let word = text.trim_matches(['\'', '"']);
    word.strip_prefix(PREFIX)?.parse().ok()
}

impl Marks {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// `tokens` with a mark for each name, and for each string that may capture one.
    pub fn mark(&mut self, tokens: &[Token], calls: &KeptCalls) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            let mark = |around: &str, after: &str| {
                intern(&format!("{around}{PREFIX}{}{after}", self.0.len()))
            };
            let kind = match &token.kind {
                Kind::Ident(_) if !is_syntax(tokens, at) => Kind::Ident(mark("", "")),
                Kind::Lifetime(_) => Kind::Lifetime(mark("'", "")),
                Kind::Literal(text) if !format_captures(format_text(text)).is_empty() => {
                    Kind::Literal(mark("\"", "\""))
                }
                Kind::Group(_, inner) if calls.expansion(token).is_none() => {
                    output.push(token.with_contents(self.mark(inner, calls)));
                    continue;
                }
                _ => {
                    output.push(token.clone());
                    continue;
                }
            };
            self.0.push(token.clone());
            output.push(Token {
                verbatim: false,
                ..token.with_kind(kind)
            });
        }
        output
    }

    /// `marked` with its names back, or with their new ones.
    pub fn renamed(
        &self,
        marked: &[Token],
        calls: &KeptCalls,
        renamings: &[Renaming],
    ) -> Vec<Token> {
        let mut by_mark: FxHashMap<usize, Vec<&Renaming>> = FxHashMap::default();
        for renaming in renamings {
            let known = by_mark.entry(renaming.used.mark).or_default();
            known.push(renaming);
        }
        self.unmarked(marked, calls, &by_mark)
    }

    fn unmarked(
        &self,
        tokens: &[Token],
        calls: &KeptCalls,
        renamings: &FxHashMap<usize, Vec<&Renaming>>,
    ) -> Vec<Token> {
        let mut output: Vec<Token> = Vec::with_capacity(tokens.len());
        for token in tokens {
            let Some(mark) = mark_in(token.text()) else {
                output.push(match token.contents() {
                    Some(inner) if calls.expansion(token).is_none() => {
                        token.with_contents(self.unmarked(inner, calls, renamings))
                    }
                    _ => token.clone(),
                });
                continue;
            };
            let original = &self[mark];
            let Some(all @ [first, ..]) = renamings.get(&mark).map(Vec::as_slice) else {
                output.push(original.clone());
                continue;
            };
            let mut renamed = original.with_kind(match original.kind {
                Kind::Literal(text) => Kind::Literal(with_captures(text, all)),
                Kind::Lifetime(_) => Kind::Lifetime(first.new),
                _ => Kind::Ident(first.new),
            });
            if first.used.role == Role::Shorthand {
                let is_modifier = |token: &&Token| token.is_any(&["ref", "mut"]);
                let start = output.len() - output.iter().rev().take_while(is_modifier).count();
                output.splice(start..start, [original.clone(), Token::punct(":")]);
                renamed.gap = Gap::Space;
            }
            output.push(renamed);
        }
        output
    }
}

/// Whether the identifier at `at` is a word of the grammar, or names a macro that is called.
fn is_syntax(tokens: &[Token], at: usize) -> bool {
    match tokens[at].text() {
        "macro_rules" => tokens.macro_rules(at).is_some(),
        "raw" => tokens.is(at.wrapping_sub(1), "&") && tokens.is_any(at + 1, &["const", "mut"]),
        "union" if tokens.ident(at + 1).is_some() => true,
        "safe" if tokens.is_any(at + 1, &["fn", "static"]) => true,
        _ => tokens.macro_call(at).is_some(),
    }
}

/// A format string that captures the variables under their new names.
fn with_captures(literal: Symbol, renamings: &[&Renaming]) -> Symbol {
    let text = format_text(literal);
    let mut renamed = text.to_owned();
    for (offset, name) in format_captures(text).into_iter().rev() {
        if let Some(renaming) = renamings.iter().find(|own| own.used.name == name) {
            renamed.replace_range(offset..offset + name.len(), renaming.new);
        }
    }
    intern(&renamed)
}
