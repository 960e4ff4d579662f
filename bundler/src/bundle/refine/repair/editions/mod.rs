//! Keeps what compiles in two editions, and runs differently, running as its own edition has it.
//!
//! rustc's lints know types, but pass over macros and much else. So each kept item is also read here,
//! with its macros expanded, and whatever may differ is rewritten. A needless rewrite costs bytes; one
//! that does not compile is taken back, with a warning.

mod find;
mod guards;
mod receivers;
mod rewrite;

use cargo_metadata::diagnostic::Diagnostic;
use find::Finder;
use guards::{Guards, Holders};
pub use receivers::Receivers;
use rewrite::Rewriter;

use super::Trial;
use super::refusal::in_bundle;
use crate::bundle::emit::Unit;
use crate::bundle::graph::Origin;
use crate::bundle::load::{Hazard, ItemId, ItemKind, Program};
use crate::bundle::needs::{Linker, Part};
use crate::bundle::rustc::{LINTS, code};
use crate::bundle::shake::Selection;
use crate::bundle::syntax::expressions::{Braces, braces, tail_start};
use crate::bundle::syntax::macros::standard::is_code;
use crate::bundle::syntax::{Look, SourceMap, Span, Token};
use crate::support::Edition::{self, E2021, E2024};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Change {
    /// The temporaries of this newer block's value end with it.
    EarlyTail,
    /// The temporary that ends in this token outlives the older blocks around it.
    LateTemporary,
    /// The temporaries of this `let` end before or after the `else`, as its edition has it.
    IfLet,
    /// This older closure captures the whole of the variable at that place.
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

/// Whether the temporaries inside the bracket at `at` belong to the expression around it.
fn passes_temporaries(tokens: &[Token], at: usize) -> bool {
    let called = tokens.macro_call(at.wrapping_sub(2));
    called.is_none_or(|(name, _)| {
        matches!(
            name,
            "vec" | "matches" | "write" | "writeln" | "format_args"
        )
    })
}

/// Compares the edition of a token with the bundle's.
#[derive(Clone, Copy)]
struct Crossing<'c, 'a>(&'c Program<'a>);

impl Crossing<'_, '_> {
    fn bundle(self) -> Edition {
        self.0.edition
    }

    /// Whether the change that `since` made lies between the two.
    fn crosses(self, span: Span, since: Edition) -> bool {
        let own = self.0.sources.edition(span);
        own.is_some_and(|own| (own < since) != (self.bundle() < since))
    }

    fn is_newer(self, span: Span) -> bool {
        self.0.sources.edition(span) > Some(self.bundle())
    }

    fn is_local(self, span: Span) -> bool {
        let file = self.0.sources.file(span);
        file.is_some_and(|file| self.0.graph[file.krate].origin == Origin::Local)
    }

    /// Whether a macro has put the token into `item` where its own crate's lints cannot see that.
    fn is_away_from_home(self, span: Span, item: ItemId) -> bool {
        let home = self.0.sources.file(span).map(|file| file.krate);
        span.made.is_some() || (span.context != 0 && home != Some(self.0[item].place.krate))
    }

    fn warning(self, span: Span, lint: &str) -> Option<String> {
        let lint = LINTS.iter().find(|own| own.name == lint)?;
        lint.warning(self.0.sources.edition(span)?, self.bundle())
    }

    /// Whether `hazard` is one that `lint` found on the token's line, and had no fix for.
    fn is_hazard_at(self, (line, message): &Hazard, span: Span, lint: &str) -> bool {
        line.contains(&span.position) && self.warning(span, lint).as_ref() == Some(message)
    }

    fn is_linted(self, span: Span, lint: &str) -> bool {
        let mut hazards = self.0.sources.hazards.iter();
        hazards.any(|hazard| self.is_hazard_at(hazard, span, lint))
    }
}

/// Whether any crate is on the other side of a change that can alter how code runs.
pub fn are_mixed(program: &Program<'_>) -> bool {
    let sides = |edition: Edition| [E2021, E2024].map(|since| edition < since);
    let mut crates = program.graph.ids();
    crates.any(|krate| sides(program.graph[krate].edition) != sides(program.edition))
}

#[derive(Debug, Default)]
pub struct Editions {
    edits: Vec<Edit>,
    /// Those that did not compile.
    failed: Vec<Edit>,
    /// Places that a value is moved out of, so that nothing is left to drop.
    moved: Vec<Span>,
    pub receivers: Receivers,
    /// The editions of the files and of the bundle.
    editions: Option<(SourceMap, Edition)>,
}

impl Editions {
    /// The edits that `selection` needs, and the tokens that have to be in plain code for them.
    pub fn of(
        program: &mut Program<'_>,
        linker: &mut Linker,
        selection: &Selection,
    ) -> (Self, Vec<Span>) {
        let (mut editions, mut involved) = (Self::default(), Vec::new());
        if !are_mixed(program) {
            return (editions, involved);
        }
        let mut kept: Vec<_> = selection.items.keys().copied().collect();
        kept.retain(|&item| matches!(program[item].kind, ItemKind::Plain(_) | ItemKind::Opaque));
        kept.sort_unstable();
        let expanded = |item| {
            let linked = linker.link(program, item, Part::Whole);
            (item, linked.calls.expanded(&linked.tokens))
        };
        let items: Vec<_> = kept.into_iter().map(expanded).collect();
        let guards = Guards::of(items.iter().map(|(_, tokens)| &tokens[..]));
        for (item, tokens) in &items {
            let owner = program[*item]
                .parent
                .map_or(&[][..], |parent| &program[parent].tokens);
            let mut finder = Finder {
                crossing: Crossing(program),
                holders: Holders::of(
                    &guards,
                    tokens,
                    owner,
                    program.graph[program[*item].place.krate].origin == Origin::Local,
                ),
                item: *item,
                has_guards: guards.is_named_in(tokens) || guards.is_named_in(owner),
                edits: Vec::new(),
                involved: Vec::new(),
                iterators: Vec::new(),
            };
            finder.read(tokens, None);
            finder
                .edits
                .into_iter()
                .for_each(|edit| _ = editions.add(edit));
            editions.receivers.suspect(finder.iterators);
            involved.extend(finder.involved);
        }
        involved.extend(editions.edits.iter().map(|edit| edit.key));
        editions.editions = Some((program.sources.map().clone(), program.edition));
        (editions, involved)
    }

    /// Whether only a compiler can tell if the edits are enough, and if they compile.
    pub fn need_trial(&self) -> bool {
        !self.edits.is_empty() || self.receivers.has_suspects()
    }

    /// Returns whether the edit is new.
    fn add(&mut self, edit: Edit) -> bool {
        let is_same = |other: &Edit| (other.key, other.change) == (edit.key, edit.change);
        let is_new =
            !self.edits.iter().chain(&self.failed).any(is_same) && !self.moved.contains(&edit.key);
        self.edits.extend(is_new.then_some(edit));
        is_new
    }

    pub fn apply(&self, unit: &mut Unit) {
        self.receivers.apply(unit);
        if let Some((sources, bundle)) = self.editions.as_ref().filter(|_| !self.edits.is_empty()) {
            unit.rewrite(|tokens| {
                let mut rewriter = Rewriter {
                    edits: &self.edits,
                    sources,
                    bundle: *bundle,
                    slots: 0,
                };
                rewriter.rewritten(tokens)
            });
        }
    }

    /// Learns from an error, or from a lint about newer code; returns whether it did.
    pub fn learn(&mut self, trial: &mut Trial<'_, '_>, message: &Diagnostic) -> Option<bool> {
        let (bundle, located) = (self.editions.as_ref()?.1, trial.located);
        let place = in_bundle(message.spans.iter().find(|span| span.is_primary)?)?;
        let first = located.span_at(place.byte_start as usize);
        let last = located.span_at((place.byte_end as usize).checked_sub(1)?);
        let is_newer = bundle < E2024 && Crossing(trial.program).crosses(first, E2024);
        let (place_of_key, change) = match code(message) {
            "E0507" if first == last && !moves_a_part(message) => {
                return Some(self.forget_moved(last.as_written()));
            }
            "E0133" if bundle >= E2024 && Crossing(trial.program).crosses(last, E2024) => {
                (last, Change::Unsafe)
            }
            "E0716" if bundle >= E2024 => (last, Change::LateTemporary),
            "E0597" if bundle < E2024 => (located.span_at(late_tail(message)?), Change::EarlyTail),
            "tail_expr_drop_order" if is_newer => (first, Change::EarlyTail),
            "if_let_rescope" if is_newer => (first, Change::IfLet),
            _ => return None,
        };
        if trial.expose(place_of_key) {
            return Some(true);
        }
        let key = match change {
            Change::EarlyTail => block_ending_in(trial.unit, place_of_key)?,
            _ => place_of_key,
        };
        Some(self.add(Edit {
            key: key.as_written(),
            change,
            item: located.item_on_line(place.line_start),
        }))
    }

    fn forget_moved(&mut self, key: Span) -> bool {
        let known = self.edits.len();
        self.edits
            .retain(|edit| (edit.key, edit.change) != (key, Change::LateTemporary));
        self.moved.push(key);
        self.edits.len() < known
    }

    /// Takes back the edits in items that do not compile; returns whether there were any.
    pub fn take_back(&mut self, items: &[Option<ItemId>]) -> bool {
        let known = self.failed.len();
        (self.failed).extend(self.edits.extract_if(.., |edit| items.contains(&edit.item)));
        self.failed.len() > known
    }

    /// Where an edit was needed, and could not be made.
    pub fn warnings(&self, program: &Program<'_>) -> Vec<(Span, String)> {
        let warning = |edit: &Edit| {
            Some((
                edit.key,
                Crossing(program).warning(edit.key, edit.change.lint())?,
            ))
        };
        self.failed.iter().filter_map(warning).collect()
    }

    /// Whether the edits have dealt with `hazard`.
    pub fn mend(&self, program: &Program<'_>, hazard: &Hazard) -> bool {
        let edits = self.edits.iter().map(|edit| (edit.key, edit.change.lint()));
        let mut all = edits.chain(self.receivers.settled());
        all.any(|(span, lint)| Crossing(program).is_hazard_at(hazard, span, lint))
    }
}

/// Whether a pattern takes only a part of the value, and so may leave a guard behind.
fn moves_a_part(error: &Diagnostic) -> bool {
    let mut labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    labels.any(|label| label.starts_with("data moved here"))
}

/// Where the expression starts for which rustc suggests a variable for a block's value.
fn late_tail(error: &Diagnostic) -> Option<usize> {
    let mut suggestions = error.children.iter().flat_map(|help| &help.spans);
    let is_variable = |text: &String| text.starts_with("let x =");
    let start =
        suggestions.find(|span| span.suggested_replacement.as_ref().is_some_and(is_variable))?;
    Some(start.byte_start as usize)
}

/// The innermost block whose value holds the token at `span`.
fn block_ending_in(unit: &Unit, span: Span) -> Option<Span> {
    fn search(tokens: &[Token], span: Span) -> Option<Span> {
        let holds = |tokens: &[Token]| tokens.any_nested(&|token| token.span == span);
        let at = tokens
            .iter()
            .position(|token| token.contents().is_some_and(|inner| holds(inner)))?;
        let inner = tokens[at].contents()?;
        search(inner, span).or_else(|| {
            let is_block = matches!(braces(tokens)[at], Braces::Block | Braces::Body);
            (is_block && tokens[at].span.position != 0 && holds(&inner[tail_start(inner)?..]))
                .then_some(tokens[at].span)
        })
    }
    let mut found = None;
    unit.visit(|node| found = found.or_else(|| search(&node.head, span)));
    found
}
