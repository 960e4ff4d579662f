//! Numbers and a program's bytes as words in a message.

use std::fmt::Write;

/// `65535` as `65,535`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 case` or `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count as u64))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_invisible_characters_are_spelled_out() {
        let bytes = b"a\x1b[2J\t\r\xff \xc2\xa0\xc2\x9b\xef\xbb\xbf\xc3\xa9";
        assert_eq!(escaped(bytes), r"a\x1b[2J\t\r\xff \u{a0}\u{9b}\u{feff}é");
    }
}
