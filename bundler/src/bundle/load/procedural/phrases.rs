//! Finds a procedural macro that searches its input as text, as in `.replace("println!(", ..)`.
//!
//! rustc prints tokens much as they were written. The macro server puts spaces between them, so
//! such a search would fail there.

use crate::bundle::syntax::{Delimiter, Look, Token, flatten, plain_text, string_value};

#[rustfmt::skip]
const SEARCHES: &[&str] = &[
    "contains", "ends_with", "find", "match_indices", "matches", "replace", "replacen", "rfind",
    "rsplit", "rsplit_once", "split", "split_once", "splitn", "starts_with", "strip_prefix",
    "strip_suffix", "trim_end_matches", "trim_start_matches",
];

/// The strings of several tokens that `code` looks for, without their spaces.
pub fn sought_phrases(code: &[Token]) -> Vec<String> {
    let mut found = Vec::new();
    for (at, token) in code.iter().enumerate() {
        let Some(inner) = token.contents() else {
            continue;
        };
        let is_search = token.inside(Delimiter::Paren).is_some()
            && code
                .ident(at.wrapping_sub(1))
                .is_some_and(|name| SEARCHES.contains(&name));
        let sought = inner.iter().find_map(string_value).filter(|_| is_search);
        found.extend(
            sought
                .filter(|text| is_tight(text))
                .map(|text| text.replace(char::is_whitespace, "")),
        );
        found.extend(sought_phrases(inner));
    }
    found
}

/// Whether a word touches a sign that the server sets apart from it. It does not set apart the
/// inner side of a bracket, or the quote of a lifetime.
fn is_tight(text: &str) -> bool {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_sign = |letter: char, spared: &str| {
        letter.is_ascii_punctuation() && !is_word(letter) && !spared.contains(letter)
    };
    let mut pairs = text.chars().zip(text.chars().skip(1));
    pairs.any(|(one, next)| {
        (is_word(one) && is_sign(next, ")]\"")) || (is_sign(one, "(['\"") && is_word(next))
    })
}

/// Whether `input` has one of `phrases`, outside its strings.
pub fn has_any(input: &[Token], phrases: &[String]) -> bool {
    !phrases.is_empty() && {
        let text =
            plain_text(&without_strings(&flatten(input, true))).replace(char::is_whitespace, "");
        phrases.iter().any(|phrase| text.contains(phrase))
    }
}

fn without_strings(tokens: &[Token]) -> Vec<Token> {
    let emptied = |token: &Token| match token.contents() {
        Some(inner) => token.with_contents(without_strings(inner)),
        None if string_value(token).is_some() => Token::string(""),
        None => token.clone(),
    };
    tokens.iter().map(emptied).collect()
}
