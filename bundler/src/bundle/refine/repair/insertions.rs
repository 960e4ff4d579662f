//! Adds the words that a later edition asks for to code that the migration lints did not see,
//! such as a macro that its own crate never calls.

use cargo_metadata::diagnostic::Diagnostic;

use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::Program;
use crate::bundle::rustc::code;
use crate::bundle::syntax::standard::is_shown_as_text;
use crate::bundle::syntax::{Gap, Kind, Look, Span, Token, lex};
use crate::support::Edition;

#[derive(Clone, Debug, Default)]
pub struct Insertions {
    edits: Vec<(Span, Edit)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Edit {
    Before(Vec<Token>),
    /// The `...` of a pattern becomes `..=`.
    Range,
}

impl Insertions {
    /// Learns from an error in code of an older edition; returns whether it did.
    pub fn learn(&mut self, program: &Program<'_>, located: &Located, error: &Diagnostic) -> bool {
        let edits = match code(error) {
            "E0782" => bare_trait(error),
            "E0783" => dotted_range(error),
            "" => explicit_pattern(located, error),
            _ => precise_captures(error),
        };
        let edits: Vec<_> = (edits.into_iter().flatten())
            .map(|(offset, edit)| (located.span_at(offset), edit))
            .filter(|edit| !self.edits.contains(edit))
            .collect();
        let is_older = |(span, _): &(Span, Edit)| {
            (program.sources.edition(*span)).is_some_and(|own| own < program.edition)
        };
        let is_learned = !edits.is_empty() && edits.iter().all(is_older);
        if is_learned {
            self.edits.extend(edits);
        }
        is_learned
    }

    pub fn apply(&self, unit: &mut Unit) {
        if !self.edits.is_empty() {
            unit.rewrite(|tokens| self.inserted(tokens));
        }
    }

    fn inserted(&self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            let mut token = match token.contents() {
                Some(inner) if !is_shown_as_text(tokens, at) => {
                    token.with_contents(self.inserted(inner))
                }
                _ => token.clone(),
            };
            for (_, edit) in self.edits.iter().filter(|(span, _)| *span == token.span) {
                match edit {
                    // Both segments of a library's root have the place of the `$crate` they spell.
                    Edit::Before(_) if tokens.is(at.wrapping_sub(1), "::") => {}
                    Edit::Before(words) => {
                        output.extend(words.iter().map(|word| word.clone().after(Gap::Space)));
                        token.gap = Gap::Space;
                    }
                    Edit::Range => token.kind = Kind::Punct("..="),
                }
            }
            output.push(token);
        }
        output
    }
}

fn bare_trait(error: &Diagnostic) -> Option<Vec<(usize, Edit)>> {
    let path = error.spans.iter().find(|span| span.is_primary)?;
    Some(vec![(
        path.byte_start as usize,
        Edit::Before(vec![Token::keyword("dyn")]),
    )])
}

fn dotted_range(error: &Diagnostic) -> Option<Vec<(usize, Edit)>> {
    let mut suggested = error.children.iter().flat_map(|help| &help.spans);
    let dots = suggested.find(|span| span.suggested_replacement.as_deref() == Some("..="))?;
    Some(vec![(dots.byte_start as usize, Edit::Range)])
}

/// The `+ use<..>` that keeps an `impl Trait` from capturing the lifetimes that it does in 2024.
fn precise_captures(error: &Diagnostic) -> Option<Vec<(usize, Edit)>> {
    let help = error
        .children
        .iter()
        .find(|help| help.message.contains("precise capturing"))?;
    let insertions = help.spans.iter().map(|span| {
        let words = lex(span.suggested_replacement.as_ref()?, 0, Edition::E2024).ok()?;
        (span.byte_start == span.byte_end)
            .then_some((span.byte_start as usize, Edit::Before(words)))
    });
    insertions.collect()
}

/// The `&` and `ref` that rustc suggests for a pattern that edition 2024 wants spelled out.
fn explicit_pattern(located: &Located, error: &Diagnostic) -> Option<Vec<(usize, Edit)>> {
    let is_about_patterns = |note: &Diagnostic| {
        ["binding-modes", "match-ergonomics"]
            .iter()
            .any(|page| note.message.contains(page))
    };
    error.children.iter().find(|note| is_about_patterns(note))?;
    let help = error.children.iter().find(|help| !help.spans.is_empty())?;
    let insertions = help.spans.iter().map(|span| {
        let start = span.byte_start as usize;
        // For a name that the macro's caller wrote, rustc points at what follows it.
        let is_at_pattern = !located.text.get(start..)?.starts_with([',', ')', ']', '}']);
        let words = lex(span.suggested_replacement.as_ref()?, 0, Edition::E2024).ok()?;
        (span.byte_start == span.byte_end && is_at_pattern).then_some((start, Edit::Before(words)))
    });
    insertions.collect()
}
