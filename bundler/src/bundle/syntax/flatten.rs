//! Replaces the invisible brackets around macro fragments by what they mean in plain code.

use super::{Delimiter, Fragment, Gap, Kind, Look, Token, starts_statement};

/// Makes fragments visible. Those in a macro's input stay unless `into_macros`, since a fragment
/// that is passed on matches only as a whole.
pub fn flatten(tokens: &[Token], into_macros: bool) -> Vec<Token> {
    let mut flat: Vec<Token> = Vec::with_capacity(tokens.len());
    for (at, token) in tokens.iter().enumerate() {
        match &token.kind {
            Kind::Group(Delimiter::Fragment(fragment), inner) => {
                let inner = flatten(inner, into_macros);
                let mut visible = spell(*fragment, inner, flat.last(), tokens.get(at + 1));
                if let Some(first) = visible.first_mut() {
                    first.gap = token.gap;
                }
                flat.extend(visible);
            }
            Kind::Group(_, inner) if into_macros || !tokens.is_macro_input(at) => {
                flat.push(token.with_contents(flatten(inner, into_macros)));
            }
            _ => flat.push(token.clone()),
        }
    }
    flat
}

pub fn has_fragments(tokens: &[Token]) -> bool {
    tokens.any_nested(&|token| matches!(token.kind, Kind::Group(Delimiter::Fragment(_), _)))
}

fn spell(
    fragment: Fragment,
    mut inner: Vec<Token>,
    before: Option<&Token>,
    after: Option<&Token>,
) -> Vec<Token> {
    let before_is = |texts: &[&str]| before.is_some_and(|token| token.is_any(texts));
    let after_is = |texts: &[&str]| after.is_some_and(|token| token.is_any(texts));
    let is_called = after.is_some_and(|token| token.inside(Delimiter::Paren).is_some());
    let has = |inner: &[Token], text: &str| inner.iter().any(|token| token.is(text));
    let needs_parentheses = match fragment {
        Fragment::Expr | Fragment::Expr2021 | Fragment::Literal => {
            let stands_alone = (before.is_none() || before_is(&[",", ";", "=", "=>", ":"]))
                && (after.is_none() || after_is(&[",", ";"]))
                && !goes_on_after_block(&inner);
            let is_statement = is_block_like(&inner)
                && !goes_on_after_block(&inner)
                && before.is_none_or(|token| token.is(";") || token.contents().is_some())
                && after.is_none_or(|token| {
                    token.is("#") || !(matches!(token.kind, Kind::Punct(_)) || token.is("as"))
                });
            let is_negative_literal =
                inner.len() == 2 && inner[0].is("-") && matches!(inner[1].kind, Kind::Literal(_));
            if is_negative_literal {
                after_is(&["."])
            } else {
                let binds_tightly = is_postfix_chain(&inner) && !(is_called && has(&inner, "."));
                !(stands_alone || is_statement || binds_tightly)
            }
        }
        Fragment::Pat | Fragment::PatParam => {
            has(&inner, "|") || (before_is(&["&", "@"]) && inner.len() > 1)
        }
        Fragment::Ty if before_is(&["as"]) && after_is(&["<", "<<"]) => true,
        Fragment::Ty => {
            has(&inner, "+")
                && (before_is(&["&", "mut", "const", "as"])
                    || before.is_some_and(|token| matches!(token.kind, Kind::Lifetime(_))))
        }
        _ => false,
    };
    if needs_parentheses {
        if let Some(first) = inner.first_mut() {
            first.gap = Gap::None;
        }
        return vec![Token::delimited(Delimiter::Paren, inner)];
    }
    match fragment {
        Fragment::Stmt
            if !after_is(&[";"])
                && (inner.is(0, "let")
                    || (after.is_some() && !starts_statement(&inner, inner.len()))) =>
        {
            inner.push(Token::punct(";"))
        }
        // In an expression, a path's generic arguments need `::` before them.
        Fragment::Path | Fragment::Ty
            if (fragment == Fragment::Path && !before_is(&["impl", "for", "dyn", ":", "+"]))
                || after_is(&["::"])
                || is_called
                || (after.is_some_and(|token| token.inside(Delimiter::Brace).is_some())
                    && !before_is(&["for", "impl", "->", ">", ":", "+"])) =>
        {
            if let Some(open) = inner.iter().position(|token| token.is("<"))
                && inner.ident(open.wrapping_sub(1)).is_some()
            {
                inner.insert(open, Token::punct("::"));
            }
        }
        _ => {}
    }
    inner
}

fn is_block_like(tokens: &[Token]) -> bool {
    tokens.inside(0, Delimiter::Brace).is_some()
        || tokens.is_any(
            0,
            &["if", "match", "loop", "while", "for", "unsafe", "const"],
        )
}

/// At the start of a statement, `if a { b } else { c } - 1` would be two statements.
fn goes_on_after_block(tokens: &[Token]) -> bool {
    is_block_like(tokens)
        && (1..tokens.len()).any(|at| starts_statement(tokens, at) && !tokens.is(at, "else"))
}

/// Whether an expression binds at least as tightly as a method call wherever it stands.
fn is_postfix_chain(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .enumerate()
        .all(|(at, token)| match token.kind {
            Kind::Group(delimiter, _) => delimiter != Delimiter::Brace,
            Kind::Literal(text) => !text.ends_with('.'),
            Kind::Punct("!") => at > 0,
            _ => token.is_segment() || token.is_any(&["::", ".", "?", "true", "false"]),
        })
}
