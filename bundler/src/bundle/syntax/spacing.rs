//! The least whitespace that keeps tokens apart.

use std::borrow::Cow;

use super::{Delimiter, Gap, Kind, Look, OPERATORS, Span, Token};

/// A token or a bracket, as text.
#[derive(Debug)]
pub struct Atom {
    pub text: Cow<'static, str>,
    pub class: Class,
    /// The whitespace that was written before it.
    pub gap: Gap,
    /// That whitespace can be seen by the program.
    pub is_gap_fixed: bool,
    pub span: Span,
    /// The token before the innermost macro input that it is in.
    pub call: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Literal,
    Operator,
    /// An opening bracket, and whether a line starts directly inside it.
    Open {
        has_lines: bool,
    },
    Close,
}

pub fn atoms(tokens: &[Token]) -> Vec<Atom> {
    let mut atoms = Vec::new();
    add_atoms(tokens, false, None, &mut atoms);
    atoms
}

fn add_atoms(tokens: &[Token], is_gap_fixed: bool, call: Option<Span>, atoms: &mut Vec<Atom>) {
    for (at, token) in tokens.iter().enumerate() {
        let atom = |text: Cow<'static, str>, class| Atom {
            text,
            class,
            gap: token.gap,
            is_gap_fixed,
            span: token.span,
            call,
        };
        let Kind::Group(delimiter, inner) = &token.kind else {
            atoms.push(match token.kind {
                Kind::Ident(name) if token.verbatim => {
                    atom(format!("r#{name}").into(), Class::Word)
                }
                Kind::Literal(text) => atom(text.into(), Class::Literal),
                Kind::Punct(text) => atom(text.into(), Class::Operator),
                _ => atom(token.text().into(), Class::Word),
            });
            continue;
        };
        let (open, close) = match delimiter {
            Delimiter::Paren => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Fragment(_) => {
                add_atoms(inner, is_gap_fixed, call, atoms);
                continue;
            }
        };
        let is_fixed_inside = is_gap_fixed
            || token.verbatim
            || tokens
                .macro_call(at.wrapping_sub(2))
                .is_some_and(|(name, _)| name == "stringify");
        atoms.push(atom(
            open.into(),
            Class::Open {
                has_lines: inner.iter().any(|token| token.gap == Gap::Line),
            },
        ));
        let call = if tokens.is_macro_input(at) {
            tokens[..at].last().map(|last| last.span)
        } else {
            call
        };
        add_atoms(inner, is_fixed_inside, call, atoms);
        let opening_gap = inner.first().map_or(Gap::None, |first| first.gap);
        let gap = if opening_gap == Gap::Space && *delimiter != Delimiter::Brace {
            Gap::None
        } else {
            opening_gap
        };
        atoms.push(Atom {
            gap,
            is_gap_fixed: is_fixed_inside,
            call,
            ..atom(close.into(), Class::Close)
        });
    }
}

/// Whether the atom at `at` would be read as something else if it touched the one before.
pub fn needs_space(atoms: &[Atom], at: usize) -> bool {
    let (Some(before), atom) = (atoms.get(at.wrapping_sub(1)), &atoms[at]) else {
        return false;
    };
    let starts_with = |letters: &[char]| atom.text.starts_with(letters);
    match (before.class, atom.class) {
        (Class::Word | Class::Literal, Class::Word | Class::Literal) => true,
        // `a#` is reserved, and `r"a"#` would have one hash too many.
        (Class::Word | Class::Literal, Class::Operator) if starts_with(&['#']) => true,
        (Class::Literal, Class::Operator)
            if before
                .text
                .starts_with(|first: char| first.is_ascii_digit()) =>
        {
            let is_field_or_method = atoms.get(at + 1).is_some_and(|next| {
                next.class == Class::Word && !next.text.starts_with('\'') && next.gap == Gap::None
            });
            (atom.text == "." && !is_field_or_method)
                || (before.text.ends_with('.') && starts_with(&['.']))
                || (before.text.ends_with(['e', 'E']) && starts_with(&['+', '-']))
        }
        (Class::Operator, Class::Literal) => before.text == "#" && starts_with(&['"']),
        (Class::Operator, Class::Operator) => {
            let joined = format!("{}{}", before.text, &atom.text[..1]);
            matches!(joined.as_str(), "##" | "//" | "/*") || OPERATORS.contains(&joined.as_str())
        }
        _ => false,
    }
}

/// Appends `tokens` on one line, calling `mark` with the offset and the span of each.
pub fn append_minified(text: &mut String, tokens: &[Token], mut mark: impl FnMut(usize, Span)) {
    let atoms = atoms(tokens);
    for (at, atom) in atoms.iter().enumerate() {
        if needs_space(&atoms, at) || (atom.is_gap_fixed && atom.gap != Gap::None) {
            text.push(' ');
        }
        mark(text.len(), atom.span);
        text.push_str(&atom.text);
    }
}

pub fn minified(tokens: &[Token]) -> String {
    let mut text = String::new();
    append_minified(&mut text, tokens, |_, _| {});
    text
}

#[cfg(test)]
mod tests;
