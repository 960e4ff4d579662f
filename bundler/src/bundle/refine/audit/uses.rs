//! Where an item takes each of its names and places, from one reading of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fate::{Fate, fate, makes_stderr};
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Site, Span, Symbol, Token, bound_names, format_captures, format_text,
    intern, standard, visit_sites,
};

/// Something that gives a value in an item.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    /// The call whose path has the token that was written here.
    Place(Span),
    /// Each call of a function of this name.
    Result(Symbol),
    /// Each variable of this name.
    Variable(Symbol),
}

#[derive(Default)]
pub struct Uses {
    fates: FxHashMap<Source, FxHashSet<Fate>>,
    places: FxHashMap<Symbol, Vec<Span>>,
    /// The names that stand anywhere but in a call, and so may be declared.
    declared: FxHashSet<Symbol>,
    constants: FxHashSet<Symbol>,
    /// The modules, aliases and functions that it declares.
    items: FxHashSet<Symbol>,
    /// The variables that keep the earlier panic hook, which is std's or is looked at by itself.
    hooks: FxHashSet<Symbol>,
    /// For each variable, whether standard error is all that it ever holds.
    streams: FxHashMap<Symbol, bool>,
}

impl Uses {
    pub fn of(code: &[Token]) -> Self {
        let mut uses = Self::default();
        uses.add_names(code);
        let mut read = FxHashSet::default();
        visit_sites(code, |site| {
            read.extend(site.own_tokens().map(std::ptr::from_ref));
            uses.add_site(site);
        });
        uses.add_unread(code, &read);
        uses
    }

    pub fn fates(&self, source: Source) -> Option<&FxHashSet<Fate>> {
        self.fates.get(&source)
    }

    pub fn places(&self, name: Symbol) -> &[Span] {
        self.places.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn may_declare(&self, name: Symbol) -> bool {
        self.declared.contains(name)
    }

    pub fn has_constant(&self, name: Symbol) -> bool {
        self.constants.contains(name)
    }

    /// Whether an item or a variable in it may hide what has this name outside.
    pub fn may_hide(&self, name: Symbol) -> bool {
        self.items.contains(name) || (name == "stderr" && self.streams.get(name) == Some(&false))
    }

    pub fn is_earlier_hook(&self, name: Symbol) -> bool {
        self.hooks.contains(name)
    }

    pub fn is_stderr(&self, variable: Symbol) -> bool {
        self.streams.get(variable) == Some(&true)
    }

    fn add(&mut self, source: Source, fate: Fate) {
        self.fates.entry(source).or_default().insert(fate);
    }

    fn add_names(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate() {
            token.contents().inspect(|inner| self.add_names(inner));
            let Some(name) = token.ident() else { continue };
            self.places.entry(name).or_default().push(token.span);
            let is_called = !tokens.is(at.wrapping_sub(1), "fn")
                && tokens.inside(at + 1, Delimiter::Paren).is_some();
            self.declared.extend((!is_called).then_some(name));
            self.items.extend(
                tokens
                    .is_any(at.wrapping_sub(1), &["as", "fn", "mod", "type"])
                    .then_some(name),
            );
            self.constants
                .extend(tokens.is(at.wrapping_sub(1), "const").then_some(name));
        }
    }

    /// The value of a call that has no site, as in a type or a discriminant, may go anywhere.
    fn add_unread(&mut self, tokens: &[Token], read: &FxHashSet<*const Token>) {
        for (at, token) in tokens.iter().enumerate() {
            token
                .contents()
                .inspect(|inner| self.add_unread(inner, read));
            let is_called = tokens.is_any(at + 1, &["!", "::"])
                || tokens.inside(at + 1, Delimiter::Paren).is_some();
            if let Some(name) = token
                .ident()
                .filter(|_| is_called && !read.contains(&std::ptr::from_ref(token)))
            {
                self.add(Source::Place(token.span.as_written()), Fate::Shown);
                self.add(Source::Result(name), Fate::Shown);
            }
        }
    }

    fn add_site(&mut self, site: Site<'_>) {
        let call = (site.parent()).filter(|call| call.shape() == Shape::Call && site.is_part());
        for place in site.own_tokens().map(|token| token.span.as_written()) {
            self.add(Source::Place(place), fate(call.unwrap_or(site)));
        }
        match site.shape() {
            Shape::Path | Shape::Literal => {
                for name in variables_in(site.last()) {
                    self.add(Source::Variable(name), fate(site));
                }
                if let Some(name) = site.name() {
                    self.add(Source::Result(name), call.map_or(Fate::Shown, fate));
                }
            }
            Shape::Macro | Shape::Item if is_opaque(site) => {
                site.tokens().for_each_nested(&mut |token| {
                    for name in variables_in(token) {
                        self.add(Source::Variable(name), Fate::Shown);
                        self.add(Source::Result(name), Fate::Shown);
                    }
                })
            }
            Shape::Item => {
                let signature = &site.tokens()[..site.tokens().len() - 1];
                signature.for_each_nested(&mut |token| {
                    self.streams.extend(token.ident().map(|name| (name, false)))
                });
            }
            Shape::Assign => self
                .streams
                .extend(site.part(0).and_then(Site::name).map(|name| (name, false))),
            Shape::Pattern => {
                let local = site.parent().filter(|local| local.shape() == Shape::Local);
                let is_stderr = local
                    .and_then(|local| local.parts().last())
                    .is_some_and(makes_stderr);
                for name in bound_names(site.tokens()) {
                    *self.streams.entry(name.text()).or_insert(true) &= is_stderr;
                }
            }
            Shape::Local => {
                let called = site.parts().last().and_then(|call| call.part(0)?.name());
                self.hooks.extend(
                    site.tokens()
                        .ident(1)
                        .filter(|_| called == Some("take_hook")),
                );
            }
            _ => {}
        }
    }
}

/// The name that `token` is, or those that it captures as a format string.
fn variables_in(token: &Token) -> Vec<Symbol> {
    match token.kind {
        Kind::Literal(text) => (format_captures(format_text(text)).into_iter())
            .map(|(_, name)| intern(name))
            .collect(),
        _ => Vec::from_iter(token.ident()),
    }
}

/// Whether it is a call or a definition of a macro, whose tokens have no sites.
fn is_opaque(site: Site<'_>) -> bool {
    match site.shape() {
        Shape::Macro => !site.name().is_some_and(standard::takes_code),
        _ => site.tokens().macro_rules(0).is_some(),
    }
}
