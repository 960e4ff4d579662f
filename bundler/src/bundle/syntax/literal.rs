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
    let is_word = unicode_ident::is_xid_continue;
    let mut captures = Vec::new();
    let mut at = 0;
    while let Some(open) = text[at..].find('{') {
        at += open + 1;
        if text[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let name = text[at..].split(|letter| !is_word(letter)).next();
        let name = name.unwrap_or_default();
        if name.starts_with(|letter: char| !letter.is_ascii_digit()) {
            captures.push((at, name));
        }
        at = text.len() - text[at + name.len()..].trim_start().len();
        let Some(options) = text[at..].strip_prefix(':') else {
            continue;
        };
        at += 1 + fill_length(options);
        let options = text[at..].split(['{', '}']).next().unwrap_or_default();
        for piece in options.split_inclusive(|letter| !is_word(letter)) {
            let name = piece.trim_end_matches(|letter| !is_word(letter));
            let padding = name.len() - name.trim_start_matches(char::is_numeric).len();
            if padding < name.len() && piece.ends_with('$') {
                captures.push((at + padding, &name[padding..]));
            }
            at += piece.len();
        }
    }
    captures
}

/// The bytes of the fill at the start of a placeholder's options. It may be any character, even a
/// brace, and is written with its escape.
fn fill_length(options: &str) -> usize {
    let fill = options
        .chars()
        .take(1 + usize::from(options.starts_with('\\')));
    let length = fill.map(char::len_utf8).sum();
    match options[length..].starts_with(['<', '^', '>']) {
        true => length,
        false => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::format_captures;

    #[test]
    fn finds_names_widths_and_precisions() {
        let found = format_captures("{{no}} {a} {b:>0wide$.digits$x} {0} {:?}");
        assert_eq!(found, [(8, "a"), (12, "b"), (16, "wide"), (22, "digits")]);
        let found = format_captures("{:}<a$} {b :{^c$}");
        assert_eq!(found, [(4, "a"), (9, "b"), (14, "c")]);
    }
}
