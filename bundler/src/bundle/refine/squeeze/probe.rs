//! Learns from the compiler which functions a bundle mentions.
//!
//! A function is mentioned if `main` leads to it, with all types filled in, along any branch. The
//! functions that get machine code would be too few: rustc makes none for the other arm of
//! `if CONSTANT`, and the constant may differ on the judge. But it has to report a constant that
//! fails in any function that is mentioned. So each function gets such a constant, its mark, and
//! the errors are the list.

use std::panic;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use quote::quote;

use super::shape::type_parameters;
use crate::bundle::emit::{Located, Node, Unit};
use crate::bundle::load::{ItemId, Program, inner_attributes_end};
use crate::bundle::refine::scenario::Scenario;
use crate::bundle::rustc::Verdict;
use crate::bundle::syntax::outline::is_impl_item;
use crate::bundle::syntax::{Delimiter, Look, Symbol, Token, generated, lex, with_commas};
use crate::support::Edition;

/// One instance of a function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    /// The function, or the item that holds it.
    pub item: ItemId,
    /// Tells the functions of one item apart.
    position: usize,
    /// A tuple of pointers: to `Self` if there is one, and to each type parameter around.
    types: String,
}

pub struct Probe {
    pub located: Located,
    pub verdict: Verdict,
    /// In order; `None` if the bundle has an error of its own.
    pub mentions: Option<Vec<Mention>>,
}

/// The compiles of one unit, one for each scenario. None outlasts this.
pub struct Running(Vec<(Located, JoinHandle<Result<Verdict>>)>);

impl Running {
    pub fn start(program: &Program<'_>, scenarios: &[Scenario], mut unit: Unit) -> Self {
        let libraries = unit.libraries.iter_mut().map(|(_, node)| node);
        for node in unit.solution.iter_mut().chain(libraries) {
            mark_node(node, &[]);
        }
        unit.solution.push(Node::leaf(None, marker()));
        let start = |scenario: Scenario| {
            let mut unit = unit.clone();
            scenario.pretend_in(program, &mut unit);
            let located = Located::new(&unit);
            let text = located.text.clone();
            (located, thread::spawn(move || scenario.compile(&text)))
        };
        Self(scenarios.iter().cloned().map(start).collect())
    }

    pub fn finish(mut self) -> Result<Vec<Probe>> {
        let ended: Vec<_> = (self.0.drain(..))
            .map(|(located, thread)| (located, thread.join()))
            .collect();
        let probe = |(located, ended): (_, thread::Result<Result<_>>)| {
            let verdict = ended.unwrap_or_else(|cause| panic::resume_unwind(cause))?;
            Ok(Probe {
                mentions: mentions(&verdict),
                located,
                verdict,
            })
        };
        ended.into_iter().map(probe).collect()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|(_, thread)| _ = thread.join());
    }
}

/// What the marks call. The static is a mark in a dead branch, without an item: where its error is
/// missing, the compiler has not looked far enough.
fn marker() -> Vec<Token> {
    generated(quote! {
        struct __SoloMark<const ITEM: isize, const AT: usize, T>(T);
        impl<const ITEM: isize, const AT: usize, T> __SoloMark<ITEM, AT, T> {
            const FAILS: () = [()][1];
        }
        fn __solo_mark<const ITEM: isize, const AT: usize, T>() {
            __SoloMark::<ITEM, AT, T>::FAILS
        }
        static __SOLO_CHECK: fn() = || {
            const NEVER: bool = false;
            if NEVER {
                __solo_mark::<-1, 0, ()>()
            }
        };
    })
}

fn mentions(verdict: &Verdict) -> Option<Vec<Mention>> {
    let mut mentions = Vec::new();
    let mut is_complete = false;
    for error in verdict.errors() {
        let (item, rest) = arguments_of_mark(error)?.split_once(", ")?;
        let (position, types) = rest.split_once(", ")?;
        match item.parse() {
            Ok(index) => mentions.push(Mention {
                item: ItemId::at(index),
                position: position.parse().ok()?,
                types: without_places(types),
            }),
            Err(_) => is_complete = true,
        }
    }
    mentions.sort_unstable();
    is_complete.then_some(mentions)
}

impl Mention {
    pub fn types(&self) -> Vec<Token> {
        lex(&self.types, 0, Edition::E2021).unwrap_or_default()
    }
}

fn arguments_of_mark(error: &Diagnostic) -> Option<&str> {
    let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    labels.chain([&*error.message]).find_map(|text| {
        let after = text.split_once("__SoloMark::<")?.1;
        Some(after.rsplit_once(">::FAILS")?.0)
    })
}

/// Drops what squeezing changes in a type's name: its path, and a closure's line and column.
fn without_places(types: &str) -> String {
    let mut plain = String::with_capacity(types.len());
    for (number, piece) in types.split("main.rs:").enumerate() {
        let is_place = |letter: char| number > 0 && matches!(letter, '0'..='9' | ':' | ' ');
        plain.push_str(piece.trim_start_matches(is_place));
    }
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    plain
        .split_inclusive("::")
        .map(|piece| match piece.strip_suffix("::") {
            Some(before) if before.ends_with(is_word) => before.trim_end_matches(is_word),
            _ => piece,
        })
        .collect()
}

/// `around` is what a function here can be generic over, besides its own parameters.
fn mark_node(node: &mut Node, around: &[Symbol]) {
    let has_self = !node.is_module && !node.is_constant();
    match (&mut node.body, node.item) {
        (Some(members), _) => {
            let around = if !has_self {
                Vec::new()
            } else {
                types_of_members(&node.head)
            };
            members
                .iter_mut()
                .for_each(|member| mark_node(member, &around));
        }
        (None, Some(item)) => node.head = marked(&node.head, item, around),
        (None, None) => {}
    }
}

/// `Self`, and the type parameters of the impl or trait with this header.
pub fn types_of_members(header: &[Token]) -> Vec<Symbol> {
    [vec!["Self"], type_parameters(header)].concat()
}

/// Marks each function in `tokens`, those in macro rules too, but none in a macro's input.
fn marked(tokens: &[Token], item: ItemId, around: &[Symbol]) -> Vec<Token> {
    let mut output = Vec::with_capacity(tokens.len());
    // The `fn`, `impl` or `trait` whose body the next braces are.
    let mut keyword = None;
    for (at, token) in tokens.iter().enumerate() {
        if starts_function(tokens, at) || token.is("trait") || starts_impl(tokens, at) {
            keyword = Some(at);
        } else if token.is_any(&[";", "struct", "enum", "mod", "pub"]) {
            keyword = None;
        }
        let Some(inner) = token
            .contents()
            .filter(|_| tokens.macro_call(at.wrapping_sub(2)).is_none())
            .filter(|_| !(tokens.is(at + 1, "=>") && token.inside(Delimiter::Brace).is_none()))
        else {
            output.push(token.clone());
            continue;
        };
        let is_body = |start: &mut usize| {
            let depth: i32 = tokens[*start..at].iter().map(Token::angles).sum();
            token.inside(Delimiter::Brace).is_some() && depth == 0
        };
        output.push(token.with_contents(match keyword.take_if(is_body) {
            Some(start) if !tokens.is(start, "fn") => {
                marked(inner, item, &types_of_members(&tokens[start..at]))
            }
            Some(start) if !may_be_const(&tokens[..start]) => {
                let types = [around, &type_parameters(&tokens[start..at])].concat();
                let mut body = marked(inner, item, &[]);
                let first = inner_attributes_end(&body);
                body.splice(first..first, mark(item, &tokens[start], &types));
                body
            }
            // Code after an endless loop is checked, but mentions nothing.
            _ if is_dead_arm(tokens, at) => {
                [generated(quote!(loop {})), marked(inner, item, &[])].concat()
            }
            _ => marked(inner, item, &[]),
        }));
    }
    output
}

/// Whether the block at `at` follows `if false` or `if true { .. } else`, as a settled `cfg!` leaves it.
fn is_dead_arm(tokens: &[Token], at: usize) -> bool {
    let is = |back: usize, word| tokens.is(at.wrapping_sub(back), word);
    let is_dead =
        (is(2, "if") && is(1, "false")) || (is(4, "if") && is(3, "true") && is(1, "else"));
    is_dead && tokens.inside(at, Delimiter::Brace).is_some()
}

fn starts_function(tokens: &[Token], at: usize) -> bool {
    tokens.is(at, "fn") && (tokens.ident(at + 1).is_some() || tokens.is(at + 1, "$"))
}

fn starts_impl(tokens: &[Token], at: usize) -> bool {
    // In a macro's rule, an item may also follow a repetition.
    let follows_repetition = tokens.is(at.wrapping_sub(1), "*");
    tokens.is(at, "impl") && (follows_repetition || is_impl_item(tokens, at))
}

/// Whether the function after `before` may be `const`, so that its mark would fail too early.
fn may_be_const(before: &[Token]) -> bool {
    let ends_item = |token: &&Token| token.is(";") || token.inside(Delimiter::Brace).is_some();
    let mut qualifiers = before.iter().rev().take_while(|token| !ends_item(token));
    qualifiers.any(|token| {
        let is_macro_part = token.is_any(&["*", "?", "+"]);
        token.is("const") || (is_macro_part && before.any_nested(&|token| token.is("$")))
    })
}

fn mark(item: ItemId, keyword: &Token, types: &[Symbol]) -> Vec<Token> {
    let (item, position) = (item.index() as isize, keyword.span.position as usize);
    let pointer = |&name: &Symbol| [generated(quote!(*const)), vec![Token::ident_named(name)]];
    let pointers = types.iter().map(|name| pointer(name).concat());
    let tuple = Token::delimited(Delimiter::Paren, with_commas(pointers.chain([Vec::new()])));
    [
        generated(quote!(crate::__solo_mark::<#item, #position,)),
        vec![tuple],
        generated(quote!(>();)),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::minified;

    /// The types of each mark that `source` gets.
    fn marks(source: &str) -> Vec<String> {
        let tokens = lex(source, 0, Edition::E2021).unwrap();
        let text = minified(&marked(&tokens, ItemId::at(0), &[]));
        let types = |rest: &str| rest[rest.find('(').unwrap()..rest.find(">()").unwrap()].into();
        text.split("__solo_mark").skip(1).map(types).collect()
    }

    #[test]
    fn a_mark_names_the_types_that_its_function_is_generic_over() {
        let source = "impl<'a, T: Into<u8>, const N: usize> A<T, { N }> { \
            fn f<U>(u: U) -> impl Sized { fn g() {} } }";
        assert_eq!(marks(source), ["(*const Self,*const T,*const U,)", "()"]);
    }

    #[test]
    fn constant_functions_and_macro_inputs_get_no_mark() {
        assert!(
            marks("const unsafe fn f() {} m! { fn g() {} } type F = fn(); struct S {}").is_empty()
        );
        let rules = "macro_rules! m { (fn $f:ident() {}) => { fn $f() {} $($k)* fn g() {} } }";
        assert_eq!(marks(rules), ["()"]);
    }

    #[test]
    fn a_type_is_named_the_same_wherever_it_is() {
        assert_eq!(
            without_places("(*const a::b::Map<{closure@main.rs:3:14: 3:17}, [std::X; 2]>,)"),
            "(*const Map<{closure@}, [X; 2]>,)"
        );
    }
}
