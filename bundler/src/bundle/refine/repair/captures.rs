//! Spells out the lifetimes that an `impl Trait` of edition 2024 captures without saying so.
//!
//! ```text
//! fn f(&self, a: &A) -> impl T
//! fn f<'__1>(&self, a: &'__1 A) -> impl __Captures<'_> + __Captures<'__1> + T
//! ```

use cargo_metadata::diagnostic::Diagnostic;
use quote::quote;

use super::Trial;
use crate::bundle::emit::{Node, Unit};
use crate::bundle::rustc::code;
use crate::bundle::syntax::outline;
use crate::bundle::syntax::standard::is_shown_as_text;
use crate::bundle::syntax::{
    Gap, Kind, Look, Span, Symbol, Token, generated, intern, starts_statement,
};

#[derive(Clone, Debug, Default)]
pub struct Captures {
    /// Each `impl` with a lifetime that it has to mention.
    bounds: Vec<(Span, Symbol)>,
    /// The `&` or `'_` of each anonymous lifetime that needs a name for that.
    named: Vec<(Span, Symbol)>,
}

impl Captures {
    /// Learns from an error about a hidden type that captures too much; returns whether it did.
    pub fn learn(&mut self, trial: &mut Trial<'_, '_>, error: &Diagnostic) -> bool {
        let located = trial.located;
        let labelled = || {
            let spans = error.spans.iter().filter(|_| code(error) == "E0700");
            spans.filter_map(|span| Some((span, span.label.as_deref()?)))
        };
        let Some((opaque, _)) = labelled().find(|(_, label)| label.starts_with("opaque type"))
        else {
            return false;
        };
        let place = located.span_at(opaque.byte_start as usize);
        if trial.expose(place) {
            return true;
        }
        let notes = error.children.iter().map(|note| note.message.as_str());
        let mut texts = labelled().map(|(_, label)| label).chain(notes);
        let written = texts.find_map(|text| text.rsplit_once("lifetime `")?.1.split('`').next());
        let anonymous = labelled()
            .find(|(_, label)| label.contains("anonymous lifetime"))
            .and_then(|(span, _)| {
                let start = span.byte_start as usize;
                let offset = anonymous_at(located.text.get(start..span.byte_end as usize)?)?;
                Some(located.span_at(start + offset))
            });
        let lifetime = match anonymous {
            Some(span) => self.name(span),
            None => intern(written.unwrap_or("'_")),
        };
        let bound = (place, lifetime);
        let is_new = !self.bounds.contains(&bound);
        self.bounds.extend(is_new.then_some(bound));
        is_new
    }

    fn name(&mut self, span: Span) -> Symbol {
        self.name_at(span).unwrap_or_else(|| {
            let name = intern(&format!("'__{}", self.named.len() + 1));
            self.named.push((span, name));
            name
        })
    }

    fn name_at(&self, span: Span) -> Option<Symbol> {
        let found = self.named.iter().find(|(own, _)| *own == span);
        found.map(|&(_, name)| name)
    }

    pub fn apply(&self, unit: &mut Unit) {
        if !self.bounds.is_empty() {
            unit.rewrite(|tokens| self.spelled(tokens));
            // A bound that only mentions a lifetime. Unlike `use<..>`, it works on every compiler.
            let bound = [
                quote!(
                    pub trait __Captures<'a> {}
                ),
                quote!(
                    impl<T: ?Sized> __Captures<'_> for T {}
                ),
            ];
            unit.solution
                .extend(bound.map(|item| Node::leaf(None, generated(item))));
        }
    }

    fn spelled(&self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            match (token.contents(), self.name_at(token.span)) {
                _ if is_shown_as_text(tokens, at) => output.push(token.clone()),
                (Some(inner), _) => output.push(token.with_contents(self.spelled(inner))),
                (None, Some(name)) => {
                    output.extend(token.is("&").then(|| token.clone()));
                    output.push(Token::new(Kind::Lifetime(name)).after(Gap::None));
                }
                (None, None) => output.push(token.clone()),
            }
            for (span, lifetime) in &self.bounds {
                if *span == token.span && token.is("impl") {
                    output.extend(generated(quote!(crate::__Captures<)));
                    output.push(Token::new(Kind::Lifetime(lifetime)).after(Gap::None));
                    output.extend([Token::punct(">"), Token::punct("+").after(Gap::Space)]);
                }
            }
        }
        for at in (0..output.len()).rev() {
            self.declare(&mut output, at);
        }
        output
    }

    /// Adds the new names in its inputs to the generics of the function or impl at `keyword`.
    fn declare(&self, tokens: &mut Vec<Token>, keyword: usize) {
        let Some((generics, inputs)) = generics_and_inputs(tokens, keyword) else {
            return;
        };
        let names: Vec<_> = (self.named.iter())
            .filter(|(_, name)| inputs.any_nested(&|token| token.text() == *name))
            .flat_map(|(_, name)| [Token::new(Kind::Lifetime(name)), Token::punct(",")])
            .collect();
        if !names.is_empty() {
            let (at, list) = if tokens.is(generics, "<") {
                (generics + 1, names)
            } else {
                (
                    generics,
                    [vec![Token::punct("<")], names, vec![Token::punct(">")]].concat(),
                )
            };
            tokens.splice(at..at, list);
        }
    }
}

/// Where a type's anonymous lifetime is. That of `&self` needs no name, since a result's `'_` means it.
fn anonymous_at(written: &str) -> Option<usize> {
    match written {
        "&self" | "&mut self" => None,
        _ if written.starts_with('&') && !written.starts_with("&'") => Some(0),
        _ => written.find("'_"),
    }
}

/// Where the generics of the function or impl at `keyword` go, and its parameters or its header.
fn generics_and_inputs(tokens: &[Token], keyword: usize) -> Option<(usize, &[Token])> {
    if tokens.is(keyword, "fn") {
        let name = keyword + 1 + usize::from(tokens.is(keyword + 1, "$"));
        tokens.ident(name)?;
        return Some((name + 1, outline::parameters(&tokens[keyword..])?));
    }
    let is_item =
        starts_statement(tokens, keyword) || tokens.attribute(keyword.wrapping_sub(2)).is_some();
    // The `impl Trait` that starts a tuple only looks like an item.
    if !tokens.is(keyword, "impl") || !is_item || tokens.ident(keyword + 3) == Some("__Captures") {
        return None;
    }
    // The head of a node ends before its body.
    let body = outline::item(tokens, keyword).map_or(tokens.len(), |item| item.end - 1);
    Some((keyword + 1, &tokens[keyword..body]))
}
