//! Follows a value to see whether it goes only into a panic's message or to standard error, which
//! no judge compares. Any way that is not known here counts as shown.

use rustc_hash::FxHashSet;

use super::code::Code;
use super::fate::{Fate, hook_fate};
use super::uses::Source;
use crate::bundle::load::ItemId;
use crate::bundle::syntax::outline;

use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{Look, Span, Symbol, Token, visit_sites};

/// The methods by which a program looks into a panic's payload.
const OPENING: &[Symbol] = &[
    "downcast",
    "downcast_mut",
    "downcast_ref",
    "is",
    "payload_as_str",
    "type_id",
];

pub struct Flow<'c, 's, 'a> {
    code: &'c mut Code<'s, 'a>,
    followed: FxHashSet<(ItemId, Symbol)>,
}

impl<'c, 's, 'a> Flow<'c, 's, 'a> {
    pub fn new(code: &'c mut Code<'s, 'a>) -> Self {
        Self {
            code,
            followed: FxHashSet::default(),
        }
    }

    /// For the call in `item` whose path has the token at `span`.
    pub fn may_show(&mut self, item: ItemId, span: Span) -> bool {
        self.shows_source(item, Source::Place(span.as_written()))
            .unwrap_or(true)
    }

    /// `None` if `item` does not use it.
    fn shows_source(&mut self, item: ItemId, source: Source) -> Option<bool> {
        let uses = self.code.uses(item);
        Some(
            uses.fates(source)?
                .iter()
                .any(|fate| self.shows(item, fate)),
        )
    }

    pub fn reads_payloads(&self) -> bool {
        let joins = self.code.calls_method("join") && self.code.names(&["spawn", "spawn_scoped"]);
        (joins || self.code.names(&["catch_unwind", "set_hook"]))
            && OPENING.iter().any(|name| self.code.calls_method(name))
    }

    /// The panic hooks that may show what they get, which holds the panic's place and message.
    pub fn hooks_that_show(&mut self) -> Vec<(ItemId, Span)> {
        let mut hooks = Vec::new();
        let names = self.code.names_of("set_hook");
        let has_hook = self.code.names(&names);
        for item in self.code.items().filter(|_| has_hook) {
            visit_sites(&self.code.of(item), |site| {
                if site.shape() == Shape::Path
                    && site.name().is_some_and(|name| names.contains(&name))
                {
                    let call = site
                        .parent()
                        .filter(|it| it.shape() == Shape::Call && site.is_part());
                    let fate = call.map_or(Fate::Shown, |call| hook_fate(call.last()));
                    hooks.push((item, site.last().span, fate));
                }
            });
        }
        let shows = |(item, span, fate)| self.shows(item, &fate).then_some((item, span));
        hooks.into_iter().filter_map(shows).collect()
    }

    fn shows(&mut self, item: ItemId, fate: &Fate) -> bool {
        match *fate {
            Fate::Unseen => false,
            Fate::Unless(name, ref fate) => {
                self.code.gives_a_meaning_to(name)
                    || self.code.uses(item).may_hide(name)
                    || self.shows(item, fate)
            }
            Fate::Through(name, ref fate) => {
                self.code.has_in_a_trait(name)
                    || (name == "into"
                        && ["from", "into"]
                            .iter()
                            .any(|it| self.code.gives_a_meaning_to(it)))
                    || self.shows(item, fate)
            }
            Fate::Shown => true,
            Fate::Stream(name) => !self.code.uses(item).is_stderr(name),
            Fate::Panic => self.reads_payloads() || !self.hooks_that_show().is_empty(),
            Fate::Variables(ref names) => names.iter().any(|name| {
                self.code.has_constant(name)
                    || self.code.uses(item).has_constant(name)
                    || self.shows_variable(item, name)
            }),
            Fate::Returned => self.shows_result(item),
            Fate::Argument(Some(owner), ..)
                if !self.code.declares_an_owner(owner) || self.code.uses(item).may_hide(owner) =>
            {
                true
            }
            Fate::Argument(_, name, _) if self.code.uses(item).is_earlier_hook(name) => false,
            Fate::Argument(owner, name, number) => {
                let functions = self.code.callees(item, name);
                // A closure or an inner function may have that name too.
                functions.is_empty()
                    || (owner.is_none() && self.code.uses(item).may_declare(name))
                    || self.code.renames(name)
                    || functions.into_iter().any(|function| {
                        parameter(&self.code.of(function), number)
                            .is_none_or(|name| self.shows_variable(function, name))
                    })
            }
        }
    }

    fn shows_result(&mut self, function: ItemId) -> bool {
        let name = self.code.program()[function].name;
        let Some(users) = self.code.users(function) else {
            return true;
        };
        if !self.followed.insert((function, "->")) {
            return false;
        }
        users.into_iter().any(|user| {
            self.shows_source(user, Source::Result(name))
                .unwrap_or(true)
        })
    }

    /// Each variable of that name in the item counts.
    fn shows_variable(&mut self, item: ItemId, name: Symbol) -> bool {
        self.followed.insert((item, name))
            && self.shows_source(item, Source::Variable(name)) == Some(true)
    }
}

/// The name of a parameter, if it is plain, no cfg can move it, and the function has a body.
fn parameter(function: &[Token], number: usize) -> Option<Symbol> {
    function.last()?.contents()?;
    let mut list =
        outline::parameters(function).filter(|list| !list.iter().any(|token| token.is("#")))?;
    for _ in 0..number {
        list = &list[list.find_outside_angles(0, |token| token.is(","))? + 1..];
    }
    list.ident(0).filter(|_| list.is(1, ":"))
}
