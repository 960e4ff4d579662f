//! The code that may need an edit, until rustc has told its types.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::clones;
use super::find::{Finder, Subject, Suspect};
use super::guards::Guards;
use super::probe::{Answer, Probe, Types};
use super::reach::reached;
use super::{Change, Edit, Editions, are_mixed};
use crate::bundle::emit::{Unit, emit};
use crate::bundle::load::{Cfg, ItemId, ItemKind, Program};
use crate::bundle::needs::{Exposed, Linker, Part};
use crate::bundle::rustc::Compiler;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::standard::is_code;
use crate::bundle::syntax::{CrateId, Look, Span, Token};

#[derive(Clone, Debug, Default)]
pub struct Suspects {
    /// Of the tokens that each involves, only those are listed that a macro call hides.
    open: Vec<Suspect>,
    guards: Guards,
    pub plain_items: FxHashSet<ItemId>,
    /// The bundle with those calls expanded, if there are any. Most turn out harmless, and stay calls.
    expanded: Option<Unit>,
}

impl Suspects {
    /// Also sets up `editions`, and adds to `exposed` what has to be in plain code in any case.
    pub fn of(
        (program, linker): (&mut Program<'_>, &mut Linker),
        binary: CrateId,
        selection: &Selection,
        editions: &mut Editions,
        exposed: &mut Exposed,
    ) -> Result<Self> {
        if !are_mixed(program) {
            return Ok(Self::default());
        }
        let mut kept: Vec<_> = selection.items.keys().copied().collect();
        kept.sort_unstable();
        let aliases = kept.iter().filter_map(|&item| {
            let import = program[item].import()?;
            Some((import.name?, import.path.segments.last()?.ident()?))
        });
        let aliases: Vec<_> = aliases
            .filter(|(alias, original)| alias != original)
            .collect();
        kept.retain(|&item| matches!(program[item].kind, ItemKind::Plain(_) | ItemKind::Opaque));
        let read = |item| {
            let linked = linker.link(program, item, Part::Whole);
            (item, linked.calls.expanded(&linked.tokens), linked)
        };
        let items: Vec<_> = kept.into_iter().map(read).collect();
        let owner = |item: ItemId| {
            let parent = program[item]
                .parent
                .filter(|&own| program[own].module().is_none());
            parent.map_or(&[][..], |own| &program[own].tokens)
        };
        let code: Vec<_> = items
            .iter()
            .map(|(item, tokens, _)| (&tokens[..], owner(*item)))
            .collect();
        let guards = Guards::of(&code, &aliases);
        let reached = reached(&code, &aliases, &guards);
        let has_own_clone = items.iter().any(|(item, tokens, _)| {
            program.is_the_projects(*item) && clones::has_a_written_one(tokens)
        });

        let (mut open, mut plain_items) = (Vec::new(), FxHashSet::default());
        for ((item, tokens, linked), is_reached) in items.iter().zip(reached) {
            let mut finder = Finder {
                program,
                guards: &guards,
                item: *item,
                has_open_cfg: program[*item].condition != Cfg::TRUE
                    || tokens.any_nested(&|token| is_cfg(token)),
                has_own_clone,
                suspects: Vec::new(),
                hosted: Vec::new(),
                chains: Vec::new(),
                iterators: Vec::new(),
                undecided: Vec::new(),
            };
            finder.read(
                tokens,
                (is_reached || program.is_the_projects(*item)) && guards.exist(),
            );
            editions.failed.extend(finder.undecided);
            let has_iterators = !finder.iterators.is_empty();
            editions.receivers.suspect(finder.iterators, program);
            if finder.suspects.is_empty() && finder.chains.is_empty() && !has_iterators {
                continue;
            }
            let mut plain = FxHashSet::default();
            if !calls_around(program, *item).any(|call| selection.calls.contains(&call)) {
                add_plain(&linked.tokens, &mut plain);
                plain_items.insert(*item);
            }
            let is_hidden = |span: &Span| span.position != 0 && !plain.contains(span);
            exposed.extend(
                finder
                    .chains
                    .into_iter()
                    .filter(is_hidden)
                    .map(|span| span.position),
            );
            finder
                .suspects
                .iter_mut()
                .for_each(|suspect| suspect.involved.retain(is_hidden));
            open.extend(finder.suspects);
        }
        editions.editions = Some((program.sources.map().clone(), program.edition));

        let mut hidden = open
            .iter()
            .filter(|suspect| !suspect.involved.is_empty())
            .peekable();
        let mut expanded = None;
        if hidden.peek().is_some() {
            let (mut places, mut selection) = (exposed.clone(), selection.clone());
            for suspect in hidden {
                places.extend(suspect.involved.iter().map(|span| span.position));
                calls_around(program, suspect.item)
                    .for_each(|call| _ = selection.calls.remove(&call));
            }
            let mut linker = Linker::default();
            linker.expose(&places);
            expanded = Some(emit(program, &mut linker, binary, &selection)?);
        }
        Ok(Self {
            open,
            guards,
            plain_items,
            expanded,
        })
    }

    pub fn are_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether an edit may call a `clone` that squeezing would cut without it.
    pub fn may_add_calls(&self) -> bool {
        (self.open.iter()).any(|suspect| matches!(suspect.subject, Subject::Moved(..)))
    }

    /// Takes out the suspects that are guards, and forgets those that are not. `repaired` makes the
    /// repairs so far. If the bundle `compiles` with them and the probe does not, the suspects that
    /// may be the cause count as guards; else they all stay open.
    pub fn settle(
        &mut self,
        compiler: &Compiler,
        unit: &Unit,
        repaired: &dyn Fn(&Unit) -> Unit,
        compiles: bool,
    ) -> Result<Guilty> {
        let (mut guilty, mut untyped, mut unordered) = (Vec::new(), Vec::new(), Vec::new());
        while self.are_open() {
            let probe = Probe::new(&self.open);
            let marked = repaired(&probe.marked(self.expanded.as_ref().unwrap_or(unit)));
            match probe.ask(compiler, &marked)? {
                Answer::Types(types) => {
                    let open = std::mem::take(&mut self.open).into_iter();
                    guilty.extend(open.filter(|suspect| self.shows(suspect, &types)));
                    unordered = on_both_sides(&guilty, &types);
                }
                Answer::Failed(_) if !compiles => break,
                Answer::Failed(items) => {
                    let is_known = self
                        .open
                        .iter()
                        .any(|suspect| items.contains(&suspect.item));
                    untyped.extend(
                        self.open
                            .extract_if(.., |own| !is_known || items.contains(&own.item)),
                    );
                }
            }
        }
        Ok(Guilty {
            typed: guilty,
            untyped,
            unordered,
        })
    }

    fn shows(&self, suspect: &Suspect, types: &Types) -> bool {
        if matches!(suspect.subject, Subject::Moved(..)) {
            return types
                .of(suspect.subject)
                .iter()
                .any(|own| clones::may_run_one(own));
        }
        let is_guard = |subject: Subject, may_be_consumed: bool| {
            let mut all = types.of(subject).iter();
            all.any(|own| {
                self.guards.is_in_type(own) && !(may_be_consumed && Guards::is_consumed(own))
            })
        };
        let mut rivals = suspect.rivals.iter();
        (suspect.is_presumed && types.of(suspect.subject).is_empty())
            || (is_guard(suspect.subject, suspect.may_be_consumed)
                && (suspect.rivals.is_empty() || rivals.any(|&rival| is_guard(rival, false)))
                && suspect
                    .if_linted
                    .is_none_or(|closure| types.linted.contains(&closure)))
    }
}

/// The suspects whose edits are needed.
pub struct Guilty {
    typed: Vec<Suspect>,
    /// Those that the probe could not ask about.
    untyped: Vec<Suspect>,
    /// The edits that would need to know which side of a `+=` runs first.
    unordered: Vec<Edit>,
}

impl Guilty {
    /// Adds the edits, and the places that they need in plain code. Returns whether any is new.
    pub fn amend(self, editions: &mut Editions, exposed: &mut Exposed) -> bool {
        let mut is_new = false;
        editions.failed.extend(self.unordered);
        let (places, values): (Vec<_>, _) =
            self.untyped.into_iter().partition(|own| own.may_be_place);
        let unsure = self.typed.iter().chain(&values).filter(|own| own.is_unsure);
        let edits = places.iter().chain(unsure).flat_map(|own| &own.edits);
        editions
            .failed
            .extend(edits.filter(|edit| edit.change == Change::LateTemporary));
        for suspect in self.typed.into_iter().chain(values).chain(places) {
            exposed.extend(suspect.involved.iter().map(|span| span.position));
            suspect
                .edits
                .into_iter()
                .for_each(|edit| is_new |= editions.add(edit));
        }
        is_new
    }
}

/// The slots on the left of an operator like `+=` that has one on its right too, if their order shows.
fn on_both_sides(guilty: &[Suspect], types: &Types) -> Vec<Edit> {
    let slot = |own: &Suspect| {
        own.edits
            .iter()
            .copied()
            .find(|edit| edit.change == Change::LateTemporary)
    };
    let is_quiet = |own: &Suspect| {
        types
            .of(own.subject)
            .iter()
            .all(|text| Guards::is_quiet(text))
    };
    let is_opposed = |left: &&Suspect| {
        guilty.iter().any(|right| {
            let faces = |&(operator, is_left): &(Span, bool)| {
                is_left && right.sides.contains(&(operator, false))
            };
            left.sides.iter().any(faces)
                && slot(right).is_some()
                && !(is_quiet(left) && is_quiet(right))
        })
    };
    guilty.iter().filter(is_opposed).filter_map(slot).collect()
}

fn is_cfg(token: &Token) -> bool {
    token
        .contents()
        .is_some_and(|meta| meta.ident(0) == Some("cfg") && !meta.is(1, "!"))
}

fn calls_around<'p>(program: &'p Program<'_>, item: ItemId) -> impl Iterator<Item = ItemId> + 'p {
    std::iter::successors(program[item].origin, |&call| program[call].origin)
}

/// Adds the places of the tokens that stand in no macro's input or rules.
fn add_plain(tokens: &[Token], places: &mut FxHashSet<Span>) {
    for (at, token) in tokens.iter().enumerate() {
        places.insert(token.span);
        if let Some(inner) = token.contents().filter(|_| is_code(tokens, at)) {
            add_plain(inner, places);
        }
    }
}
