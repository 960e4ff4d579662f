//! Mends the errors that only come from being one crate, and traces the others to their source.

mod captures;
mod comparisons;
mod editions;
mod insertions;
mod refusal;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use captures::Captures;
use cargo_metadata::diagnostic::Diagnostic;
use comparisons::Comparisons;
use editions::{Editions, Suspects};
use insertions::Insertions;
use refusal::in_bundle;
pub use refusal::{calling_item, origin, refusal};
use rustc_hash::FxHashSet;

use super::Stages;
use crate::bundle::emit::{Located, Unit};
use crate::bundle::graph::Origin;
use crate::bundle::load::{ItemId, Program};
use crate::bundle::needs::Exposed;
use crate::bundle::rustc::{Compiler, Verdict, code};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::standard::is_code;
use crate::bundle::syntax::{CrateId, Gap, Look, Span, Token, call};

/// The bundle does not compile; keeping more of the code might help.
#[derive(Debug)]
pub struct Rejected(pub String);

impl fmt::Display for Rejected {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Rejected {}

/// Code that needs a repair is in a macro's rules or input, where a change would reach other calls
/// too. The work has to start over, with the calls around these places expanded.
#[derive(Debug)]
pub struct Expose(pub Exposed);

impl fmt::Display for Expose {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the bundle does not compile with its macro calls as they are")
    }
}

impl std::error::Error for Expose {}

#[derive(Clone, Debug, Default)]
pub struct Repairs {
    /// Lints that are errors by default, but that Cargo caps in dependencies or a manifest allows.
    allowed: BTreeSet<String>,
    captures: Captures,
    insertions: Insertions,
    comparisons: Comparisons,
    editions: Editions,
    /// The places around which calls are expanded already; `None` if no more can be.
    exposed: Option<Exposed>,
    suspects: Suspects,
}

/// One compile of a bundle, which repairs learn from.
struct Trial<'t, 'a> {
    program: &'t Program<'a>,
    compiler: &'t Compiler,
    /// With the repairs so far.
    unit: &'t Unit,
    located: &'t Located,
    /// The places to expand calls around, which grow if a repair needs that.
    exposed: Option<Exposed>,
}

impl Trial<'_, '_> {
    /// Whether Cargo's check would have failed with this error of `lint`, had the original had it.
    fn is_denied_there(&self, error: &Diagnostic, lint: &str) -> bool {
        let Program {
            graph,
            host,
            sources,
            ..
        } = self.program;
        let Some(file) = origin(self.located, error).and_then(|span| sources.file(span)) else {
            return false;
        };
        let krate = &graph[file.krate];
        let manifests = [
            krate.package.manifest_path.clone().into(),
            krate.working_dir.join("Cargo.toml"),
        ];
        let sets_it = |manifest: &PathBuf| {
            host.read(manifest)
                .is_ok_and(|text| String::from_utf8_lossy(&text).contains(lint))
        };
        // rustc lints no macro from another crate.
        calling_item(self.located, error)
            .is_none_or(|item| self.program[item].place.krate == file.krate)
            && krate.origin == Origin::Local
            && !manifests.iter().any(sets_it)
    }

    /// Asks for the token at `span` to be in plain code; returns whether it is not yet.
    fn expose(&mut self, span: Span) -> bool {
        fn hides(tokens: &[Token], position: u32) -> bool {
            tokens
                .iter()
                .enumerate()
                .any(|(at, token)| match token.contents() {
                    Some(inner) if is_code(tokens, at) => hides(inner, position),
                    Some(inner) => inner.any_nested(&|token| token.span.position == position),
                    None => false,
                })
        }
        let mut is_hidden = false;
        self.unit
            .visit(|node| is_hidden = is_hidden || hides(&node.head, span.position));
        let exposed = self
            .exposed
            .as_mut()
            .filter(|_| is_hidden && span.position != 0);
        exposed.is_some_and(|exposed| exposed.insert(span.position))
    }
}

impl Repairs {
    /// The repairs that `selection` needs before any compile, or an [`Expose`].
    pub fn of(stages: &mut Stages<'_>, binary: CrateId, selection: &Selection) -> Result<Self> {
        let Stages {
            program, linker, ..
        } = stages;
        let (mut editions, mut exposed) = (Editions::default(), linker.exposed().clone());
        let suspects = Suspects::of(
            (program, linker),
            binary,
            selection,
            &mut editions,
            &mut exposed,
        )?;
        if exposed != *linker.exposed() {
            return Err(Expose(exposed).into());
        }
        Ok(Self {
            editions,
            suspects,
            exposed: Some(exposed),
            ..Self::default()
        })
    }

    /// Whether the bundle may compile and yet be wrong, unless [`Self::learn`] has seen it.
    /// [`Self::confirm`] is needed in any case.
    pub fn need_trial(&self) -> bool {
        self.editions.need_trial() || self.suspects.may_add_calls()
    }

    /// Asks for the types that decide whether `unit` runs as the original does, and learns what
    /// follows. Returns whether there is any repair.
    pub fn confirm(
        &mut self,
        program: &Program<'_>,
        compiler: &Compiler,
        unit: &Unit,
    ) -> Result<bool> {
        let has_learned = self.probe(compiler, unit, false)?;
        let needs_more = has_learned || self.suspects.are_open();
        Ok(
            (needs_more && self.learn(program, compiler, unit, &["--emit=metadata"])?)
                || has_learned,
        )
    }

    pub fn applied(&self, unit: &Unit) -> Unit {
        let mut unit = unit.clone();
        unit.attributes.extend(
            self.allowed
                .iter()
                .map(|lint| call("allow", [Token::ident_named(lint).after(Gap::None)])),
        );
        self.captures.apply(&mut unit);
        self.insertions.apply(&mut unit);
        self.comparisons.apply(&mut unit);
        self.editions.apply(&mut unit);
        unit
    }

    /// The items that may need an edit, and that no macro call hides so far.
    pub fn plain_items(&self) -> &FxHashSet<ItemId> {
        &self.suspects.plain_items
    }

    /// The places that would run differently from the original, and what to change.
    pub fn refusals(&self) -> Vec<(Span, String)> {
        self.editions.refusals()
    }

    /// Has rustc tell which suspects need their edits; returns whether any does.
    fn probe(&mut self, compiler: &Compiler, unit: &Unit, compiles: bool) -> Result<bool> {
        let mut suspects = std::mem::take(&mut self.suspects);
        let guilty = suspects.settle(compiler, unit, &|unit| self.applied(unit), compiles)?;
        self.suspects = suspects;
        let mut exposed = self.exposed.clone().unwrap_or_default();
        let is_new = guilty.amend(&mut self.editions, &mut exposed);
        match &self.exposed {
            Some(known) if *known != exposed => Err(Expose(exposed).into()),
            _ => Ok(is_new),
        }
    }

    /// Compiles `unit` with `flags` until it passes, learning repairs on the way; returns whether
    /// there were any. What cannot be repaired is a [`Rejected`] or an [`Expose`].
    pub fn learn(
        &mut self,
        program: &Program<'_>,
        compiler: &Compiler,
        unit: &Unit,
        flags: &[&str],
    ) -> Result<bool> {
        let mut has_learned = false;
        let forced = self.editions.receivers.lints(compiler);
        let flags: Vec<_> = flags
            .iter()
            .copied()
            .chain(forced.iter().map(String::as_str))
            .collect();
        loop {
            let repaired = &self.applied(unit);
            let located = &Located::new(repaired);
            let verdict = compiler.examine(&located.text, &flags)?;
            let mut trial = Trial {
                program,
                compiler,
                unit: repaired,
                located,
                exposed: self.exposed.clone(),
            };
            let is_mended = self.learn_from(&mut trial, &verdict)?;
            if let Some(exposed) = trial
                .exposed
                .filter(|wanted| Some(wanted) != self.exposed.as_ref())
            {
                return Err(Expose(exposed).into());
            } else if is_mended || (verdict.is_accepted && self.probe(compiler, unit, true)?) {
                has_learned = true;
            } else if verdict.is_accepted {
                return Ok(has_learned);
            } else {
                let release = &compiler.toolchain.release;
                return Err(Rejected(refusal(program, release, located, &verdict)).into());
            }
        }
    }

    /// Returns whether another compile may go differently.
    fn learn_from(&mut self, trial: &mut Trial<'_, '_>, verdict: &Verdict) -> Result<bool> {
        let mut is_mended = false;
        for error in verdict.errors() {
            is_mended |= match denied_lint(error) {
                // Cargo has accepted the project's own literals, so in the bundle this one has another type.
                Some(lint @ "overflowing_literals") if trial.is_denied_there(error, lint) => false,
                Some(lint) => self.allowed.insert(lint.to_owned()),
                None => {
                    self.captures.learn(trial, error)
                        || self.insertions.learn(trial.program, trial.located, error)
                        || self.comparisons.learn(trial, error)
                        || self.editions.learn(trial, error) == Some(true)
                }
            };
        }
        if is_mended || self.editions.receivers.learn(trial, verdict)? {
            return Ok(true);
        }
        Ok(!verdict.is_accepted && self.retreat(trial, verdict))
    }

    /// For errors that teach no repair: expands the macros that they are in, whose rules may mean
    /// something else in this edition, or else takes back the repairs that may have caused them.
    fn retreat(&mut self, trial: &mut Trial<'_, '_>, verdict: &Verdict) -> bool {
        let spans = verdict.errors().flat_map(|error| &error.spans);
        let places: Vec<_> = spans
            .filter(|span| span.is_primary)
            .filter_map(in_bundle)
            .collect();
        let mut is_exposed = false;
        for place in places.iter().filter(|_| editions::are_mixed(trial.program)) {
            is_exposed |= trial.expose(trial.located.span_at(place.byte_start as usize));
        }
        let items: Vec<_> = places
            .iter()
            .map(|place| trial.located.item_on_line(place.line_start))
            .collect();
        is_exposed || self.editions.take_back(&items) || self.comparisons.give_up()
    }
}

/// The lint behind an error. A few have an error number for their code, and their name in a note.
fn denied_lint(error: &Diagnostic) -> Option<&str> {
    let mut notes = error.children.iter();
    let noted = notes.find_map(|note| note.message.strip_prefix("`#[deny(")?.split(')').next());
    Some(code(error))
        .filter(|code| code.starts_with(char::is_lowercase))
        .or(noted)
}
