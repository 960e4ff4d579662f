//! Mends the errors that only come from being one crate, and traces the others to their source.

mod by_value;
mod captures;
mod insertions;
mod refusal;

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use by_value::{ByValue, RECEIVERS};
use captures::Captures;
use cargo_metadata::diagnostic::Diagnostic;
use insertions::Insertions;
use quote::quote;
use refusal::{origin, refusal};

use crate::bundle::emit::{Located, Unit, without_let_chains};
use crate::bundle::load::Program;
use crate::bundle::rustc::{Compiler, LINTS, Verdict, code};
use crate::bundle::syntax::{Gap, Look, Span, Token, call, generated, starts_statement};

/// The bundle does not compile; keeping more of the code might help.
#[derive(Debug)]
pub struct Rejected(pub String);

impl fmt::Display for Rejected {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Rejected {}

#[derive(Debug, Default)]
pub struct Repairs {
    /// Lints that are errors by default, but that Cargo caps in dependencies or a manifest allows.
    allowed: BTreeSet<String>,
    captures: Captures,
    insertions: Insertions,
    by_value: Vec<ByValue>,
    /// The starts of blocks' last expressions, whose temporaries edition 2024 drops in time.
    tails: Vec<Span>,
    /// The `let` of each `if let` whose temporaries edition 2024 drops before the `else`.
    rescoped: Vec<Span>,
    /// Rewriting those made the bundle fail, so they get a warning instead.
    cannot_rescope: bool,
    /// Places where newer code may behave differently in the bundle's edition.
    pub warnings: Vec<(Span, String)>,
}

impl Repairs {
    pub fn applied(&self, unit: &Unit) -> Unit {
        let mut unit = unit.clone();
        unit.attributes.extend(
            self.allowed
                .iter()
                .map(|lint| call("allow", [Token::ident_named(lint).after(Gap::None)])),
        );
        self.captures.apply(&mut unit);
        self.insertions.apply(&mut unit);
        self.by_value
            .iter()
            .for_each(|by_value| by_value.apply(&mut unit));
        if !self.rescoped.is_empty() {
            unit.rewrite(|tokens| without_let_chains(tokens, &self.rescoped));
        }
        if !self.tails.is_empty() {
            unit.rewrite(|tokens| self.with_early_tails(tokens));
        }
        unit
    }

    fn with_early_tails(&self, tokens: &[Token]) -> Vec<Token> {
        let mend = |token: &Token| match token.contents() {
            Some(inner) => token.with_contents(self.with_early_tails(inner)),
            None => token.clone(),
        };
        let mut output: Vec<_> = tokens.iter().map(mend).collect();
        let is_tail = |&at: &usize| {
            self.tails.contains(&output[at].span)
                && starts_statement(&output, at)
                && !output.is(output.len() - 1, ";")
        };
        if let Some(tail) = (0..output.len()).find(is_tail) {
            output.splice(tail..tail, generated(quote!(let __value =)));
            output.extend(generated(quote!(; __value)));
        }
        output
    }

    /// Compiles `unit` with `flags` until it passes, learning repairs on the way; returns whether
    /// there were any. What cannot be repaired is a [`Rejected`].
    pub fn learn(
        &mut self,
        program: &Program<'_>,
        compiler: &Compiler,
        unit: &Unit,
        flags: &[&str],
    ) -> Result<bool> {
        let newest = program
            .sources
            .files()
            .iter()
            .map(|file| file.edition)
            .fold(program.edition, Ord::max);
        let lints = LINTS
            .iter()
            .filter(|lint| lint.effect.is_some() && lint.lies_between(program.edition, newest));
        let forced: Vec<_> = lints
            .filter(|lint| lint.is_known_to(&compiler.toolchain))
            .map(|lint| format!("--force-warn={}", lint.name))
            .collect();
        let flags: Vec<_> = flags
            .iter()
            .copied()
            .chain(forced.iter().map(String::as_str))
            .collect();
        let mut has_learned = false;
        loop {
            let located = Located::new(&self.applied(unit));
            let verdict = compiler.examine(&located.text, &flags)?;
            let mut is_mended = false;
            for error in verdict.errors() {
                is_mended |= self.learn_from(program, &located, error);
            }
            if is_mended
                || self.learn_rescoped(program, &located, &verdict)
                || self.learn_by_value(program, unit, &located, &verdict)
            {
                has_learned = true;
            } else if verdict.is_accepted {
                self.warnings = verdict
                    .diagnostics
                    .iter()
                    .filter_map(|lint| edition_warning(program, &located, lint))
                    .collect();
                return Ok(has_learned);
            } else {
                return Err(Rejected(refusal(
                    program,
                    &compiler.toolchain.release,
                    &located,
                    &verdict,
                ))
                .into());
            }
        }
    }

    /// Returns whether the error gave a new repair.
    fn learn_from(&mut self, program: &Program<'_>, located: &Located, error: &Diagnostic) -> bool {
        // A few lints have an error number for their code, and give their name only in a note.
        let noted = error
            .children
            .iter()
            .find_map(|note| note.message.strip_prefix("`#[deny(")?.split(')').next());
        if let Some(lint) = Some(code(error))
            .filter(|code| code.starts_with(char::is_lowercase))
            .or(noted)
        {
            return self.allowed.insert(lint.to_owned());
        }
        if let Some(tail) = late_tail(located, error).filter(|tail| !self.tails.contains(tail)) {
            self.tails.push(tail);
            return true;
        }
        self.captures.learn(located, error) || self.insertions.learn(program, located, error)
    }

    fn learn_rescoped(
        &mut self,
        program: &Program<'_>,
        located: &Located,
        verdict: &Verdict,
    ) -> bool {
        let known = self.rescoped.len();
        if !verdict.is_accepted && known > 0 {
            (self.rescoped, self.cannot_rescope) = (Vec::new(), true);
        }
        let lints = verdict
            .diagnostics
            .iter()
            .filter(|lint| code(lint) == "if_let_rescope");
        for (span, _) in lints.filter_map(|lint| edition_warning(program, located, lint)) {
            if verdict.is_accepted && !self.cannot_rescope && !self.rescoped.contains(&span) {
                self.rescoped.push(span);
            }
        }
        self.rescoped.len() != known
    }

    /// rustc lints only code that compiles, so any error may come from an `into_iter` too.
    fn learn_by_value(
        &mut self,
        program: &Program<'_>,
        unit: &Unit,
        located: &Located,
        verdict: &Verdict,
    ) -> bool {
        let known = self.by_value.len();
        for receiver in RECEIVERS {
            let is_linted = verdict.diagnostics.iter().any(|lint| {
                code(lint) == receiver.lint && edition_warning(program, located, lint).is_some()
            });
            let is_known = (self.by_value.iter()).any(|own| own.receiver.lint == receiver.lint);
            if (is_linted || !verdict.is_accepted) && !is_known {
                self.by_value.extend(ByValue::new(receiver, program, unit));
            }
        }
        self.by_value.len() > known
    }
}

/// The expression of an error for which rustc suggests a variable for a block's value.
fn late_tail(located: &Located, error: &Diagnostic) -> Option<Span> {
    let mut suggestions = error
        .children
        .iter()
        .filter(|_| code(error) == "E0597")
        .flat_map(|help| &help.spans);
    let start = suggestions.find(|span| {
        span.suggested_replacement
            .as_ref()
            .is_some_and(|text| text.starts_with("let x ="))
    })?;
    Some(located.span_at(start.byte_start as usize))
}

fn edition_warning(
    program: &Program<'_>,
    located: &Located,
    diagnostic: &Diagnostic,
) -> Option<(Span, String)> {
    let lint = LINTS.iter().find(|lint| lint.name == code(diagnostic))?;
    // A call that reaches `ByValue` is linted too, for what the later edition would make of it.
    if diagnostic.message.contains("will become ambiguous") {
        return None;
    }
    let span = origin(located, diagnostic)?;
    let own = program
        .sources
        .edition(span)
        .filter(|&own| own >= lint.since)?;
    Some((span, lint.warning(own, program.edition)?))
}
