//! Code is read and expanded as rustc's parser has it.

use super::check;

/// Spaces do not count.
#[track_caller]
fn assert_holds(project: &str, part: &str) {
    let bundle = check(project);
    let tight = |text: &str| text.split_whitespace().collect::<String>();
    assert!(tight(&bundle).contains(&tight(part)), "{bundle}");
}

/// `body` is that of `main`, and `m!` has this rule. Its `cfg` gets every call expanded.
#[track_caller]
fn assert_expands(rule: &str, body: &str, expected: &str) {
    let rule = rule.replace("OFF", "cfg!(feature = \"off\")");
    let library = format!("#[macro_export] macro_rules! m {{ {rule} }}");
    let project = format!("fn main() {{ {body} }}\n//- /algo/lib.rs\n{library}");
    assert_holds(&project, &format!("fn main() {{ {expected} }}"));
}

#[test]
fn a_call_is_a_statement_only_with_braces_or_a_semicolon() {
    for (body, expected) in [
        ("f({ algo::m!() })", "f({ g(false) })"),
        ("f({ algo::m! {} })", "f({ g(false); })"),
        ("algo::m!(); 1", "g(false); 1"),
        ("f([algo::m!(); 2])", "f([g(false); 2])"),
        ("algo::m! {}.h();", "g(false).h();"),
        (
            "match a { _ => {} } algo::m! {} -1",
            "match a { _ => {} } g(false); -1",
        ),
    ] {
        assert_expands("() => { g(OFF); }", body, expected);
    }
    assert_expands("() => {{ OFF }}", "algo::m!() & a", "({ false }) & a");
    assert_expands(
        "() => { S { a: OFF } }",
        "algo::m! {} f()",
        "S { a: false }; f()",
    );
}

#[test]
fn an_expression_stays_one_wherever_it_is_put() {
    for (output, input, expected) in [
        (
            "println!(\"{:?}\", $e)",
            "a = 4",
            "println!(\"{:?}\", (a = 4))",
        ),
        ("{ $e - 1 }", "{ a }", "{ { a } - 1 }"),
        ("{ $e }", "{ a } - 1", "{ ({ a } - 1) }"),
        ("for _ in 0..$e {}", "{ a }", "for _ in 0..({ a }) {}"),
    ] {
        assert_expands(
            &format!("($e:expr) => {{ f(OFF, {output}) }}"),
            &format!("algo::m!({input})"),
            &format!("f(false, {expected})"),
        );
    }
}

#[test]
fn statements_under_open_cfgs_still_declare_their_variables() {
    assert_holds(
        r#"
fn main() { algo::input!(n); f(n); }
//- /algo/lib.rs
#[cfg(ONLINE_JUDGE)]
#[macro_export]
macro_rules! input { ($name:ident) => { let $name = cfg!(feature = "a"); }; }
#[cfg(not(ONLINE_JUDGE))]
#[macro_export]
macro_rules! input { ($name:ident) => { let $name = 2; g() }; }
"#,
        "#[cfg(not(ONLINE_JUDGE))] let n = 2; #[cfg(not(ONLINE_JUDGE))] { g(); }",
    );
}

#[test]
fn a_format_string_is_read_past_a_brace_that_fills() {
    assert_expands(
        r#"($e:expr) => {{ let width = OFF; format!("{:}<width$}", $e) }}"#,
        "let width = 7; algo::m!(width)",
        r#"let width = 7; { let width_1 = false; format!("{:}<width_1$}", width) }"#,
    );
}

#[test]
fn the_rule_is_chosen_that_rustc_chooses() {
    for (matcher, input, is_match) in [
        ("/** Two. */ $a:expr, $b:expr", "3, 4", true),
        ("r#max", "max", false),
        ("r#max", "r#max", true),
        ("$t:ty", "Fn(u8) -> u8 + Send", true),
    ] {
        assert_expands(
            &format!("({matcher}) => {{ first(OFF) }}; ($($t:tt)*) => {{ second(OFF) }}"),
            &format!("algo::m!({input})"),
            if is_match {
                "first(false)"
            } else {
                "second(false)"
            },
        );
    }
}

#[test]
fn a_name_is_found_however_it_is_reached() {
    let library = "
//- /algo/lib.rs
pub struct Bag;
impl Bag { pub fn len(&self) -> u8 { 1 } pub fn from(_: u8) -> u8 { 2 } }
pub const CAF\u{c9}: u8 = 3;
pub fn free() -> u8 { 4 }
pub mod inner { pub fn deep() -> u8 { 5 } }
#[macro_export] macro_rules! alias { ($name:ident) => { type $name = $crate::Bag; } }
#[macro_export] macro_rules! import { () => { use $crate::inner; } }";
    for (body, kept) in [
        ("(Bag,).0.\nlen();", "fn len"),
        ("Z::from(1); alias!(Z);", "fn from"),
        ("match 5 { CAFE\u{301} => {} _ => {} }", "const CAF\u{c9}"),
        ("for free in free() {}", "fn free"),
        ("if let Some(free) = a {} else { free() }", "fn free"),
        ("match a { free => if b {} else {} _ => free() }", "fn free"),
        ("while let free = { free() } {}", "fn free"),
    ] {
        assert_holds(
            &format!("use algo::*;\nfn main() {{ {body} }}{library}"),
            kept,
        );
    }
    let project = format!("fn main() {{ inner::deep(); algo::import!(); }}{library}");
    assert_holds(&project, "fn deep");
}

#[test]
fn a_library_comes_before_a_macro_that_it_may_call_by_a_passed_name() {
    let bundle = check(
        "
macro_rules! println { () => {} }
fn main() { algo::report(); println!(); }
//- /algo/lib.rs
macro_rules! call { ($name:ident) => { $name!() } }
pub fn report() { call!(println); }",
    );
    assert!(bundle.find("mod algo") < bundle.find("fn main"), "{bundle}");
}

#[test]
fn a_path_after_a_comparison_starts_at_a_crate() {
    assert_holds(
        "fn main() { f(a < b, c > ::algo::MAX) }\n//- /algo/lib.rs\npub const MAX: u8 = 1;",
        "c > crate::algo::MAX",
    );
}

#[test]
fn an_expansion_that_explodes_is_refused_at_its_call() {
    let wide = format!("($t:tt) => {{ m! {{ ({}) }} }}", "$t ".repeat(40));
    for call in ["fn main() { m! { a } }", "m! { a } fn main() {}"] {
        let error = check(&format!("macro_rules! m {{ {wide} }}\n{call}"));
        assert!(
            error.contains("main.rs:2") && error.contains("2,000,000 tokens"),
            "{error}"
        );
    }
}

#[test]
fn a_value_under_open_cfgs_keeps_its_temporaries_and_a_variable_is_not_copied() {
    let project = |one: &str, other: &str| {
        format!("fn main() {{ f(cfg_select! {{ unix => {one}, _ => {other} }}); }}")
    };
    assert_holds(
        &project("g().a()", "b"),
        "f((#[cfg(unix)] (g().a()), #[cfg(not(unix))] (b),).0)",
    );
    assert_holds(
        &project("a.b", "*c"),
        "error: src/main.rs:1: this call has to be expanded",
    );
}
