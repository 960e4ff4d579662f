//! Rust source as trees of tokens.
//!
//! Most of a library is macro bodies, macro arguments and code that is never kept, so the stages
//! work on tokens and leave grammar to syn where it matters. These tokens differ from
//! proc-macro2's in what the stages need: operators are glued as rustc glues them, and each token
//! has a position, a hygiene context and the spacing it was written with.

mod flatten;
mod grammar;
mod lex;
mod literal;
mod source;
mod symbol;

use std::rc::Rc;

pub use flatten::{flatten, has_fragments};
pub use grammar::{Syntax, exact_extent, extent};
pub use lex::{OPERATORS, is_keyword, lex, lex_with_docs, snippet};
pub use literal::{format_captures, format_text, string_value};
pub use source::SourceMap;
pub use symbol::{Symbol, intern};

use super::graph::CrateId;

pub type Tokens = Rc<[Token]>;

/// Where a token was written, and which macro expansion copied it from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// An offset into the [`SourceMap`]; 0 for a token that the bundler made.
    pub position: u32,
    /// 0 outside macro bodies.
    pub context: u32,
}

/// The whitespace before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
}

/// What a macro's `$name:fragment` matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Block,
    Expr,
    Expr2021,
    Ident,
    Item,
    Lifetime,
    Literal,
    Meta,
    Pat,
    PatParam,
    Path,
    Stmt,
    Tt,
    Ty,
    Vis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Paren,
    Bracket,
    Brace,
    /// The invisible brackets around a matched fragment.
    Fragment(Fragment),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Ident(Symbol),
    Keyword(Symbol),
    Lifetime(Symbol),
    Literal(Symbol),
    Punct(Symbol),
    /// A crate's root, and how it was spelled: `crate`, `$crate` or the name in `::name`.
    Root(CrateId, Symbol),
    Group(Delimiter, Tokens),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub gap: Gap,
    /// Print as written: an identifier keeps its `r#`, a group keeps its spacing.
    pub verbatim: bool,
}

/// Position and spacing do not count.
impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Token {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            span: Span::default(),
            gap: Gap::Space,
            verbatim: false,
        }
    }

    pub fn ident_named(name: &str) -> Self {
        Self::new(Kind::Ident(intern(name)))
    }

    pub fn keyword(word: Symbol) -> Self {
        Self::new(Kind::Keyword(word))
    }

    pub fn punct(text: Symbol) -> Self {
        Self::new(Kind::Punct(text)).after(Gap::None)
    }

    pub fn string(value: &str) -> Self {
        Self::new(Kind::Literal(intern(
            &proc_macro2::Literal::string(value).to_string(),
        )))
    }

    pub fn delimited(delimiter: Delimiter, tokens: impl Into<Tokens>) -> Self {
        Self::new(Kind::Group(delimiter, tokens.into())).after(Gap::None)
    }

    pub fn after(self, gap: Gap) -> Self {
        Self { gap, ..self }
    }

    /// Another token in this one's place.
    pub fn with_kind(&self, kind: Kind) -> Self {
        Self {
            kind,
            span: self.span,
            gap: self.gap,
            verbatim: self.verbatim,
        }
    }

    /// This group with other contents; any other token unchanged.
    pub fn with_contents(&self, tokens: impl Into<Tokens>) -> Self {
        match self.kind {
            Kind::Group(delimiter, _) => self.with_kind(Kind::Group(delimiter, tokens.into())),
            _ => self.clone(),
        }
    }

    /// Whether this is the given keyword or operator.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Keyword(own) | Kind::Punct(own) if own == text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        matches!(self.kind, Kind::Keyword(own) | Kind::Punct(own) if texts.contains(&own))
    }

    pub fn ident(&self) -> Option<Symbol> {
        match self.kind {
            Kind::Ident(name) => Some(name),
            _ => None,
        }
    }

    /// The token's text; empty for a group.
    pub fn text(&self) -> Symbol {
        match self.kind {
            Kind::Ident(text)
            | Kind::Keyword(text)
            | Kind::Lifetime(text)
            | Kind::Literal(text)
            | Kind::Punct(text)
            | Kind::Root(_, text) => text,
            Kind::Group(..) => "",
        }
    }

    pub fn contents(&self) -> Option<&Tokens> {
        match &self.kind {
            Kind::Group(_, tokens) => Some(tokens),
            _ => None,
        }
    }

    pub fn inside(&self, delimiter: Delimiter) -> Option<&Tokens> {
        match &self.kind {
            Kind::Group(own, tokens) if *own == delimiter => Some(tokens),
            _ => None,
        }
    }

    /// Whether this can be a segment of a path.
    pub fn is_segment(&self) -> bool {
        matches!(self.kind, Kind::Ident(_) | Kind::Root(..))
            || self.is_any(&["self", "super", "Self", "crate"])
    }

    /// How many angle brackets this opens; negative if it closes them.
    pub fn angles(&self) -> i32 {
        match self.kind {
            Kind::Punct("<" | "<-") => 1,
            Kind::Punct("<<") => 2,
            Kind::Punct(">" | ">=") => -1,
            Kind::Punct(">>" | ">>=") => -2,
            _ => 0,
        }
    }
}

/// Looking around in a run of tokens. An index outside the run is simply no match, so
/// `at.wrapping_sub(1)` asks about the previous token.
pub trait Look {
    fn is(&self, at: usize, text: &str) -> bool;
    fn is_any(&self, at: usize, texts: &[&str]) -> bool;
    fn ident(&self, at: usize) -> Option<Symbol>;
    fn inside(&self, at: usize, delimiter: Delimiter) -> Option<&Tokens>;
    /// The contents of the `#[...]` that starts here.
    fn attribute(&self, at: usize) -> Option<&Tokens>;
    /// The name and arguments of the `name!(...)` that starts here.
    fn macro_call(&self, at: usize) -> Option<(Symbol, &Tokens)>;
    /// The body of the `macro_rules! name {...}` that starts here.
    fn macro_rules(&self, at: usize) -> Option<&Tokens>;
    /// Whether the token here holds a macro's arguments or rules.
    fn is_macro_input(&self, at: usize) -> bool;
    /// The index after the angle brackets that open here.
    fn after_angles(&self, at: usize) -> usize;
    /// The index of the first token from `from` on, outside angle brackets, that passes `test`.
    fn find_outside_angles(&self, from: usize, test: impl Fn(&Token) -> bool) -> Option<usize>;
    /// The non-empty pieces between commas.
    fn comma_separated(&self) -> impl Iterator<Item = &[Token]>;
    /// Whether any token, at any depth, passes `test`.
    fn any_nested(&self, test: &impl Fn(&Token) -> bool) -> bool;
    /// Roughly the bytes that the tokens take when minified.
    fn weight(&self) -> usize;
}

impl Look for [Token] {
    fn is(&self, at: usize, text: &str) -> bool {
        self.get(at).is_some_and(|token| token.is(text))
    }

    fn is_any(&self, at: usize, texts: &[&str]) -> bool {
        self.get(at).is_some_and(|token| token.is_any(texts))
    }

    fn ident(&self, at: usize) -> Option<Symbol> {
        self.get(at)?.ident()
    }

    fn inside(&self, at: usize, delimiter: Delimiter) -> Option<&Tokens> {
        self.get(at)?.inside(delimiter)
    }

    fn attribute(&self, at: usize) -> Option<&Tokens> {
        self.is(at, "#")
            .then(|| self.inside(at + 1, Delimiter::Bracket))?
    }

    fn macro_call(&self, at: usize) -> Option<(Symbol, &Tokens)> {
        let name = self.ident(at)?;
        self.is(at + 1, "!")
            .then(|| Some((name, self.get(at + 2)?.contents()?)))?
    }

    fn macro_rules(&self, at: usize) -> Option<&Tokens> {
        let starts = self.ident(at) == Some("macro_rules") && self.is(at + 1, "!");
        (starts && self.ident(at + 2).is_some()).then(|| self.get(at + 3)?.contents())?
    }

    fn is_macro_input(&self, at: usize) -> bool {
        self.macro_call(at.wrapping_sub(2)).is_some()
            || self.macro_rules(at.wrapping_sub(3)).is_some()
    }

    fn after_angles(&self, at: usize) -> usize {
        let mut depth = 0;
        for (index, token) in self.iter().enumerate().skip(at) {
            depth += token.angles();
            if depth <= 0 {
                return index + 1;
            }
        }
        self.len()
    }

    fn find_outside_angles(&self, from: usize, test: impl Fn(&Token) -> bool) -> Option<usize> {
        let mut depth = 0;
        (from..self.len()).find(|&at| {
            let found = depth <= 0 && test(&self[at]);
            depth += self[at].angles();
            found
        })
    }

    fn comma_separated(&self) -> impl Iterator<Item = &[Token]> {
        self.split(|token| token.is(","))
            .filter(|piece| !piece.is_empty())
    }

    fn any_nested(&self, test: &impl Fn(&Token) -> bool) -> bool {
        self.iter().any(|token| {
            test(token) || token.contents().is_some_and(|inner| inner.any_nested(test))
        })
    }

    fn weight(&self) -> usize {
        let weight = |token: &Token| match &token.kind {
            Kind::Group(_, inner) => 2 + inner.weight(),
            Kind::Keyword(word) => word.len() + 1,
            Kind::Root(..) => "crate::library".len(),
            _ => token.text().len(),
        };
        self.iter().map(weight).sum()
    }
}

/// `#[meta]`.
pub fn attribute(meta: impl Into<Tokens>) -> [Token; 2] {
    [
        Token::punct("#").after(Gap::Line),
        Token::delimited(Delimiter::Bracket, meta),
    ]
}

/// `name(arguments)`.
pub fn call(name: &str, arguments: impl Into<Tokens>) -> Vec<Token> {
    vec![
        Token::ident_named(name),
        Token::delimited(Delimiter::Paren, arguments),
    ]
}

/// The pieces with commas between them.
pub fn with_commas(pieces: impl IntoIterator<Item = Vec<Token>>) -> Vec<Token> {
    pieces
        .into_iter()
        .collect::<Vec<_>>()
        .join(&Token::punct(","))
}
