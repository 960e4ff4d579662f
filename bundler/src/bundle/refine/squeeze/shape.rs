//! Types and bounds as patterns, so that an impl can be matched with what asks for it.
//!
//! Shapes go by names and know no associated types. They only serve guesses, which the compiler
//! checks.

use crate::bundle::load::{ItemId, Mode, Namespace, Path, Place, Program};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{Delimiter, Kind, Look, Symbol, Token, flatten};

/// How deep aliases are followed; an open cfg can hide a cycle from rustc.
const ALIAS_LIMIT: usize = 16;

/// A type; or a bound, as its trait's name with the type and then the trait's arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Parameter(Symbol),
    Named(Symbol, Vec<Shape>),
    Unknown,
}

pub type Bindings = Vec<(Symbol, Shape)>;

impl Shape {
    pub fn name(&self) -> Option<Symbol> {
        match self {
            Self::Named(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Named(_, parts) => parts,
            _ => &[],
        }
    }

    pub fn depth(&self) -> usize {
        1 + self.parts().iter().map(Self::depth).max().unwrap_or(0)
    }

    /// This with each shape replaced that `replacement` has one for.
    pub fn replace(&self, replacement: &impl Fn(&Self) -> Option<Self>) -> Self {
        replacement(self).unwrap_or_else(|| match self {
            Self::Named(name, parts) => {
                let parts = parts.iter().map(|part| part.replace(replacement));
                Self::Named(name, parts.collect())
            }
            _ => self.clone(),
        })
    }

    pub fn with(&self, bindings: &[(Symbol, Self)]) -> Self {
        self.replace(&|shape| {
            let binds = |(name, _): &&(Symbol, Self)| *shape == Self::Parameter(name);
            bindings.iter().find(binds).map(|(_, bound)| bound.clone())
        })
    }

    /// What this impl header's parameters stand for, if the impl can meet `bound`.
    pub fn meets(&self, bound: &Self) -> Option<Bindings> {
        let (own, other) = (self.parts(), bound.parts());
        let mut bindings = Vec::new();
        // A trait's first parameter is `Self` by default, as that of `Add` is.
        let part = |parts: &'_ [Self], at: usize| match parts.get(at) {
            None if at == 1 => parts[0].clone(),
            found => found.cloned().unwrap_or(Self::Unknown),
        };
        let fits = (0..own.len().max(other.len()))
            .all(|at| part(own, at).matches(&part(other, at), &mut bindings));
        (fits && self.name() == bound.name()).then_some(bindings)
    }

    fn matches(&self, other: &Self, bindings: &mut Bindings) -> bool {
        match (self, other) {
            (Self::Parameter(name), _) => match bindings.iter().find(|(own, _)| own == name) {
                Some((_, bound)) => bound.clone().matches(other, &mut Vec::new()),
                None => {
                    bindings.push((name, other.clone()));
                    true
                }
            },
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Named(name, parts), Self::Named(other_name, others)) => {
                name == other_name
                    && (*name != "()" || parts.len() == others.len())
                    && (parts.iter().zip(others)).all(|(own, other)| own.matches(other, bindings))
            }
            (Self::Named(..), Self::Parameter(_)) => false,
        }
    }
}

/// The pieces between `separator`s outside angle brackets.
pub fn pieces<'t>(mut tokens: &'t [Token], separator: &str) -> Vec<&'t [Token]> {
    let mut pieces = Vec::new();
    while !tokens.is_empty() {
        let end = tokens.find_outside_angles(0, |token| token.is(separator));
        pieces.push(&tokens[..end.unwrap_or(tokens.len())]);
        tokens = end.map_or(&[], |end| &tokens[end + 1..]);
    }
    pieces
}

/// `tokens` without fragments, and with `>>` and the like as two tokens.
pub fn unglued(tokens: &[Token]) -> Vec<Token> {
    let split = |token: &Token| match token.kind {
        Kind::Punct(text @ (">>" | "<<" | "&&" | ">=" | ">>=")) => (0..text.len())
            .map(|at| Token::punct(&text[at..=at]))
            .collect(),
        Kind::Group(_, ref inner) => vec![token.with_contents(unglued(inner))],
        _ => vec![token.clone()],
    };
    flatten(tokens, true).iter().flat_map(split).collect()
}

/// An item's tokens as shapes are read from them: unglued, and without a function's body.
pub fn header(program: &Program<'_>, item: ItemId) -> Vec<Token> {
    let item = &program[item];
    let end = item.tokens.len() - usize::from(item.is(Form::Fn));
    let mut settler = program.settler(item.place.krate);
    unglued(&settler.settle(&item.tokens[..end], Mode::Code))
}

/// The index after an item's generic parameters, and these; the tokens are unglued.
pub fn generics(header: &[Token]) -> (usize, Vec<&[Token]>) {
    let keywords = ["impl", "fn", "trait", "struct", "enum", "type"];
    let is_keyword = |token: &Token| token.is_any(&keywords) || token.ident() == Some("union");
    let Some(keyword) = header.iter().position(is_keyword) else {
        return (0, Vec::new());
    };
    let name = usize::from(!header.is(keyword, "impl")) + usize::from(header.is(keyword + 1, "$"));
    let open = keyword + name + 1;
    if !header.is(open, "<") {
        return (open, Vec::new());
    }
    let end = header.after_angles(open);
    let list = header.get(open + 1..end - 1).unwrap_or_default();
    (end, pieces(list, ","))
}

/// The names of an item's type parameters, without its lifetimes and constants.
pub fn type_parameters(header: &[Token]) -> Vec<Symbol> {
    let header = unglued(header);
    let names = generics(&header).1.into_iter();
    names.filter_map(|parameter| parameter.ident(0)).collect()
}

/// The names of an item's type and constant parameters.
pub fn parameters(header: &[Token]) -> Vec<Symbol> {
    let name = |parameter: &[Token]| parameter.ident(usize::from(parameter.is(0, "const")));
    generics(header).1.into_iter().filter_map(name).collect()
}

/// Reads unglued tokens as shapes.
pub struct Reader<'r, 'a> {
    /// Where names are resolved; `None` in the compiler's messages, whose names are final.
    scope: Option<(&'r mut Program<'a>, Place)>,
    parameters: Vec<Symbol>,
    depth: usize,
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn for_messages() -> Self {
        Self {
            scope: None,
            parameters: Vec::new(),
            depth: 0,
        }
    }

    pub fn at(program: &'r mut Program<'a>, item: ItemId, parameters: Vec<Symbol>) -> Self {
        let place = program[item].place;
        Self {
            scope: Some((program, place)),
            parameters,
            depth: 0,
        }
    }

    pub fn of_type(&mut self, tokens: &[Token]) -> Shape {
        let [first, rest @ ..] = tokens else {
            return Shape::Unknown;
        };
        let (name, parts) = match &first.kind {
            Kind::Punct("&" | "*") => {
                let is_qualifier = |token: &&Token| {
                    token.is_any(&["mut", "const"]) || matches!(token.kind, Kind::Lifetime(_))
                };
                let (qualifiers, target) =
                    rest.split_at(rest.iter().take_while(is_qualifier).count());
                let name = match (first.text(), qualifiers.iter().any(|token| token.is("mut"))) {
                    ("&", true) => "&mut",
                    ("*", true) => "*mut",
                    (name, _) => name,
                };
                (name, vec![target])
            }
            Kind::Group(Delimiter::Paren, inner) => match pieces(inner, ",")[..] {
                [only] if only.len() == inner.len() => return self.of_type(only),
                ref parts => ("()", parts.to_vec()),
            },
            Kind::Group(Delimiter::Bracket, inner) => {
                let parts = pieces(inner, ";");
                (if parts.len() > 1 { "[;]" } else { "[]" }, parts)
            }
            // A closure, or `{integer}`.
            Kind::Group(_, inner) if self.scope.is_none() => match inner.ident(0) {
                Some("integer") => ("i32", Vec::new()),
                Some("float") => ("f64", Vec::new()),
                _ => ("{}", Vec::new()),
            },
            Kind::Literal(text) | Kind::Keyword(text @ ("true" | "false")) if rest.is_empty() => {
                (*text, Vec::new())
            }
            Kind::Keyword("fn" | "for" | "unsafe" | "extern") => ("fn", Vec::new()),
            Kind::Keyword("dyn") => ("dyn", Vec::new()),
            _ => return self.of_path(tokens),
        };
        Shape::Named(name, parts.iter().map(|part| self.of_type(part)).collect())
    }

    /// The bounds in a list such as `A + B<C>`.
    pub fn of_bounds(&mut self, subject: &Shape, list: &[Token]) -> Vec<Shape> {
        let bound = |mut bound: &[Token]| {
            if bound.is(0, "for") {
                bound = &bound[bound.after_angles(1)..];
            }
            let Shape::Named(name, mut parts) = self.of_path(bound) else {
                return None;
            };
            parts.insert(0, subject.clone());
            Some(Shape::Named(name, parts))
        };
        pieces(list, "+").into_iter().filter_map(bound).collect()
    }

    /// The bounds on an item's parameters and in its `where` clause.
    pub fn of_conditions(&mut self, header: &[Token]) -> Vec<Shape> {
        let (end, mut predicates) = generics(header);
        if let Some(clause) = header.find_outside_angles(end, |token| token.is("where")) {
            predicates.extend(pieces(&header[clause + 1..], ","));
        }
        let mut bounds = Vec::new();
        for predicate in predicates {
            if let [subject, list] = pieces(predicate, ":")[..] {
                let subject = self.of_type(subject);
                let without_default = pieces(list, "=").first().copied().unwrap_or_default();
                bounds.extend(self.of_bounds(&subject, without_default));
            }
        }
        bounds
    }

    /// The bound that a type such as `<A as B>::C` relies on.
    pub fn of_projection(&mut self, tokens: &[Token]) -> Option<Shape> {
        let inside = tokens.get(1..tokens.after_angles(0).checked_sub(1)?)?;
        let [subject, bound] = pieces(inside, "as")[..] else {
            return None;
        };
        let subject = self.of_type(subject);
        self.of_bounds(&subject, bound).pop()
    }

    fn of_path(&mut self, tokens: &[Token]) -> Shape {
        let is_in_path = |token: &&Token| token.is_segment() || token.is("::");
        let (path, list) = tokens.split_at(tokens.iter().take_while(is_in_path).count());
        let path = Path::from_tokens(path);
        let has_list = list.is(0, "<") && list.len() > 1 && list.after_angles(0) == list.len();
        let (Some(first), Some(last)) = (path.segments.first(), path.segments.last()) else {
            return Shape::Unknown;
        };
        if first.is("Self") || self.parameters.contains(&first.text()) {
            return match tokens {
                [only] => Shape::Parameter(only.text()),
                _ => Shape::Unknown,
            };
        }
        if !(has_list || list.is_empty()) || first.text() == "_" {
            return Shape::Unknown;
        }
        let is_type = |argument: &&[Token]| {
            let is_lifetime = matches!(argument, [only] if matches!(only.kind, Kind::Lifetime(_)));
            !is_lifetime && !argument.is_any(1, &["=", ":"])
        };
        let list = if has_list {
            &list[1..list.len() - 1]
        } else {
            list
        };
        let arguments = pieces(list, ",").into_iter().filter(is_type);
        let arguments: Vec<_> = arguments.map(|tokens| self.of_type(tokens)).collect();
        let Some((program, place)) = &mut self.scope else {
            return Shape::Named(last.text(), arguments);
        };
        let found = program.resolve(*place, &path, Namespace::Type).found;
        let items: Vec<_> = found.items().collect();
        let is_alias = |&item: &ItemId| program[item].is(Form::TypeAlias);
        // Of what open cfgs choose between, the first stands for all.
        match items[..] {
            [alias, ..] if is_alias(&alias) && self.depth < ALIAS_LIMIT => {
                let tokens = header(program, alias);
                let names = parameters(&tokens);
                let meaning = pieces(&tokens[..tokens.len() - 1], "=").pop();
                let mut reader = Reader::at(program, alias, names.clone());
                reader.depth = self.depth + 1;
                let given = arguments
                    .into_iter()
                    .chain(std::iter::repeat(Shape::Unknown));
                let bindings: Bindings = names.into_iter().zip(given).collect();
                reader.of_type(meaning.unwrap_or_default()).with(&bindings)
            }
            [alias, ..] if is_alias(&alias) => Shape::Unknown,
            [item, ..] => Shape::Named(program[item].name, arguments),
            [] => Shape::Named(last.text(), arguments),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::lex;
    use crate::support::Edition;

    fn bound(text: &str) -> Shape {
        let mut reader = Reader::for_messages();
        reader.parameters = vec!["T", "N"];
        let tokens = lex(&format!("fn f() where {text}"), 0, Edition::E2021).unwrap();
        reader.of_conditions(&unglued(&tokens)).remove(0)
    }

    #[test]
    fn an_impl_meets_the_bounds_that_its_header_covers() {
        for (header, wanted, meets) in [
            ("Vec<T>: Show", "a::Vec<Vec<u8>>: b::Show", true),
            ("Vec<u8>: Show", "Vec<T>: Show", false),
            ("&'a mut T: Show", "&u8: Show", false),
            ("(T, T): Show", "(u8, u8): Show", true),
            ("(T, T): Show", "(u8, i8): Show", false),
            ("(T, T): Show", "(u8, u8, u8): Show", false),
            ("[T; N]: Show", "[u8; 4]: Show", true),
            ("[T; 2]: Show", "[u8; 4]: Show", false),
            ("Mint: Add<Mint>", "Mint: Add<Output = Mint>", true),
            ("Mint: Add<&Mint>", "Mint: Add", false),
            ("u8: Show", "<u8 as Any>::Thing: Show", true),
        ] {
            let found = bound(header).meets(&bound(wanted)).is_some();
            assert_eq!(found, meets, "{header} for {wanted}");
        }
    }
}
