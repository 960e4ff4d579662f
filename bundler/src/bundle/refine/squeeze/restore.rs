//! Reads the compiler's errors to find what squeezing should not have removed.
//!
//! A wrong guess costs bytes or another round, never correctness: the result is compiled again.

use cargo_metadata::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

use super::bounds::Bounds;
use super::probe::Probe;
use super::shape::{Reader, Shape, unglued};
use crate::bundle::load::{ItemId, Program};
use crate::bundle::needs::Base;
use crate::bundle::refine::Stages;
use crate::bundle::rustc::code;
use crate::bundle::shake::{Cuts, Selection};
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{PRIMITIVES, Symbol, Token, lex};
use crate::support::Edition;

/// A removed impl or member, in the words that an error would use for it.
struct Candidate {
    item: ItemId,
    /// A member's name, or the name of an impl's trait.
    name: Symbol,
    is_impl: bool,
    /// The members of an impl's trait.
    offers: Vec<Symbol>,
    /// The names of the type that it is for or on; empty if that could be anything.
    owners: Vec<Symbol>,
    /// The concrete types in an impl's header.
    types: Vec<Symbol>,
}

/// Takes out of `cuts` what the errors of `probes` ask for; `false` if nothing is left to take.
pub fn restore(
    stages: &mut Stages<'_>,
    selection: &Selection,
    probes: &[Probe],
    bounds: &mut Bounds,
    cuts: &mut Cuts,
) -> bool {
    let candidates: Vec<_> = cuts
        .removed
        .iter()
        .filter_map(|&item| describe(stages, selection, item))
        .collect();
    let mut guesses = Vec::new();
    for probe in probes {
        for error in probe.verdict.errors() {
            let mut impls = Vec::new();
            for bound in texts(error).flat_map(unmet_bounds) {
                impls.extend(bounds.impls_for(&bound));
                bounds.require(bound);
            }
            impls.retain(|item| cuts.removed.contains(item));
            guesses.extend(match impls.is_empty() {
                true => guess(&stages.program, probe, &candidates, error),
                false => Some((0, impls)),
            });
        }
    }
    // One missing impl causes vaguer errors too, which go away with it.
    let surest = guesses.iter().map(|(doubt, _)| *doubt).min().unwrap_or(0);
    guesses.retain(|(doubt, _)| *doubt <= surest.max(2));
    let before = cuts.removed.len();
    for item in guesses.into_iter().flat_map(|(_, items)| items) {
        cuts.removed.remove(&item);
    }
    cuts.removed.len() < before
}

/// An error's message, labels and notes, but for the lists of impls that exist.
fn texts(error: &Diagnostic) -> impl Iterator<Item = &str> {
    let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    let notes = error.children.iter().map(|note| &*note.message);
    let is_about_others =
        |text: &&str| text.contains("other types") || text.contains("is implemented for");
    [&*error.message]
        .into_iter()
        .chain(labels)
        .chain(notes.filter(move |text| !is_about_others(text)))
}

/// The bounds in "the trait `A` is not implemented for `B`" and in "`B: A`".
fn unmet_bounds(text: &str) -> Vec<Shape> {
    let quoted: Vec<_> = text.split('`').collect();
    let mut predicates: Vec<_> = quoted
        .iter()
        .skip(1)
        .step_by(2)
        .map(|&text| text.to_owned())
        .collect();
    for words in quoted.windows(3) {
        if let [name, " is not implemented for ", subject] = words {
            predicates.push(format!("{subject}: {name}"));
        }
    }
    let read = |predicate: &String| {
        let tokens = lex(&format!("where {predicate}"), 0, Edition::E2021).unwrap_or_default();
        Reader::for_messages().of_conditions(&unglued(&tokens))
    };
    predicates.iter().flat_map(read).collect()
}

/// What one error most likely asks for, and how doubtful that is.
fn guess(
    program: &Program<'_>,
    probe: &Probe,
    candidates: &[Candidate],
    error: &Diagnostic,
) -> Option<(usize, Vec<ItemId>)> {
    let headline = quoted_words([error.message.as_str()].into_iter());
    let words = quoted_words(texts(error).filter_map(|text| text.lines().next()));
    let place = error
        .spans
        .iter()
        .find(|span| span.is_primary)
        .and_then(|span| probe.located.item_on_line(span.line_start));

    let is_owned = |candidate: &Candidate| {
        candidate.owners.is_empty() || candidate.owners.iter().any(|owner| words.contains(owner))
    };
    let is_named = |candidate: &Candidate| match candidate.is_impl {
        true => {
            words.contains(candidate.name)
                || (code(error) == "E0599"
                    && candidate
                        .offers
                        .iter()
                        .any(|member| headline.contains(member)))
        }
        false => headline.contains(candidate.name),
    };
    let tests: [&dyn Fn(&Candidate) -> bool; 6] = [
        &|candidate| {
            code(error) == "E0046" && is_named(candidate) && program[candidate.item].parent == place
        },
        &|candidate| {
            is_named(candidate)
                && is_owned(candidate)
                && candidate.types.iter().all(|name| words.contains(name))
        },
        &|candidate| is_named(candidate) && is_owned(candidate),
        &|candidate| is_named(candidate),
        &|candidate| candidate.is_impl && !candidate.owners.is_empty() && is_owned(candidate),
        &|_| true,
    ];
    (1..).zip(tests).find_map(|(doubt, test)| {
        let items: Vec<_> = candidates
            .iter()
            .filter(|candidate| test(candidate))
            .map(|candidate| candidate.item)
            .collect();
        (!items.is_empty()).then_some((doubt, items))
    })
}

/// The identifiers between backticks.
fn quoted_words<'m>(messages: impl Iterator<Item = &'m str>) -> FxHashSet<&'m str> {
    let quoted = messages.flat_map(|message| message.split('`').skip(1).step_by(2));
    quoted
        .flat_map(|text| text.split(|letter: char| letter != '_' && !letter.is_alphanumeric()))
        .collect()
}

/// `None` if restoring the item would change nothing yet.
fn describe(stages: &mut Stages<'_>, selection: &Selection, item: ItemId) -> Option<Candidate> {
    let Stages {
        program, linker, ..
    } = stages;
    let is_impl = program[item].is(Form::Impl);
    let container = if is_impl { item } else { program[item].parent? };
    if selection.has(item) {
        return None;
    }
    let name = if is_impl {
        outline::header_of(&program[item].tokens).trait_name()?
    } else {
        program[item].name
    };
    let mut candidate = Candidate {
        item,
        name,
        is_impl,
        offers: Vec::new(),
        owners: Vec::new(),
        types: Vec::new(),
    };
    if program[container].is(Form::Trait) {
        return selection.has(container).then_some(candidate);
    }
    let header = linker.header(program, container);
    let is_kept = |alternatives: &Vec<ItemId>| alternatives.iter().any(|&item| selection.has(item));
    let may_apply = match &header.base {
        Base::Local(owners) if header.is_inherent => is_kept(owners),
        _ if is_impl => {
            header.types.iter().all(is_kept)
                && (header.traits.is_empty() || is_kept(&header.traits))
        }
        _ => selection.has(container),
    };
    if let Base::Local(owners) = &header.base {
        candidate
            .owners
            .extend(owners.iter().map(|&owner| program[owner].name));
    }
    if is_impl {
        for &holder in header.traits.iter().chain([&item]) {
            candidate.offers.extend(
                linker
                    .members(program, holder)
                    .iter()
                    .map(|member| member.name),
            );
        }
        let tokens = &program[item].tokens;
        let parts = outline::header_of(tokens);
        let mut written = [parts.self_type, parts.trait_path.unwrap_or_default()].concat();
        written.extend(
            written
                .iter()
                .filter_map(Token::contents)
                .flat_map(|inner| inner.to_vec())
                .collect::<Vec<_>>(),
        );
        let is_primitive = |name: &Symbol| PRIMITIVES.contains(name);
        candidate
            .types
            .extend(written.iter().filter_map(Token::ident).filter(is_primitive));
        candidate.types.extend(
            header
                .types
                .iter()
                .flatten()
                .map(|&owner| program[owner].name),
        );
    }
    may_apply.then_some(candidate)
}
