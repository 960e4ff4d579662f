//! One token, and the smallest ways to build code from them.

use std::rc::Rc;

use super::{Symbol, intern};
use crate::support::Edition;

/// A crate, by its number in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(pub u32);

pub type Tokens = Rc<[Token]>;

/// Where a token was written, and which macro expansion copied it from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// An offset into the source map; 0 for a token that the bundler made.
    pub position: u32,
    /// 0 outside macro bodies.
    pub context: u32,
    pub made: Option<Made>,
}

/// A token that a procedural macro has made, whose position is that of the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Made {
    /// That of the macro's crate.
    pub edition: Edition,
    /// Tells it from the others of one expansion.
    pub serial: u16,
}

impl Span {
    pub fn at(position: u32) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    /// The same for every expansion's copy of one token.
    pub fn as_written(self) -> Self {
        Self { context: 0, ..self }
    }

    /// For a token that rustc reads in another edition than that of its file.
    pub fn in_edition(self, edition: Edition) -> Self {
        let serial = self.made.map_or(0, |made| made.serial);
        Self {
            made: Some(Made { edition, serial }),
            ..self
        }
    }

    pub fn is_from_macro(self) -> bool {
        self.context != 0 || self.made.is_some()
    }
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
    /// Print as written: an identifier keeps its `r#`, a group keeps its spacing. For a lifetime: a
    /// macro has matched it, so a procedural one gets it in invisible brackets.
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

    /// Whether this is an identifier with `r#`.
    pub fn is_raw(&self) -> bool {
        self.verbatim && self.ident().is_some()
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

/// `#[meta]`.
pub fn attribute(meta: impl Into<Tokens>) -> [Token; 2] {
    [
        Token::punct("#").after(Gap::Line),
        Token::delimited(Delimiter::Bracket, meta),
    ]
}

/// `{ tokens }`.
pub fn block(tokens: impl Into<Tokens>) -> Token {
    Token::delimited(Delimiter::Brace, tokens).after(Gap::Space)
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
