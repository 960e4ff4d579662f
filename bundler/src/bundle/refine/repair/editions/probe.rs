//! Asks rustc for the types of the suspects, with every generic argument filled in.
//!
//! Each goes through a function with a constant that fails if the type has something to drop. rustc
//! reports that for each instance that `main` leads to, and names the type.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use proc_macro2::Literal;
use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};

use super::closures::{bar_of, captures};
use super::find::{Subject, Suspect};
use super::rewrite::variable_in;
use super::scopes::key_of;
use crate::bundle::emit::{Located, Node, Unit};
use crate::bundle::load::ItemId;
use crate::bundle::refine::repair::refusal::{in_bundle, origin};
use crate::bundle::rustc::{Compiler, code};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Look, Site, Span, Token, block, bound_names, generated, rewrite_sites,
};

/// The minor version since which rustc reports the failing constants behind every branch.
const FOLLOWS_DEAD_BRANCHES: u32 = 79;

const CAPTURES_LINT: &str = "rust_2021_incompatible_closure_captures";

/// The subjects by number. An odd number fails for any type, which shows that rustc has got there.
/// Number 1 stands for the bundle.
#[derive(Default)]
pub struct Probe {
    numbers: FxHashMap<Subject, usize>,
    /// The positions of the tokens that they are known by.
    positions: FxHashSet<u32>,
}

pub enum Answer {
    Types(Types),
    /// The probe does not compile, for errors in these items.
    Failed(Vec<ItemId>),
}

#[derive(Default)]
pub struct Types {
    by_subject: FxHashMap<Subject, Vec<String>>,
    /// The first token of each closure that rustc's lint finds to capture otherwise in 2021.
    pub linted: Vec<Span>,
}

impl Types {
    /// Those of the subject's types that have something to drop.
    pub fn of(&self, subject: Subject) -> &[String] {
        self.by_subject.get(&subject).map_or(&[], Vec::as_slice)
    }
}

impl Probe {
    pub fn new(suspects: &[Suspect]) -> Self {
        let mut probe = Self::default();
        let rivals = suspects
            .iter()
            .flat_map(|own| own.rivals.iter().map(|&rival| (rival, false)));
        for (subject, is_presumed) in suspects
            .iter()
            .map(|own| (own.subject, own.is_presumed))
            .chain(rivals)
        {
            let takes_any_type = is_presumed || matches!(subject, Subject::Moved(..));
            let next = 2 * (probe.numbers.len() + 1) + usize::from(takes_any_type);
            probe.numbers.entry(subject).or_insert(next);
            let (Subject::Temporary(key)
            | Subject::Variables(key)
            | Subject::Captured(key, _)
            | Subject::Moved(key, _)) = subject;
            probe.positions.insert(key.position);
        }
        probe
    }

    pub fn marked(&self, unit: &Unit) -> Unit {
        let mut unit = unit.clone();
        let mut owed = Vec::new();
        let is_key = |token: &Token| self.positions.contains(&token.span.position);
        unit.rewrite(|tokens| match tokens.any_nested(&is_key) {
            true => rewrite_sites(tokens, |site| self.mark(site, &mut owed)),
            false => tokens.to_vec(),
        });
        unit.solution.push(Node::leaf(
            None,
            generated(quote! {
                struct __Probe<const N: usize, T>(T);
                impl<const N: usize, T> __Probe<N, T> {
                    const FAILS: () = [()][::std::mem::needs_drop::<T>() as usize + N % 2];
                }
                const fn __value<const N: usize, T>(value: T) -> T {
                    let () = __Probe::<N, T>::FAILS;
                    value
                }
                const fn __place<const N: usize, T>(_: &T) {
                    __Probe::<N, T>::FAILS
                }
                #[used]
                static __REACHED: fn(&()) = __place::<1, ()>;
            }),
        ));
        unit
    }

    /// `owed` are the marks that the statement around `site` has to start with.
    fn mark(&self, site: Site<'_>, owed: &mut Vec<Token>) -> Option<Vec<Token>> {
        let place = |number: usize, variable: &Token| {
            let number = Literal::usize_unsuffixed(number);
            let argument =
                Token::delimited(Delimiter::Paren, [Token::punct("&"), variable.clone()]);
            [
                generated(quote!(crate::__place::<#number, _>)),
                vec![argument, Token::punct(";")],
            ]
            .concat()
        };
        let mut output = None;
        if site.shape() == Shape::Statement && !owed.is_empty() {
            let marks = site.with_attributes(vec![block(std::mem::take(owed))]);
            return Some([marks, site.output()].concat());
        } else if site.shape() == Shape::Local {
            let number = *self
                .numbers
                .get(&Subject::Variables(site.tokens()[0].span.as_written()))?;
            let names = bound_names(site.part(0)?.tokens()).into_iter();
            let variables = names.filter(|name| !site.names_an_item(name.text()));
            let mut output = site.output();
            output.extend(variables.flat_map(|name| place(number, name)));
            return Some(output);
        } else if captures(site) {
            let (bar, body) = (bar_of(site).span.as_written(), site.parts().last()?);
            let captured = self
                .numbers
                .iter()
                .filter_map(|(subject, &number)| match *subject {
                    Subject::Captured(own, name) | Subject::Moved(own, name) if own == bar => {
                        Some(place(number, variable_in(body.tokens(), name)?))
                    }
                    _ => None,
                });
            let marks: Vec<_> = captured.flatten().collect();
            // Inside the closure, they would make it capture everything, which rustc's lint would see.
            output = (!marks.is_empty()).then(|| vec![block([marks, site.output()].concat())]);
        }
        let key = key_of(site);
        match self.numbers.get(&Subject::Temporary(key.span.as_written())) {
            // As an argument, a constant would no longer live for ever, and a static would be copied.
            Some(&number) if site.is_temporary() && site.is_constant() => {
                owed.extend(place(
                    number,
                    &Token::delimited(Delimiter::Paren, site.tokens()),
                ));
                output
            }
            Some(&number) if site.is_temporary() => {
                let number = Literal::usize_unsuffixed(number);
                let argument = Token {
                    span: key.span,
                    ..Token::delimited(Delimiter::Paren, output.unwrap_or_else(|| site.output()))
                };
                Some(
                    [
                        generated(quote!(crate::__value::<#number, _>)),
                        vec![argument],
                    ]
                    .concat(),
                )
            }
            _ => output,
        }
    }

    /// Compiles a unit that has been [`Self::marked`].
    pub fn ask(&self, compiler: &Compiler, unit: &Unit) -> Result<Answer> {
        let located = Located::new(unit);
        let lint = format!("--force-warn={CAPTURES_LINT}");
        let flags = [
            "--emit=obj",
            "--cap-lints=allow",
            "--json=diagnostic-short",
            &lint,
        ];
        let compiler = compiler.at_least(FOLLOWS_DEAD_BRANCHES);
        let mut verdict = compiler.examine(&located.text, &flags)?;
        // A judge's code adds instances. Whether it compiles is not asked here.
        for judges in compiler.of_possible_judges(&located.text) {
            let said = judges
                .examine(&located.text, &flags)?
                .diagnostics
                .into_iter();
            verdict.diagnostics.extend(said.filter(|it| {
                code(it) == CAPTURES_LINT || report(it).is_some_and(|(number, _)| number != 1)
            }));
        }

        let mut by_number: FxHashMap<usize, Vec<String>> = FxHashMap::default();
        let mut failed = Vec::new();
        for error in verdict.errors() {
            match report(error) {
                Some((number, text)) => by_number.entry(number).or_default().push(text.to_owned()),
                None => failed.extend(
                    (error.spans.iter().filter_map(in_bundle))
                        .filter_map(|place| located.item_on_line(place.line_start)),
                ),
            }
        }
        if !by_number.contains_key(&1) {
            return Ok(Answer::Failed(failed));
        }
        let lints = verdict
            .diagnostics
            .iter()
            .filter(|lint| code(lint) == CAPTURES_LINT);
        let types = self
            .numbers
            .iter()
            .filter_map(|(&subject, number)| Some((subject, by_number.remove(number)?)));
        Ok(Answer::Types(Types {
            by_subject: types.collect(),
            linted: lints
                .filter_map(|lint| origin(&located, lint))
                .map(Span::as_written)
                .collect(),
        }))
    }
}

/// The number and the type of a constant that has failed.
fn report(error: &Diagnostic) -> Option<(usize, &str)> {
    let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    labels.chain([&*error.message]).find_map(|text| {
        let arguments = text.split_once("__Probe::<")?.1.rsplit_once(">::FAILS")?.0;
        let (number, text) = arguments.split_once(", ")?;
        Some((number.parse().ok()?, text))
    })
}
