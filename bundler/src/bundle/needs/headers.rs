//! What an impl is for, and the members of impls and traits.

use std::rc::Rc;

use super::{Linker, std_types};
use crate::bundle::graph::Role;
use crate::bundle::load::{Def, Found, ItemId, Mode, Namespace, Path, Place, Program, starts_path};
use crate::bundle::syntax::outline::{self, Form, ImplHeader};
use crate::bundle::syntax::{Delimiter, Look, Symbol, Token};

/// How many type aliases are followed; an open cfg can hide a cycle from rustc.
const ALIAS_LIMIT: usize = 32;

/// The type that a path or an impl is about, without its generic arguments.
#[derive(Clone, Debug)]
pub enum Base {
    /// One of these types or traits, as open cfgs decide.
    Local(Vec<ItemId>),
    /// A type from outside the bundle.
    Foreign,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub is_inherent: bool,
    /// Empty for a trait from outside the bundle.
    pub traits: Vec<ItemId>,
    /// What std calls its trait, whatever an import does.
    pub std_name: Option<Symbol>,
    /// For some traits of std: what has to be mentioned for the impl to be used, one of them at least.
    pub triggers: Vec<Symbol>,
    pub base: Base,
    /// The bundle's types that the impl cannot apply without, each with its alternatives.
    pub types: Vec<Vec<ItemId>>,
    /// How many of those, from the first on, are in the type that it is for.
    pub in_self_type: usize,
    /// The types of std that it cannot apply without, as far as [`std_types`] tracks them.
    pub std_types: Vec<Symbol>,
}

/// The types in a part of a header.
#[derive(Default)]
struct Types {
    own: Vec<Vec<ItemId>>,
    std: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub item: ItemId,
    pub name: Symbol,
    pub takes_self: bool,
    /// A function, a constant or a type, which can go when nothing names it.
    pub is_optional: bool,
}

impl Linker {
    pub fn members(&mut self, program: &Program<'_>, container: ItemId) -> Rc<[Member]> {
        let describe = |item: ItemId| Member {
            item,
            name: program[item].name,
            takes_self: outline::takes_self(&program[item].tokens) && program[item].is(Form::Fn),
            is_optional: matches!(
                program[item].form(),
                Some(Form::Fn | Form::Const | Form::TypeAlias)
            ) && !program[item].pinned,
        };
        let list = || {
            program
                .tree
                .descendants(container)
                .into_iter()
                .filter(|&item| program[item].call().is_none())
                .map(describe)
                .collect()
        };
        self.members.entry(container).or_insert_with(list).clone()
    }

    /// The declarations, in the traits that its impl is for, of a member.
    pub fn declarations(&mut self, program: &mut Program<'_>, member: ItemId) -> Vec<ItemId> {
        let Some(parent) = program[member]
            .parent
            .filter(|&parent| program[parent].is(Form::Impl))
        else {
            return Vec::new();
        };
        let name = program[member].name;
        let mut found = Vec::new();
        for &owner in &self.header(program, parent).traits {
            found.extend(
                self.members(program, owner)
                    .iter()
                    .filter(|declared| declared.name == name)
                    .map(|declared| declared.item),
            );
        }
        found
    }

    pub fn header(&mut self, program: &mut Program<'_>, item: ItemId) -> Rc<Header> {
        if let Some(known) = self.headers.get(&item) {
            return known.clone();
        }
        let (place, tokens) = settled(program, item);
        let header = Rc::new(read_header(program, place, &outline::header_of(&tokens)));
        self.headers.insert(item, header.clone());
        header
    }
}

fn settled(program: &Program<'_>, item: ItemId) -> (Place, Vec<Token>) {
    let item = &program[item];
    (
        item.place,
        program
            .settler(item.place.krate)
            .settle(&item.tokens, Mode::Code),
    )
}

pub(super) fn read_header(
    program: &mut Program<'_>,
    place: Place,
    parts: &ImplHeader<'_>,
) -> Header {
    let generics = outline::generic_names(parts.generics);
    let mut types = Types::default();
    add_types(program, place, parts.self_type, &generics, 0, &mut types);
    let (in_self_type, std_in_self_type) = (types.own.len(), types.std.len());
    let mut traits = Vec::new();
    let (mut triggers, mut std_name) = (Vec::new(), None);
    if let Some(tokens) = parts.trait_path {
        let (path, end) = Path::at(tokens, 0);
        let found = program.resolve(place, &path, Namespace::Type).found;
        std_name = match found.defs[..] {
            [
                Def::External {
                    root: "std" | "core",
                    name,
                },
            ] => Some(name),
            [] if path.segments.len() == 1
                && matches!(found.unseen_glob, None | Some("std" | "core")) =>
            {
                Some(path.segments[0].text())
            }
            _ => None,
        };
        // The judge's own crates may use any trait that they are given.
        if let Some(name) = std_name.filter(|_| !program.graph.has_role(Role::Preinstalled)) {
            triggers.extend(
                super::triggers::triggers(name)
                    .into_iter()
                    .flat_map(|words| words.iter().copied().chain([name])),
            );
        }
        if found.items().count() == found.defs.len() {
            traits.extend(found.items().filter(|&item| program[item].is(Form::Trait)));
        }
        add_types(
            program,
            place,
            tokens.get(end..).unwrap_or_default(),
            &generics,
            0,
            &mut types,
        );
    }
    // rustc may take a trait's argument from the impl, if nothing else says what it is.
    let arguments = types.std.split_off(std_in_self_type).into_iter();
    types
        .std
        .extend(arguments.filter(|name| std_types::is_number(name)));
    if program.graph.has_role(Role::Preinstalled) {
        types.std.clear();
    }
    let base = base(program, place, parts.self_type, &generics, 0);
    Header {
        is_inherent: parts.trait_path.is_none(),
        traits,
        std_name,
        triggers,
        base,
        types: types.own,
        in_self_type,
        std_types: types.std,
    }
}

/// A type alias's place, generic parameters and meaning.
fn alias(program: &Program<'_>, item: ItemId) -> Option<(Place, Vec<Symbol>, Vec<Token>)> {
    let (place, tokens) = program[item]
        .is(Form::TypeAlias)
        .then(|| settled(program, item))?;
    let equals = tokens.find_outside_angles(0, |token| token.is("="))?;
    let generics = tokens[..equals]
        .iter()
        .position(|token| token.is("<"))
        .map_or(&[][..], |open| &tokens[open..equals]);
    Some((
        place,
        outline::generic_names(generics),
        tokens[equals + 1..tokens.len() - 1].to_vec(),
    ))
}

fn resolve_type(
    program: &mut Program<'_>,
    place: Place,
    path: &Path,
    generics: &[Symbol],
) -> Option<Found> {
    let is_generic = path
        .segments
        .first()
        .is_none_or(|first| generics.contains(&first.text()));
    let resolution = (!is_generic).then(|| program.resolve(place, path, Namespace::Type))?;
    resolution.owners.is_empty().then_some(resolution.found)
}

fn add_types(
    program: &mut Program<'_>,
    place: Place,
    tokens: &[Token],
    generics: &[Symbol],
    depth: usize,
    types: &mut Types,
) {
    // A projection or a macro may stand for any type, whatever it mentions.
    if depth > ALIAS_LIMIT
        || (0..tokens.len()).any(|at| {
            tokens.is_any(at, &["as", "!"])
                || (tokens.is(at, "::")
                    && tokens[..at].last().is_some_and(|last| last.angles() < 0))
        })
    {
        return;
    }
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(inner) = token
            .inside(Delimiter::Paren)
            .or(token.inside(Delimiter::Bracket))
        {
            let element = inner
                .split(|token| token.is(";"))
                .next()
                .unwrap_or_default();
            add_types(program, place, element, generics, depth, types);
            let before = tokens.get(at.wrapping_sub(1));
            let is_parameters = before.is_some_and(|name| name.is_segment() || name.is("fn"));
            if token.inside(Delimiter::Paren).is_some() && !is_parameters {
                types.std.extend(std_types::tuple(tuple_length(inner)));
            }
        }
        if !(token.is_segment() || (token.is("::") && starts_path(tokens, at))) {
            at += 1;
            continue;
        }
        let (path, end) = Path::at(tokens, at);
        at = end;
        let Some(found) =
            resolve_type(program, place, &path, generics).filter(|_| !tokens.is(end, "="))
        else {
            continue;
        };
        let is_nominal = |def: &Def| matches!(def, Def::Item(item) if matches!(program[*item].form(), Some(Form::Struct | Form::Enum | Form::Trait)));
        if let [Def::Item(only)] = found.defs[..]
            && let Some((place, generics, meaning)) = alias(program, only)
        {
            add_types(program, place, &meaning, &generics, depth + 1, types);
        } else if !found.defs.is_empty() && found.defs.iter().all(is_nominal) {
            types.own.push(found.items().collect());
        } else if let []
        | [
            Def::External {
                root: "std" | "core" | "alloc",
                ..
            },
        ] = found.defs[..]
        {
            let name = path.segments.last().map(Token::text);
            types.std.extend(name.filter(|name| std_types::waits(name)));
        }
    }
}

/// 0 for a type in parentheses.
fn tuple_length(mut inner: &[Token]) -> usize {
    let mut commas = 0;
    while let Some(comma) = inner.find_outside_angles(0, |token| token.is(",")) {
        (commas, inner) = (commas + 1, &inner[comma + 1..]);
    }
    commas + usize::from(commas > 0 && !inner.is_empty())
}

/// What `owner::name` looks for `name` on.
pub(super) fn base_of(program: &mut Program<'_>, owner: ItemId) -> Base {
    item_base(program, owner, 0)
}

fn item_base(program: &mut Program<'_>, item: ItemId, depth: usize) -> Base {
    match alias(program, item) {
        Some((place, generics, meaning)) => base(program, place, &meaning, &generics, depth + 1),
        None if program[item].is(Form::TypeAlias) => Base::Unknown,
        None => Base::Local(vec![item]),
    }
}

fn base(
    program: &mut Program<'_>,
    place: Place,
    tokens: &[Token],
    generics: &[Symbol],
    depth: usize,
) -> Base {
    let start = usize::from(tokens.is(0, "dyn"));
    match tokens.get(start) {
        Some(first)
            if first.is_any(&["&", "&&", "*", "fn"])
                || first.inside(Delimiter::Bracket).is_some() =>
        {
            return Base::Foreign;
        }
        Some(first) if depth <= ALIAS_LIMIT && (first.is_segment() || first.is("::")) => {}
        _ => return Base::Unknown,
    }
    let (path, end) = Path::at(tokens, start);
    let Some(found) =
        resolve_type(program, place, &path, generics).filter(|_| !tokens.is(end, "!"))
    else {
        return Base::Unknown;
    };
    let mut owners = Vec::new();
    for item in found.items() {
        match item_base(program, item, depth) {
            Base::Local(more) => owners.extend(more),
            Base::Foreign => {}
            Base::Unknown => return Base::Unknown,
        }
    }
    if owners.is_empty() {
        Base::Foreign
    } else {
        Base::Local(owners)
    }
}
