//! Mends the errors that only come from being one crate, and traces the others to their source.

mod captures;
mod comparisons;
mod editions;
mod insertions;
mod refusal;

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use captures::Captures;
use cargo_metadata::diagnostic::Diagnostic;
use comparisons::Comparisons;
use editions::Editions;
use insertions::Insertions;
use refusal::{in_bundle, origin, refusal};

use super::Stages;
use crate::bundle::emit::{Located, Unit};
use crate::bundle::load::Program;
use crate::bundle::needs::Exposed;
use crate::bundle::rustc::{Compiler, LINTS, Verdict, code};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::macros::standard::is_code;
use crate::bundle::syntax::{Gap, Look, Span, Token, call};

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

#[derive(Debug, Default)]
pub struct Repairs {
    /// Lints that are errors by default, but that Cargo caps in dependencies or a manifest allows.
    allowed: BTreeSet<String>,
    captures: Captures,
    insertions: Insertions,
    comparisons: Comparisons,
    editions: Editions,
    /// The places around which calls are expanded already; `None` if no more can be.
    exposed: Option<Exposed>,
    has_newer_code: bool,
    /// Places where newer code may behave differently in the bundle's edition.
    linted: Vec<(Span, String)>,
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
    pub fn of(stages: &mut Stages<'_>, selection: &Selection) -> Result<Self> {
        let Stages {
            program, linker, ..
        } = stages;
        let (editions, involved) = Editions::of(program, linker, selection);
        let mut exposed = linker.exposed().clone();
        exposed.extend(
            involved
                .iter()
                .map(|span| span.position)
                .filter(|&position| position != 0),
        );
        if exposed != *linker.exposed() {
            return Err(Expose(exposed).into());
        }
        let is_newer = |krate| program.graph[krate].edition > program.edition;
        let has_newer_code = selection
            .items
            .keys()
            .any(|&item| is_newer(program[item].place.krate))
            || program.procedural_crates().any(is_newer);
        Ok(Self {
            editions,
            exposed: Some(exposed),
            has_newer_code,
            ..Self::default()
        })
    }

    /// Whether the bundle may compile and yet be wrong, unless [`Self::learn`] has seen it.
    pub fn need_trial(&self) -> bool {
        self.has_newer_code || self.editions.need_trial()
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

    /// The places where `unit` may still behave differently from the original, and why.
    pub fn warnings(&self, program: &Program<'_>, unit: &Unit) -> Vec<(Span, String)> {
        fn add(tokens: &[Token], found: &mut impl FnMut(Span)) {
            for token in tokens {
                found(token.span);
                token.contents().iter().for_each(|inner| add(inner, found));
            }
        }
        let mut warnings = self.linted.clone();
        warnings.extend(self.editions.warnings(program));
        let mut open: Vec<_> = program.sources.hazards.iter().collect();
        open.retain(|hazard| !self.editions.mend(program, hazard));
        unit.visit(|node| {
            add(&node.head, &mut |span| {
                let reached = open.extract_if(.., |(range, _)| range.contains(&span.position));
                warnings.extend(reached.map(|(_, message)| (span, message.clone())));
            })
        });
        warnings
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
        let crates = program.sources.files().iter().map(|file| file.krate);
        let newest = (crates.chain(program.procedural_crates()))
            .map(|krate| program.graph[krate].edition)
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
            let unit = &self.applied(unit);
            let located = &Located::new(unit);
            let verdict = compiler.examine(&located.text, &flags)?;
            let mut trial = Trial {
                program,
                compiler,
                unit,
                located,
                exposed: self.exposed.clone(),
            };
            let is_mended = self.learn_from(&mut trial, &verdict)?;
            if let Some(exposed) = trial
                .exposed
                .filter(|wanted| Some(wanted) != self.exposed.as_ref())
            {
                return Err(Expose(exposed).into());
            } else if is_mended {
                has_learned = true;
            } else if verdict.is_accepted {
                let lints = verdict.diagnostics.iter();
                self.linted = lints
                    .filter_map(|lint| edition_warning(program, located, lint))
                    .collect();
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
                Some(lint) => self.allowed.insert(lint.to_owned()),
                None => {
                    self.captures.learn(trial.located, error)
                        || self.insertions.learn(trial.program, trial.located, error)
                        || self.comparisons.learn(trial, error)
                }
            };
        }
        for message in &verdict.diagnostics {
            is_mended |= self.editions.learn(trial, message) == Some(true);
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

fn edition_warning(
    program: &Program<'_>,
    located: &Located,
    diagnostic: &Diagnostic,
) -> Option<(Span, String)> {
    let lint = LINTS.iter().find(|lint| lint.name == code(diagnostic))?;
    let span = origin(located, diagnostic)?;
    let own = program
        .sources
        .edition(span)
        .filter(|&own| own >= lint.since)?;
    Some((span, lint.warning(own, program.edition)?))
}
