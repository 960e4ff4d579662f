//! Finds the form, the name and the end of an item without parsing what is inside it.

use std::ops::Range;

use super::{Delimiter, Fragment, Kind, Look, Symbol, Syntax, Token, extent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Const,
    Enum,
    ExternCrate,
    Fn,
    /// `extern "C" { ... }`.
    Foreign,
    Impl,
    MacroCall,
    MacroRules,
    Mod,
    Static,
    /// A struct or a union.
    Struct,
    Trait,
    TypeAlias,
    Use,
}

/// Indices into the tokens that an item was found in.
#[derive(Clone, Debug)]
pub struct Outline {
    pub form: Form,
    /// Empty for an item without a name.
    pub name: Symbol,
    /// Starts where the attributes end.
    pub visibility: Range<usize>,
    /// The `fn`, `impl` or the like, or the start of a macro's path.
    pub keyword: usize,
    pub end: usize,
}

pub fn attributes_end(tokens: &[Token], mut at: usize) -> usize {
    while tokens.attribute(at).is_some() {
        at += 2;
    }
    at
}

/// The index after the visibility, if any, at `at`.
pub fn visibility_end(tokens: &[Token], at: usize) -> usize {
    if tokens
        .inside(at, Delimiter::Fragment(Fragment::Vis))
        .is_some()
    {
        return at + 1;
    }
    if !tokens.is(at, "pub") {
        return at;
    }
    let is_restricted = tokens
        .inside(at + 1, Delimiter::Paren)
        .is_some_and(|inner| {
            inner.is(0, "in")
                || matches!(&inner[..], [only] if matches!(only.text(), "crate" | "self" | "super"))
        });
    at + 1 + usize::from(is_restricted)
}

/// The index after the item at `at`, which may be a macro fragment.
pub fn item_end(tokens: &[Token], at: usize) -> Option<usize> {
    let start = attributes_end(tokens, at);
    match tokens.inside(start, Delimiter::Fragment(Fragment::Item)) {
        Some(_) => Some(start + 1),
        None => Some(item(tokens, at)?.end),
    }
}

/// The item whose attributes start at `at`.
pub fn item(tokens: &[Token], at: usize) -> Option<Outline> {
    let start = attributes_end(tokens, at);
    let visibility = start..visibility_end(tokens, start);
    let mut keyword = visibility.end;
    while is_qualifier(tokens, keyword) {
        keyword += 1;
    }
    let next = tokens.get(keyword + 1);
    let next_is_name = tokens.ident(keyword + 1).is_some() || tokens.is(keyword + 1, "_");
    let (form, name) = match tokens.get(keyword)?.kind {
        Kind::Keyword("fn") if next_is_name => (Form::Fn, next),
        Kind::Keyword("struct") | Kind::Ident("union") if next_is_name => (Form::Struct, next),
        Kind::Keyword("enum") => (Form::Enum, next),
        Kind::Keyword("trait") => (Form::Trait, next),
        Kind::Keyword("mod") => (Form::Mod, next),
        Kind::Keyword("type") => (Form::TypeAlias, next),
        Kind::Keyword("const") if next_is_name => (Form::Const, next),
        Kind::Keyword("static") if next_is_name => (Form::Static, next),
        Kind::Keyword("static") if tokens.is(keyword + 1, "mut") => {
            (Form::Static, tokens.get(keyword + 2))
        }
        Kind::Keyword("impl") => (Form::Impl, None),
        Kind::Keyword("use") if !tokens.is(keyword + 1, "<") => (Form::Use, None),
        Kind::Keyword("extern") if tokens.is(keyword + 1, "crate") => {
            (Form::ExternCrate, tokens.get(keyword + 2))
        }
        Kind::Group(Delimiter::Brace, _)
            if tokens[visibility.end..keyword]
                .iter()
                .any(|token| token.is("extern")) =>
        {
            (Form::Foreign, None)
        }
        _ if tokens.macro_rules(keyword).is_some() => (Form::MacroRules, tokens.get(keyword + 2)),
        _ => (Form::MacroCall, Some(&tokens[macro_name(tokens, keyword)?])),
    };
    let after_macro = |input: usize| input + 1 + usize::from(tokens.is(input + 1, ";"));
    let end = match form {
        Form::Foreign => keyword + 1,
        Form::MacroRules => after_macro(keyword + 3),
        Form::MacroCall => after_macro(macro_name(tokens, keyword)? + 2),
        Form::Const | Form::Static | Form::TypeAlias | Form::Use | Form::ExternCrate => {
            keyword + tokens[keyword..].iter().position(|token| token.is(";"))? + 1
        }
        Form::Fn | Form::Struct | Form::Enum | Form::Trait | Form::Impl | Form::Mod => {
            body_end(tokens, keyword)?
        }
    };
    Some(Outline {
        form,
        name: name.map_or("", Token::text),
        visibility,
        keyword,
        end,
    })
}

fn is_qualifier(tokens: &[Token], at: usize) -> bool {
    let Some((token, next)) = tokens.get(at).zip(tokens.get(at + 1)) else {
        return false;
    };
    match token.kind {
        Kind::Keyword("unsafe" | "async" | "const") | Kind::Ident("safe" | "default" | "auto") => {
            next.is_any(&[
                "fn", "unsafe", "async", "extern", "impl", "trait", "static", "mod",
            ])
        }
        Kind::Keyword("extern") => !next.is("crate"),
        Kind::Literal(_) | Kind::Group(Delimiter::Fragment(_), _) => {
            tokens.is(at.wrapping_sub(1), "extern")
        }
        _ => false,
    }
}

/// The index of the last segment of the macro call whose path starts at `at`.
pub fn macro_name(tokens: &[Token], at: usize) -> Option<usize> {
    let mut last = at + usize::from(tokens.is(at, "::"));
    while tokens.get(last)?.is_segment() && tokens.is(last + 1, "::") {
        last += 2;
    }
    tokens.macro_call(last).map(|_| last)
}

fn body_end(tokens: &[Token], mut from: usize) -> Option<usize> {
    let ends = |token: &Token| {
        token.is(";")
            || matches!(
                token.kind,
                Kind::Group(Delimiter::Brace | Delimiter::Fragment(Fragment::Block), _)
            )
    };
    loop {
        let last = tokens.find_outside_angles(from, ends)?;
        from = last + 1;
        if !tokens.is_macro_input(last) {
            return Some(from);
        }
    }
}

/// Whether the `impl` at `at` may start an item, and is not surely an `impl Trait` type.
pub fn is_impl_item(tokens: &[Token], at: usize) -> bool {
    let at = at - usize::from(tokens.is(at.wrapping_sub(1), "unsafe"));
    let has_body = || {
        tokens[at..]
            .iter()
            .any(|token| token.inside(Delimiter::Brace).is_some())
    };
    let ends_statement = |before: &Token| before.is(";") || before.contents().is_some();
    tokens[..at].last().is_none_or(ends_statement) && has_body()
}

/// The parts of `impl<GENERICS> TRAIT for TYPE where ...`.
#[derive(Debug)]
pub struct ImplHeader<'a> {
    pub generics: &'a [Token],
    pub trait_path: Option<&'a [Token]>,
    pub self_type: &'a [Token],
}

/// Splits the tokens between `impl` and the body.
pub fn impl_header(tokens: &[Token]) -> ImplHeader<'_> {
    let start = if tokens.is(0, "<") {
        tokens.after_angles(0)
    } else {
        0
    };
    let end = tokens
        .find_outside_angles(start, |token| token.is("where"))
        .unwrap_or(tokens.len());
    let (generics, rest) = tokens[..end].split_at(start);
    // `for<` may belong to a type, as in `impl dyn A + for<'a> B<'a>`.
    let split = match rest.find_outside_angles(1, |token| token.is("for")) {
        Some(at) if rest.is(at + 1, "<") => {
            let start = usize::from(rest.is(0, "!"));
            let first = extent(Syntax::Type, &rest[start..]);
            first.map_or(Some(at), |length| {
                Some(start + length).filter(|&end| rest.is(end, "for"))
            })
        }
        plain => plain,
    };
    ImplHeader {
        generics,
        trait_path: split.map(|at| &rest[..at]),
        self_type: &rest[split.map_or(0, |at| at + 1)..],
    }
}

/// The names of the parameters in `<...>`.
pub fn generic_names(generics: &[Token]) -> Vec<Symbol> {
    let mut depth = 0;
    let mut names = Vec::new();
    for (at, token) in generics.iter().enumerate() {
        if depth == 1 && generics.is_any(at - 1, &["<", ",", "const"]) {
            names.extend(token.ident());
        }
        depth += token.angles();
    }
    names
}

/// The parameters of the function whose tokens these are.
pub fn parameters(function: &[Token]) -> Option<&[Token]> {
    let keyword = function.iter().position(|token| token.is("fn"))?;
    let at =
        function.find_outside_angles(keyword, |token| token.inside(Delimiter::Paren).is_some())?;
    function[at].contents().map(|tokens| &tokens[..])
}

/// The visibility of each field of a tuple struct, but for those that a `cfg` may remove.
pub fn tuple_visibilities(item: &[Token]) -> Vec<&[Token]> {
    let name = item
        .iter()
        .position(|token| token.is("struct"))
        .map_or(0, |keyword| keyword + 1);
    let list = if item.is(name + 1, "<") {
        item.after_angles(name + 1)
    } else {
        name + 1
    };
    let mut fields = item
        .inside(list, Delimiter::Paren)
        .map_or(&[][..], |fields| fields);
    let mut visibilities = Vec::new();
    while !fields.is_empty() {
        let start = attributes_end(fields, 0);
        if !fields[..start].any_nested(&|token| token.text().starts_with("cfg")) {
            visibilities.push(&fields[start..visibility_end(fields, start)]);
        }
        let comma = fields.find_outside_angles(start, |token| token.is(","));
        fields = comma.map_or(&[], |comma| &fields[comma + 1..]);
    }
    visibilities
}

pub fn takes_self(function: &[Token]) -> bool {
    parameters(function).is_some_and(|list| {
        let mut first = list
            .iter()
            .enumerate()
            .take_while(|(_, token)| !token.is_any(&[",", ":"]));
        first.any(|(at, token)| token.is("self") && !list.is(at + 1, "::"))
    })
}

/// The header of the impl whose tokens, up to its body, these are.
pub fn header_of(item: &[Token]) -> ImplHeader<'_> {
    impl_header(
        &item[item
            .iter()
            .position(|token| token.is("impl"))
            .map_or(0, |at| at + 1)..],
    )
}

impl ImplHeader<'_> {
    /// The last segment of the trait's path.
    pub fn trait_name(&self) -> Option<Symbol> {
        let path = self
            .trait_path?
            .iter()
            .take_while(|token| token.is_segment() || token.is("::"));
        path.filter_map(Token::ident).last()
    }
}

#[cfg(test)]
mod tests {
    use super::impl_header;
    use crate::bundle::syntax::{lex, plain_text};
    use crate::support::Edition;

    #[test]
    fn only_the_for_after_a_trait_parts_an_impl_header() {
        for (header, self_type) in [
            ("<T> A<T> for B where T: for<'a> C<'a>", "B"),
            ("A for <B as C>::D", "<B as C>::D"),
            ("A for for<'a> fn(&'a B)", "for<'a> fn(&'a B)"),
            ("dyn for<'a> A<'a>", "dyn for<'a> A<'a>"),
            ("dyn A + for<'a> B<'a>", "dyn A + for<'a> B<'a>"),
        ] {
            let tokens = lex(header, 0, Edition::E2021).unwrap();
            assert_eq!(plain_text(impl_header(&tokens).self_type), self_type);
        }
    }
}
