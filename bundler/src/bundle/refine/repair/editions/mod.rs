//! Keeps what compiles in two editions, and runs differently, running as its own edition has it.
//!
//! Each kept item is read with its macros expanded, for every temporary and capture that the two
//! editions drop at different times. rustc then tells which of them are guards, and those are
//! rewritten. Where no rewrite compiles, the bundle is refused.

mod clones;
mod closures;
mod declarations;
mod find;
mod guards;
mod patterns;
mod probe;
mod reach;
mod receivers;
mod rewrite;
mod scopes;
mod statements;
mod suspects;

use cargo_metadata::diagnostic::Diagnostic;
pub use receivers::Receivers;
use rewrite::Rewriter;
pub use suspects::Suspects;

use super::Trial;
use super::refusal::in_bundle;
use crate::bundle::emit::Unit;
use crate::bundle::load::{ItemId, Program};
use crate::bundle::rustc::{LINTS, code};
use crate::bundle::syntax::{Look, SourceMap, Span, visit_sites};
use crate::support::Edition::{self, E2021, E2024};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    /// The temporaries of this newer block's value end with it.
    EarlyTail,
    /// The temporary that is known by this token outlives the older blocks around it.
    LateTemporary,
    /// The temporaries of this `let` end before or after the `else`, as its edition has it.
    IfLet,
    /// This closure captures the whole of the variable at that place, or as little as it can.
    Capture(Span),
    /// The older call that ends in this token is of a function that has since become unsafe.
    Unsafe,
}

impl Change {
    /// rustc's lint for the difference.
    fn lint(self) -> &'static str {
        match self {
            Self::EarlyTail | Self::LateTemporary => "tail_expr_drop_order",
            Self::IfLet => "if_let_rescope",
            Self::Unsafe => "deprecated_safe_2024",
            Self::Capture(_) => "rust_2021_incompatible_closure_captures",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Edit {
    /// The token as it was written, so that the edit holds for every expansion of it.
    key: Span,
    change: Change,
    item: Option<ItemId>,
}

/// Compares the edition of a token with the bundle's.
#[derive(Clone, Copy)]
struct Crossing<'c> {
    sources: &'c SourceMap,
    bundle: Edition,
}

impl<'c> Crossing<'c> {
    fn of(program: &'c Program<'_>) -> Self {
        Self {
            sources: program.sources.map(),
            bundle: program.edition,
        }
    }

    /// Whether the change that `since` made lies between the two.
    fn crosses(self, span: Span, since: Edition) -> bool {
        let own = self.sources.edition(span);
        own.is_some_and(|own| (own < since) != (self.bundle < since))
    }

    fn is_newer(self, span: Span) -> bool {
        self.sources.edition(span) > Some(self.bundle)
    }
}

/// Whether any crate is on the other side of a change that can alter how code runs.
pub fn are_mixed(program: &Program<'_>) -> bool {
    let sides = |edition: Edition| [E2021, E2024].map(|since| edition < since);
    let mut crates = program.graph.ids();
    crates.any(|krate| sides(program.graph[krate].edition) != sides(program.edition))
}

#[derive(Clone, Debug, Default)]
pub struct Editions {
    edits: Vec<Edit>,
    /// Those that cannot be made.
    failed: Vec<Edit>,
    /// The copies of temporaries that are moved, so that nothing is left to drop.
    moved: Vec<Span>,
    pub receivers: Receivers,
    /// The editions of the files and of the bundle.
    editions: Option<(SourceMap, Edition)>,
}

impl Editions {
    /// Whether only a compiler can tell if the edits are enough, and if they compile.
    pub fn need_trial(&self) -> bool {
        !self.edits.is_empty() || self.receivers.has_suspects()
    }

    fn crossing(&self) -> Option<Crossing<'_>> {
        let (sources, bundle) = self.editions.as_ref()?;
        Some(Crossing {
            sources,
            bundle: *bundle,
        })
    }

    /// Returns whether the edit is new.
    fn add(&mut self, edit: Edit) -> bool {
        let is_same = |other: &Edit| (other.key, other.change) == (edit.key, edit.change);
        let is_new = !self.edits.iter().chain(&self.failed).any(is_same);
        // No closure can be told to capture less.
        let is_impossible = matches!(edit.change, Change::Capture(_))
            && self
                .crossing()
                .is_some_and(|crossing| crossing.is_newer(edit.key));
        let list = if is_impossible {
            &mut self.failed
        } else {
            &mut self.edits
        };
        list.extend(is_new.then_some(edit));
        is_new
    }

    pub fn apply(&self, unit: &mut Unit) {
        self.receivers.apply(unit);
        if let Some(crossing) = self.crossing().filter(|_| !self.edits.is_empty()) {
            let mut rewriter = Rewriter::new(&self.edits, &self.moved, crossing);
            unit.rewrite(|tokens| rewriter.rewritten(tokens));
        }
    }

    /// Learns from an error; returns whether it did.
    pub fn learn(&mut self, trial: &mut Trial<'_, '_>, error: &Diagnostic) -> Option<bool> {
        let (crossing, located) = (self.crossing()?, trial.located);
        let is_new_bundle = crossing.bundle >= E2024;
        let place = in_bundle(error.spans.iter().find(|span| span.is_primary)?)?;
        let first = located.span_at(place.byte_start as usize);
        let last = located.span_at((place.byte_end as usize).checked_sub(1)?);
        let (key, change) = match code(error) {
            "E0507" if first == last && !moves_a_part(error) => {
                let is_stored = self.edits.iter().any(|edit| edit.key == last.as_written());
                let is_new = is_stored && !self.moved.contains(&last);
                self.moved.push(last);
                return Some(is_new);
            }
            "E0133" if is_new_bundle && crossing.crosses(last, E2024) => (last, Change::Unsafe),
            "E0716" if is_new_bundle => (last, Change::LateTemporary),
            _ if !is_new_bundle => (located.span_at(lasting_borrower(error)?), Change::EarlyTail),
            _ => return None,
        };
        if trial.expose(key) {
            return Some(true);
        }
        let (key, change) = match change {
            Change::EarlyTail => newer_scope(trial.unit, key, crossing)?,
            _ => (key, change),
        };
        Some(self.add(Edit {
            key: key.as_written(),
            change,
            item: located.item_on_line(place.line_start),
        }))
    }

    /// Takes back the edits in items that do not compile; returns whether there were any.
    pub fn take_back(&mut self, items: &[Option<ItemId>]) -> bool {
        let known = self.failed.len();
        (self.failed).extend(self.edits.extract_if(.., |edit| items.contains(&edit.item)));
        self.failed.len() > known
    }

    /// Where an edit was needed, and could not be made.
    pub fn refusals(&self) -> Vec<(Span, String)> {
        let refusal = |edit: &Edit| {
            let crossing = self.crossing()?;
            let bundle = crossing.bundle;
            let own = match crossing.sources.edition(edit.key)? {
                // A newer temporary may stand in an older macro's block.
                E2024 if bundle == E2024 => E2021,
                own => own,
            };
            let effect = LINTS
                .iter()
                .find(|lint| lint.name == edit.change.lint())?
                .effect?;
            let remedy = match edit.change {
                Change::Capture(_) => "move the field into a variable before the closure",
                _ => "give the value a variable with `let`",
            };
            let message = format!(
                "this code is written for edition {own}, and the bundle's edition, {bundle}, would change {effect}; {remedy}, or bundle with `--edition {own}`"
            );
            Some((edit.key, message))
        };
        self.failed.iter().filter_map(refusal).collect()
    }
}

/// Whether a pattern takes only a part of the value, and so may leave a guard behind.
fn moves_a_part(error: &Diagnostic) -> bool {
    let mut labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    labels.any(|label| label.starts_with("data moved here"))
}

/// The last byte of a temporary that, by rustc's account, holds a borrow for too long.
fn lasting_borrower(error: &Diagnostic) -> Option<usize> {
    let is_it = |label: &str| label.starts_with("a temporary with access to the");
    let place = error
        .spans
        .iter()
        .find(|span| span.label.as_deref().is_some_and(is_it))?;
    (in_bundle(place)?.byte_end as usize).checked_sub(1)
}

/// The newer scope that ends the temporary whose last token is at `span`, and the change for that.
fn newer_scope(unit: &Unit, span: Span, crossing: Crossing<'_>) -> Option<(Span, Change)> {
    let mut found = None;
    unit.visit(|node| {
        if node.head.any_nested(&|token| token.span == span) {
            visit_sites(&node.head, |site| {
                if found.is_none() && site.ungrouped().last().span == span {
                    let scopes = scopes::disputed(site, crossing);
                    found = scopes
                        .first()
                        .map(|own| (own.token.span, own.ending_early()));
                }
            });
        }
    });
    found
}
