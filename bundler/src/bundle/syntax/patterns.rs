//! Asks syn which names a pattern binds.

use proc_macro2::{Group, TokenStream};
use quote::{TokenStreamExt, format_ident};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};

use super::grammar::append_skeleton;
use super::{Delimiter, Fragment, Kind, Look, Token};

/// The names that a list of patterns binds, each of which may have a type. None of them if the
/// tokens are no such list, and none of a pattern that an attribute may remove.
pub fn bound_names(list: &[Token]) -> Vec<&Token> {
    if let [name] = &list[usize::from(list.is(0, "mut"))..]
        && name.ident().is_some()
    {
        return vec![name];
    }
    let mut names = Vec::new();
    let stream = numbered(list, &mut names);
    let mut bound = Bound(Vec::new());
    let read = |input: ParseStream<'_>| {
        while !input.is_empty() {
            let attributes = input.call(syn::Attribute::parse_outer)?;
            if input.fork().parse::<syn::Receiver>().is_ok() {
                input.parse::<syn::Receiver>()?;
            } else {
                let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
                if attributes.is_empty() {
                    bound.visit_pat(&pattern);
                }
                if input.parse::<Option<syn::Token![:]>>()?.is_some() {
                    input.parse::<syn::Type>()?;
                }
            }
            if !input.is_empty() {
                input.parse::<syn::Token![,]>()?;
            }
        }
        Ok(())
    };
    match read.parse2(stream) {
        Ok(()) => bound.0.into_iter().map(|number| names[number]).collect(),
        Err(_) => Vec::new(),
    }
}

/// `tokens` with each name spelled as its number in `names`, which leads back to its context.
fn numbered<'t>(tokens: &'t [Token], names: &mut Vec<&'t Token>) -> TokenStream {
    use proc_macro2::Delimiter::{Brace, Bracket, Parenthesis};

    let mut stream = TokenStream::new();
    for token in tokens {
        let (delimiter, inner) = match &token.kind {
            Kind::Group(Delimiter::Brace, inner) => (Brace, inner),
            Kind::Group(Delimiter::Bracket, inner) => (Bracket, inner),
            Kind::Group(
                Delimiter::Paren | Delimiter::Fragment(Fragment::Pat | Fragment::PatParam),
                inner,
            ) => (Parenthesis, inner),
            Kind::Ident(_) => {
                stream.append(format_ident!("n{}", names.len()));
                names.push(token);
                continue;
            }
            _ => {
                append_skeleton(&mut stream, token);
                continue;
            }
        };
        stream.append(Group::new(delimiter, numbered(inner, names)));
    }
    stream
}

struct Bound(Vec<usize>);

impl Visit<'_> for Bound {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let name = pattern.ident.to_string();
        self.0.extend(
            name.strip_prefix('n')
                .and_then(|number| number.parse::<usize>().ok()),
        );
        visit::visit_pat_ident(self, pattern);
    }

    /// What a constant in a pattern binds is its own.
    fn visit_expr(&mut self, _: &syn::Expr) {}
}

#[cfg(test)]
mod tests {
    use super::bound_names;
    use crate::bundle::syntax::lex;
    use crate::support::Edition;

    #[test]
    fn finds_the_variables_and_no_other_name() {
        for (list, expected) in [
            (
                "&'a mut self, a: Map<k, v>, (b, mut c): (t, [u; n])",
                "a b c",
            ),
            (
                "P { field: a, ref b, .. } | m::Q(a, [b @ .., _])",
                "a b a b",
            ),
            (
                "low..=high, name!(x), #[cfg(unix)] gone: u8, f: impl Fn(t) -> u",
                "f",
            ),
            ("call(a) + b", ""),
        ] {
            let tokens = lex(list, 0, Edition::E2021).unwrap();
            let names: Vec<_> = bound_names(&tokens)
                .iter()
                .map(|name| name.text())
                .collect();
            assert_eq!(names.join(" "), expected, "{list}");
        }
    }
}
