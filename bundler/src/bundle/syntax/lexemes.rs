//! Where the tokens of a text are.

use std::ops::Range;

use unicode_ident::is_xid_continue;

use super::lex::lex;
use super::spacing::{Class, atoms};
use super::trivia::Trivia;
use crate::support::Edition;

/// A token or a bracket in a text.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub range: Range<usize>,
    pub class: Class,
    /// The doc comments before it are in a macro's input, which takes them as tokens.
    pub follows_docs: bool,
}

/// Where each token and bracket of `text` is; `None` if it is not Rust.
pub fn lexemes(text: &str, edition: Edition) -> Option<Vec<Lexeme>> {
    let mut found: Vec<Lexeme> = Vec::new();
    let mut follows_docs = false;
    for atom in atoms(&lex(text, 1, edition).ok()?) {
        let start = match (atom.span.position, found.last()) {
            (0, _) => {
                follows_docs = true;
                continue;
            }
            (_, Some(last)) if atom.class == Class::Close => {
                last.range.end + Trivia::at_start_of(&text[last.range.end..]).bytes()
            }
            (position, _) => position as usize - 1,
        };
        // A name may be spelled in another form than its token has.
        let length = match text[start..].starts_with(&*atom.text) {
            true => atom.text.len(),
            false => (text[start..].split(|letter| letter != '#' && !is_xid_continue(letter)))
                .next()?
                .len(),
        };
        found.push(Lexeme {
            range: start..start + length,
            class: atom.class,
            follows_docs: std::mem::take(&mut follows_docs),
        });
    }
    Some(found)
}
