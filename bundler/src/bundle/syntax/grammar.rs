//! Asks syn how far a piece of syntax reaches.

use proc_macro2::{Group, Ident, Literal, Punct, Spacing, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::parse::{ParseStream, Parser};

use super::{Delimiter, Fragment, Kind, Look, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Expr,
    /// A named or unnamed field of a struct.
    Field,
    FieldValue,
    FnArg,
    GenericParam,
    Pat,
    PatParam,
    Path,
    Stmt,
    Type,
    Variant,
}

/// How many of the leading tokens make one piece of `syntax`.
pub fn extent(syntax: Syntax, tokens: &[Token]) -> Option<usize> {
    let (whole, rest) = exact_extent(syntax, tokens)?;
    (whole > 0 && rest == 0).then_some(whole)
}

/// The whole tokens that `syntax` takes, and the characters that it takes of the next, as a type
/// takes one of `>>`.
pub fn exact_extent(syntax: Syntax, tokens: &[Token]) -> Option<(usize, usize)> {
    // syn gets ever longer starts of a long list, so that the whole is not converted for each element.
    const LOOKAHEAD: usize = 3;
    let is_separator = |token: &Token| token.is_any(&[",", ";"]);
    let mut window = (tokens.iter().take(64).position(is_separator)).map_or(64, |at| at + 1);
    loop {
        let start = &tokens[..window.min(tokens.len())];
        let found = extent_within(syntax, start);
        let is_sure =
            |(whole, _)| whole + LOOKAHEAD < start.len() || start[whole..].iter().any(is_separator);
        if window >= tokens.len() || start.is(window - 1, ";") || found.is_some_and(is_sure) {
            return found;
        }
        window = (window + 1..2 * window)
            .find(|&end| tokens.is(end - 1, ";"))
            .unwrap_or(2 * window);
    }
}

fn extent_within(syntax: Syntax, tokens: &[Token]) -> Option<(usize, usize)> {
    let Skeleton { stream, ends } = Skeleton::of(tokens);
    let unparsed = |input: ParseStream<'_>| {
        parse(syntax, input)?;
        Ok(input.parse::<TokenStream>()?.into_iter().count())
    };
    let parsed = ends.last()? - unparsed.parse2(stream).ok()?;
    let whole = ends.partition_point(|&total| total <= parsed);
    Some((whole, parsed - ends[..whole].last().unwrap_or(&0)))
}

/// What syn is given for a run of tokens: a stand-in for each, with empty brackets.
pub(super) struct Skeleton {
    pub stream: TokenStream,
    /// How many trees of the stream stand for the tokens up to each one.
    pub ends: Vec<usize>,
}

impl Skeleton {
    pub fn of(tokens: &[Token]) -> Self {
        let mut stream = TokenStream::new();
        let mut total = 0;
        let append = |(at, token): (usize, &Token)| {
            total += append_skeleton(&mut stream, token);
            if !token.is(".") && tokens.follows_dot(at + 1) {
                total += append_skeleton(&mut stream, &Token::punct("."));
            }
            total
        };
        let ends = tokens.iter().enumerate().map(append).collect();
        Self { stream, ends }
    }
}

/// Whether an expression ends a statement that it starts, as a block or a loop does.
pub(super) fn is_block_like(expression: &[Token]) -> bool {
    let is_braced =
        |last: &Token| last.contents().is_some() && last.inside(Delimiter::Paren).is_none();
    expression.last().is_some_and(is_braced)
        && !expression.is_macro_input(expression.len() - 1)
        && is_complete(expression)
}

/// Whether another statement can follow this one at once.
pub(super) fn is_complete(statement: &[Token]) -> bool {
    let followed = [statement, &[Token::keyword("let")]].concat();
    extent(Syntax::Stmt, &followed) == Some(statement.len())
}

fn parse(syntax: Syntax, input: ParseStream<'_>) -> syn::Result<()> {
    match syntax {
        Syntax::Expr => input.parse::<syn::Expr>().map(drop),
        Syntax::Field if has_name(&input.fork()) => syn::Field::parse_named(input).map(drop),
        Syntax::Field => syn::Field::parse_unnamed(input).map(drop),
        Syntax::FieldValue => input.parse::<syn::FieldValue>().map(drop),
        Syntax::FnArg => input.parse::<syn::FnArg>().map(drop),
        Syntax::GenericParam => input.parse::<syn::GenericParam>().map(drop),
        Syntax::Pat => syn::Pat::parse_multi_with_leading_vert(input).map(drop),
        Syntax::PatParam => syn::Pat::parse_single(input).map(drop),
        Syntax::Path => input.parse::<syn::TypeParamBound>().map(drop),
        Syntax::Stmt => input.parse::<syn::Stmt>().map(drop),
        Syntax::Type => parse_type(input),
        Syntax::Variant => input.parse::<syn::Variant>().map(drop),
    }
}

/// Whether a field starts with its name. All of it need not be there yet.
fn has_name(field: ParseStream<'_>) -> bool {
    field.parse::<syn::Visibility>().is_ok()
        && field.parse::<syn::Ident>().is_ok()
        && field.peek(syn::Token![:])
        && !field.peek(syn::Token![::])
}

/// To rustc's parser, unlike syn, `Fn(A) -> B + C` is a type even without `dyn`.
fn parse_type(input: ParseStream<'_>) -> syn::Result<()> {
    input.parse::<syn::Type>()?;
    if input.peek(syn::token::Paren) {
        input.parse::<Group>()?;
        input.call(syn::ReturnType::without_plus)?;
        while input.parse::<Option<syn::Token![+]>>()?.is_some() {
            input.parse::<syn::TypeParamBound>()?;
        }
    }
    Ok(())
}

/// Appends a stand-in with the token's grammatical role, and returns how many trees that took.
/// Names and the contents of brackets have no bearing on where syntax ends.
pub(super) fn append_skeleton(stream: &mut TokenStream, token: &Token) -> usize {
    let span = proc_macro2::Span::call_site();
    match token.kind {
        Kind::Punct(text) => {
            let text = if text == "..." { "..=" } else { text };
            for (at, letter) in text.char_indices() {
                let spacing = if at + 1 < text.len() {
                    Spacing::Joint
                } else {
                    Spacing::Alone
                };
                stream.append(Punct::new(letter, spacing));
            }
            return text.len();
        }
        Kind::Lifetime(_) => {
            stream.append_all(quote!('a));
            return 2;
        }
        Kind::Keyword(word) | Kind::Ident(word @ ("raw" | "union")) => {
            stream.append(Ident::new(word, span))
        }
        Kind::Literal(text) if text.starts_with('"') => stream.append(Literal::string("")),
        Kind::Group(Delimiter::Fragment(Fragment::Expr | Fragment::Expr2021), ref inner)
            if is_block_like(inner) =>
        {
            stream.append_all(quote!(loop {}));
            return 2;
        }
        Kind::Group(Delimiter::Fragment(Fragment::Item | Fragment::Stmt), _) => {
            stream.append_all(quote!(
                enum x {}
            ));
            return 3;
        }
        Kind::Group(Delimiter::Fragment(Fragment::Vis), _) => stream.append_all(quote!(pub)),
        Kind::Literal(_)
        | Kind::Group(
            Delimiter::Fragment(Fragment::Expr | Fragment::Expr2021 | Fragment::Literal),
            _,
        ) => {
            stream.append(Literal::u8_unsuffixed(0));
        }
        Kind::Group(Delimiter::Paren, ref inner)
            if inner
                .first()
                .is_some_and(|first| matches!(first.text(), "crate" | "super" | "in")) =>
        {
            stream.append_all(quote!((crate)));
        }
        Kind::Group(Delimiter::Paren, _) => stream.append_all(quote!(())),
        Kind::Group(Delimiter::Bracket, _) => stream.append_all(quote!([x])),
        Kind::Group(Delimiter::Brace | Delimiter::Fragment(Fragment::Block), _) => {
            stream.append(Group::new(
                proc_macro2::Delimiter::Brace,
                TokenStream::new(),
            ));
        }
        Kind::Ident(_) | Kind::Root(..) | Kind::Group(..) => stream.append(Ident::new("x", span)),
    }
    1
}
