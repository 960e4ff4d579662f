use super::{Contents, Node, Tree};
use crate::bundle::syntax::{Token, lex, plain_text};
use crate::support::Edition;

fn tokens(text: &str) -> Vec<Token> {
    lex(text, 0, Edition::E2024).unwrap()
}

/// A node without parts as its text, and any other as its shape around its parts.
fn shown(node: Node<'_>) -> String {
    let parts: Vec<_> = node.parts().map(shown).collect();
    match parts.is_empty() {
        true => plain_text(node.tokens()),
        false => format!("{:?}[{}]", node.shape(), parts.join(" | ")).replace('"', ""),
    }
}

#[test]
fn the_last_thread_local_needs_no_semicolon() {
    let tokens = tokens("#[a] pub(crate) static B: C<D>= const { e }; static F: G = h + i");
    let tree = Tree::read(&tokens, Contents::Statics);
    let roots: Vec<_> = tree.roots().map(shown).collect();
    assert_eq!(roots, ["Item[Deferred[{ e }]]", "Item[Binary(+)[h | i]]"]);
}

#[test]
fn nodes_cover_their_own_tokens() {
    for (text, expected) in [
        ("match { a } { _ => b }", "Statement[Match[{ a }]]"),
        (
            "(crate::A - 1) * (super::b)",
            "Statement[Binary(*)[(crate::A - 1) | (super::b)]]",
        ),
        ("3 > { a }", "Statement[Binary(>)[3 | { a }]]"),
        (
            "if a {} * b",
            "Statement[If[a | {}]]; Statement[Unary(*)[b]]",
        ),
        ("'a: while { b } {}", "Statement[While[{ b } | {}]]"),
        (
            "for S { a } in b.. {}",
            "Statement[For[S { a } | Range[b] | {}]]",
        ),
        (
            "if let A | B = &&c && d {} else if e {} else {}",
            "Statement[If[Binary(&&)[Let[A | B | Unary(&)[Unary(&)[c]]] | d] | {} | If[e | {} | {}]]]",
        ),
        (
            "let a: Vec<Vec<B>>= <C as D>::e::<F>() else {};",
            "Local[a | Vec<Vec<B>>= | Call[<C as D>::e::<F>] | {}]",
        ),
        (
            "#[a] <[B]>::c.0.1.2. d::<E, F>()?[0].await as G;;",
            "Statement[Cast[Try[Index[Try[MethodCall[Field[Field[<[B]>::c]]]]]] | G]]; ;",
        ),
        (
            "move |a: B, c| -> D { e }",
            "Statement[Closure[a: B | c | D | { e }]]",
        ),
        (
            "fn a() where B: C {} const D: E = f < g; macro_rules! h {}; i! {} j",
            "Item[{}]; Item[Binary(<)[f | g]]; macro_rules! h {}; ;; Statement[i! {}]; Statement[j]",
        ),
        (
            "_ = break 'a &raw const b",
            "Statement[Assign[_ | Jump(break)[Unary(&)[b]]]]",
        ),
    ] {
        let tokens = tokens(text);
        let tree = Tree::read(&tokens, Contents::Statements);
        let roots: Vec<_> = tree.roots().map(shown).collect();
        assert_eq!(roots.join("; "), expected);
    }
}

#[test]
fn finds_a_blocks_last_expression() {
    for (block, tail) in [
        ("a; b.c()", Some("b.c()")),
        ("for b in c {} fn d() {} S { e }.f()", Some("S { e }.f()")),
        ("match a {} * b", Some("* b")),
        ("a; fn d() {}", None),
        ("a;", None),
    ] {
        let block = tokens(block);
        let tree = Tree::read(&block, Contents::Statements);
        let found = tree.tail().map(|tail| plain_text(tail.tokens()));
        assert_eq!(found.as_deref(), tail);
    }
}

#[test]
fn reads_real_code_at_every_depth() {
    fn check(tokens: &[Token], contents: Contents) {
        let tree = Tree::read(tokens, contents);
        assert!(tree.contents().is_some(), "{}", plain_text(tokens));
        for (at, token) in tokens.iter().enumerate() {
            if let Some(inner) = token.contents()
                && tree.inside(at) != Contents::Unknown
            {
                check(inner, tree.inside(at));
            }
        }
    }
    for text in [
        include_str!("../lex.rs"),
        include_str!("../macros/matcher.rs"),
        include_str!("read/expressions.rs"),
    ] {
        check(&tokens(text), Contents::Items);
    }
}
