//! Where each kind of macro fragment may start, and where it ends.

use crate::bundle::syntax::outline::{self, visibility_end};
use crate::bundle::syntax::{Delimiter, Fragment, Kind, Look, Syntax, Token, extent};
use crate::support::Edition;

/// The fragment that a specifier means in the edition it was written in.
pub fn named(specifier: &str, edition: Option<Edition>) -> Option<Fragment> {
    let before = |limit| edition.is_some_and(|edition| edition < limit);
    Some(match specifier {
        "block" => Fragment::Block,
        "expr" if before(Edition::E2024) => Fragment::Expr2021,
        "expr" => Fragment::Expr,
        "expr_2021" => Fragment::Expr2021,
        "ident" => Fragment::Ident,
        "item" => Fragment::Item,
        "lifetime" => Fragment::Lifetime,
        "literal" => Fragment::Literal,
        "meta" => Fragment::Meta,
        "pat" if before(Edition::E2021) => Fragment::PatParam,
        "pat" => Fragment::Pat,
        "pat_param" => Fragment::PatParam,
        "path" => Fragment::Path,
        "stmt" => Fragment::Stmt,
        "tt" => Fragment::Tt,
        "ty" => Fragment::Ty,
        "vis" => Fragment::Vis,
        _ => return None,
    })
}

/// The first edition in which the specifier of `fragment` takes all of `taken`.
pub fn since(fragment: Fragment, taken: &[Token]) -> Edition {
    match fragment {
        Fragment::Expr if taken.is_any(0, &["_", "const"]) => Edition::E2024,
        Fragment::Pat if taken.iter().any(|token| token.is("|")) => Edition::E2021,
        _ => Edition::E2015,
    }
}

/// Whether rustc would commit to parsing `fragment` on seeing `token`.
pub fn may_start(fragment: Fragment, token: Option<&Token>) -> bool {
    let Some(token) = token else { return false };
    if let Kind::Group(Delimiter::Fragment(held), inner) = &token.kind {
        return accepts(fragment, *held, inner);
    }
    let is_word = matches!(
        token.kind,
        Kind::Ident(_) | Kind::Keyword(_) | Kind::Root(..)
    );
    let is_literal = matches!(token.kind, Kind::Literal(_)) || token.is_any(&["true", "false"]);
    let is_lifetime = matches!(token.kind, Kind::Lifetime(_));
    let is_round_or_square = matches!(
        token.kind,
        Kind::Group(Delimiter::Paren | Delimiter::Bracket, _)
    );
    let starts_path = token.is_segment() || token.is_any(&["::", "<", "<<"]);
    let starts_type = starts_path
        || is_round_or_square
        || is_lifetime
        || token.is_any(&[
            "!", "*", "&", "&&", "?", "_", "for", "impl", "fn", "unsafe", "extern", "typeof", "dyn",
        ]);
    match fragment {
        Fragment::Tt | Fragment::Item | Fragment::Stmt => true,
        Fragment::Block => token.inside(Delimiter::Brace).is_some(),
        Fragment::Ident => is_word && !token.is("_"),
        Fragment::Lifetime => is_lifetime,
        Fragment::Literal => is_literal || token.is("-"),
        Fragment::Meta | Fragment::Path => is_word || token.is("::"),
        Fragment::Ty => starts_type,
        Fragment::Vis => is_word || starts_type || token.is(","),
        Fragment::Pat | Fragment::PatParam => {
            is_word
                || is_literal
                || starts_path
                || is_round_or_square
                || token.is_any(&["&", "&&", "-", "..", "...", "..="])
                || (fragment == Fragment::Pat && token.is("|"))
        }
        Fragment::Expr | Fragment::Expr2021 => {
            starts_path
                || is_literal
                || is_lifetime
                || token.contents().is_some()
                || token.is_any(&["!", "-", "*", "|", "||", "&", "&&", "..", "...", "..=", "#"])
                || token.is_any(&[
                    "async", "box", "break", "continue", "do", "for", "if", "loop", "match",
                    "move", "return", "static", "try", "unsafe", "while", "yield",
                ])
                || (fragment == Fragment::Expr && token.is_any(&["_", "const"]))
        }
    }
}

/// Whether `fragment` may start with one that another macro matched as `held`.
fn accepts(fragment: Fragment, held: Fragment, inner: &[Token]) -> bool {
    use Fragment::*;
    let is_expr = matches!(held, Expr | Expr2021 | Literal);
    match fragment {
        Tt | Item | Stmt | Vis => true,
        Ident | Lifetime => false,
        Block => is_expr || matches!(held, Block | Stmt),
        Expr | Expr2021 => is_expr || matches!(held, Block | Path),
        Literal => {
            is_expr
                && may_start(Literal, inner.first())
                && length(Literal, inner) == Some(inner.len())
        }
        Meta | Path => !matches!(held, Item | Block | Vis),
        Pat | PatParam => is_expr || matches!(held, Meta | Pat | PatParam | Path | Ty),
        Ty => matches!(held, Ty | Path),
    }
}

/// How many tokens the fragment at the start of `input` takes.
pub fn length(fragment: Fragment, input: &[Token]) -> Option<usize> {
    let is_alone = input.len() == 1 || input.is_any(1, &[",", ";", "=>"]);
    let holds = |held| input.inside(0, Delimiter::Fragment(held)).is_some();
    match fragment {
        Fragment::Tt | Fragment::Ident | Fragment::Lifetime | Fragment::Block => Some(1),
        Fragment::Literal if input.is(0, "-") => {
            let is_signed = input.get(1..2)?.any_nested(&|token| token.is("-"));
            (may_start(fragment, input.get(1)) && !is_signed).then_some(2)
        }
        Fragment::Literal => Some(1),
        Fragment::Vis if holds(Fragment::Vis) => Some(1),
        Fragment::Vis => Some(visibility_end(input, 0)),
        Fragment::Item => outline::item_end(input, 0),
        _ if is_alone && !input[0].is_any(&["|", ";", ","]) => Some(1),
        Fragment::Expr | Fragment::Expr2021 => extent(Syntax::Expr, input),
        Fragment::Pat => extent(Syntax::Pat, input),
        Fragment::PatParam => extent(Syntax::PatParam, input),
        Fragment::Path => extent(Syntax::Path, input),
        Fragment::Ty => extent(Syntax::Type, input),
        Fragment::Meta => meta_length(input),
        Fragment::Stmt if holds(Fragment::Stmt) || holds(Fragment::Item) => Some(1),
        Fragment::Stmt => statement_length(input),
    }
}

fn meta_length(input: &[Token]) -> Option<usize> {
    let mut end = usize::from(input.is(0, "::")) + 1;
    while input.is(end, "::") {
        end += 2;
    }
    if input.is(end, "=") {
        return Some(
            end + 1
                + length(
                    Fragment::Expr,
                    input.get(end + 1..).filter(|rest| !rest.is_empty())?,
                )?,
        );
    }
    let has_arguments = matches!(
        input.get(end),
        Some(Token {
            kind: Kind::Group(Delimiter::Paren | Delimiter::Bracket | Delimiter::Brace, _),
            ..
        })
    );
    Some(end + usize::from(has_arguments)).filter(|&end| end <= input.len())
}

/// A statement, without the semicolon that an expression or a `let` ends in.
fn statement_length(input: &[Token]) -> Option<usize> {
    if let Some(item) = outline::item(input, 0).filter(|item| item.form != outline::Form::MacroCall)
    {
        return Some(item.end);
    }
    if !input.is(0, "let") {
        return extent(Syntax::Stmt, input)
            .map(|length| length - usize::from(input.is(length - 1, ";")))
            .or_else(|| extent(Syntax::Expr, input));
    }
    let mut end = 1 + extent(Syntax::Pat, &input[1..])?;
    for (introducer, syntax) in [
        (":", Syntax::Type),
        ("=", Syntax::Expr),
        ("else", Syntax::Expr),
    ] {
        if input.is(end, introducer) {
            end += 1 + extent(syntax, &input[end + 1..])?;
        }
    }
    Some(end)
}
