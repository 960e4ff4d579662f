//! Keeps variables and labels apart when an expansion is printed as plain code.

use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

use crate::bundle::syntax::{
    Delimiter, Kind, Look, Span, Symbol, Token, format_captures, format_text, generated, intern,
    plain_text,
};

/// A name as hygiene sees it: its spelling and the expansion that wrote it.
type Name = (Symbol, u32);

/// Renames the variables and labels of an item that only hygiene tells apart from another name.
/// `None` if there are none.
pub fn separate_contexts(item: &[Token]) -> Option<Vec<Token>> {
    let mut names = Vec::new();
    rename(item, Inside::Code, &mut |name| {
        names.push(name);
        None
    });
    // A capitalised name in any other pattern is a constant or a variant.
    let mut declared = FxHashSet::default();
    add_declared(item, &mut declared);
    names.retain(|(name, _)| !name.starts_with(char::is_uppercase) || declared.contains(*name));
    let mut contexts: FxHashMap<Symbol, Vec<u32>> = FxHashMap::default();
    for &(spelling, context) in &names {
        let known = contexts.entry(spelling).or_default();
        if !known.contains(&context) {
            known.push(context);
            known.sort_unstable();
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
    let bound = bound_names(&rename(item, Inside::Code, &mut |name| {
        fresh.get(&name).copied()
    }));
    fresh.retain(|_, new| bound.contains(*new));
    // Where every namesake is a variable, the outermost keeps its name.
    for (&spelling, clashing) in &contexts {
        if clashing
            .iter()
            .all(|&context| fresh.contains_key(&(spelling, context)))
        {
            fresh.remove(&(spelling, clashing[0]));
        }
    }
    (!fresh.is_empty()).then(|| rename(item, Inside::Code, &mut |name| fresh.get(&name).copied()))
}

/// Moves the names of context `from` that `statements` do not bind to context `to`, and lists them.
pub fn free_names_to(statements: &[Token], from: u32, to: u32) -> (Vec<Token>, Vec<Symbol>) {
    fn moved(tokens: &[Token], new_context: &mut impl FnMut(&Token) -> u32) -> Vec<Token> {
        let one = |token: &Token| match token.contents() {
            Some(inner) => token.with_contents(moved(inner, new_context)),
            None => Token {
                span: Span {
                    context: new_context(token),
                    ..token.span
                },
                ..token.clone()
            },
        };
        tokens.iter().map(one).collect()
    }
    let marked = rename(statements, Inside::Code, &mut |(name, context)| {
        (context == from).then(|| intern(&format!("{name}__own")))
    });
    let bound = bound_names(
        &[
            generated(quote!(fn f())),
            vec![Token::delimited(Delimiter::Brace, marked)],
        ]
        .concat(),
    );
    let mut free = Vec::new();
    let tokens = moved(statements, &mut |token| {
        let is_free =
            token.span.context == from && !bound.contains(&format!("{}__own", token.text()));
        free.extend(token.ident().filter(|_| is_free));
        if is_free { to } else { token.span.context }
    });
    (tokens, free)
}

fn bound_names(item: &[Token]) -> FxHashSet<String> {
    struct Bindings(FxHashSet<String>);
    impl Visit<'_> for Bindings {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.0.extend(
                Some(pattern.ident.to_string())
                    .filter(|name| !name.starts_with(char::is_uppercase)),
            );
            visit::visit_pat_ident(self, pattern);
        }
        fn visit_macro(&mut self, call: &syn::Macro) {
            if let Ok(arguments) =
                call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated)
            {
                arguments
                    .iter()
                    .for_each(|argument| self.visit_expr(argument));
            } else if let Ok(statements) = call.parse_body_with(syn::Block::parse_within) {
                statements
                    .iter()
                    .for_each(|statement| self.visit_stmt(statement));
            }
        }
        fn visit_label(&mut self, label: &syn::Label) {
            self.0.insert(label.name.to_string());
        }
    }
    let mut bindings = Bindings(FxHashSet::default());
    if let Ok(item) = syn::parse_str::<syn::Item>(&plain_text(item)) {
        bindings.visit_item(&item);
    }
    // Not every macro's input is an expression.
    add_declared(item, &mut bindings.0);
    bindings.0
}

/// Adds the names that stand alone after `let` or `for`.
fn add_declared(tokens: &[Token], found: &mut FxHashSet<String>) {
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1 + usize::from(tokens.is(at.wrapping_sub(1), "mut")));
        let is_declared = tokens.is_any(before, &["let", "for"])
            && tokens.is_any(at + 1, &["=", ":", ";", "in"])
            && !tokens.is_any(before.wrapping_sub(1), &["if", "while", "&&"]);
        found.extend(token.ident().filter(|_| is_declared).map(String::from));
        token
            .contents()
            .iter()
            .for_each(|inner| add_declared(inner, found));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    Code,
    /// The braces of a struct's pattern or literal.
    Fields,
    /// A macro's input, where a string may capture variables.
    Arguments,
    /// The rules of a macro.
    Rules,
}

/// Offers `new_name` everything that may be a variable or a label.
fn rename(
    tokens: &[Token],
    inside: Inside,
    new_name: &mut impl FnMut(Name) -> Option<Symbol>,
) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        let before = at.wrapping_sub(1);
        let context = token.span.context;
        let starts_field =
            inside == Inside::Fields && (at == 0 || tokens.is_any(before, &[",", "ref", "mut"]));
        let kind = match &token.kind {
            Kind::Group(..)
                if tokens
                    .macro_call(at.wrapping_sub(2))
                    .is_some_and(|(name, _)| name == "stringify") =>
            {
                None
            }
            // What a rule matches is spelled by its callers.
            Kind::Group(..) if inside == Inside::Rules && tokens.is(at + 1, "=>") => None,
            Kind::Group(delimiter, inner) => {
                let inside = match delimiter {
                    _ if tokens.macro_rules(at.wrapping_sub(3)).is_some() => Inside::Rules,
                    _ if tokens.is_macro_input(at) => Inside::Arguments,
                    Delimiter::Brace if holds_fields(tokens, at) => Inside::Fields,
                    _ => Inside::Code,
                };
                Some(Kind::Group(
                    *delimiter,
                    rename(inner, inside, new_name).into(),
                ))
            }
            Kind::Lifetime(label)
                if tokens.is_any(before, &["break", "continue"]) || is_label(tokens, at) =>
            {
                new_name((label, context)).map(Kind::Lifetime)
            }
            Kind::Literal(text)
                if inside == Inside::Arguments
                    && tokens[..at].iter().all(
                        |token| !matches!(token.kind, Kind::Literal(text) if text.ends_with('"')),
                    ) =>
            {
                let text = format_text(text);
                let mut renamed = text.to_string();
                for (offset, name) in format_captures(text).into_iter().rev() {
                    if let Some(new) = new_name((intern(name), context)) {
                        renamed.replace_range(offset..offset + name.len(), new);
                    }
                }
                (renamed != text).then(|| Kind::Literal(intern(&renamed)))
            }
            Kind::Ident(name) => {
                let is_other = tokens.is_any(before, &[".", "::", "fn", "@", "$"])
                    || tokens.macro_rules(at.wrapping_sub(2)).is_some()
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

/// Whether the braces at `at` belong to a struct's pattern or literal, which no condition can hold.
fn holds_fields(tokens: &[Token], at: usize) -> bool {
    let follows_type = tokens
        .get(at.wrapping_sub(1))
        .is_some_and(|name| name.text().starts_with(char::is_uppercase));
    let mut statement = tokens[..at].iter().rev().take_while(|token| {
        !token.is_any(&[";", "=>"]) && token.inside(Delimiter::Brace).is_none()
    });
    let starts_block =
        statement.any(|token| token.is_any(&["if", "while", "match", "in", "->", "where", "impl"]));
    follows_type && (!starts_block || tokens.is_any(at + 1, &["=", "|"]))
}

fn is_label(tokens: &[Token], at: usize) -> bool {
    tokens.is(at + 1, ":")
        && (tokens.is_any(at + 2, &["loop", "while", "for"])
            || tokens.inside(at + 2, Delimiter::Brace).is_some())
}
