//! Token trees as the procedural macro server sends and receives them: one table of numbers for
//! each kind of token.

use std::cell::Cell;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::bundle::syntax::{
    Delimiter, Fragment, Gap, Kind, Look, Made, OPERATORS, Span, Token, Tokens, intern, is_keyword,
};
use crate::support::Edition;

const GROUP: u32 = 0;
const LITERAL: u32 = 1;
const PUNCT: u32 = 2;
const IDENT: u32 = 3;
const NO_SUFFIX: u32 = u32::MAX;
const JOINT: u32 = 1;

/// The prefix and the quote of each kind of literal, by its number.
const LITERAL_KINDS: [(&str, &str); 11] = [
    ("", ""),
    ("b", "'"),
    ("", "'"),
    ("", ""),
    ("", ""),
    ("", "\""),
    ("r", "\""),
    ("b", "\""),
    ("br", "\""),
    ("c", "\""),
    ("cr", "\""),
];
const INTEGER: usize = 3;
const FLOAT: usize = 4;

const DELIMITERS: [Delimiter; 4] = [
    Delimiter::Fragment(Fragment::Expr),
    Delimiter::Paren,
    Delimiter::Brace,
    Delimiter::Bracket,
];

/// The token behind each span number.
pub struct Origins {
    tokens: Vec<Token>,
    /// What the next token gets that the macro has made.
    made: Cell<Made>,
}

impl Origins {
    pub const CALL_SITE: u32 = 0;
    pub const MIXED_SITE: u32 = 1;

    /// `edition` is that of the macro's crate.
    pub fn new(call_site: Span, mixed_site: Span, edition: Edition) -> Self {
        let placed = |span| Token {
            span,
            ..Token::punct("")
        };
        Self {
            tokens: vec![placed(call_site), placed(mixed_site)],
            made: Cell::new(Made { edition, serial: 0 }),
        }
    }

    fn add(&mut self, token: &Token) -> u32 {
        self.tokens.push(token.clone());
        self.tokens.len() as u32 - 1
    }

    fn get(&self, number: u32) -> &Token {
        self.tokens.get(number as usize).unwrap_or(&self.tokens[0])
    }

    /// A token that came back, restored to what it was if the macro passed it through.
    fn restore(&self, number: u32, kind: Kind, before: &[Token], enclosing: Delimiter) -> Token {
        let origin = self.get(number);
        let mut new = Token {
            span: origin.span,
            ..Token::new(kind)
        };
        if number <= Self::MIXED_SITE {
            let made = self.made.get();
            new.span.made = Some(made);
            self.made.set(Made {
                serial: made.serial.wrapping_add(1),
                ..made
            });
        }
        match (&origin.kind, &new.kind) {
            (Kind::Root(..), Kind::Keyword("crate") | Kind::Ident("$crate")) => origin.clone(),
            (
                Kind::Group(own @ Delimiter::Fragment(_), _),
                Kind::Group(Delimiter::Fragment(_), inner),
            ) => origin.with_kind(Kind::Group(*own, inner.clone())),
            (own, kind) if own == kind => origin.clone(),
            _ => {
                let gap = usual_gap(before, &new, enclosing);
                new.after(gap)
            }
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FlatTree {
    /// Opening span, closing span, delimiter, and the range of `token_tree` that it holds.
    subtree: Vec<u32>,
    /// Span, text, kind, suffix.
    literal: Vec<u32>,
    /// Span, character, spacing.
    punct: Vec<u32>,
    /// Span, text, rawness.
    ident: Vec<u32>,
    /// A row number, with its table in the two lowest bits.
    token_tree: Vec<u32>,
    text: Vec<String>,
}

impl FlatTree {
    pub fn encode(tokens: &[Token], origins: &mut Origins) -> Self {
        let mut tree = Self {
            subtree: vec![Origins::CALL_SITE, Origins::CALL_SITE, 0, 0, 0],
            ..Self::default()
        };
        let mut pending = VecDeque::from([(0, Tokens::from(tokens))]);
        while let Some((row, tokens)) = pending.pop_front() {
            tree.subtree[row * 5 + 3] = tree.token_tree.len() as u32;
            for (index, token) in tokens.iter().enumerate() {
                let span = origins.add(token);
                match &token.kind {
                    Kind::Group(delimiter, inner) => {
                        let inner = match delimiter {
                            Delimiter::Fragment(_) => innermost(inner),
                            _ => inner,
                        };
                        pending.push_back((tree.subtree.len() / 5, inner.clone()));
                        let number = DELIMITERS
                            .iter()
                            .position(|known| known == delimiter)
                            .unwrap_or(0);
                        tree.add(GROUP, &[span, span, number as u32, 0, 0]);
                    }
                    Kind::Punct(text) => {
                        let end = Span {
                            position: token.span.position + text.len() as u32,
                            ..token.span
                        };
                        let touches_next = (tokens.get(index + 1)).is_some_and(|next| {
                            matches!(next.kind, Kind::Punct(_)) && next.span == end
                        });
                        for (at, letter) in text.char_indices() {
                            let is_joint = at + 1 < text.len() || touches_next;
                            tree.add(PUNCT, &[span, letter.into(), is_joint.into()]);
                        }
                    }
                    Kind::Lifetime(_) if token.verbatim => {
                        let bare = Token {
                            verbatim: false,
                            ..token.clone()
                        };
                        pending.push_back((tree.subtree.len() / 5, Tokens::from([bare])));
                        tree.add(GROUP, &[span, span, 0, 0, 0]);
                    }
                    Kind::Lifetime(text) => {
                        tree.add(PUNCT, &[span, '\''.into(), JOINT]);
                        tree.add_ident(span, &text[1..], false);
                    }
                    Kind::Literal(text) => tree.add_literal(span, text),
                    Kind::Root(_, "$crate") => tree.add_ident(span, "$crate", false),
                    Kind::Root(..) => tree.add_ident(span, "crate", false),
                    Kind::Keyword(word) => tree.add_ident(span, word, false),
                    Kind::Ident(name) => tree.add_ident(
                        span,
                        name,
                        token.verbatim || is_keyword(name, Edition::E2021),
                    ),
                }
            }
            tree.subtree[row * 5 + 4] = tree.token_tree.len() as u32;
        }
        tree
    }

    fn add(&mut self, tag: u32, row: &[u32]) {
        let table = match tag {
            GROUP => &mut self.subtree,
            LITERAL => &mut self.literal,
            PUNCT => &mut self.punct,
            _ => &mut self.ident,
        };
        self.token_tree
            .push(((table.len() / row.len()) as u32) << 2 | tag);
        table.extend(row);
    }

    fn add_text(&mut self, text: &str) -> u32 {
        self.text.push(text.to_owned());
        self.text.len() as u32 - 1
    }

    fn add_ident(&mut self, span: u32, name: &str, is_raw: bool) {
        let text = self.add_text(name);
        self.add(IDENT, &[span, text, is_raw.into()]);
    }

    fn add_literal(&mut self, span: u32, text: &str) {
        let (kind, body, suffix) = split_literal(text);
        let body = self.add_text(body);
        let suffix = if suffix.is_empty() {
            NO_SUFFIX
        } else {
            self.add_text(suffix)
        };
        self.add(LITERAL, &[span, body, kind as u32, suffix]);
    }

    pub fn decode(&self, origins: &Origins) -> Option<Vec<Token>> {
        let contents = self.contents(0, origins)?;
        // The server sends an expansion that is one group as the root itself.
        let [span, _, delimiter, ..] = row::<5>(&self.subtree, 0)?;
        let group = Kind::Group(
            *DELIMITERS.get(delimiter as usize)?,
            contents.clone().into(),
        );
        Some(match delimiter {
            0 => contents,
            _ => vec![origins.restore(span, group, &[], Delimiter::Paren)],
        })
    }

    fn contents(&self, group: usize, origins: &Origins) -> Option<Vec<Token>> {
        let [.., enclosing, start, end] = row::<5>(&self.subtree, group)?;
        let text = |number: u32| self.text.get(number as usize).map(String::as_str);
        let mut tokens: Vec<Token> = Vec::new();
        // The operator so far, while its last character is joined to what follows.
        let mut joint = String::new();
        for &entry in self.token_tree.get(start as usize..end as usize)? {
            let index = (entry >> 2) as usize;
            let before = std::mem::take(&mut joint);
            let mut is_spelled_raw = false;
            let (span, kind) = match entry & 3 {
                GROUP => {
                    let [span, _, delimiter, ..] =
                        row::<5>(&self.subtree, index).filter(|_| index > group)?;
                    (
                        span,
                        Kind::Group(
                            *DELIMITERS.get(delimiter as usize)?,
                            self.contents(index, origins)?.into(),
                        ),
                    )
                }
                LITERAL => {
                    let [span, body, kind, suffix] = row(&self.literal, index)?;
                    let (prefix, quote) = LITERAL_KINDS.get(kind as usize & 0xff)?;
                    let hashes = "#".repeat(kind as usize >> 8 & 0xff);
                    let whole = format!(
                        "{prefix}{hashes}{quote}{}{quote}{hashes}{}",
                        text(body)?,
                        text(suffix).unwrap_or("")
                    );
                    tokens.extend(whole.starts_with('-').then(|| Token::punct("-")));
                    (span, Kind::Literal(intern(whole.trim_start_matches('-'))))
                }
                PUNCT => {
                    let [span, letter, spacing] = row(&self.punct, index)?;
                    let letter = char::from_u32(letter)?;
                    let mut operator = format!("{before}{letter}");
                    if !before.is_empty() && OPERATORS.contains(&operator.as_str()) {
                        tokens.pop();
                    } else {
                        operator = letter.to_string();
                    }
                    let kind = Kind::Punct(intern(&operator));
                    if spacing == JOINT {
                        joint = operator;
                    }
                    (span, kind)
                }
                _ => {
                    let [span, name, is_raw] = row(&self.ident, index)?;
                    let name = intern(text(name)?);
                    if before == "'" {
                        // rustc joins the two spans, and then the caller's hygiene wins.
                        let callers = origins.get(Origins::CALL_SITE).span.context;
                        let is_callers = tokens
                            .pop()
                            .is_some_and(|quote| quote.span.context == callers);
                        let span = if is_callers && span == Origins::MIXED_SITE {
                            Origins::CALL_SITE
                        } else {
                            span
                        };
                        (span, Kind::Lifetime(intern(&format!("'{name}"))))
                    } else if is_raw == 0 && is_keyword(name, Edition::E2021) {
                        (span, Kind::Keyword(name))
                    } else {
                        is_spelled_raw = is_raw != 0;
                        (span, Kind::Ident(name))
                    }
                }
            };
            // rustc looks through invisible brackets that a macro has made.
            if let Kind::Group(Delimiter::Fragment(_), inner) = &kind
                && !matches!(
                    origins.get(span).kind,
                    Kind::Group(Delimiter::Fragment(_), _)
                )
            {
                tokens.extend_from_slice(inner);
                continue;
            }
            let mut token =
                origins.restore(span, kind, &tokens, *DELIMITERS.get(enclosing as usize)?);
            token.verbatim |= is_spelled_raw;
            tokens.push(token);
        }
        Some(tokens)
    }
}

/// rustc keeps one pair of invisible brackets around a fragment, however often it is passed on.
fn innermost(fragment: &Tokens) -> &Tokens {
    match &fragment[..] {
        [
            Token {
                kind: Kind::Group(Delimiter::Fragment(_), inner),
                ..
            },
        ] => innermost(inner),
        _ => fragment,
    }
}

/// The spacing that a person would give a token, since a macro's output has none.
fn usual_gap(before: &[Token], token: &Token, enclosing: Delimiter) -> Gap {
    let is_block = enclosing == Delimiter::Brace;
    let Some(last) = before.last() else {
        return if is_block { Gap::Line } else { Gap::None };
    };
    let is_variable = before.is(before.len().wrapping_sub(2), "$")
        || before.is(before.len().wrapping_sub(3), "$");
    let is_attached = match token.kind {
        Kind::Punct("," | ";" | "." | "?" | ":") => true,
        Kind::Punct("*" | "+") => is_variable && last.ident().is_none(),
        Kind::Punct("!" | "::") | Kind::Group(Delimiter::Paren | Delimiter::Bracket, _) => {
            last.is_segment() || last.is_any(&["!", "#"])
        }
        _ => is_variable && last.is(":"),
    };
    match () {
        () if is_attached || last.is_any(&["$", "::", ".", "&"]) => Gap::None,
        () if is_block && last.is(";") => Gap::Line,
        () => Gap::Space,
    }
}

fn row<const WIDTH: usize>(table: &[u32], index: usize) -> Option<[u32; WIDTH]> {
    table
        .get(index * WIDTH..(index + 1) * WIDTH)?
        .try_into()
        .ok()
}

/// A literal's kind (with a raw string's number of `#` in the second byte), body and suffix.
fn split_literal(text: &str) -> (usize, &str, &str) {
    let Some((open, close)) = text.find(['"', '\'']).zip(text.rfind(['"', '\''])) else {
        let (kind, suffix) = match syn::parse_str::<syn::Lit>(text) {
            Ok(syn::Lit::Float(number)) => (FLOAT, number.suffix().len()),
            Ok(syn::Lit::Int(number)) => (INTEGER, number.suffix().len()),
            _ => (INTEGER, 0),
        };
        let (body, suffix) = text.split_at(text.len() - suffix);
        return (kind, body, suffix);
    };
    let prefix = text[..open].trim_end_matches('#');
    let hashes = open - prefix.len();
    let kind = LITERAL_KINDS
        .iter()
        .position(|known| *known == (prefix, &text[open..=open]))
        .unwrap_or(0);
    (
        kind | hashes << 8,
        &text[open + 1..close],
        &text[close + 1 + hashes..],
    )
}
