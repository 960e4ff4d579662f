//! Finds variables in the input of a macro that cannot be expanded, and in a macro's rules.

use quote::quote;
use syn::visit::Visit;

use super::{Walker, lone_name};
use crate::bundle::needs::hygiene::marks::mark_in;
use crate::bundle::needs::hygiene::scopes::Role;
use crate::bundle::needs::hygiene::{Meaning, is_member_or_path};
use crate::bundle::syntax::edition::lone_message;
use crate::bundle::syntax::standard;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Symbol, Syntax, Token, Tokens, extent, generated,
};
use crate::support::Edition;

/// Tokens that have no grammar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    /// The input of a macro from outside, which may declare any name that means nothing else.
    Input,
    /// A macro's rules, which may use the variables around them.
    Rules,
}

impl Walker<'_, '_> {
    /// Reads a macro of std as the code that it stands for; `None` for any other.
    pub fn standard(&mut self, name: &str, input: &[Token]) -> Option<()> {
        let code = match name {
            "stringify" | "cfg" | "offset_of" => return Some(()),
            "matches" => {
                let (value, rest) = input.split_at(extent(Syntax::Expr, input)?);
                let arm = rest.get(1..)?;
                let arm = arm.strip_suffix(&[Token::punct(",")]).unwrap_or(arm);
                let arm = [arm, &generated(quote!(=> ()))].concat();
                vec![
                    Token::keyword("match"),
                    Token::delimited(Delimiter::Paren, value),
                    Token::delimited(Delimiter::Brace, arm),
                ]
            }
            _ if standard::takes_code(name) => vec![Token::delimited(Delimiter::Bracket, input)],
            _ => return None,
        };
        match (&self.parse(&code)?[..], standard::format_string(name)) {
            ([syn::Stmt::Expr(syn::Expr::Array(list), _)], Some(string)) => {
                self.formatting(&Vec::from_iter(&list.elems), string)
            }
            (statements, _) => statements.iter().for_each(|each| self.visit_stmt(each)),
        }
        Some(())
    }

    /// The `input` of the macro `name` without a lone message, which before 2021 captures nothing.
    pub fn without_plain_text(&self, name: Option<&Token>, input: &Tokens) -> Tokens {
        let older = name.filter(|name| {
            self.sources
                .edition(name.span)
                .is_some_and(|own| own < Edition::E2021)
        });
        match older.and_then(|name| lone_message(name.text(), input)) {
            Some((
                before,
                [
                    Token {
                        kind: Kind::Literal(_),
                        ..
                    },
                ],
            )) => before.into(),
            _ => input.clone(),
        }
    }

    /// Reads the arguments of a macro that has its format string at the index `string`.
    fn formatting(&mut self, arguments: &[&syn::Expr], string: usize) {
        let mut named = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            match argument {
                syn::Expr::Assign(pair)
                    if index > string
                        && let Some(name) = lone_name(&pair.left) =>
                {
                    named.extend(mark_in(&name.to_string()).map(|mark| self.marks[mark].text()));
                    self.visit_expr(&pair.right);
                }
                _ => self.visit_expr(argument),
            }
        }
        if let Some(syn::Expr::Lit(literal)) = arguments.get(string)
            && let syn::Lit::Str(text) = &literal.lit
        {
            let captures = self.captures(&text.value()).into_iter();
            (captures.filter(|used| !named.contains(&used.name)))
                .for_each(|used| self.scopes.refer(used));
        }
    }

    /// Takes each name for a variable, unless it is known to be something else.
    pub fn unknown(&mut self, tokens: &[Token], kind: Unknown, holds_fields: bool) {
        for (at, token) in tokens.iter().enumerate() {
            let before = at.wrapping_sub(1);
            let starts_field =
                holds_fields && (at == 0 || tokens.is_any(before, &[",", "ref", "mut"]));
            let role = match starts_field && (at + 1 == tokens.len() || tokens.is(at + 1, ",")) {
                true => Role::Shorthand,
                false => Role::Plain,
            };
            let uses = match &token.kind {
                Kind::Group(_, inner) => {
                    // What a rule matches is spelled by its callers.
                    let is_matcher = kind == Unknown::Rules && tokens.is(at + 1, "=>");
                    let called = tokens.macro_call(at.wrapping_sub(2));
                    let is_text = tokens.attribute(before).is_some()
                        || called.is_some_and(|(name, _)| matches!(name, "stringify" | "cfg"));
                    if !is_matcher && !is_text {
                        self.unknown(inner, kind, self.holds_fields(tokens, at));
                    }
                    continue;
                }
                Kind::Literal(text) => self.captures(text),
                _ if is_member_or_path(tokens, at) => continue,
                _ if starts_field && tokens.is(at + 1, ":") => continue,
                _ => Vec::from_iter(self.used(token.text(), role)),
            };
            for used in uses {
                if self.scopes.is_variable(used) {
                    self.scopes.refer(used);
                } else if kind == Unknown::Input && self.may_declare(tokens, at, used.name) {
                    self.scopes.declare(used, self.scopes.depth(), true);
                } else if kind == Unknown::Input {
                    self.scopes.refer(used);
                }
            }
        }
    }

    fn may_declare(&self, tokens: &[Token], at: usize, name: Symbol) -> bool {
        let is_item =
            self.meanings.get(name) > Some(&Meaning::Unseen) || self.own_constants.contains(name);
        let is_word_or_call = tokens.ident(at + 1).is_some()
            || tokens.inside(at + 1, Delimiter::Paren).is_some()
            || tokens.is(at + 1, "<");
        let is_type = name.starts_with(char::is_uppercase) && name.len() > 1;
        match tokens[at].kind {
            Kind::Ident(_) if tokens.is_any(at + 1, &[":", "in"]) => true,
            Kind::Ident(_) => !(is_item || is_word_or_call || is_type),
            _ => false,
        }
    }

    /// Whether the braces at `at` belong to a struct's pattern or literal, which no condition can hold.
    fn holds_fields(&self, tokens: &[Token], at: usize) -> bool {
        let follows_type = (tokens.get(at.wrapping_sub(1)))
            .is_some_and(|name| self.original(name).starts_with(char::is_uppercase));
        let mut statement = tokens[..at].iter().rev().take_while(|token| {
            !token.is_any(&[";", "=>"]) && token.inside(Delimiter::Brace).is_none()
        });
        let opens_block =
            |token: &Token| token.is_any(&["if", "while", "match", "in", "->", "impl"]);
        follows_type
            && tokens.inside(at, Delimiter::Brace).is_some()
            && (tokens.is_any(at + 1, &["=", "|"]) || !statement.any(opens_block))
    }
}
