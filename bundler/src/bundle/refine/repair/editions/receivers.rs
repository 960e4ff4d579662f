//! Keeps `into_iter` on an array or a boxed slice yielding what its own edition has it yield:
//! references before 2021 and 2024 respectively, and values since.
//!
//! Which calls have such a receiver is asked of rustc. With two more traits that have an `into_iter`
//! for it, exactly those calls become ambiguous, in any edition and inside macros too.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use super::Crossing;
use crate::bundle::emit::{Located, Node, Unit};
use crate::bundle::load::Program;
use crate::bundle::refine::repair::Trial;
use crate::bundle::refine::repair::refusal::origin;
use crate::bundle::rustc::{Compiler, LINTS, Lint, Verdict, code};
use crate::bundle::syntax::standard::is_shown_as_text;
use crate::bundle::syntax::{Kind, Look, Span, Symbol, Token, generated};
use crate::support::Edition;

/// For each receiver: rustc's lint, the edition of the change, and the name of the probing traits.
const RECEIVERS: [(&str, Edition, &str); 2] = [
    ("array_into_iter", Edition::E2021, "__Array"),
    ("boxed_slice_into_iter", Edition::E2024, "__Boxed"),
];

const BY_VALUE: &str = "into_iter_by_value";
/// In the place of `iter`, where the bundle has a method of that name which may go first.
const BY_REFERENCE: &str = "into_iter_by_reference";

#[derive(Clone, Debug, Default)]
pub struct Receivers {
    /// The bundle has older calls that no fix has settled.
    has_older: bool,
    /// It has newer calls, which rustc lints in the bundle.
    has_newer: bool,
    calls: Vec<Call>,
    /// A probe of a bundle that compiles has found nothing new.
    is_complete: bool,
}

/// A call that has one of the receivers.
#[derive(Clone, Debug)]
struct Call {
    name: Span,
    yields_values: bool,
    /// The bundle's edition would have it the other way.
    differs: bool,
}

impl Receivers {
    pub(super) fn suspect(&mut self, calls: Vec<Span>, program: &Program<'_>) {
        for call in calls {
            match Crossing::of(program).is_newer(call) {
                true => self.has_newer = true,
                false => self.has_older = true,
            }
        }
    }

    pub fn has_suspects(&self) -> bool {
        self.has_older || self.has_newer
    }

    /// The flags for the lints that tell where the bundle's edition has an `into_iter` differently.
    pub fn lints(&self, compiler: &Compiler) -> Vec<String> {
        let is_own = |lint: &&Lint| RECEIVERS.iter().any(|(name, ..)| *name == lint.name);
        let known = LINTS
            .iter()
            .filter(is_own)
            .filter(|lint| lint.is_known_to(&compiler.toolchain));
        let wanted = known.filter(|_| self.has_newer);
        wanted
            .map(|lint| format!("--force-warn={}", lint.name))
            .collect()
    }

    /// Probes the bundle if `verdict` leaves a doubt; returns whether that taught anything.
    pub fn learn(&mut self, trial: &mut Trial<'_, '_>, verdict: &Verdict) -> Result<bool> {
        if self.is_complete || !self.is_in_doubt(trial, verdict) {
            return Ok(false);
        }
        let mut has_learned = false;
        // An ambiguous call hides those after it in a chain.
        loop {
            let known = self.calls.len();
            let mut unit = trial.unit.clone();
            self.rename(&mut unit, |_| true);
            add_everywhere(
                &mut unit,
                probing_traits(),
                quote!(
                    use crate::__probe::*;
                ),
                &|_| true,
            );
            let located = Located::new(&unit);
            for error in &trial.compiler.errors_of_all(&located.text, "E0034")? {
                let names = |word: &str| {
                    error
                        .children
                        .iter()
                        .any(|note| note.message.contains(word))
                };
                let Some(((_, since, _), name)) = RECEIVERS
                    .into_iter()
                    .find(|(.., word)| names(word))
                    .zip(origin(&located, error))
                else {
                    continue;
                };
                // A trait of the program's has this call, and a bundle that adds std's is ambiguous.
                let is_own = |note: &Diagnostic| {
                    note.message.starts_with("candidate #")
                        && !["IntoIterator", "__Array", "__Boxed"]
                            .iter()
                            .any(|known| note.message.contains(known))
                };
                if error.children.iter().any(is_own) {
                    continue;
                }
                let differs = Crossing::of(trial.program).crosses(name, since);
                has_learned |= differs && trial.expose(name);
                if self.calls.iter().all(|call| call.name != name) {
                    has_learned |= differs;
                    let yields_values = differs != (trial.program.edition >= since);
                    self.calls.push(Call {
                        name,
                        yields_values,
                        differs,
                    });
                }
            }
            if self.calls.len() == known {
                self.is_complete = verdict.is_accepted;
                return Ok(has_learned);
            }
        }
    }

    /// rustc lints only code that compiles, so any error may come from a newer `into_iter` too.
    fn is_in_doubt(&self, trial: &Trial<'_, '_>, verdict: &Verdict) -> bool {
        let crossing = Crossing::of(trial.program);
        let has_unseen_code = !trial
            .compiler
            .of_possible_judges(&trial.located.text)
            .is_empty();
        self.has_older
            || RECEIVERS.iter().any(|&(name, since, _)| {
                let is_known = (LINTS.iter())
                    .any(|lint| lint.name == name && lint.is_known_to(&trial.compiler.toolchain));
                let is_linted = verdict.diagnostics.iter().any(|lint| code(lint) == name);
                let is_newer = |token: &Token| {
                    is_call(token)
                        && crossing.is_newer(token.span)
                        && crossing.crosses(token.span, since)
                };
                (is_linted || !is_known || has_unseen_code || !verdict.is_accepted)
                    && holds(trial.unit, &is_newer)
            })
    }

    pub(super) fn apply(&self, unit: &mut Unit) {
        self.rename(unit, |call| call.differs);
    }

    fn rename(&self, unit: &mut Unit, is_wanted: impl Fn(&Call) -> bool) {
        let calls: Vec<_> = self.calls.iter().filter(|call| is_wanted(call)).collect();
        if !calls.is_empty() {
            let mut has_iter = false;
            unit.visit(|node| has_iter = has_iter || declares_iter(&node.head));
            let by_reference = if has_iter { BY_REFERENCE } else { "iter" };
            unit.rewrite(|tokens| renamed(tokens, &calls, by_reference));
        }
        let helpers = [
            (
                BY_VALUE,
                by_value_trait(),
                quote!(
                    use crate::__by_value::ByValue as _;
                ),
            ),
            (
                BY_REFERENCE,
                by_reference_trait(),
                quote!(
                    use crate::__by_reference::ByReference as _;
                ),
            ),
        ];
        for (method, module, import) in helpers {
            let is_it = |token: &Token| token.ident() == Some(method);
            if !calls.is_empty() && holds(unit, &is_it) {
                add_everywhere(unit, module, import, &is_it);
            }
        }
    }
}

fn is_call(token: &Token) -> bool {
    token.ident() == Some("into_iter")
}

fn holds(unit: &Unit, test: &impl Fn(&Token) -> bool) -> bool {
    let mut is_found = false;
    unit.visit(|node| is_found = is_found || node.head.any_nested(test));
    is_found
}

fn declares_iter(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .enumerate()
        .any(|(at, token)| match token.contents() {
            Some(inner) => declares_iter(inner),
            None => {
                token.is("fn") && (tokens.is(at + 1, "$") || tokens.ident(at + 1) == Some("iter"))
            }
        })
}

fn renamed(tokens: &[Token], calls: &[&Call], by_reference: Symbol) -> Vec<Token> {
    let rename = |(at, token): (usize, &Token)| match token.contents() {
        _ if is_shown_as_text(tokens, at) => token.clone(),
        Some(inner) => token.with_contents(renamed(inner, calls, by_reference)),
        None => match calls
            .iter()
            .find(|call| is_call(token) && tokens.follows_dot(at) && call.name == token.span)
        {
            Some(call) => token.with_kind(Kind::Ident(if call.yields_values {
                BY_VALUE
            } else {
                by_reference
            })),
            None => token.clone(),
        },
    };
    tokens.iter().enumerate().map(rename).collect()
}

fn by_value_trait() -> TokenStream {
    quote! {
        mod __by_value {
            pub trait ByValue: IntoIterator + Sized {
                fn into_iter_by_value(self) -> Self::IntoIter { IntoIterator::into_iter(self) }
            }
            impl<T, const N: usize> ByValue for [T; N] {}
            impl<T> ByValue for Box<[T]> where Self: IntoIterator {}
        }
    }
}

fn by_reference_trait() -> TokenStream {
    quote! {
        mod __by_reference {
            pub trait ByReference<T> { fn into_iter_by_reference(&self) -> std::slice::Iter<'_, T>; }
            impl<T> ByReference<T> for [T] {
                fn into_iter_by_reference(&self) -> std::slice::Iter<'_, T> { self.iter() }
            }
        }
    }
}

fn probing_traits() -> TokenStream {
    quote! {
        mod __probe {
            pub trait __Array1: Sized { fn into_iter(self) {} }
            pub trait __Array2: Sized { fn into_iter(self) {} }
            pub trait __Boxed1: Sized { fn into_iter(self) {} }
            pub trait __Boxed2: Sized { fn into_iter(self) {} }
            impl<T, const N: usize> __Array1 for [T; N] {}
            impl<T, const N: usize> __Array2 for [T; N] {}
            impl<T> __Boxed1 for Box<[T]> {}
            impl<T> __Boxed2 for Box<[T]> {}
        }
    }
}

/// Adds `module` to the bundle, and `import` to each module with a token that passes `test`.
fn add_everywhere(
    unit: &mut Unit,
    module: TokenStream,
    import: TokenStream,
    test: &impl Fn(&Token) -> bool,
) {
    fn add(module: &mut Vec<Node>, import: &TokenStream, test: &impl Fn(&Token) -> bool) {
        let mut is_needed = false;
        for node in module.iter_mut() {
            match node.body.as_mut().filter(|_| node.is_module) {
                Some(inner) => add(inner, import, test),
                None => is_needed |= node.tokens().any_nested(test),
            }
        }
        if is_needed {
            module.insert(0, Node::leaf(None, generated(import.clone())));
        }
    }
    let libraries = unit
        .libraries
        .iter_mut()
        .filter_map(|(_, library)| library.body.as_mut());
    libraries
        .chain([&mut unit.solution])
        .for_each(|body| add(body, &import, test));
    unit.solution.push(Node::leaf(None, generated(module)));
}
