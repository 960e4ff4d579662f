//! The differences between editions that spelling alone decides.

use quote::quote;

use super::let_chains::without_let_chains;
use crate::bundle::syntax::macros::rule_tokens;
use crate::bundle::syntax::standard::is_shown_as_text;
use crate::bundle::syntax::{
    Delimiter, Gap, Kind, Look, SourceMap, Syntax, Token, extent, format_captures, generated,
    intern, is_keyword, string_value,
};
use crate::support::Edition::{self, E2021, E2024};

/// The macros whose lone message edition 2021 reads otherwise.
pub const PANICS: &[&str] = &["panic", "unreachable", "assert", "debug_assert"];

/// Rewrites tokens of any edition so that they mean the same in `edition`.
pub fn adapt(tokens: &[Token], sources: &SourceMap, edition: Edition) -> Vec<Token> {
    let adapter = Adapter { sources, edition };
    let adapted = adapter.code(tokens);
    let may_chain = adapted.any_nested(&|token| token.is("&&") && adapter.postdates(token, E2024));
    if may_chain {
        without_let_chains(&adapted, &|_| false)
    } else {
        adapted
    }
}

/// Whether [`adapt`] may change the code at `token`, wherever a macro puts it.
pub fn may_be_respelled(token: &Token, sources: &SourceMap, edition: Edition) -> bool {
    let is_special = match token.kind {
        Kind::Ident(word) => is_keyword(word, edition),
        Kind::Lifetime(name) => is_reserved_lifetime(name, edition),
        Kind::Literal(text) => text.starts_with('c'),
        _ => token.is_any(&["let", "extern", "!"]),
    };
    is_special
        && sources
            .edition(token.span)
            .is_some_and(|own| own != edition)
}

/// A name that has the suffix already gets it again, so that no two become one.
fn is_reserved_lifetime(name: &str, edition: Edition) -> bool {
    let stem = name.trim_end_matches("__");
    !matches!(stem, "'static" | "'_") && is_keyword(&stem[1..], edition)
}

struct Adapter<'s> {
    sources: &'s SourceMap,
    edition: Edition,
}

impl Adapter<'_> {
    /// Whether `token` was written before the change of `since`, and the bundle comes after it.
    fn predates(&self, token: &Token, since: Edition) -> bool {
        since <= self.edition
            && self
                .sources
                .edition(token.span)
                .is_some_and(|own| own < since)
    }

    fn postdates(&self, token: &Token, since: Edition) -> bool {
        self.edition < since
            && self
                .sources
                .edition(token.span)
                .is_some_and(|own| since <= own)
    }

    fn code(&self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some(call) = self.panic_call(tokens, at) {
                output.extend(call);
                at += 3;
                continue;
            }
            match &token.kind {
                Kind::Ident(name) if is_keyword(name, self.edition) => output.push(Token {
                    verbatim: true,
                    ..token.clone()
                }),
                Kind::Lifetime(name) if is_reserved_lifetime(name, self.edition) => {
                    output.push(token.with_kind(Kind::Lifetime(intern(&format!("{name}__")))))
                }
                Kind::Literal(text)
                    if self.postdates(token, E2021)
                        && let Some(call) = c_string(text) =>
                {
                    output.push(token.with_kind(Kind::Group(Delimiter::Paren, call.into())))
                }
                Kind::Keyword("extern")
                    if self.predates(token, E2024) && opens_extern_block(tokens, at) =>
                {
                    output.extend([
                        token.with_kind(Kind::Keyword("unsafe")),
                        token.clone().after(Gap::Space),
                    ]);
                }
                Kind::Group(Delimiter::Bracket, meta) if tokens.is(at.wrapping_sub(1), "#") => {
                    output.push(token.with_contents(self.attribute(meta)))
                }
                Kind::Group(_, rules) if tokens.macro_rules(at.wrapping_sub(3)).is_some() => {
                    output.push(token.with_contents(self.rules(rules)))
                }
                Kind::Group(..) if is_shown_as_text(tokens, at) => output.push(token.clone()),
                Kind::Group(_, inner) => output.push(token.with_contents(self.code(inner))),
                _ => output.push(token.clone()),
            }
            at += 1;
        }
        output
    }

    fn attribute(&self, meta: &[Token]) -> Vec<Token> {
        let pieces = meta
            .split_inclusive(|token| token.is(","))
            .map(|piece| match piece {
                [name, arguments]
                    if name.text() == "cfg_attr"
                        && let Some(inner) = arguments.contents() =>
                {
                    vec![name.clone(), arguments.with_contents(self.attribute(inner))]
                }
                [name, ..]
                    if matches!(name.text(), "no_mangle" | "export_name" | "link_section")
                        && self.predates(name, E2024) =>
                {
                    let (meta, comma) =
                        piece.split_at(piece.len() - usize::from(piece.is(piece.len() - 1, ",")));
                    [
                        &[
                            name.with_kind(Kind::Keyword("unsafe")),
                            Token::delimited(Delimiter::Paren, meta),
                        ],
                        comma,
                    ]
                    .concat()
                }
                _ => self.code(piece),
            });
        pieces.flatten().collect()
    }

    fn rules(&self, rules: &[Token]) -> Vec<Token> {
        let is_newly_taken = |token: &Token| token.is_any(&["const", "_"]);
        let has_choice = rule_tokens(rules).count() > 1
            || (rules.first().and_then(Token::contents))
                .is_some_and(|matcher| matcher.any_nested(&is_newly_taken));
        let part = |(at, token): (usize, &Token)| match token.contents() {
            Some(matcher) if rules.is(at + 1, "=>") => {
                token.with_contents(self.matcher(&self.code(matcher), has_choice))
            }
            Some(body) => token.with_contents(self.code(body)),
            None => token.clone(),
        };
        rules.iter().enumerate().map(part).collect()
    }

    /// `expr` came to match more in 2024, which matters only if something else could match instead.
    fn matcher(&self, tokens: &[Token], has_choice: bool) -> Vec<Token> {
        let adapt = |(at, token): (usize, &Token)| {
            let is_specifier =
                tokens.is(at.wrapping_sub(1), ":") && tokens.is(at.wrapping_sub(3), "$");
            match &token.kind {
                Kind::Group(_, inner) => token.with_contents(self.matcher(inner, has_choice)),
                Kind::Ident("pat") if is_specifier && self.predates(token, E2021) => {
                    token.with_kind(Kind::Ident("pat_param"))
                }
                Kind::Ident("expr")
                    if is_specifier && has_choice && self.predates(token, E2024) =>
                {
                    token.with_kind(Kind::Ident("expr_2021"))
                }
                _ => token.clone(),
            }
        };
        tokens.iter().enumerate().map(adapt).collect()
    }

    /// Before 2021, the lone message of `panic!` and its kin is the payload and no format string.
    fn panic_call(&self, tokens: &[Token], at: usize) -> Option<Vec<Token>> {
        let (name, arguments) = tokens.macro_call(at)?;
        let is_older = self.predates(&tokens[at], E2021);
        if !is_older && !self.postdates(&tokens[at], E2021) {
            return None;
        }
        // An older `unreachable!` makes its format string with `concat!`, and then it cannot capture.
        let has_captures = || {
            arguments
                .first()
                .and_then(string_value)
                .is_some_and(|text| !format_captures(&text).is_empty())
        };
        if name == "unreachable" && !is_older && has_captures() {
            let mut message = generated(quote!("{}", format_args!));
            message.push(Token::delimited(Delimiter::Paren, self.code(arguments)));
            return Some(
                [
                    &tokens[at..at + 2],
                    &[tokens[at + 2].with_contents(message)],
                ]
                .concat(),
            );
        }
        let (condition, message) = lone_message(name, arguments)?;
        let with_message = |message: Vec<Token>| {
            Some(vec![
                tokens[at].clone(),
                tokens[at + 1].clone(),
                tokens[at + 2].with_contents([self.code(condition), message].concat()),
            ])
        };
        let formatted = |value: &[Token]| [&generated(quote!("{}",)), value].concat();
        let is_plain_call = !tokens.is(at.wrapping_sub(1), "::")
            && tokens.inside(at + 2, Delimiter::Brace).is_none();
        match string_value(&message[0]).filter(|_| message.len() == 1) {
            Some(text) if !text.contains(['{', '}']) => None,
            Some(text) if is_older => {
                with_message(vec![message[0].with_kind(
                    Token::string(&text.replace('{', "{{").replace('}', "}}")).kind,
                )])
            }
            // Only braces that stand for themselves, so the payload is a `&str`.
            Some(text) if format_captures(&text).is_empty() => {
                with_message(vec![message[0].with_kind(
                    Token::string(&text.replace("{{", "{").replace("}}", "}")).kind,
                )])
            }
            Some(_) => with_message(formatted(
                &[
                    generated(quote!(format_args!)),
                    vec![Token::delimited(Delimiter::Paren, message)],
                ]
                .concat(),
            )),
            None if !is_older => None,
            None if name == "panic" && message.macro_call(0).is_none() && is_plain_call => Some(
                [
                    generated(quote!(::std::panic::panic_any)),
                    vec![Token::delimited(Delimiter::Paren, self.code(message))],
                ]
                .concat(),
            ),
            None => with_message(formatted(&self.code(message))),
        }
    }
}

/// What stands before the message in a call of `panic!` or its kin, and the message, if that is all.
pub fn lone_message<'t>(name: &str, arguments: &'t [Token]) -> Option<(&'t [Token], &'t [Token])> {
    let first = match name {
        "panic" | "unreachable" => 0,
        "assert" | "debug_assert" => extent(Syntax::Expr, arguments)? + 1,
        _ => return None,
    };
    let (condition, rest) = arguments.split_at_checked(first)?;
    let mut pieces = rest.comma_separated();
    let message = pieces.next().filter(|_| pieces.next().is_none())?;
    let is_repetition = message.is(0, "$") && message.inside(1, Delimiter::Paren).is_some();
    (!is_repetition).then_some((condition, message))
}

/// An expression for a C string literal, which editions before 2021 lack.
fn c_string(literal: &str) -> Option<Vec<Token>> {
    let literal = literal
        .starts_with('c')
        .then(|| syn::parse_str::<syn::LitCStr>(literal))?;
    let bytes = proc_macro2::Literal::byte_string(literal.ok()?.value().as_bytes_with_nul());
    Some(generated(
        quote!(unsafe { ::std::ffi::CStr::from_bytes_with_nul_unchecked(#bytes) }),
    ))
}

fn opens_extern_block(tokens: &[Token], at: usize) -> bool {
    let body = at
        + 1
        + usize::from(
            tokens
                .get(at + 1)
                .is_some_and(|abi| matches!(abi.kind, Kind::Literal(_))),
        );
    tokens.inside(body, Delimiter::Brace).is_some() && !tokens.is(at.wrapping_sub(1), "unsafe")
}
