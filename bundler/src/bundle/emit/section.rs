//! A stretch of the bundle's text that knows where its words come from.

use crate::bundle::syntax::{Atom, Class, Span, Token, atoms};

#[derive(Clone, Debug, Default)]
pub struct Section {
    pub text: String,
    /// The origin of each word of `text`, in order.
    pub words: Vec<Span>,
}

/// Whether a token is one that a formatter neither adds nor drops.
pub fn is_word(class: Class, text: &str) -> bool {
    matches!(class, Class::Word | Class::Literal) && text != "where"
}

impl Section {
    /// `text` is any layout of `tokens`.
    pub fn of(text: String, tokens: &[Token]) -> Self {
        let words = atoms(tokens)
            .into_iter()
            .filter(|atom| is_word(atom.class, &atom.text));
        Self {
            text,
            words: words.map(|atom| atom.span).collect(),
        }
    }

    pub fn push(&mut self, atom: &Atom) {
        self.text.push_str(&atom.text);
        self.words
            .extend(is_word(atom.class, &atom.text).then_some(atom.span));
    }

    pub fn append(&mut self, other: Self) {
        self.text.push_str(&other.text);
        self.words.extend(other.words);
    }
}
