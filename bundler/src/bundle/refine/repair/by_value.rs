//! Gives newer code the `into_iter` that yields the values of an array or a boxed slice.
//!
//! Older editions pass over `IntoIterator` for these receivers and go on to a reference. They do
//! not pass over another trait's method of that name, so the calls can stay as they are written.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::bundle::emit::{Node, Unit};
use crate::bundle::load::Program;
use crate::bundle::syntax::{CrateId, Look, Token, generated};
use crate::project::Edition;

/// A type whose `into_iter` came to yield values.
#[derive(Debug)]
pub struct Receiver {
    /// rustc's lint for such a call in an older edition.
    pub lint: &'static str,
    since: Edition,
    module: &'static str,
    implementation: fn() -> TokenStream,
}

pub const RECEIVERS: &[Receiver] = &[
    Receiver {
        lint: "array_into_iter",
        since: Edition::E2021,
        module: "__array",
        implementation: || {
            quote!(
                impl<T, const N: usize> ByValue for [T; N] {}
            )
        },
    },
    Receiver {
        lint: "boxed_slice_into_iter",
        since: Edition::E2024,
        module: "__boxed_slice",
        implementation: || {
            quote!(
                impl<T> ByValue for Box<[T]> {}
            )
        },
    },
];

/// The trait for one receiver, and the crates that are new enough to import it.
#[derive(Debug)]
pub struct ByValue {
    pub receiver: &'static Receiver,
    libraries: Vec<CrateId>,
    is_for_solution: bool,
}

impl ByValue {
    /// `None` if no newer code calls `into_iter`, or if an older macro's call could get the trait.
    pub fn new(receiver: &'static Receiver, program: &Program<'_>, unit: &Unit) -> Option<Self> {
        let (mut is_wanted, mut is_harmful) = (false, false);
        unit.visit(|node| {
            let has_call = |is_newer: bool| {
                node.head.any_nested(&|token| {
                    let edition = || program.sources.edition(token.span);
                    is_call(token)
                        && edition().is_some_and(|own| (own >= receiver.since) == is_newer)
                })
            };
            is_wanted |= has_call(true);
            is_harmful |= defines_macro(node) && has_call(false);
        });
        let is_newer = |krate: &CrateId| program.graph[*krate].edition >= receiver.since;
        let libraries = unit.libraries.iter().map(|&(krate, _)| krate);
        let mut solution = unit.solution.iter().filter_map(|node| node.item);
        (program.edition < receiver.since && is_wanted && !is_harmful).then(|| Self {
            receiver,
            libraries: libraries.filter(is_newer).collect(),
            is_for_solution: solution.any(|item| is_newer(&program[item].place.krate)),
        })
    }

    pub fn apply(&self, unit: &mut Unit) {
        let mut is_in_macro = false;
        unit.visit(|node| is_in_macro |= defines_macro(node) && node.head.any_nested(&is_call));
        if self.is_for_solution {
            self.import(&mut unit.solution, is_in_macro);
        }
        for (krate, library) in &mut unit.libraries {
            if let Some(body) = library
                .body
                .as_mut()
                .filter(|_| self.libraries.contains(krate))
            {
                self.import(body, is_in_macro);
            }
        }
        let module = format_ident!("{}", self.receiver.module);
        let implementation = (self.receiver.implementation)();
        let items = quote! {
            mod #module {
                pub trait ByValue: IntoIterator + Sized {
                    fn into_iter(self) -> Self::IntoIter { IntoIterator::into_iter(self) }
                }
                #implementation
            }
        };
        unit.solution.push(Node::leaf(None, generated(items)));
    }

    /// Imports the trait into a module and those below it, wherever a call may be.
    fn import(&self, module: &mut Vec<Node>, is_in_macro: bool) {
        let mut may_call = is_in_macro;
        for node in module.iter_mut() {
            match node.body.as_mut().filter(|_| node.is_module) {
                Some(inner) => self.import(inner, is_in_macro),
                None => may_call |= node.tokens().any_nested(&is_call),
            }
        }
        if may_call {
            let home = format_ident!("{}", self.receiver.module);
            let import = quote!(#[allow(unused_imports)] use crate::#home::ByValue as _;);
            module.insert(0, Node::leaf(None, generated(import)));
        }
    }
}

fn is_call(token: &Token) -> bool {
    token.ident() == Some("into_iter")
}

fn defines_macro(node: &Node) -> bool {
    node.head
        .iter()
        .any(|token| token.ident() == Some("macro_rules"))
}
