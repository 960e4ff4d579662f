//! Replaces the invisible brackets around macro fragments by what they mean in plain code.

use super::grammar::{is_block_like, is_complete};
use super::outline::{attributes_end, macro_name};
use super::standard::is_code;
use super::tree::{Contents, Shape, Tree};
use super::{Delimiter, Fragment, Gap, Kind, Look, Syntax, Token, extent};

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

/// Likewise for the whole of what a rule writes out. At its end a call is a statement, so one that
/// was matched as an expression needs parentheses to stay one.
pub(super) fn flatten_expansion(mut tokens: Vec<Token>) -> Vec<Token> {
    if let Some(last) = tokens.last_mut()
        && let Kind::Group(Delimiter::Fragment(Fragment::Expr | Fragment::Expr2021), inner) =
            &last.kind
        && is_call(inner)
    {
        last.kind = Kind::Group(Delimiter::Paren, inner.clone());
    }
    flatten(&tokens, false)
}

/// Gives braces to a call that ends `statements`, so that it stays a statement at a block's end.
pub fn as_statement(statements: &mut [Token]) {
    let Some(input) = statements.len().checked_sub(1) else {
        return;
    };
    if !statements.is_macro_input(input) || is_code(statements, input) {
        return;
    }
    let tree = Tree::read(statements, Contents::Statements);
    if tree.tail().is_some_and(|tail| tail.shape() == Shape::Macro)
        && let Kind::Group(delimiter, _) = &mut statements[input].kind
    {
        *delimiter = Delimiter::Brace;
    }
}

fn is_call(tokens: &[Token]) -> bool {
    macro_name(tokens, 0).is_some_and(|name| name + 3 == tokens.len())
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
            !stays_whole(&inner, before, after)
        }
        Fragment::Block => before_is(&["..", "..="]),
        Fragment::Pat | Fragment::PatParam => {
            has(&inner, "|") || (before_is(&["&", "&&", "mut", "@"]) && inner.len() > 1)
        }
        Fragment::Ty if before_is(&["as"]) && after_is(&["<", "<<"]) => true,
        Fragment::Ty => {
            has(&inner, "+")
                && (before_is(&["&", "&&", "mut", "const", "as", "->"])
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
        Fragment::Stmt if after_is(&[";"]) || is_complete(&inner) => {}
        Fragment::Stmt if after.is_some() || inner.is(attributes_end(&inner, 0), "let") => {
            inner.push(Token::punct(";"))
        }
        Fragment::Stmt => as_statement(&mut inner),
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

/// Whether an expression is surely read as one between these two tokens. Parentheses are never
/// wrong, so any doubt is a no.
fn stays_whole(inner: &[Token], before: Option<&Token>, after: Option<&Token>) -> bool {
    let before_is = |texts: &[&str]| before.is_some_and(|token| token.is_any(texts));
    let after_is = |texts: &[&str]| after.is_some_and(|token| token.is_any(texts));
    let is_followed_by = |delimiter| after.is_some_and(|token| token.inside(delimiter).is_some());
    if let [minus, number] = inner
        && minus.is("-")
        && matches!(number.kind, Kind::Literal(_))
    {
        return !after_is(&[".", "?"])
            && !is_followed_by(Delimiter::Paren)
            && !is_followed_by(Delimiter::Bracket);
    }
    if is_postfix_chain(inner) {
        // `a.b` with arguments after it would be a method, and `a` before `=` may name an argument.
        let is_method = is_followed_by(Delimiter::Paren) && inner.iter().any(|token| token.is("."));
        let is_name = inner.len() == 1 && before_is(&[","]) && after_is(&["="]);
        return !(is_method || is_name);
    }
    let may_start_statement =
        before.is_none_or(|token| token.is_any(&[";", "=>"]) || token.contents().is_some());
    // There it ends a statement by itself, just as it did in its invisible brackets.
    if may_start_statement && is_block_like(inner) {
        return true;
    }
    let is_set_off = (before.is_none() || before_is(&[",", ";", "=", "=>", ":"]))
        && (after.is_none() || after_is(&[",", ";"]));
    // `format!` takes `name = value` for a named argument.
    let is_named = before_is(&[","]) && inner.is(1, "=");
    // As a statement, `if a { b } else { c } - 1` would be two, and `m! {}` would have no value.
    let is_cut_short = || {
        let statement = || [inner, &[Token::punct(";")]].concat();
        inner
            .iter()
            .any(|token| token.inside(Delimiter::Brace).is_some())
            && (is_call(inner) || extent(Syntax::Stmt, &statement()) != Some(inner.len() + 1))
    };
    is_set_off && !is_named && !(may_start_statement && is_cut_short())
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
