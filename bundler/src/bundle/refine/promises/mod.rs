//! Decides which [`Promises`] a bundle can make to its libraries.
//!
//! It is shaken with all of them made. If what is kept breaks one, the program is loaded again
//! without that one, and so on.

mod handles;
mod outside;
mod words;

use rustc_hash::FxHashSet;

use super::Stages;
use crate::bundle::load::{Found, ItemId, ItemKind, Namespace, Program, Promises};
use crate::bundle::needs::Need;
use crate::bundle::shake::{Keep, Selection};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Symbol, Token};
use words::{PRINT_MACROS, STREAMS, Uses};

impl Stages<'_> {
    /// What `main` reaches in a program that is promised as much of `most` as is true. That may be another
    /// program than before, with other items.
    pub(super) fn shake_promising(
        &mut self,
        binary: CrateId,
        keep: Keep,
        most: Promises,
        room: Option<usize>,
    ) -> Selection {
        let shake = |stages: &mut Self| stages.shaker().shake_whole(binary, keep, room);
        // The repairs that ask for another round hold places in the present program.
        if !self.linker.exposed().is_empty() {
            return shake(self);
        }
        let mut made = most;
        loop {
            self.switch_to(made);
            let mut selection = shake(self);
            let at_stake = made.among(self.program.promises.asked());
            if at_stake == Promises::NONE {
                return selection;
            }
            let mut uses = self.uses(&selection);
            if uses.prints && at_stake.without(uses.broken).has(Promises::OWNS_STDOUT) {
                let stand_ins = stand_ins(&mut self.program, &selection);
                if self.route(stand_ins) {
                    selection = shake(self);
                    uses = self.uses(&selection);
                }
            }
            if uses.prints {
                uses.broken = uses.broken.with(Promises::OWNS_STDOUT);
            }
            if at_stake.among(uses.broken) == Promises::NONE {
                return selection;
            }
            made = made.without(uses.broken);
        }
    }

    /// Goes on with the program that is promised `made`, and has std's macros.
    pub(super) fn switch_to(&mut self, made: Promises) {
        let is_wanted = |stages: &Self| stages.program.promises.made == made;
        if !is_wanted(self) {
            let mut others = std::mem::take(&mut self.others);
            let wanted = others.extract_if(.., |other| is_wanted(other)).next();
            let wanted = wanted.unwrap_or_else(|| {
                let Program {
                    graph,
                    host,
                    edition,
                    ..
                } = self.program;
                let mut program = Program::new(graph, host, edition);
                program.promises.made = made;
                Self::new(program)
            });
            others.push(std::mem::replace(self, wanted));
            self.others = others;
        }
        self.route(Vec::new());
    }

    /// Sends the calls of std's macros to `stand_ins`. Returns whether that changes anything.
    fn route(&mut self, stand_ins: Vec<(Symbol, Found)>) -> bool {
        let is_new = !(stand_ins.is_empty() && self.program.promises.stand_ins.is_empty());
        if is_new {
            self.program.promises.stand_ins = stand_ins;
            self.linker = Default::default();
        }
        is_new
    }

    fn uses(&mut self, selection: &Selection) -> Uses {
        let mut all = Uses::default();
        let mut owners = Vec::new();
        let mut outside_crates = FxHashSet::default();
        for &item in selection.items.keys() {
            let tokens = self.code_of(item, selection);
            let program = &mut self.program;
            let krate = program[item].place.krate;
            outside_crates.extend(outside::named(program.graph, krate, &tokens, selection));
            let marks = marks_around(program, item);
            let owned = marks.among(STREAMS);
            let handed = handles::handed_over(program, &mut self.linker, item, &tokens);
            let mut uses = Uses::default();
            uses.add(&tokens, program.graph[krate].origin, &handed);
            let parent = program[item].parent;
            if parent.is_some_and(|parent| program[parent].is(Form::Foreign)) {
                uses.add_foreign(&tokens, program.graph[krate].origin);
            }
            uses.broken = uses.broken.without(marks.among(Promises::NEVER_EXITS));
            // Code that knows about one stream is taken to know all that it does.
            if owned == Promises::NONE {
                all.merge(uses);
            } else if !owners.contains(&(krate, owned)) {
                owners.push((krate, owned));
            }
        }
        for (krate, owned) in &owners {
            for (_, rival) in owners.iter().filter(|(other, _)| other != krate) {
                all.broken = all.broken.with(owned.among(*rival));
            }
        }
        all.merge(outside::uses(&self.program, outside_crates));
        all
    }

    /// All that `item` has the compiler read, with macro calls expanded where they can be.
    fn code_of(&mut self, item: ItemId, selection: &Selection) -> Vec<Token> {
        let program = &mut self.program;
        match &program[item].kind {
            ItemKind::Plain(_) | ItemKind::Opaque => {
                let linked = self.linker.link(program, item, selection.part(item));
                linked.calls.expanded(&linked.tokens)
            }
            ItemKind::Macro(_) if selection.needs.contains_key(&Need::AllRules(item)) => {
                program.macro_body(item).0.to_vec()
            }
            ItemKind::Import(import) => {
                // What keeps its name is seen where it is used, so it stands here as a module does.
                let segments = &import.path.segments;
                let is_renamed =
                    import.name.is_some() && import.name != segments.last().and_then(Token::ident);
                let mut tokens: Vec<_> = (segments.iter())
                    .flat_map(|segment| [segment.clone(), Token::punct("::")])
                    .collect();
                if is_renamed && let Some(last) = tokens.last_mut() {
                    *last = Token::keyword("as");
                }
                tokens
            }
            _ => Vec::new(),
        }
    }
}

/// The promises that the attributes of `item`, or of anything around it, name.
fn marks_around(program: &Program<'_>, item: ItemId) -> Promises {
    std::iter::successors(Some(item), |&item| program[item].parent)
        .flat_map(|item| std::iter::successors(Some(item), |&item| program[item].origin))
        .fold(Promises::NONE, |all, item| {
            all.with(program.promises.marks(item))
        })
}

/// The exported macros that a kept module, marked as owning standard output, has for std's.
fn stand_ins(program: &mut Program<'_>, selection: &Selection) -> Vec<(Symbol, Found)> {
    let mut owners: Vec<_> = (selection.items.keys().copied())
        .filter(|&item| program.promises.marks(item).has(Promises::OWNS_STDOUT))
        .collect();
    owners.sort_unstable();
    let scopes: Vec<_> = (owners.iter())
        .filter_map(|&item| program[item].module())
        .collect();
    let stand_in = |name| {
        let found = scopes.iter().find_map(|&scope| {
            let found = program.lookup(scope, name, Namespace::Macro);
            let is_exported = found.items().any(|item| program[item].export().is_some());
            is_exported.then(|| Found {
                defs: found.defs.clone(),
                is_textual: true,
                ..Found::default()
            })
        });
        Some((name, found?))
    };
    PRINT_MACROS.into_iter().filter_map(stand_in).collect()
}
