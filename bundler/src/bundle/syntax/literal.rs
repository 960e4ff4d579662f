//! What string literals hold.

use super::{Kind, Symbol, Token};

/// The value of a string literal.
pub fn string_value(token: &Token) -> Option<String> {
    match token.kind {
        Kind::Literal(text) if text.starts_with(['"', 'r']) => syn::parse_str::<syn::LitStr>(text)
            .ok()
            .map(|literal| literal.value()),
        _ => None,
    }
}

/// A literal spelled so that no escape hides a part of what it says to `format!`.
pub fn format_text(literal: Symbol) -> Symbol {
    let may_hide = ["\\x", "\\u", "\\\n"]
        .iter()
        .any(|escape| literal.contains(escape));
    let value = may_hide.then(|| string_value(&Token::new(Kind::Literal(literal))));
    value
        .flatten()
        .map_or(literal, |value| Token::string(&value).text())
}

/// The names that a format string may capture, as in `{name}` and `{:name$}`, with their offsets.
pub fn format_captures(text: &str) -> Vec<(usize, &str)> {
    let is_word = |letter: char| letter == '_' || letter.is_alphanumeric();
    let mut captures = Vec::new();
    let mut at = 0;
    while let Some(open) = text[at..].find('{') {
        at += open + 1;
        if text[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let first = at;
        let end = text[at..]
            .find(['{', '}'])
            .map_or(text.len(), |length| at + length);
        for piece in text[first..end].split_inclusive(|letter| !is_word(letter)) {
            let name = piece.trim_end_matches(|letter| !is_word(letter));
            let padding = name.len() - name.trim_start_matches(char::is_numeric).len();
            if padding < name.len() && (at == first || piece.ends_with('$')) {
                captures.push((at + padding, &name[padding..]));
            }
            at += piece.len();
        }
    }
    captures
}

#[cfg(test)]
mod tests {
    use super::format_captures;

    #[test]
    fn finds_names_widths_and_precisions() {
        let found = format_captures("{{no}} {a} {b:>0wide$.digits$x} {0} {:?}");
        assert_eq!(found, [(8, "a"), (12, "b"), (16, "wide"), (22, "digits")]);
    }
}
