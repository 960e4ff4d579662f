//! Prints tokens with the spaces and line breaks that they were written with.

use super::spacing::{Class, atoms, needs_space};
use super::{Gap, Token};

pub const INDENT: &str = "    ";

pub fn plain_text(tokens: &[Token]) -> String {
    indented(tokens, "")
}

/// Lines after the first start with `margin`, and are indented further by their brackets.
pub fn indented(tokens: &[Token], margin: &str) -> String {
    let atoms = atoms(tokens);
    let mut text = String::new();
    let mut line_level = 0;
    // For each open bracket, the level of the line that it is on, and the level inside it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (at, atom) in atoms.iter().enumerate() {
        let closed = open.pop_if(|_| atom.class == Class::Close);
        if at > 0 && atom.gap == Gap::Line {
            line_level = closed.map_or_else(
                || open.last().map_or(0, |&(_, inside)| inside),
                |(own, _)| own,
            );
            text.push('\n');
            text.push_str(margin);
            text.push_str(&INDENT.repeat(line_level));
        } else if at > 0 && (atom.gap == Gap::Space || needs_space(&atoms, at)) {
            text.push(' ');
        }
        text.push_str(&atom.text);
        if let Class::Open { has_lines } = atom.class {
            open.push((line_level, line_level + usize::from(has_lines)));
        }
    }
    text
}
