//! Keeps variables and labels apart when an expansion is printed as plain code.

use rustc_hash::{FxHashMap, FxHashSet};
use syn::visit::{self, Visit};

use crate::bundle::render::plain_text;
use crate::bundle::tokens::{Delimiter, Kind, Look, Symbol, Token, format_captures, intern};

/// A name as hygiene sees it: its spelling and the expansion that wrote it.
type Name = (Symbol, u32);

/// Renames the variables and labels of an item that only hygiene tells apart from another name.
/// `None` if there are none.
pub fn separate_contexts(item: &[Token]) -> Option<Vec<Token>> {
    let mut names = Vec::new();
    rename(item, false, &mut |name| {
        names.push(name);
        None
    });
    let mut contexts: FxHashMap<Symbol, Vec<u32>> = FxHashMap::default();
    for &(spelling, context) in &names {
        let known = contexts.entry(spelling).or_default();
        if !known.contains(&context) {
            known.push(context);
        }
    }
    let mut fresh: FxHashMap<Name, Symbol> = FxHashMap::default();
    for (&spelling, clashing) in contexts.iter().filter(|(_, contexts)| contexts.len() > 1) {
        let candidates = (1..).map(|number| intern(&format!("{spelling}_{number}")));
        let unused =
            candidates.filter(|candidate| !item.any_nested(&|token| token.text() == *candidate));
        fresh.extend(
            clashing
                .iter()
                .map(|&context| (spelling, context))
                .zip(unused),
        );
    }
    if fresh.is_empty() {
        return None;
    }
    // Only what is bound here may change its name; the rest names an item.
    let bound = bound_names(&rename(item, false, &mut |name| fresh.get(&name).copied()));
    fresh.retain(|_, new| bound.contains(*new));
    // Where every namesake is a variable, the first can keep its name.
    for (&spelling, clashing) in &contexts {
        if clashing
            .iter()
            .all(|&context| fresh.contains_key(&(spelling, context)))
        {
            fresh.remove(&(spelling, clashing[0]));
        }
    }
    (!fresh.is_empty()).then(|| rename(item, false, &mut |name| fresh.get(&name).copied()))
}

fn bound_names(item: &[Token]) -> FxHashSet<String> {
    struct Bindings(FxHashSet<String>);
    impl Visit<'_> for Bindings {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.0.insert(pattern.ident.to_string());
            visit::visit_pat_ident(self, pattern);
        }
        fn visit_label(&mut self, label: &syn::Label) {
            self.0.insert(label.name.to_string());
        }
    }
    let mut bindings = Bindings(FxHashSet::default());
    if let Ok(item) = syn::parse_str::<syn::Item>(&plain_text(item)) {
        bindings.visit_item(&item);
    }
    bindings.0
}

/// Offers `new_name` everything that may be a variable or a label.
fn rename(
    tokens: &[Token],
    in_struct: bool,
    new_name: &mut impl FnMut(Name) -> Option<Symbol>,
) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        let context = token.span.context;
        let starts_field = in_struct && (at == 0 || tokens.is_any(before, &[",", "ref", "mut"]));
        let kind = match &token.kind {
            Kind::Group(delimiter, inner) => {
                let follows_type = tokens
                    .get(before)
                    .is_some_and(|name| name.text().starts_with(char::is_uppercase));
                let is_struct = *delimiter == Delimiter::Brace
                    && follows_type
                    && !inner.iter().any(|token| token.is(";"));
                Some(Kind::Group(
                    *delimiter,
                    rename(inner, is_struct, new_name).into(),
                ))
            }
            Kind::Lifetime(label)
                if tokens.is_any(before, &["break", "continue"]) || is_label(tokens, at) =>
            {
                new_name((label, context)).map(Kind::Lifetime)
            }
            Kind::Literal(text) if text.contains('{') => {
                let mut renamed = text.to_string();
                for (offset, name) in format_captures(text).into_iter().rev() {
                    if let Some(new) = new_name((intern(name), context)) {
                        renamed.replace_range(offset..offset + name.len(), new);
                    }
                }
                Some(Kind::Literal(intern(&renamed)))
            }
            Kind::Ident(name) if !name.starts_with(char::is_uppercase) => {
                let is_other = tokens.is_any(before, &[".", "::", "fn"])
                    || tokens.is_any(at + 1, &["::", "!"])
                    || (starts_field
                        && tokens.is(at + 1, ":")
                        && !tokens.is_any(before, &["ref", "mut"]));
                if is_other {
                    None
                } else {
                    new_name((name, context)).map(Kind::Ident)
                }
            }
            _ => None,
        };
        let is_shorthand = starts_field
            && (tokens.is(at + 1, ",") || (at + 1 == tokens.len() && !tokens.is(before, "mut")));
        if is_shorthand && matches!(kind, Some(Kind::Ident(_))) {
            let modifiers = output
                .iter()
                .rev()
                .take_while(|token: &&Token| token.is_any(&["ref", "mut"]))
                .count();
            let start = output.len() - modifiers;
            output.splice(start..start, [token.clone(), Token::punct(":")]);
        }
        output.push(kind.map_or_else(|| token.clone(), |kind| token.with_kind(kind)));
    }
    output
}

fn is_label(tokens: &[Token], at: usize) -> bool {
    tokens.is(at + 1, ":")
        && (tokens.is_any(at + 2, &["loop", "while", "for"])
            || tokens.inside(at + 2, Delimiter::Brace).is_some())
}
