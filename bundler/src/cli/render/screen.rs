//! Cutting text to fit the terminal.

use unicode_width::UnicodeWidthChar;

pub use crate::support::words::escaped;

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
