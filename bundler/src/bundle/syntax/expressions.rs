//! The shape of expressions among tokens: blocks, operands, closures, and where temporaries end.

use std::ops::Range;

use super::outline::{self, Form, body_of};
use super::{Delimiter, Kind, Look, Syntax, Token, extent, starts_statement};

/// Whether the operator at `at` has a left operand, unlike the `&` of a reference.
pub fn is_binary(tokens: &[Token], at: usize) -> bool {
    const OPERAND_ENDS: &[&str] = &[
        "?", ">", ">>", "self", "Self", "true", "false", "await", "_",
    ];
    tokens.get(at.wrapping_sub(1)).is_some_and(|token| {
        !matches!(
            token.kind,
            Kind::Punct(_) | Kind::Keyword(_) | Kind::Lifetime(_)
        ) || token.is_any(OPERAND_ENDS)
    })
}

/// What a pair of braces is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Braces {
    /// A block that is an expression by itself, perhaps after `unsafe` or a label.
    Block,
    /// The block of a function, a branch or a loop, which no temporary outlives in any edition.
    Body,
    Arms,
    /// Fields, items or a macro's input; and any token that is no pair of braces.
    Other,
}

/// What each token is, if it is a pair of braces.
pub fn braces(tokens: &[Token]) -> Vec<Braces> {
    let mut kinds = vec![Braces::Other; tokens.len()];
    let is_brace = |token: &Token| token.inside(Delimiter::Brace).is_some();
    for (at, token) in tokens.iter().enumerate() {
        let (index, kind) = match token.kind {
            Kind::Keyword("match") => (body_of(tokens, at), Braces::Arms),
            Kind::Keyword("if" | "while" | "for") => (body_of(tokens, at), Braces::Body),
            Kind::Keyword("else" | "loop" | "async" | "move" | "const") => {
                (Some(at + 1), Braces::Body)
            }
            Kind::Keyword("fn") | Kind::Punct("->") => {
                let ends = |end: &Token| is_brace(end) || end.is_any(&[";", "="]);
                (tokens.find_outside_angles(at + 1, ends), Braces::Body)
            }
            _ if kinds[at] == Braces::Other && may_precede_block(tokens, at) => {
                (Some(at), Braces::Block)
            }
            _ => continue,
        };
        if let Some(index) = index.filter(|&index| tokens.get(index).is_some_and(is_brace)) {
            kinds[index] = kind;
        }
    }
    // A `where` clause or a type may end in anything, so the token before these tells nothing.
    for body in (0..tokens.len()).filter_map(|at| body_of_members(tokens, at)) {
        kinds[body] = Braces::Other;
    }
    kinds
}

/// The end of the type, trait or impl whose keyword is at `at`.
fn body_of_members(tokens: &[Token], at: usize) -> Option<usize> {
    let is_keyword = match tokens[at].text() {
        "struct" | "enum" | "union" | "trait" => true,
        "impl" => outline::is_impl_item(tokens, at),
        _ => false,
    };
    let item = is_keyword.then(|| outline::item(tokens, at))??;
    Some(item.end - 1)
}

/// Whether braces at `at` would be a block, by the token before them.
fn may_precede_block(tokens: &[Token], at: usize) -> bool {
    tokens
        .get(at.wrapping_sub(1))
        .is_none_or(|before| match before.kind {
            Kind::Ident(_) | Kind::Literal(_) | Kind::Root(..) => false,
            _ => {
                !before.is_any(&["Self", "::", ">", ">>", "use", "extern"])
                    && !tokens.is_macro_input(at)
            }
        })
}

/// Where the block at `at` starts, with its `unsafe` or its label.
pub fn block_start(tokens: &[Token], at: usize) -> usize {
    match tokens[..at] {
        [.., ref last] if last.is("unsafe") => at - 1,
        [
            ..,
            Token {
                kind: Kind::Lifetime(_),
                ..
            },
            ref colon,
        ] if colon.is(":") => at - 2,
        _ => at,
    }
}

/// Where the expression starts that gives a block its value, if there is one.
pub fn tail_start(statements: &[Token]) -> Option<usize> {
    let last = statements.iter().rposition(|token| token.is(";"));
    let mut at = last.map_or(0, |semicolon| semicolon + 1);
    while at < statements.len() {
        let rest = &statements[at..];
        if let Some(item) = outline::item(rest, 0).filter(|item| item.form != Form::MacroCall) {
            at += item.end;
            continue;
        }
        let may_be_several = (1..rest.len()).any(|index| starts_statement(rest, index));
        match may_be_several.then(|| extent(Syntax::Stmt, rest)).flatten() {
            Some(length) if length < rest.len() => at += length,
            _ => return Some(outline::attributes_end(statements, at)),
        }
    }
    None
}

/// The body of the closure whose parameters open at `at`, without its result's type.
pub fn closure_body(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    if !tokens.is_any(at, &["|", "||"]) || is_binary(tokens, at) {
        return None;
    }
    let end = at + extent(Syntax::Expr, &tokens[at..])?;
    let last = if tokens.is(at, "||") {
        at
    } else {
        (at + 1..end).find(|&bar| tokens.is(bar, "|"))?
    };
    Some(if tokens.is(last + 1, "->") {
        end - 1..end
    } else {
        last + 1..end
    })
}

/// For each token of some expressions, whether a temporary made there lives until they end. Those
/// of a condition, a closure and the operands of `&&` or `||` do not.
pub fn lasting(tokens: &[Token]) -> Vec<bool> {
    let mut lasts = vec![true; tokens.len()];
    let (mut at, mut piece, mut is_lazy) = (0, 0, false);
    while let Some(token) = tokens.get(at) {
        let is_test =
            token.is("if") && tokens.is(at + 1, "let") && !tokens.is(at.wrapping_sub(1), "else");
        let passed = match token.text() {
            _ if let Some(body) = closure_body(tokens, at) => body.end,
            "if" if is_test => (at..tokens.len())
                .find(|&sign| tokens.is(sign, "="))
                .unwrap_or(at),
            "if" | "while" | "for" => body_of(tokens, at).unwrap_or(tokens.len()),
            "::" if tokens.is(at + 1, "<") => tokens.after_angles(at + 1),
            "&&" | "||" if is_binary(tokens, at) => {
                is_lazy = true;
                at
            }
            _ => at,
        };
        lasts[at..passed].fill(false);
        at = passed.max(at + 1);
        if token.is(",") || at == tokens.len() {
            if std::mem::take(&mut is_lazy) {
                lasts[piece..at].fill(false);
            }
            piece = at;
        }
    }
    lasts
}

/// The operands among `tokens`: each a path, a literal or a bracket, with the calls, fields and
/// indices that follow it. `kinds` is what [`braces`] gives.
pub fn operands(tokens: &[Token], kinds: &[Braces]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let mut start = at;
        at = match token.kind {
            Kind::Group(Delimiter::Brace, _) if kinds[at] == Braces::Block => {
                start = block_start(tokens, at);
                at + 1
            }
            Kind::Group(Delimiter::Paren | Delimiter::Bracket, _) | Kind::Literal(_) => at + 1,
            Kind::Punct("<") if !is_binary(tokens, at) => path_end(tokens, tokens.after_angles(at)),
            _ if token.is_segment() || token.is("::") => path_end(tokens, at),
            _ => {
                at += 1;
                continue;
            }
        };
        let is_path = tokens[at - 1].contents().is_none();
        if tokens.macro_call(at - 1).is_some() {
            at += 2;
        } else if is_path
            && tokens.inside(at, Delimiter::Brace).is_some()
            && kinds[at] == Braces::Other
        {
            at += 1;
        }
        while let Some(next) = tokens.get(at) {
            at = match next.kind {
                Kind::Punct("?") | Kind::Group(Delimiter::Paren | Delimiter::Bracket, _) => at + 1,
                Kind::Punct(".") if tokens.is(at + 2, "::") => tokens.after_angles(at + 3),
                Kind::Punct(".") => tokens.len().min(at + 2),
                _ => break,
            };
        }
        found.push(start..at);
    }
    found
}

fn path_end(tokens: &[Token], start: usize) -> usize {
    let mut at = start + usize::from(tokens.get(start).is_some_and(Token::is_segment));
    while tokens.is(at, "::") {
        at = tokens.after_angles(at + 1);
    }
    at
}

/// Whether the expression in the invisible brackets at `at` would come apart without them, because
/// an operator beside it binds more tightly than one inside it.
pub fn needs_brackets(tokens: &[Token], at: usize) -> bool {
    let Some(inner) = tokens[at].contents() else {
        return false;
    };
    let inside = operands(inner, &braces(inner));
    let operators = (0..inner.len()).filter(|index| !inside.iter().any(|own| own.contains(index)));
    let Some(loosest) = operators.filter_map(|index| precedence(inner, index)).min() else {
        return false;
    };
    let is_postfix = tokens.is_any(at + 1, &[".", "?"])
        || [Delimiter::Paren, Delimiter::Bracket]
            .iter()
            .any(|&kind| tokens.inside(at + 1, kind).is_some());
    is_postfix
        || precedence(tokens, at + 1).is_some_and(|after| after > loosest)
        || precedence(tokens, at.wrapping_sub(1))
            .is_some_and(|before| before >= loosest && loosest < UNARY)
}

/// The binary operators but assignments, from the loosest to the tightest.
const LEVELS: &[&[&str]] = &[
    &["..", "..="],
    &["||"],
    &["&&"],
    &["==", "!=", "<", ">", "<=", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["as"],
];
const UNARY: usize = LEVELS.len();

fn precedence(tokens: &[Token], at: usize) -> Option<usize> {
    if tokens.is_any(at, &["-", "!", "*", "&", "&&", "mut"]) && !is_binary(tokens, at) {
        return Some(UNARY);
    }
    LEVELS.iter().position(|level| tokens.is_any(at, level))
}

/// Whether the operator at `at` compares its operands, which it borrows.
pub fn is_comparison(tokens: &[Token], at: usize) -> bool {
    tokens.is_any(at, &["==", "!=", "<", ">", "<=", ">="]) && is_binary(tokens, at)
}

/// The two operands of the comparison at `at`.
pub fn compared(tokens: &[Token], at: usize) -> Option<(Range<usize>, Range<usize>)> {
    let own = precedence(tokens, at)?;
    let all = operands(tokens, &braces(tokens));
    let is_part = |index: &usize| {
        all.iter().any(|operand| operand.contains(index))
            || precedence(tokens, *index).is_some_and(|level| level > own)
    };
    let start = at - (0..at).rev().take_while(is_part).count();
    let end = at + 1 + (at + 1..tokens.len()).take_while(is_part).count();
    (start < at && at + 1 < end).then_some((start..at, at + 1..end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::{Fragment, lex, plain_text};
    use crate::support::Edition;

    fn tokens(text: &str) -> Vec<Token> {
        lex(text, 0, Edition::E2021).unwrap()
    }

    #[test]
    fn tells_braces_apart() {
        use Braces::*;
        let code =
            tokens("fn f() -> T {} if a == (S {}) {} else {} match b {} m! {} unsafe {} x = S {}");
        let kinds = braces(&code).into_iter().zip(&code);
        let kinds = kinds.filter(|(_, token)| token.inside(Delimiter::Brace).is_some());
        let kinds: Vec<_> = kinds.map(|(kind, _)| kind).collect();
        assert_eq!(kinds, [Body, Body, Body, Arms, Other, Block, Other]);
    }

    #[test]
    fn the_body_of_a_type_or_an_impl_is_no_block() {
        let code = tokens(
            "struct A<T> where T: B, {} enum C<T> where T: Fn() {} impl D for (A, C) {} trait E: 'static {}",
        );
        assert!(braces(&code).iter().all(|&kind| kind == Braces::Other));
        let function = tokens("fn f() -> impl Fn() {}");
        assert_eq!(braces(&function).last(), Some(&Braces::Body));
    }

    #[test]
    fn finds_a_blocks_last_expression() {
        for (block, tail) in [
            ("a; b.c()", Some("b.c()")),
            (
                "a; for b in c {} fn d() {} S { e }.f()",
                Some("S { e }.f()"),
            ),
            ("if a {} else {}", Some("if a {} else {}")),
            ("match a {} * b", Some("* b")),
            ("a; fn d() {}", None),
            ("a;", None),
        ] {
            let block = tokens(block);
            let found = tail_start(&block).map(|start| plain_text(&block[start..]));
            assert_eq!(found.as_deref(), tail);
        }
    }

    #[test]
    fn only_some_temporaries_last() {
        let code = tokens(
            "a, b && c, |d| e, if f {} else if let g = h {}, if let i = j {}, match k {}, l",
        );
        let names = code.iter().zip(lasting(&code)).filter(|(_, lasts)| *lasts);
        let names: Vec<_> = names.filter_map(|(token, _)| token.ident()).collect();
        assert_eq!(names, ["a", "j", "k", "l"]);
    }

    #[test]
    fn finds_operands() {
        let code = tokens("-::a::<B, C>::d(1).e::<F>()[2]? + <G as H>::i() * m![3].j, S { k }.l");
        let found = operands(&code, &braces(&code));
        let found: Vec<_> = found
            .into_iter()
            .map(|range| plain_text(&code[range]))
            .collect();
        assert_eq!(
            found,
            [
                "::a::<B, C>::d(1).e::<F>()[2]?",
                "<G as H>::i()",
                "m![3].j",
                "S { k }.l"
            ]
        );
    }

    #[test]
    fn invisible_brackets_matter_only_against_a_tighter_operator() {
        for (before, inside, after, matters) in [
            ("", "a + b", "* c", true),
            ("c -", "a - b", "", true),
            ("-", "a + b", "", true),
            ("", "-a", ".abs()", true),
            ("", "a + b", "== c", false),
            ("c =", "a * b", "+ d", false),
            ("c *", "f::<A>(a + b)", ".d()", false),
            ("c *", "-a", "* d", false),
        ] {
            let group = Token::delimited(Delimiter::Fragment(Fragment::Expr), tokens(inside));
            let code = [tokens(before), vec![group], tokens(after)].concat();
            let at = tokens(before).len();
            assert_eq!(
                needs_brackets(&code, at),
                matters,
                "{before} «{inside}» {after}"
            );
        }
    }
}
