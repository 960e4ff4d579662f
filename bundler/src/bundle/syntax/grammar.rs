//! Asks syn how far a piece of syntax reaches.

use proc_macro2::{Group, Ident, Literal, Punct, Spacing, TokenStream};
use quote::{TokenStreamExt, quote};
use syn::parse::{ParseStream, Parser};

use super::{Delimiter, Fragment, Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Arm,
    Expr,
    /// A named or unnamed field of a struct.
    Field,
    FieldValue,
    FnArg,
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
    let tokens = &tokens[..window(syntax, tokens)];
    let mut stream = TokenStream::new();
    let mut pieces: Vec<usize> = Vec::with_capacity(tokens.len());
    for token in tokens {
        pieces.push(pieces.last().unwrap_or(&0) + append_skeleton(&mut stream, token));
    }
    let unparsed = |input: ParseStream<'_>| {
        parse(syntax, input)?;
        Ok(input.parse::<TokenStream>()?.into_iter().count())
    };
    let parsed = pieces.last()? - unparsed.parse2(stream).ok()?;
    let whole = pieces.partition_point(|&total| total <= parsed);
    Some((whole, parsed - pieces[..whole].last().unwrap_or(&0)))
}

/// A bound on the extent, which keeps a long list from being converted once for each element.
fn window(syntax: Syntax, tokens: &[Token]) -> usize {
    let mut may_hold_commas = false;
    let last = tokens.iter().position(|token| {
        may_hold_commas |= token.is_any(&["<", "<<", "|", "where"]);
        token.is(";")
            || (token.is(",") && !may_hold_commas)
            || (token.is("=>") && syntax != Syntax::Arm)
    });
    last.map_or(tokens.len(), |last| last + 1)
}

fn parse(syntax: Syntax, input: ParseStream<'_>) -> syn::Result<()> {
    match syntax {
        Syntax::Arm => input.parse::<syn::Arm>().map(drop),
        Syntax::Expr => input.parse::<syn::Expr>().map(drop),
        Syntax::Field if syn::Field::parse_named(&input.fork()).is_ok() => {
            syn::Field::parse_named(input).map(drop)
        }
        Syntax::Field => syn::Field::parse_unnamed(input).map(drop),
        Syntax::FieldValue => input.parse::<syn::FieldValue>().map(drop),
        Syntax::FnArg => input.parse::<syn::FnArg>().map(drop),
        Syntax::Pat => syn::Pat::parse_multi_with_leading_vert(input).map(drop),
        Syntax::PatParam => syn::Pat::parse_single(input).map(drop),
        Syntax::Path => input.parse::<syn::TypeParamBound>().map(drop),
        Syntax::Stmt => input.parse::<syn::Stmt>().map(drop),
        Syntax::Type => input.parse::<syn::Type>().map(drop),
        Syntax::Variant => input.parse::<syn::Variant>().map(drop),
    }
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
        Kind::Keyword(word) | Kind::Ident(word @ "raw") => stream.append(Ident::new(word, span)),
        Kind::Literal(text) if text.starts_with('"') => stream.append(Literal::string("")),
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
