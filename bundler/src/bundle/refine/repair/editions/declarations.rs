//! Gathers the bundle's types and functions by name, for telling which are guards.

use rustc_hash::FxHashSet;

use crate::bundle::syntax::outline::{self, Form, header_of};
use crate::bundle::syntax::{Delimiter, Kind, Look, Symbol, Token, flatten};

/// What the bundle declares, each with the tokens that tell what it holds or returns.
#[derive(Default)]
pub struct Declarations<'t> {
    pub dropping: Vec<Symbol>,
    /// The trait and the type of each impl.
    impls: Vec<(Symbol, Symbol)>,
    /// The generic parameters, which may hide a type.
    pub parameters: FxHashSet<Symbol>,
    pub types: Vec<(Symbol, &'t [Token])>,
    pub values: Vec<(Symbol, &'t [Token])>,
    /// Each trait with its supertraits, and each type with the arguments of a trait that it implements.
    pub bounds: Vec<(Symbol, &'t [Token])>,
    pub signatures: Vec<(Symbol, &'t [Token])>,
    pub statics: FxHashSet<Symbol>,
    pub constants: FxHashSet<Symbol>,
    pub names: FxHashSet<Symbol>,
    /// The names that stand before parentheses or generic arguments.
    called: FxHashSet<Symbol>,
    /// Some path may lead to `Rc::get_mut` or `Rc::into_inner`.
    pub may_count_owners: bool,
}

fn self_type(header: &[Token]) -> Option<Symbol> {
    let mut written = flatten(header_of(header).self_type, true);
    while let [only] = &written[..]
        && let Some(inner) = only.inside(Delimiter::Paren)
    {
        written = inner.to_vec();
    }
    let path = written
        .iter()
        .skip_while(|token| {
            token.is_any(&["&", "&&", "mut"]) || matches!(token.kind, Kind::Lifetime(_))
        })
        .take_while(|token| token.is_segment() || token.is("::"));
    path.filter_map(Token::ident).last()
}

impl<'t> Declarations<'t> {
    /// Each item comes with the head of the impl that it is in, and each of an import's new names
    /// with its original.
    pub fn of(items: &[(&'t [Token], &'t [Token])], renamed: &'t [(Symbol, [Token; 1])]) -> Self {
        let mut all = Self::default();
        for (alias, original) in renamed {
            all.names.insert(original[0].text());
            all.types.push((alias, original));
        }
        for &(item, owner) in items {
            all.add(item);
            match outline::item(item, 0).map(|own| (own.form, own.name)) {
                // An adapter may hold what an iterator yields, and name only the iterator.
                Some((Form::TypeAlias, _)) => {
                    all.types.extend(self_type(owner).map(|name| (name, item)))
                }
                // The trait may have another name.
                Some((Form::Fn, "drop")) if header_of(owner).trait_path.is_some() => {
                    all.dropping.extend(self_type(owner))
                }
                _ => {}
            }
        }
        all.dropping.extend(all.implementing("Drop"));
        // So may the type.
        let mut next = 0;
        while let Some(&name) = all.dropping.get(next) {
            let aliases = all.types.iter().filter(|(own, tokens)| {
                *own == name
                    && (tokens.len() == 1 || tokens.ident(1) == Some(name) && tokens.is(0, "type"))
            });
            for original in aliases.flat_map(|(_, tokens)| tokens.iter().filter_map(Token::ident)) {
                if !all.dropping.contains(&original) {
                    all.dropping.push(original);
                }
            }
            next += 1;
        }
        all
    }

    fn add(&mut self, tokens: &'t [Token]) {
        for (at, token) in tokens.iter().enumerate() {
            self.names.extend(token.ident());
            self.called.extend(token.ident().filter(|_| {
                tokens.is(at + 1, "::") || tokens.inside(at + 1, Delimiter::Paren).is_some()
            }));
            token.contents().iter().for_each(|inner| self.add(inner));
            if token.is("<")
                && (tokens.is(at.wrapping_sub(1), "impl")
                    || tokens.is_any(at.wrapping_sub(2), &["fn", "trait"]))
            {
                self.parameters
                    .extend(outline::generic_names(&tokens[at..tokens.after_angles(at)]));
            }
            // As methods, these two belong to other types.
            if token.is("::") && matches!(tokens.ident(at + 1), Some("get_mut" | "into_inner")) {
                self.may_count_owners = true;
            } else if token.is("impl") {
                let header = &tokens[at..];
                let (parts, owner) = (header_of(header), self_type(header));
                self.impls.extend(parts.trait_name().zip(owner));
                let arguments = parts
                    .trait_path
                    .and_then(|path| Some(&path[path.iter().position(|token| token.is("<"))?..]));
                self.bounds.extend(owner.zip(arguments));
            } else if token.is("trait")
                && let Some(name) = tokens.ident(at + 1)
            {
                let rest = &tokens[at + 2..];
                self.bounds.push((
                    name,
                    &rest[..rest
                        .find_outside_angles(0, ends_header)
                        .unwrap_or(rest.len())],
                ));
            } else if token.is("as")
                && let Some(alias) = tokens.ident(at + 1)
            {
                let original = &tokens[at.saturating_sub(1)..at];
                let is_type = |name: &str| name.starts_with(char::is_uppercase);
                if is_type(alias) && original.ident(0).is_some_and(is_type) {
                    self.types.push((alias, original));
                }
            } else if (token.is_any(&["struct", "enum", "type", "fn", "const", "static"]))
                && let Some(item) = outline::item(tokens, at)
            {
                self.add_item(item.form, item.name, &tokens[at..item.end]);
            }
        }
    }

    /// The types that implement a trait, under any of its names.
    pub fn implementing(&self, name: Symbol) -> Vec<Symbol> {
        let is_it = |own: Symbol| {
            own == name
                || self.types.iter().any(|&(alias, original)| {
                    alias == own && original.len() == 1 && original.ident(0) == Some(name)
                })
        };
        self.impls
            .iter()
            .filter(|&&(own, _)| is_it(own))
            .map(|&(_, owner)| owner)
            .collect()
    }

    /// The callees whose first letter misleads about whether they are constructors.
    pub fn odd_callees(&self) -> FxHashSet<Symbol> {
        let has_capital = |name: &str| name.starts_with(char::is_uppercase);
        let values = self.values.iter().map(|&(name, _)| name);
        let mut odd: FxHashSet<_> = values.filter(|name| has_capital(name)).collect();
        for &(name, tokens) in &self.types {
            match tokens {
                [original] => odd.extend(
                    (has_capital(name) != has_capital(original.text())
                        || odd.contains(original.text()))
                    .then_some(name),
                ),
                [keyword, .., body] if keyword.is("enum") => {
                    let variants = body.contents().into_iter().flat_map(|list| list.windows(2));
                    let tuples = variants.filter(|pair| pair[1].inside(Delimiter::Paren).is_some());
                    odd.extend(
                        tuples
                            .filter_map(|pair| pair[0].ident())
                            .filter(|name| !has_capital(name)),
                    );
                }
                _ => odd.extend((tokens.is(0, "struct") && !has_capital(name)).then_some(name)),
            }
        }
        odd.retain(|name| self.called.contains(name));
        odd
    }

    /// The types with a `Drop`, and those that name one of them, however deep.
    pub fn holders(&self) -> FxHashSet<Symbol> {
        let mut found: FxHashSet<_> = self.dropping.iter().copied().collect();
        while let Some(&(name, _)) = self.types.iter().find(|(name, tokens)| {
            !found.contains(name) && tokens.any_nested(&|token| found.contains(token.text()))
        }) {
            found.insert(name);
        }
        found
    }

    fn add_item(&mut self, form: Form, name: Symbol, whole: &'t [Token]) {
        let is_unit = form == Form::Struct && whole.is(2, ";");
        self.constants
            .extend((is_unit || form == Form::Const).then_some(name));
        match form {
            Form::Fn => {
                self.signatures.push((name, &whole[..whole.len() - 1]));
                self.values.push((name, result(whole)));
            }
            Form::Const | Form::Static => {
                self.statics.extend((form == Form::Static).then_some(name));
                let end = whole
                    .iter()
                    .position(|token| token.is("="))
                    .unwrap_or(whole.len());
                self.values
                    .push((name, whole.get(3..end).unwrap_or_default()));
            }
            _ => self.types.push((name, whole)),
        }
    }
}

fn ends_header(token: &Token) -> bool {
    token.is(";") || token.inside(Delimiter::Brace).is_some()
}

/// The type of a function's value; nothing for a reference.
fn result(function: &[Token]) -> &[Token] {
    let arrow = function.find_outside_angles(0, |token| token.is("->"));
    let rest = arrow.map_or(&[][..], |arrow| &function[arrow + 1..]);
    let ends = |token: &Token| token.is("where") || ends_header(token);
    match rest.is_any(0, &["&", "*"]) {
        true => &[],
        false => &rest[..rest.find_outside_angles(0, ends).unwrap_or(rest.len())],
    }
}
