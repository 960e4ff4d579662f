//! Finds the method calls that std would take over in the bundle, since their crate saw less of it.
//!
//! Without std, `f64` has no `sqrt` of its own, so `x.sqrt()` reaches a trait's. In the bundle it
//! has one, which goes before any trait's. A prelude with more traits does the same. Which method a
//! call reaches is asked of rustc: given an argument too many, it says where the method is defined.

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use quote::quote;

use super::code::Code;
use super::{Finding, visit_tokens};
use crate::bundle::emit::{Located, Unit};
use crate::bundle::graph::Role;
use crate::bundle::load::{Cfg, Def, Item, ItemId, ItemKind, Program, opening_angle};
use crate::bundle::refine::Stages;
use crate::bundle::refine::repair::calling_item;
use crate::bundle::rustc::Compiler;
use crate::bundle::syntax::outline::{Form, header_of};
use crate::bundle::syntax::{CrateId, Delimiter, Look, Span, Symbol, Token, generated};
use crate::support::Edition::{self, E2021, E2024};

/// Methods that a bundle has, and some crates have not.
struct Hider {
    /// The standard crate that defines them.
    krate: Symbol,
    source: Source,
    methods: &'static [Symbol],
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// They belong to the language's own types, once that crate is linked.
    Inherent,
    /// This trait of this module, which the prelude has since this edition, or else with std.
    Prelude(Symbol, Symbol, Option<Edition>),
}

#[rustfmt::skip]
const HIDERS: &[Hider] = &[
    Hider { krate: "std", source: Source::Inherent, methods: &[
        "abs_sub", "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh",
        "div_euclid", "exp", "exp2", "exp_m1", "floor", "fract", "hypot", "ln", "ln_1p", "log",
        "log10", "log2", "mul_add", "powf", "powi", "rem_euclid", "round", "round_ties_even", "sin",
        "sin_cos", "sinh", "sqrt", "tan", "tanh", "trunc",
    ] },
    Hider { krate: "alloc", source: Source::Inherent, methods: &[
        "concat", "connect", "join", "repeat", "replace", "replacen", "sort", "sort_by", "sort_by_cached_key",
        "sort_by_key", "to_ascii_lowercase", "to_ascii_uppercase", "to_lowercase", "to_string_lossy",
        "to_uppercase", "to_vec",
    ] },
    Hider { krate: "alloc", source: Source::Prelude("ToOwned", "borrow", None), methods: &["clone_into", "to_owned"] },
    Hider { krate: "alloc", source: Source::Prelude("ToString", "string", None), methods: &["to_string"] },
    Hider { krate: "core", source: Source::Prelude("TryInto", "convert", Some(E2021)), methods: &["try_into"] },
    Hider { krate: "core", source: Source::Prelude("Future", "future", Some(E2024)), methods: &["poll"] },
    Hider { krate: "core", source: Source::Prelude("IntoFuture", "future", Some(E2024)), methods: &["into_future"] },
];

/// The calls of the program's own methods that the bundle would hand to std.
pub fn hidden_methods(
    stages: &mut Stages<'_>,
    compiler: &Compiler,
    unit: &Unit,
) -> Result<Vec<Finding>> {
    let program = &stages.program;
    let (mut calls, mut found) = (Vec::new(), Vec::new());
    let mut crates: Vec<_> = unit.libraries.iter().map(|&(krate, _)| krate).collect();
    crates.extend(
        unit.solution
            .iter()
            .find_map(|node| Some(program[node.item?].place.krate)),
    );
    visit_tokens(unit, |item, tokens, at| {
        if let Some((name, item)) = tokens.ident(at).zip(item)
            && tokens.is_any(at.wrapping_sub(1), &[".", "::"])
            && let Some(hider) = hider_of(name)
            && (hider.source == Source::Inherent || tokens.is(at - 1, "."))
        {
            // A macro's call gets the methods of the crate that it is expanded in.
            let own = [program[item].place.krate];
            let homes = match program[item].kind {
                ItemKind::Macro(_) => &crates[..],
                _ => &own,
            };
            if !homes
                .iter()
                .any(|&krate| hider.is_new_to(program, krate) && has_method(program, krate, name))
            {
                return;
            }
            if arguments(tokens, at).is_some() {
                calls.push((tokens[at].span, name, hider));
            } else if may_be_on_primitive(program, item, &tokens[..at]) {
                found.push(hider.finding(tokens[at].span, name));
            }
        }
    });
    if calls.is_empty() {
        return Ok(found);
    }
    let mut probe = unit.clone();
    probe.rewrite(|tokens| overfed(tokens, &|span| calls.iter().any(|call| call.0 == span)));
    let located = Located::new(&probe);
    for error in &compiler.errors_of_all(&located.text, "E0061")? {
        let call = calls.iter().find(|call| is_about(&located, error, call.0));
        let item = calling_item(&located, error);
        if let Some((&(span, name, hider), item)) = call.zip(item)
            && is_defined_in(error, hider.krate)
            && hider.is_new_to(&stages.program, stages.program[item].place.krate)
            && !hider.is_imported_for(stages, item)
        {
            found.push(hider.finding(span, name));
        }
    }
    Ok(found)
}

/// The places of such names that a macro joins to their dot or their type, which shows only in its
/// expansion.
pub fn put_together(code: &mut Code<'_, '_>) -> Vec<Span> {
    fn add(tokens: &[Token], found: &mut Vec<(Token, &'static Hider)>) {
        for (at, token) in tokens.iter().enumerate() {
            token.contents().iter().for_each(|inner| add(inner, found));
            let start = at.wrapping_sub(1 + usize::from(tokens.is(at.wrapping_sub(1), "::")));
            if tokens.is_any(at.wrapping_sub(1), &[".", "::"])
                && tokens
                    .get(start)
                    .is_some_and(|it| it.span.context != token.span.context)
            {
                found.extend(hider_of(token.text()).map(|hider| (token.clone(), hider)));
            }
        }
    }
    let mut places = Vec::new();
    for item in code.items() {
        let krate = code.program()[item].place.krate;
        if !HIDERS
            .iter()
            .any(|hider| hider.may_be_new_to(code.program(), krate))
        {
            continue;
        }
        let mut found = Vec::new();
        add(&code.of(item), &mut found);
        let program = code.program();
        found.retain(|(name, hider)| {
            hider.is_new_to(program, krate) && has_method(program, krate, name.text())
        });
        places.extend(found.into_iter().map(|(name, _)| name.span));
    }
    places
}

fn hider_of(method: Symbol) -> Option<&'static Hider> {
    HIDERS.iter().find(|hider| hider.methods.contains(&method))
}

impl Hider {
    /// [`Self::is_new_to`], but for what is slow to tell.
    fn may_be_new_to(&self, program: &Program<'_>, krate: CrateId) -> bool {
        match self.source {
            Source::Prelude(.., Some(since)) => {
                program.graph[krate].edition < since && since <= program.edition
            }
            _ => (program.loaded(krate)).is_some_and(|it| program[it.root].is_no_std()),
        }
    }

    fn is_new_to(&self, program: &Program<'_>, krate: CrateId) -> bool {
        self.may_be_new_to(program, krate)
            && (self.source != Source::Inherent || !links(program, krate, self.krate))
    }

    /// Whether `item` may have the trait in scope without the prelude.
    fn is_imported_for(&self, stages: &mut Stages<'_>, item: ItemId) -> bool {
        let Source::Prelude(name, module, _) = self.source else {
            return false;
        };
        let Stages {
            program, linker, ..
        } = stages;
        let names_it = |own: ItemId| {
            program[own]
                .tokens
                .any_nested(&|token| token.text() == name)
        };
        let is_it = |def: &Def| matches!(*def, Def::External { name: own, .. } if own == name || own == module || own == "v1" || own.starts_with("rust_"));
        let scope = program[item].place.scope;
        names_it(item)
            || program[item].parent.is_some_and(names_it)
            || (linker.traits_in_view(program, scope).iter())
                .any(|found| found.defs.iter().any(is_it))
    }

    fn finding(&self, span: Span, name: &str) -> Finding {
        let krate = self.krate;
        let message = match self.source {
            Source::Prelude(own, _, Some(since)) => format!(
                "the bundle has the prelude of edition {since}, so `{name}` would be the method of `{own}`; call it by a path, as in `Trait::{name}(..)`"
            ),
            _ => format!(
                "this crate is `no_std` and the bundle is not, so `{name}` would be the method of `{krate}` and not its own; call it as `Trait::{name}(..)`, or build the crate with std"
            ),
        };
        (span, message)
    }
}

/// Whether the path that starts with `before` may lead through one of the language's own types.
fn may_be_on_primitive(program: &Program<'_>, item: ItemId, before: &[Token]) -> bool {
    let [.., owner, colons] = before else {
        return false;
    };
    let all = || visible_items(program, program[item].place.krate);
    let is_own_type = |name: Option<Symbol>| {
        all().any(|own| Some(own.name) == name && (own.is(Form::Struct) || own.is(Form::Enum)))
    };
    let is_alias = |own: &Item| {
        own.name == owner.text()
            && own.is(Form::TypeAlias)
            && !is_own_type(own.tokens.ident(own.tokens.len() - 2))
    };
    colons.is("::")
        && match owner.text() {
            "f32" | "f64" | "str" => true,
            "Self" => program[item].parent.is_some_and(|own| {
                program[own].is(Form::Impl)
                    && !is_own_type(header_of(&program[own].tokens).self_type.ident(0))
            }),
            ">" => opening_angle(before, before.len() - 2)
                .is_some_and(|open| !before[open..].iter().any(|it| it.is("as"))),
            name => all().any(is_alias) || declares_alias(&program[item].tokens, name),
        }
}

fn declares_alias(code: &[Token], name: Symbol) -> bool {
    code.iter()
        .enumerate()
        .any(|(at, token)| match token.contents() {
            Some(inner) => declares_alias(inner, name),
            None => token.text() == name && code.is_any(at.wrapping_sub(1), &["type", "as"]),
        })
}

/// The index of the arguments of the function that is named at `at`.
fn arguments(tokens: &[Token], at: usize) -> Option<usize> {
    let next = if tokens.is(at + 1, "::") {
        tokens.after_angles(at + 2)
    } else {
        at + 1
    };
    tokens.inside(next, Delimiter::Paren).map(|_| next)
}

/// `tokens` with one more argument in the calls whose names pass `is_wanted`.
fn overfed(tokens: &[Token], is_wanted: &dyn Fn(Span) -> bool) -> Vec<Token> {
    let inside = |token: &Token| match token.contents() {
        Some(inner) => token.with_contents(overfed(inner, is_wanted)),
        None => token.clone(),
    };
    let mut output: Vec<_> = tokens.iter().map(inside).collect();
    let names =
        (0..tokens.len()).filter(|&at| tokens.ident(at).is_some() && is_wanted(tokens[at].span));
    for list in names.filter_map(|name| arguments(tokens, name)) {
        let given: Vec<_> = output[list]
            .contents()
            .map_or(Vec::new(), |own| own.to_vec());
        let comma =
            (!given.is_empty() && !given.is(given.len() - 1, ",")).then(|| Token::punct(","));
        let more = given.into_iter().chain(comma).chain(generated(quote!(())));
        output[list] = output[list].with_contents(more.collect::<Vec<_>>());
    }
    output
}

/// Whether the error's place is the name at `span`, or a path that ends in it.
fn is_about(located: &Located, error: &Diagnostic, span: Span) -> bool {
    let mut primary = error.spans.iter().filter(|place| place.is_primary);
    primary.any(|place| {
        (place.byte_start..place.byte_end).any(|offset| located.span_at(offset as usize) == span)
    })
}

fn is_defined_in(error: &Diagnostic, krate: &str) -> bool {
    let mut places = error.children.iter().flat_map(|note| &note.spans);
    places.any(|place| {
        place
            .file_name
            .replace('\\', "/")
            .contains(&format!("library/{krate}/src/"))
    })
}

/// Squeezing cuts a method that is hidden, so this looks at all that has been read.
fn visible_items<'p>(program: &'p Program<'_>, krate: CrateId) -> impl Iterator<Item = &'p Item> {
    let closure = program.graph.closure(krate).into_iter();
    let roots = closure.filter_map(|krate| program.loaded(krate));
    roots
        .flat_map(|loaded| program.tree.descendants(loaded.root))
        .map(|item| &program[item])
}

/// Whether a trait or a type that `krate` can see has a method of its own by this name.
fn has_method(program: &Program<'_>, krate: CrateId, name: Symbol) -> bool {
    let declares = |owner: &Item| {
        owner.is(Form::Trait)
            || (owner.is(Form::Impl) && header_of(&owner.tokens).trait_path.is_none())
    };
    visible_items(program, krate).any(|item| {
        let mut bodies = item.tokens.iter().filter_map(Token::contents);
        (item.name == name && item.parent.is_some_and(|owner| declares(&program[owner])))
            || (item.is(Form::Fn)
                && bodies.any(|body| {
                    body.any_nested(&|token| token.is("fn"))
                        && body.any_nested(&|token| token.text() == name)
                }))
    })
}

/// Whether `krate` is known to have the standard crate `name`, by itself or through a dependency.
fn links(program: &Program<'_>, krate: CrateId, name: &str) -> bool {
    let is_conditional = |root: ItemId, name: &str| {
        let bound = program[root]
            .module()
            .and_then(|scope| program[scope].names.get(name));
        bound.is_some_and(|items| {
            Cfg::any(items.iter().map(|&item| program[item].condition.clone()))
                .negated()
                .is_possible()
        })
    };
    program.loaded(krate).is_some_and(|loaded| {
        !program[loaded.root].is_no_std()
            || ["std", name]
                .iter()
                .any(|name| loaded.declares(name) && !is_conditional(loaded.root, name))
            || (program.graph[krate].dependencies.iter()).any(|&(own, id)| {
                program.graph[id].role == Role::Library
                    && program.may_name(krate, own)
                    && links(program, id, name)
            })
    })
}
