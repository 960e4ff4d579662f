//! Making a program's bytes safe to show, and cutting them to fit.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

const DEFAULT_WIDTH: usize = 100;
const LEAST_WIDTH: usize = 40;
const CUT: &str = "...";

/// The terminal's columns.
pub fn width() -> usize {
    let measured = || Some(usize::from(terminal_size::terminal_size()?.0.0));
    let stated = || std::env::var("COLUMNS").ok()?.parse().ok();
    measured()
        .or_else(stated)
        .unwrap_or(DEFAULT_WIDTH)
        .max(LEAST_WIDTH)
}

/// Counts each character alone, as a cut does. A sequence such as an emoji may be drawn wider.
pub fn columns(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// Spells out whatever a terminal would obey, hide or pass off as a space.
pub fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            let is_invisible = matches!(
                character,
                '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
            );
            let _ = match character {
                ' ' => text.write_char(' '),
                _ if character.is_ascii_control() => {
                    write!(text, "{}", (character as u8).escape_ascii())
                }
                _ if character.is_control() || character.is_whitespace() || is_invisible => {
                    write!(text, "{}", character.escape_unicode())
                }
                _ => text.write_char(character),
            };
        }
        let _ = write!(text, "{}", chunk.invalid().escape_ascii());
    }
    text
}

/// The start of `text`, in at most `width` columns.
pub fn head(text: &str, width: usize) -> String {
    if columns(text) <= width {
        return text.to_owned();
    }
    fitting(text.chars(), width).chain(CUT.chars()).collect()
}

/// The end of `text`, in at most `width` columns.
pub fn tail(text: &str, width: usize) -> String {
    if columns(text) <= width {
        return text.to_owned();
    }
    let backwards: Vec<_> = fitting(text.chars().rev(), width).collect();
    CUT.chars().chain(backwards.into_iter().rev()).collect()
}

/// As many of `characters` as leave room for the mark of a cut.
fn fitting(characters: impl Iterator<Item = char>, width: usize) -> impl Iterator<Item = char> {
    let mut used = CUT.len();
    characters.take_while(move |character| {
        used += character.width().unwrap_or(0);
        used <= width
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_invisible_characters_are_spelled_out() {
        let bytes = b"a\x1b[2J\t\r\xff \xc2\xa0\xc2\x9b\xef\xbb\xbf\xc3\xa9";
        assert_eq!(escaped(bytes), r"a\x1b[2J\t\r\xff \u{a0}\u{9b}\u{feff}é");
    }

    #[test]
    fn cuts_count_columns() {
        assert_eq!(head("abcdef", 6), "abcdef");
        assert_eq!(head("日本語です", 8), "日本...");
        assert_eq!(tail("abcdefg", 6), "...efg");
    }

    #[test]
    fn a_cut_never_counts_more_columns_than_it_was_given() {
        let hearts = "\u{2764}\u{fe0f}".repeat(50);
        let cuts = [head(&hearts, 20), tail(&hearts, 20)];
        assert_eq!(cuts.map(|cut| columns(&cut)), [20, 20]);
    }
}
