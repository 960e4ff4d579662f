//! Comments, wherever they stand, change nothing else.

use fastrand::Rng;

use super::{Comments, PLAIN, Style, bundle};
use crate::bundle::syntax::{lex, lexemes, plain_text};
use crate::support::Edition;

/// Code that is kept, removed, expanded and rewritten, in the solution and in a library.
const FILES: &[(&str, &str)] = &[
    (
        "",
        r#"#![allow(unused)] #![deny(missing_docs)]
        #[macro_use] extern crate algo; use std::cmp::{max, min}; use std::rc::Rc;
        mod solve; mod dead { fn never() {} }
        macro_rules! show { ($($t:tt)*) => { println!("{}", stringify!($($t)*)) }; }
        struct Pair<'a>(#[cfg(test)] u8, &'a [u8]);
        impl Pair<'_> { fn dead() {} fn len(&self) -> usize { self.0.len() } }
        fn main() {
            #[cfg(feature = "off")] let a = 0;
            #[cfg(all(unix, not(test)))] let a = 6 / *&2;
            show!(a - -1); name!(a / 2);
            'out: for n in 1..=2 { solve::run(max(n, Pair(b"/*").len()), r"//"); }
        }
        #[cfg(test)] mod tests {}"#,
    ),
    (
        "src/solve.rs",
        "use algo::{half, unused}; pub fn run(n: usize, _: &str) { ::algo::half(half(n)); }",
    ),
    (
        "algo/lib.rs",
        r#"pub fn half(n: usize) -> usize { n / 2 } pub fn unused() {}
        #[macro_export] macro_rules! name {
            ($e:expr) => { let a = 1; print!("{} {}", env!("CARGO_PKG_NAME"), a / $e); };
        }"#,
    ),
];

const COMMENTS: &[&str] = &[
    "/**/",
    "/* a */",
    "/* /* } */ \" */",
    "/***/",
    "// b\n",
    "//\n",
    "//// c\n",
    "\n\n// d */\n\n",
    "/* e\n // */",
];

/// The project with `between` in every gap between two tokens.
fn project(mut between: impl FnMut() -> String) -> String {
    let mut project = String::new();
    for (path, code) in FILES {
        if !path.is_empty() {
            project += &format!("\n//- /{path}\n");
        }
        for lexeme in lexemes(code, Edition::E2021).unwrap() {
            project += &between();
            project += &code[lexeme.range];
        }
        project += &between();
    }
    project
}

/// The bundle's tokens. A comment that turned into documentation shows in a macro's input.
fn code(project: &str, style: Style) -> String {
    let text = bundle(project, style).unwrap().text;
    let is_formatted = text.contains("    #[cfg(unix)]\n    let a = 6 / *&2;\n");
    assert_eq!(is_formatted, style.reformats, "{text}");
    let tokens = plain_text(&lex(&text, 0, Edition::E2021).unwrap());
    tokens
        .replace([' ', '\n', ','], "")
        .replace("#[allow(warnings)]", "")
}

#[test]
fn comments_in_every_gap_leave_the_same_code() {
    let expected = code(
        &project(|| " ".to_owned()),
        Style {
            reformats: true,
            ..PLAIN
        },
    );
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let commented = project(|| {
            let count = random.usize(1..3);
            let comments = (0..count).map(|_| random.choice(COMMENTS).unwrap());
            comments.fold(" ".to_owned(), |gap, comment| gap + comment)
        });
        let comments = [Comments::Solution, Comments::All, Comments::None][seed as usize % 3];
        let style = Style {
            comments,
            minify: seed % 2 == 1,
            ..PLAIN
        };
        assert_eq!(
            code(&commented, style),
            expected,
            "seed {seed}:\n{commented}"
        );
    }
}
