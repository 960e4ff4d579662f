//! Works out which impls the bounds of a bundle ask for, though nothing calls their functions.
//!
//! The compiler would name them too, but only one layer of bounds at each try. A wrong guess here
//! costs bytes or another try, never correctness.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::probe::{Mention, types_of_members};
use super::shape::{self, Bindings, Reader, Shape, generics, parameters, pieces, unglued};
use crate::bundle::load::{ItemId, Program, conditional, meta_name};
use crate::bundle::needs::std_traits;
use crate::bundle::refine::Stages;
use crate::bundle::shake::Selection;
use crate::bundle::syntax::outline::{self, Form};
use crate::bundle::syntax::{Delimiter, Look, Symbol, Token};

/// Bounds on deeper types are not followed, since an impl may ask for ever deeper ones.
const DEPTH_LIMIT: usize = 8;

/// A trait impl.
struct Rule {
    item: ItemId,
    /// The bound that it meets.
    head: Shape,
    /// The bounds that it applies under.
    conditions: Vec<Shape>,
    /// The bounds that its trait sets for it and for its associated types.
    duties: Vec<Shape>,
}

#[derive(Default)]
pub struct Bounds {
    /// The impls, by the name of their trait.
    rules: FxHashMap<Symbol, Vec<Rc<Rule>>>,
    by_item: FxHashMap<ItemId, Rc<Rule>>,
    followed: FxHashSet<Shape>,
    /// The impls and types whose own bounds have been followed.
    read: FxHashSet<ItemId>,
    /// The impls that some bound asks for.
    pub wanted: FxHashSet<ItemId>,
}

impl Bounds {
    pub fn among(stages: &mut Stages<'_>, selection: &Selection) -> Self {
        let mut bounds = Self::default();
        for &item in selection.items.keys() {
            if let Some(rule) = read_rule(stages, item).map(Rc::new) {
                let name = rule.head.name().unwrap_or_default();
                bounds.rules.entry(name).or_default().push(rule.clone());
                bounds.by_item.insert(item, rule);
            }
        }
        bounds
    }

    /// The bound that an impl meets.
    pub fn head(&self, item: ItemId) -> Option<&Shape> {
        self.by_item.get(&item).map(|rule| &rule.head)
    }

    /// The impls that can meet `bound`.
    pub fn impls_for(&self, bound: &Shape) -> Vec<ItemId> {
        let matches = self.matches(bound).into_iter();
        matches.map(|(rule, _)| rule.item).collect()
    }

    fn matches(&self, bound: &Shape) -> Vec<(Rc<Rule>, Bindings)> {
        let rules = bound.name().and_then(|name| self.rules.get(name));
        let mut matches: Vec<_> = (rules.into_iter().flatten())
            .filter_map(|rule| Some((rule.clone(), rule.head.meets(bound)?)))
            .collect();
        // Impls cannot overlap, so a blanket impl beside a special one has a condition that fails.
        let is_special = |(rule, _): &(Rc<Rule>, _)| rule.head.parts()[0].name().is_some();
        if matches.iter().any(is_special) {
            matches.retain(is_special);
        }
        matches
    }

    /// Follows a bound that is known to hold.
    pub fn require(&mut self, bound: Shape) {
        let (Some(name), [subject @ Shape::Named(..), arguments @ ..]) =
            (bound.name(), bound.parts())
        else {
            return;
        };
        if bound.depth() > DEPTH_LIMIT || !self.followed.insert(bound.clone()) {
            return;
        }
        let matches = self.matches(&bound);
        if matches.is_empty() {
            // std has the impl, or it is derived.
            if let (Some(source), [target]) = (std_traits::converse(name), arguments) {
                self.require(Shape::Named(source, vec![target.clone(), subject.clone()]));
            } else if std_traits::is_structural(name) && subject.name() != Some("PhantomData") {
                for part in subject.parts() {
                    self.require(Shape::Named(name, vec![part.clone()]));
                }
            }
        }
        for (rule, bindings) in matches {
            self.wanted.insert(rule.item);
            for bound in rule.conditions.iter().chain(&rule.duties) {
                self.require(bound.with(&bindings));
            }
        }
    }

    /// Follows the bounds that hold wherever this instance of a function is called.
    pub fn follow_mention(&mut self, program: &mut Program<'_>, mention: &Mention) {
        let function = mention.item;
        if !program[function].is(Form::Fn) {
            return;
        }
        let is_container =
            |&item: &ItemId| matches!(program[item].form(), Some(Form::Impl | Form::Trait));
        let container = program[function].parent.filter(is_container);
        let outer = container.map_or_else(Vec::new, |item| shape::header(program, item));
        let own = shape::header(program, function);
        let mut names = container.map_or_else(Vec::new, |_| types_of_members(&outer));
        let mut bounds = Vec::new();
        if let Some(item) = container.filter(|&item| program[item].is(Form::Trait)) {
            let parts = names.iter().map(|name| Shape::Parameter(name));
            bounds.push(Shape::Named(program[item].name, parts.collect()));
        }
        names.extend(shape::type_parameters(&own));
        let mut reader = Reader::at(
            program,
            function,
            [parameters(&outer), parameters(&own)].concat(),
        );
        bounds.extend(reader.of_conditions(&outer));
        bounds.extend(reader.of_conditions(&own));
        bounds.extend(container.and_then(|item| self.head(item).cloned()));

        let pointers = Reader::for_messages().of_type(&unglued(&mention.types()));
        let types = pointers.parts().iter().flat_map(Shape::parts).cloned();
        let bindings: Bindings = names.into_iter().zip(types).collect();
        for bound in bounds {
            self.require(bound.with(&bindings));
        }
    }

    /// Follows the bounds that the impls and derives of a bundle have to meet.
    pub fn follow_items(&mut self, program: &mut Program<'_>, selection: &Selection) {
        for &item in selection.items.keys() {
            if !self.read.insert(item) {
                continue;
            }
            let duties = match self.by_item.get(&item) {
                Some(rule) => rule.duties.clone(),
                None => duties_of_type(program, item),
            };
            duties.into_iter().for_each(|duty| self.require(duty));
        }
    }
}

fn read_rule(stages: &mut Stages<'_>, item: ItemId) -> Option<Rule> {
    let Stages {
        program, linker, ..
    } = stages;
    if !program[item].is(Form::Impl) {
        return None;
    }
    let tokens = shape::header(program, item);
    let (parts, names) = (outline::header_of(&tokens), parameters(&tokens));
    let mut reader = Reader::at(program, item, names.clone());
    let subject = reader.of_type(parts.self_type);
    let own = [("Self", subject.clone())];
    let head = reader
        .of_bounds(&subject, parts.trait_path?)
        .pop()?
        .with(&own);
    let conditions = reader.of_conditions(&tokens);

    let traits = linker.header(program, item).traits.clone();
    let mut duties = Vec::new();
    if traits.is_empty() {
        let supertraits = std_traits::supertraits(head.name()?).iter();
        duties.extend(supertraits.map(|name| Shape::Named(name, head.parts().to_vec())));
    }
    let mut given_for_traits = Bindings::new();
    for owner in traits {
        let header = shape::header(program, owner);
        let owners = parameters(&header);
        let given = head
            .parts()
            .iter()
            .cloned()
            .chain(std::iter::repeat(Shape::Unknown));
        let bindings: Bindings = ["Self"]
            .into_iter()
            .chain(owners.clone())
            .zip(given)
            .collect();
        let mut reader = Reader::at(program, owner, owners.clone());
        let mut bounds = reader.of_conditions(&header);
        bounds.extend(reader.of_bounds(&Shape::Parameter("Self"), bound_list(&header)));
        duties.extend(bounds.iter().map(|bound| bound.with(&bindings)));
        given_for_traits = bindings;
    }
    for member in linker.members(program, item).iter() {
        if !program[member.item].is(Form::TypeAlias) {
            continue;
        }
        let definition = shape::header(program, member.item);
        let meaning = pieces(&definition[..definition.len() - 1], "=").pop()?;
        let mut reader = Reader::at(program, item, names.clone());
        duties.extend(reader.of_projection(meaning).map(|bound| bound.with(&own)));
        let meaning = reader.of_type(meaning).with(&own);
        if (head.name(), member.name) == (Some("IntoIterator"), "IntoIter") {
            duties.push(Shape::Named("Iterator", vec![meaning.clone()]));
        }
        let owners: Vec<_> = given_for_traits.iter().map(|&(name, _)| name).collect();
        let bindings = [given_for_traits.clone(), vec![("", meaning)]].concat();
        for declaration in linker.declarations(program, member.item) {
            let header = shape::header(program, declaration);
            let bounds = Reader::at(program, declaration, owners.clone())
                .of_bounds(&Shape::Parameter(""), bound_list(&header));
            duties.extend(bounds.iter().map(|bound| bound.with(&bindings)));
        }
    }
    Some(Rule {
        item,
        head,
        conditions: conditions.iter().map(|bound| bound.with(&own)).collect(),
        duties,
    })
}

/// What follows the colon of a trait or an associated type.
fn bound_list(header: &[Token]) -> &[Token] {
    let colon = generics(header).0;
    if !header.is(colon, ":") {
        return &[];
    }
    let end = header.find_outside_angles(colon, |token| token.is_any(&["where", ";", "="]));
    &header[colon + 1..end.unwrap_or(header.len())]
}

/// What a type's fields rely on. A derived impl needs its supertraits, and its trait for each field.
fn duties_of_type(program: &mut Program<'_>, item: ItemId) -> Vec<Shape> {
    let metas = program[item].attributes.iter();
    let derived: Vec<_> = metas
        .map(|meta| conditional(meta).1)
        .filter(|meta| meta_name(meta) == "derive")
        .filter_map(|meta| meta.inside(1, Delimiter::Paren))
        .flat_map(|list| {
            list.comma_separated()
                .filter_map(|path| path.last()?.ident())
        })
        .collect();
    if !matches!(program[item].form(), Some(Form::Struct | Form::Enum)) {
        return Vec::new();
    }
    let tokens = shape::header(program, item);
    let names = parameters(&tokens);
    let own = Shape::Named(
        program[item].name,
        names.iter().map(|name| Shape::Parameter(name)).collect(),
    );
    let mut lists: Vec<_> = tokens[generics(&tokens).0..]
        .iter()
        .filter_map(Token::contents)
        .collect();
    if program[item].is(Form::Enum) {
        let variants = lists.into_iter().flat_map(|list| list.iter());
        lists = variants
            .filter(|token| token.inside(Delimiter::Bracket).is_none())
            .filter_map(Token::contents)
            .collect();
    }
    let mut reader = Reader::at(program, item, names);
    let mut duties = Vec::new();
    for field in lists.into_iter().flat_map(|list| pieces(list, ",")) {
        let start = outline::visibility_end(field, outline::attributes_end(field, 0));
        let field = pieces(&field[start..], ":").pop().unwrap_or_default();
        duties.extend(reader.of_projection(field));
        let field = reader.of_type(field);
        duties.extend(
            derived
                .iter()
                .map(|name| Shape::Named(name, vec![field.clone()])),
        );
    }
    let supertraits = derived
        .iter()
        .flat_map(|name| std_traits::supertraits(name));
    duties.extend(supertraits.map(|name| Shape::Named(name, vec![own.clone()])));
    duties
}
