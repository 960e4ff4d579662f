//! The `macro_rules!` expander, from text to text.

use fastrand::Rng;

use super::{Budget, Expansion, Rules, exploding_call};
use crate::bundle::syntax::{CrateId, Delimiter, Kind, SourceMap, Token, flatten, lex};
use crate::support::Edition;

const CONTEXT: u32 = 7;

fn tokens(text: &str) -> Vec<Token> {
    lex(text, 0, Edition::E2021).expect(text)
}

fn parse(rules: &str, edition: Edition) -> Option<Rules> {
    let mut sources = SourceMap::default();
    let file = sources.add("lib.rs".into(), CrateId(0), edition, rules.to_owned())?;
    Rules::parse(&lex(rules, file.start, edition).ok()?, &sources)
}

#[track_caller]
fn expand(rules: &str, arguments: &str) -> Option<Expansion> {
    parse(rules, Edition::E2024).expect(rules).expand(
        &tokens(arguments),
        &mut |_| CONTEXT,
        &mut Budget::default(),
    )
}

fn spelled(tokens: &[Token]) -> String {
    let spell = |token: &Token| match &token.kind {
        Kind::Group(Delimiter::Paren, inner) => format!("({})", spelled(inner)),
        Kind::Group(Delimiter::Bracket, inner) => format!("[{}]", spelled(inner)),
        Kind::Group(Delimiter::Brace, inner) => format!("{{{}}}", spelled(inner)),
        Kind::Group(Delimiter::Fragment(_), inner) => format!("«{}»", spelled(inner)),
        _ => token.text().to_owned(),
    };
    tokens.iter().map(spell).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(rules: &str, arguments: &str, expected: &str) {
    let expanded = expand(rules, arguments).map(|expansion| spelled(&expansion.tokens));
    assert_eq!(
        expanded,
        Some(spelled(&tokens(expected))),
        "{rules} on `{arguments}`"
    );
}

#[track_caller]
fn check_refused(rules: &str, arguments: &str) {
    let expanded = expand(rules, arguments).map(|expansion| spelled(&expansion.tokens));
    assert_eq!(expanded, None, "{rules} on `{arguments}`");
}

#[test]
fn repetitions_take_as_many_rounds_as_their_operator_allows() {
    for (operator, allowed) in [("*", 0..=3), ("+", 1..=3), ("?", 0..=1)] {
        let rules = format!("($($x:ident){operator}) => {{ $([$x]){operator} }}");
        for count in 0..=3 {
            if allowed.contains(&count) {
                check(&rules, &"a ".repeat(count), &"[a]".repeat(count));
            } else {
                check_refused(&rules, &"a ".repeat(count));
            }
        }
    }
}

#[test]
fn separators_stand_between_rounds_only() {
    let rules = "($($x:ident),*) => { $($x)&&* }";
    check(rules, "a, b, c", "a && b && c");
    check(rules, "a", "a");
    for arguments in ["a, b,", "a b", ",", "a,, b"] {
        check_refused(rules, arguments);
    }
    check("($($x:ident),* $(,)?) => { $($x);* }", "a, b,", "a; b");
    check("($($x:ident)=>+) => { $($x)else+ }", "a => b", "a else b");
}

#[test]
fn nested_repetitions_keep_their_shape() {
    let rules = "($t:tt $($k:ident: $($v:literal)*);*) => { $([$(($t $k $v))*])* }";
    check(
        rules,
        "T a: 1 2; b:; c: 3",
        "[(T a 1) (T a 2)] [] [(T c 3)]",
    );
    check(
        "([$($a:tt)*] [$($b:tt)*]) => { $($a $b)* }",
        "[1 2] [x y]",
        "1 x 2 y",
    );
}

#[test]
fn the_first_rule_that_matches_wins() {
    let rules = "(a) => { 1 }; ([$x:tt]) => { 2 }; (($x:tt)) => { 3 }; ($x:ident) => { 4 }; ($x:tt) => { 5 };";
    for (arguments, rule) in [
        ("a", 1),
        ("[a]", 2),
        ("(a)", 3),
        ("fn", 4),
        ("{a}", 5),
        ("_", 5),
        ("<<=", 5),
    ] {
        check(rules, arguments, &rule.to_string());
    }
}

#[test]
fn each_fragment_ends_where_rustc_ends_it() {
    for (fragment, taken, rest) in [
        ("block", "{ a; b }", "{ c }"),
        ("expr", "f::<A, B>(1) + |a, b| a < b", ", c"),
        ("expr", "if a { b } else { c }.d", "=> e"),
        ("expr", "S { a: 1 }", "; b"),
        ("ident", "r#fn", "b"),
        ("item", "#[a] pub struct S<T>(T) where T: A;", "fn f() {}"),
        ("item", "const A: S = S { a: 1 };", "m! {}"),
        ("item", "impl A<{ 1 }> for B {}", "use a;"),
        ("lifetime", "'a", "'b"),
        ("literal", "-1.5", "- 2"),
        ("literal", "true", "false"),
        ("meta", "a::b(c, d)", ", e"),
        ("meta", "doc = concat!(\"a\")", ", e"),
        ("pat", "A(_) | b @ 1..=2", "if c"),
        ("pat_param", "&(a, b)", "| c"),
        ("path", "::a::B<C, D>", "{ e }"),
        ("stmt", "let a: u8 = 1", "; b"),
        ("stmt", "a += 1", "; b"),
        ("tt", "..=", "a"),
        ("ty", "&'a dyn Fn(A) -> B<C, D<E>>", ", f"),
        ("ty", "<A as B>::C", "= d"),
        ("vis", "pub(in a::b)", "struct"),
        ("vis", "", "struct"),
    ] {
        let rules = format!("($x:{fragment} $($rest:tt)*) => {{ $($rest)* }}");
        check(&rules, &format!("{taken} {rest}"), rest);
    }
}

#[test]
fn a_type_may_end_inside_an_operator() {
    check("(<$t:ty>) => { $t }", "<Vec<u8>>", "Vec<u8>");
    check(
        "($t:ty = $e:expr) => { $e; $t }",
        "Vec<u8>= 1",
        "1; Vec<u8>",
    );
}

#[test]
fn fragments_follow_the_edition_of_their_macro() {
    for (fragment, arguments, since) in [
        ("pat", "a | b", Edition::E2021),
        ("expr", "_", Edition::E2024),
        ("expr", "const { 1 }", Edition::E2024),
    ] {
        for edition in [Edition::E2018, Edition::E2021, Edition::E2024] {
            let rules = parse(&format!("($x:{fragment}) => {{}}"), edition).unwrap();
            let matches = rules
                .expand(&tokens(arguments), &mut |_| CONTEXT, &mut Budget::default())
                .is_some();
            assert_eq!(matches, edition >= since, "`{arguments}` in {edition}");
        }
    }
}

#[test]
fn a_fragment_keeps_its_precedence() {
    check("($e:expr) => { $e * 2 }", "1 + 1", "(1 + 1) * 2");
    check("($e:expr) => { $e.abs() }", "-1", "(-1).abs()");
    check("($e:expr) => { $e() }", "a.b", "(a.b)()");
    check("($e:expr) => { f($e, $e) }", "1 + 1", "f(1 + 1, 1 + 1)");
    check("($p:pat) => { &$p }", "A | B", "&(A | B)");
    check("($t:ty) => { &$t }", "dyn A + B", "&(dyn A + B)");
    check("($t:ty) => { $t::new() }", "Vec<u8>", "Vec::<u8>::new()");
}

#[test]
fn a_fragment_that_is_passed_on_matches_only_as_a_whole() {
    let inner = "(1) => { token }; ($a:tt + $b:tt) => { parts }; ($x:tt) => { whole }";
    let inner = parse(inner, Edition::E2024).unwrap();
    for (matcher, arguments, expected) in [
        ("$($x:expr)*", "1", "whole"),
        ("$($x:expr)*", "1 + 2", "whole"),
        ("$($x:tt)*", "1", "token"),
        ("$($x:tt)*", "1 + 2", "parts"),
    ] {
        let outer = expand(&format!("({matcher}) => {{ inner!($($x)*) }}"), arguments).unwrap();
        let expansion = inner.expand(
            outer.tokens[2].contents().unwrap(),
            &mut |_| CONTEXT,
            &mut Budget::default(),
        );
        assert_eq!(spelled(&expansion.unwrap().tokens), expected);
    }
}

#[test]
fn only_the_macros_own_tokens_get_its_context() {
    let expansion = expand("($x:ident) => { a $x }", "a").unwrap();
    let contexts = expansion.tokens.iter().map(|token| token.span.context);
    assert_eq!(contexts.collect::<Vec<_>>(), [CONTEXT, 0]);
}

#[test]
fn an_inner_macros_variables_are_left_alone() {
    let rules = "($name:ident) => { macro_rules! $name { ($y:tt) => { $y } } }";
    check(rules, "m", "macro_rules! m { ($y:tt) => { $y } }");
}

#[test]
fn malformed_rules_are_refused() {
    for rules in [
        "()",
        "() {}",
        "a => {}",
        "() => a",
        "($x:word) => {}",
        "($x:) => {}",
        "($(a)) => {}",
        "($(a),) => {}",
    ] {
        assert!(parse(rules, Edition::E2024).is_none(), "{rules}");
    }
}

#[test]
fn calls_that_cannot_be_expanded_are_refused() {
    check_refused("($($x:tt)*) => { $x }", "a");
    check_refused("($x:tt) => { $($x)* }", "a");
    // rustc does not try another rule once a fragment has started.
    check_refused("($e:expr) => {}; ($($t:tt)*) => {}", "1 +");
}

#[test]
fn runaway_matching_is_cut_short() {
    check_refused("($($(a)+)+ b) => {}", &"a ".repeat(64));
}

#[test]
fn random_rules_and_calls_never_panic() {
    const MATCHERS: &str = "$a:expr $b:ty $c:pat $d:stmt $e:item $f:meta $g:path $h:vis $i:literal \
        $j:block $k:tt $l:ident $m:lifetime $($n:tt)* $($o:expr),+ $(;$p:ty)? ($q:stmt) , ; > = a $";
    const BODIES: &str = "$a $b $c $d $e $f $g $h $i $j $k $l $m $($n)* $($o);+ $($p)? $q $n \
        $($a)* m!($a) & as :: . () {} < $";
    const ARGUMENTS: &str = "a b 1 1. 'a \"s\" r#a é - + < > >> >= >>= :: : , ; = => | & ! # . .. ? \
        () (a,) [] [a] {} {a} let fn struct impl pub const unsafe if else as dyn for _ Vec<u8 $";
    const SCRAPS: [&str; 12] = [
        "'", "\"", "\\", "r#", "b'", "/*", "*/", "//!", "(", "}", "é", "\u{2028}",
    ];

    let mut random = Rng::with_seed(1);
    let mut expanded = 0;
    for _ in 0..20_000 {
        let mut some_of = |words: &str, most| {
            let words: Vec<_> = words.split_whitespace().collect();
            let count = random.usize(1..=most);
            let chosen = (0..count).map(|_| words[random.usize(..words.len())]);
            chosen.collect::<Vec<_>>().join(" ")
        };
        let rules = format!("({}) => {{ {} }}", some_of(MATCHERS, 2), some_of(BODIES, 3));
        let mut arguments = some_of(ARGUMENTS, 5);
        while random.u8(..4) == 0 {
            let at = arguments.floor_char_boundary(random.usize(..=arguments.len()));
            arguments.insert_str(at, random.choice(SCRAPS).unwrap());
        }
        let edition = random.choice([Edition::E2015, Edition::E2024]).unwrap();
        let outcome = std::panic::catch_unwind(|| {
            let arguments = lex(&arguments, 0, edition).ok()?;
            let expansion = parse(&rules, edition)?.expand(
                &arguments,
                &mut |_| CONTEXT,
                &mut Budget::default(),
            )?;
            Some(flatten(&expansion.tokens, true).len())
        });
        let outcome = outcome.unwrap_or_else(|_| panic!("{rules} on `{arguments}`"));
        expanded += usize::from(outcome.is_some());
    }
    assert!(
        expanded > 500,
        "only {expanded} calls got as far as an expansion"
    );
}

#[test]
fn the_call_that_explodes_is_found_in_its_file() {
    let rules = format!(
        "macro_rules! m {{ () => {{}}; ($t:tt) => {{ m!(({})) }} }}",
        "$t ".repeat(40)
    );
    let position = |calls: &str| {
        let file = lex(&format!("{calls} {rules}"), 1, Edition::E2021).unwrap();
        exploding_call(&file).map(|span| span.position)
    };
    assert_eq!(position("m!();"), None);
    assert_eq!(position("m!(); dbg!(m!(a));"), Some(7));
}
