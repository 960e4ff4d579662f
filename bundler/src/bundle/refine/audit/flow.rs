//! Follows a value to see whether it goes only into a panic's message or to standard error, which
//! no judge compares. Any way that is not known here counts as shown.

use rustc_hash::FxHashSet;

use super::code::Code;
use super::fate::{Fate, fate, hook_fate};
use crate::bundle::load::ItemId;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Site, Span, Symbol, Token, format_captures, format_text, visit_sites,
};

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
        let mut fates = Vec::new();
        visit_sites(&self.code.of(item), |site| {
            if site.has(span) {
                let call = site.parent().filter(|call| call.shape() == Shape::Call);
                fates.push(fate(call.filter(|_| site.is_part()).unwrap_or(site)));
            }
        });
        fates.is_empty() || fates.into_iter().any(|fate| self.shows(item, fate))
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
                let path = site.part(0).filter(|_| site.shape() == Shape::Call);
                if let Some(path) =
                    path.filter(|path| path.name().is_some_and(|name| names.contains(&name)))
                {
                    hooks.push((item, path.last().span, hook_fate(site.last())));
                }
            });
        }
        let shows = |(item, span, fate)| self.shows(item, fate).then_some((item, span));
        hooks.into_iter().filter_map(shows).collect()
    }

    fn shows(&mut self, item: ItemId, fate: Fate) -> bool {
        match fate {
            Fate::Unseen => false,
            Fate::Unless(name, fate) => {
                self.code.gives_a_meaning_to(name) || self.shows(item, *fate)
            }
            Fate::Through(name, fate) => {
                self.code.has_in_a_trait(name)
                    || (name == "into" && self.code.gives_a_meaning_to("from"))
                    || self.shows(item, *fate)
            }
            Fate::Shown => true,
            Fate::Panic => self.reads_payloads() || !self.hooks_that_show().is_empty(),
            Fate::Variables(names) => names
                .into_iter()
                .any(|name| self.shows_variable(item, name)),
            Fate::Returned => self.shows_result(item),
            Fate::Argument(Some(owner), ..) if !self.code.declares_an_owner(owner) => true,
            Fate::Argument(_, name, _) if is_earlier_hook(&self.code.of(item), name) => false,
            Fate::Argument(owner, name, number) => {
                let program = self.code.program();
                let mut functions: Vec<_> = self.code.items().collect();
                functions.retain(|&item| program[item].name == name && program[item].is(Form::Fn));
                // A closure, an inner function or an import may have that name too.
                let code = self.code.of(item);
                functions.is_empty()
                    || (owner.is_none() && is_more_than_called(&code, name))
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
            let mut fates = Vec::new();
            let is_it = |token: &Token| token.text() == name;
            visit_sites(&self.code.of(user), |site| match site.shape() {
                Shape::Path if site.name() == Some(name) => {
                    let call = site
                        .parent()
                        .filter(|call| call.shape() == Shape::Call && site.is_part());
                    fates.push(call.map_or(Fate::Shown, fate));
                }
                Shape::Macro | Shape::Item
                    if is_opaque(site) && site.tokens().any_nested(&is_it) =>
                {
                    fates.push(Fate::Shown)
                }
                _ => {}
            });
            fates.is_empty() || fates.into_iter().any(|fate| self.shows(user, fate))
        })
    }

    /// Each variable of that name in the item counts.
    fn shows_variable(&mut self, item: ItemId, name: Symbol) -> bool {
        if !self.followed.insert((item, name)) {
            return false;
        }
        let is_use = |token: &Token| match token.kind {
            Kind::Literal(text) => {
                let captures = format_captures(format_text(text));
                captures.iter().any(|&(_, captured)| captured == name)
            }
            _ => token.ident() == Some(name),
        };
        let mut fates = Vec::new();
        visit_sites(&self.code.of(item), |site| match site.shape() {
            Shape::Path | Shape::Literal if is_use(site.last()) => fates.push(fate(site)),
            Shape::Macro | Shape::Item if is_opaque(site) && site.tokens().any_nested(&is_use) => {
                fates.push(Fate::Shown)
            }
            _ => {}
        });
        fates.into_iter().any(|fate| self.shows(item, fate))
    }
}

/// Whether `code` keeps the earlier hook, which is std's or is looked at by itself, under `name`.
fn is_earlier_hook(code: &[Token], name: Symbol) -> bool {
    let mut is_it = false;
    visit_sites(code, |site| {
        let value = site.parts().last().filter(|_| site.shape() == Shape::Local);
        is_it |= site.tokens().ident(1) == Some(name)
            && value.and_then(|call| call.part(0)?.name()) == Some("take_hook");
    });
    is_it
}

/// Whether `name` stands anywhere but in a call, and so may be declared.
fn is_more_than_called(tokens: &[Token], name: Symbol) -> bool {
    tokens
        .iter()
        .enumerate()
        .any(|(at, token)| match token.contents() {
            Some(inner) => is_more_than_called(inner, name),
            None => {
                token.text() == name
                    && (tokens.is(at.wrapping_sub(1), "fn")
                        || tokens.inside(at + 1, Delimiter::Paren).is_none())
            }
        })
}

/// Whether it is a call or a definition of a macro, whose tokens have no sites.
fn is_opaque(site: Site<'_>) -> bool {
    match site.shape() {
        Shape::Macro => !site.name().is_some_and(standard::takes_code),
        _ => site.tokens().macro_rules(0).is_some(),
    }
}

/// The name of a parameter, if it is plain and the function has a body.
fn parameter(function: &[Token], number: usize) -> Option<Symbol> {
    function.last()?.contents()?;
    let mut list = outline::parameters(function)?;
    for _ in 0..number {
        list = &list[list.find_outside_angles(0, |token| token.is(","))? + 1..];
    }
    list.ident(0).filter(|_| list.is(1, ":"))
}
