//! Follows a value to see whether it goes only into a panic's message or to standard error, which
//! no judge compares. Any way that is not known here counts as shown.

use rustc_hash::FxHashSet;

use super::code::Code;
use crate::bundle::load::ItemId;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::standard;
use crate::bundle::syntax::tree::Shape;
use crate::bundle::syntax::{
    Delimiter, Kind, Look, Site, Span, Symbol, Token, bound_names, format_captures, format_text,
    visit_sites,
};

/// Methods of std that do nothing with a place or a text but give a part or a copy of it.
#[rustfmt::skip]
const PASSING_METHODS: &[&str] = &[
    "as_str", "clone", "column", "file", "into", "last", "line", "location", "next", "replace", "rsplit", "split",
    "to_owned", "to_string", "trim", "unwrap", "unwrap_or",
];

/// Words by which a program comes by a panic's payload, and those by which it then looks into that.
const CATCHING: &[&str] = &["catch_unwind", "join", "set_hook"];
const OPENING: &[&str] = &[
    "downcast",
    "downcast_mut",
    "downcast_ref",
    "is",
    "payload_as_str",
    "type_id",
];

/// Where the value of an expression goes.
enum Fate {
    Unseen,
    /// As this says, unless the program has its own meaning for std's name.
    Unless(Symbol, Box<Fate>),
    /// Likewise for a method of std's types, which only a trait can take over.
    Through(Symbol, Box<Fate>),
    Panic,
    Variable(Symbol),
    /// To the function of this name, after this segment of a path, as the parameter of this number.
    Argument(Option<Symbol>, Symbol, usize),
    Shown,
}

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
        self.code.names(CATCHING) && self.code.names(OPENING)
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
                    hooks.push((item, path.last().span, hook_fates(site.last())));
                }
            });
        }
        let shows = |(item, span, fates): (_, _, Vec<_>)| {
            fates
                .into_iter()
                .any(|fate| self.shows(item, fate))
                .then_some((item, span))
        };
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
            Fate::Variable(name) => self.shows_variable(item, name),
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

/// Where the hook in `set_hook`'s arguments takes its parameter.
fn hook_fates(arguments: &Token) -> Vec<Fate> {
    let mut fates = vec![Fate::Shown];
    visit_sites(std::slice::from_ref(arguments), |site| {
        let is_boxed = |outer: Site<'_>| {
            outer.shape() == Shape::Parentheses
                || (outer.shape() == Shape::Call
                    && outer.part(0).and_then(Site::name) == Some("new"))
        };
        if site.is_part()
            || !site
                .ancestors()
                .skip(1)
                .all(|outer| outer.shape() == Shape::Statement || is_boxed(outer))
        {
            return;
        }
        match (site.shape(), site.part(0), site.tokens()) {
            (Shape::Closure, Some(pattern), _) => {
                let names = bound_names(pattern.tokens()).into_iter();
                fates = names.map(|name| Fate::Variable(name.text())).collect();
            }
            (Shape::Path, _, [name]) => fates = vec![Fate::Argument(Some("self"), name.text(), 0)],
            _ => {}
        }
    });
    fates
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

fn fate(value: Site<'_>) -> Fate {
    let Some(parent) = value.parent() else {
        return Fate::Shown;
    };
    let name = parent.name().unwrap_or_default();
    let number = || value.siblings().take_while(|&own| own != value).count();
    match parent.shape() {
        Shape::Unary("&" | "*") | Shape::Cast | Shape::Parentheses | Shape::Fragment => {
            fate(parent)
        }
        // A named argument of a formatting macro.
        Shape::Assign
            if parent
                .parent()
                .is_some_and(|call| call.shape() == Shape::Macro) =>
        {
            fate(parent)
        }
        Shape::Statement if !value.is_tail() => Fate::Unseen,
        Shape::Statement => match parent.parent() {
            Some(block) if block.shape() == Shape::Block => fate(block),
            _ => Fate::Shown,
        },
        Shape::Local | Shape::Let => match parent
            .part(0)
            .map(|own| bound_names(own.tokens()))
            .as_deref()
        {
            Some([only])
                if parent.shape() == Shape::Local || parent.tokens().ident(1) == Some("Some") =>
            {
                Fate::Variable(only.text())
            }
            _ => Fate::Shown,
        },
        Shape::MethodCall if value.is_part() => match name {
            // [`Flow::reads_payloads`] answers for these.
            "payload" | "payload_as_str" => Fate::Through(name, Box::new(Fate::Unseen)),
            _ if PASSING_METHODS.contains(&name) => Fate::Through(name, Box::new(fate(parent))),
            _ => Fate::Shown,
        },
        Shape::MethodCall => match name {
            "expect" | "expect_err" => Fate::Unless(name, Box::new(Fate::Panic)),
            _ => Fate::Shown,
        },
        Shape::Call if !value.is_part() => match parent.part(0).map(Site::tokens) {
            Some([name]) if name.ident().is_some() => Fate::Argument(None, name.text(), number()),
            Some([.., owner, colons, name]) if colons.is("::") && owner.is_segment() => {
                Fate::Argument(Some(owner.text()), name.text(), number())
            }
            _ => Fate::Shown,
        },
        Shape::Macro => match name {
            "concat" | "dbg" | "format" | "format_args" => fate(parent),
            "eprint" | "eprintln" => Fate::Unless(name, Box::new(Fate::Unseen)),
            "write" | "writeln" if value.siblings().next().is_some_and(is_stderr) => {
                Fate::Unless("stderr", Box::new(Fate::Unseen))
            }
            "print" | "println" | "write" | "writeln" => Fate::Shown,
            _ if standard::format_string(name).is_some_and(|at| at <= number()) => Fate::Panic,
            _ => Fate::Shown,
        },
        _ => Fate::Shown,
    }
}

fn is_stderr(stream: Site<'_>) -> bool {
    let inner = stream.part(0);
    match stream.shape() {
        Shape::Call => inner.and_then(Site::name) == Some("stderr"),
        Shape::MethodCall => stream.name() == Some("lock") && inner.is_some_and(is_stderr),
        Shape::Unary("&") => inner.is_some_and(is_stderr),
        _ => false,
    }
}
