//! Minified text must lex to the tokens that it came from, by our lexer and by proc-macro2's.

use fastrand::Rng;
use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::minified;
use crate::bundle::syntax::{OPERATORS, Token, lex};
use crate::support::Edition;

/// Chosen for what they could fuse with: prefixes, suffixes, exponents, fractions and quotes.
const WORDS_AND_LITERALS: &str = r####"
    x _ _x é 幅 b c r br cr e E e1 f32 u8 self fn r#fn r#r 'a '_ 'static 'r 'r#fn 'b
    0 1 1_ 1u8 1. 1.0 1e3 1e-3 1.0E+3 1f32 0x1e 0xE 0b1 0o7 1usize
    'a' '\'' '"' b'a' "" "a" "a"x "//" b"a" c"a" r"a" r#"a"# r##"a"#"## br#"a"# cr"a"
    () [] {} (x) [1.] {<}
"####;

fn vocabulary() -> Vec<&'static str> {
    let others = WORDS_AND_LITERALS.split_whitespace();
    OPERATORS.iter().copied().chain(others).collect()
}

fn ours(text: &str) -> Option<Vec<Token>> {
    lex(text, 0, Edition::E2024).ok()
}

/// proc-macro2's tokens, with touching punctuation glued into operators as rustc glues it.
fn theirs(text: &str) -> Option<Vec<String>> {
    fn add(stream: TokenStream, texts: &mut Vec<String>) {
        let mut is_touching = false;
        for tree in stream {
            let text = tree.to_string();
            match (&tree, texts.last_mut()) {
                (TokenTree::Group(group), _) => {
                    texts.push(format!("open {:?}", group.delimiter()));
                    add(group.stream(), texts);
                    texts.push("close".to_owned());
                }
                (_, Some(last))
                    if is_touching && OPERATORS.contains(&&*format!("{last}{text}")) =>
                {
                    last.push_str(&text);
                }
                _ => texts.push(text),
            }
            is_touching =
                matches!(tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        }
    }
    let mut texts = Vec::new();
    add(text.parse().ok()?, &mut texts);
    Some(texts)
}

/// What is wrong with the minified form of `text`, if anything.
fn fault(text: &str) -> Option<String> {
    // The brackets keep `#!` from being read as a shebang.
    let text = format!("({text})");
    let (tokens, reference) = (ours(&text).expect(&text), theirs(&text).expect(&text));
    let short = minified(&tokens);
    let is_same = ours(&short) == Some(tokens) && theirs(&short) == Some(reference);
    (!is_same).then(|| format!("{text} became {short}"))
}

#[track_caller]
fn assert_all_survive(texts: impl Iterator<Item = String>) {
    let faults: Vec<_> = texts.filter_map(|text| fault(&text)).take(20).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_pair_survives() {
    let words = vocabulary();
    let pairs_from = |first| words.iter().map(move |second| format!("{first} {second}"));
    assert_all_survive(words.iter().flat_map(pairs_from));
}

/// Whether a dot joins a number depends on what follows it.
#[test]
fn every_pair_around_a_dot_survives() {
    let words = vocabulary();
    let is_unambiguous = |text: &String| ours(text).is_some() && theirs(text).is_some();
    let pairs_from = |first| {
        (words.iter())
            .flat_map(move |second| [format!("{first} . {second}"), format!("{first} .{second}")])
    };
    assert_all_survive(words.iter().flat_map(pairs_from).filter(is_unambiguous));
}

#[test]
fn random_triples_and_sequences_survive() {
    let (words, mut random) = (vocabulary(), Rng::with_seed(1));
    let lengths = std::iter::repeat_n(3, 20_000).chain(std::iter::repeat_n(30, 1_000));
    assert_all_survive(lengths.map(|length| {
        let spaced = |_| {
            let gap = random.choice([" ", "\n", " /* */"]).unwrap();
            format!("{}{gap}", random.choice(&words).unwrap())
        };
        (0..length).map(spaced).collect()
    }));
}

#[test]
fn spaces_stay_only_where_they_matter() {
    for (text, expected) in [
        (
            "fn f ( a : & 'a u8 ) -> u8 { * a + 1 }",
            "fn f(a:&'a u8)->u8{*a+1}",
        ),
        ("a < - b & & c / * d", "a< -b& &c/ *d"),
        ("1 .. 2 ; 1. .. 2. ; 1.max( 2 )", "1..2;1. ..2.;1.max(2)"),
        ("stringify ! (a + b, c)", "stringify!(a + b, c)"),
        // Both lexers accept these when they touch, but rustc reserves them.
        ("a # b \"c\" # # \"d\" k 'e'", "a #b \"c\" # # \"d\" k 'e'"),
    ] {
        assert_eq!(minified(&ours(text).unwrap()), expected);
    }
}
