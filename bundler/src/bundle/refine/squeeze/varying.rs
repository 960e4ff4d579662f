//! Finds the probed code that may call something else on the judge.
//!
//! Mentions follow both arms of every branch. What is left are choices that the compiler makes
//! before it looks for mentions: which type a name stands for, and which function a constant holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::pointers::choosing_code;
use super::shape::Shape;
use super::values::{any_run, interface, is_varying, varying_constants};
use crate::bundle::load::{Cfg, Item, ItemId, Namespace, Program};
use crate::bundle::needs::{Linker, Need, PLATFORM_TYPES, Part};
use crate::bundle::refine::Stages;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Delimiter, Kind, Look, Symbol, Token};

/// `live` are the items that some probe has compiled and may run; `never_on` those that none has.
pub fn roots(
    stages: &mut Stages<'_>,
    live: &[ItemId],
    never_on: &[ItemId],
    selection: &Selection,
    bounds: &Bounds,
) -> Vec<ItemId> {
    let Stages {
        program, linker, ..
    } = stages;
    let constants = varying_constants(program, selection);
    let mut roots = choosing_code(program, linker, live, &constants);
    let mut named = FxHashSet::default();
    for &item in live {
        if program[item].form().is_some() {
            named.extend(
                linker
                    .link(program, item, Part::Whole)
                    .needs
                    .iter()
                    .cloned(),
            );
        }
    }
    let mut types = never_on.to_vec();
    types.retain(|&item| named.contains(&Need::Item(item)) || is_member(program, item));
    types.retain(|&item| changes_types(program, item, selection));
    if live
        .iter()
        .any(|&item| sizes_type(&program[item].tokens, &constants))
    {
        for item in told_apart_by_constants(bounds, selection) {
            let members = linker.members(program, item);
            roots.extend(
                members
                    .iter()
                    .map(|member| member.item)
                    .filter(|&item| selection.has(item)),
            );
            if members
                .iter()
                .any(|member| program[member.item].is(Form::TypeAlias))
            {
                types.extend(&linker.header(program, item).traits);
            }
        }
    }
    roots.extend(using_types(program, linker, live, types));
    roots
}

fn is_member(program: &Program<'_>, item: ItemId) -> bool {
    let parent = program[item].parent;
    parent.is_some_and(|parent| matches!(program[parent].form(), Some(Form::Impl | Form::Trait)))
}

/// Whether a varying constant may be an array's length or a type's argument.
fn sizes_type(tokens: &[Token], constants: &FxHashSet<Symbol>) -> bool {
    let varies = |expression: &[Token]| {
        any_run(expression, &|tokens, at| {
            let is_call = tokens.ident(at).is_some()
                && (tokens.inside(at + 1, Delimiter::Paren).is_some() || tokens.is(at + 1, "!"));
            is_call || tokens.is(at, "::") || is_varying(tokens, at, constants)
        })
    };
    any_run(tokens, &|tokens, at| match &tokens[at].kind {
        Kind::Group(Delimiter::Bracket, inner) if !tokens.is_macro_input(at) => inner
            .split(|token| token.is(";"))
            .nth(1)
            .is_some_and(varies),
        Kind::Ident("to_le_bytes" | "to_be_bytes" | "to_ne_bytes") => true,
        kind => {
            let is_argument = tokens.is_any(at.wrapping_sub(1), &["<", ",", "::"])
                && tokens.is_any(at + 1, &[">", ">>", ","]);
            let is_in_angles = || {
                tokens[..at].iter().any(|token| token.is("<"))
                    && tokens[at..].iter().any(|token| token.angles() < 0)
            };
            let is_varying = match kind {
                Kind::Group(Delimiter::Brace, inner) => is_argument && varies(inner),
                Kind::Ident(name) => is_argument && constants.contains(name),
                _ => false,
            };
            is_varying && is_in_angles()
        }
    })
}

/// The impls that differ from another only in a constant, as those for `[u8; 4]` and `[u8; 8]` do.
fn told_apart_by_constants(bounds: &Bounds, selection: &Selection) -> Vec<ItemId> {
    let without_constants = |shape: &Shape| {
        let name = shape.name()?;
        (matches!(name, "true" | "false") || name.starts_with(|first: char| first.is_ascii_digit()))
            .then_some(Shape::Unknown)
    };
    let mut alike: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &item in selection.items.keys() {
        if let Some(head) = bounds.head(item) {
            alike
                .entry(head.replace(&without_constants))
                .or_default()
                .push((item, head));
        }
    }
    let groups = alike
        .into_values()
        .filter(|group| group.iter().any(|(_, head)| *head != group[0].1));
    groups.flatten().map(|(item, _)| item).collect()
}

/// Whether code that names an item which no probe has compiled may get other types from it.
fn changes_types(program: &mut Program<'_>, id: ItemId, selection: &Selection) -> bool {
    if let Some(import) = program[id].import().cloned() {
        let is_renamed =
            import.name.is_some() && import.name != import.path.segments.last().map(Token::text);
        // It chooses among things that are there in any case.
        return is_renamed
            || [Namespace::Type, Namespace::Value]
                .into_iter()
                .any(|namespace| {
                    let target = program.import_target(id, namespace);
                    target
                        .items()
                        .any(|item| program[item].condition == Cfg::TRUE)
                });
    }
    let item = &program[id];
    let words = |item: &Item| {
        let from_name = interface(item)
            .iter()
            .skip_while(|token| token.text() != item.name);
        from_name.cloned().collect::<Vec<_>>()
    };
    match item.form() {
        Some(Form::Fn | Form::Const | Form::Static) => selection.items.keys().any(|&other| {
            let other = &program[other];
            other.name == item.name
                && other.place.krate == item.place.krate
                && other.form() == item.form()
                && !Cfg::all([other.condition.clone(), item.condition.clone()]).is_possible()
                && (words(other) != words(item)
                    || interface(item).any_nested(&|token| token.is("impl")))
        }),
        Some(Form::Impl | Form::Foreign) | None => false,
        Some(_) => true,
    }
}

/// The live items that get a type from `varying` or from the platform, at first hand or not.
fn using_types(
    program: &mut Program<'_>,
    linker: &mut Linker,
    live: &[ItemId],
    mut varying: Vec<ItemId>,
) -> Vec<ItemId> {
    let mut waiting: Vec<_> = live
        .iter()
        .copied()
        .filter(|&item| program[item].form().is_some())
        .collect();
    let mut users = Vec::new();
    loop {
        let before = users.len();
        let mut names: FxHashSet<_> = PLATFORM_TYPES.iter().copied().collect();
        let mut members = FxHashSet::default();
        for &id in &varying {
            let item = &program[id];
            if is_member(program, id) {
                members.insert((item.place.krate, item.name));
            }
            if !matches!(
                item.form(),
                Some(Form::Fn | Form::Const | Form::Static | Form::Struct | Form::Enum)
            ) {
                names.insert(item.name);
            }
        }
        let items: FxHashSet<_> = varying.iter().copied().collect();
        let mut visible = FxHashMap::default();
        for id in std::mem::take(&mut waiting) {
            let linked = linker.link(program, id, Part::Whole);
            let item = &program[id];
            let krate = item.place.krate;
            let crates = visible
                .entry(krate)
                .or_insert_with(|| program.graph.closure(krate));
            let varies = |need: &Need| match *need {
                Need::Item(other) => {
                    items.contains(&other)
                        && (program[other].place.krate == krate || !is_sealed(&program[other]))
                }
                Need::Trigger(word) => PLATFORM_TYPES.contains(&word),
                Need::Method(name)
                | Need::Member(_, name)
                | Need::TraitMember(name)
                | Need::AnyMember(name) => {
                    crates.iter().any(|&krate| members.contains(&(krate, name)))
                }
                _ => false,
            };
            if !linked.needs.iter().any(varies) {
                waiting.push(id);
                continue;
            }
            users.push(id);
            if item.is(Form::Impl) {
                users.extend(
                    live.iter()
                        .filter(|&&member| program[member].parent == Some(id)),
                );
            } else if interface(item)
                .any_nested(&|token| names.contains(token.text()) || token.is("impl"))
            {
                varying.push(id);
            }
        }
        if users.len() == before {
            return users;
        }
    }
}

/// Whether this is a struct whose fields no other crate can get at.
fn is_sealed(item: &Item) -> bool {
    let is_public = |tokens: &[Token], at: usize| {
        tokens.is(at, "pub") && tokens.inside(at + 1, Delimiter::Paren).is_none()
    };
    let mut lists = item.tokens.iter().filter_map(Token::contents);
    item.is(Form::Struct) && !lists.any(|fields| any_run(fields, &is_public))
}
