//! Prints a crate as it was written.
//!
//! The tokens are always the bundle's. Two that were neighbours in the source get the text that
//! stood between them, so code that needed no change comes out byte for byte. Elsewhere the
//! comments of what is kept are carried over, and the formatter's layout fills the rest.

mod gaps;
mod original;
mod pieces;

use super::Node;
use super::pretty::Pretty;
use super::section::Section;
use crate::bundle::load::{ItemId, Meta, Program};
use crate::bundle::syntax::{Class, Gap, INDENT, Trivia, has_blank_line, lexemes, needs_space};
use gaps::{Docs, Gaps, Seam};
use pieces::{Row, Spot, Start};

#[derive(Clone, Copy)]
pub struct Written<'w, 'a> {
    pub program: &'w Program<'a>,
    pub pretty: &'w Pretty,
    pub keeps_comments: bool,
    /// The text will be pasted below other code, where `//!` is an error.
    pub is_pasted: bool,
}

impl Written<'_, '_> {
    /// What has to start the file, and the items. `None` if the text would not read back the same.
    pub fn solution(
        self,
        root: ItemId,
        attributes: &[Meta],
        nodes: &[Node],
    ) -> Option<(Section, Section)> {
        let mut row = Row::new(self.program);
        let first_item = row.add_crate(root, attributes, nodes);
        self.print(row, first_item)
    }

    pub fn library(self, module: &Node) -> Option<Section> {
        let mut row = Row::new(self.program);
        row.add_node(module, 0);
        Some(self.print(row, 0)?.1)
    }

    /// The text in two parts. The second starts with the piece `split` and its own comments.
    fn print(self, mut row: Row<'_, '_>, split: usize) -> Option<(Section, Section)> {
        row.align();
        let mut printer = Printer {
            style: self,
            row: &row,
            gaps: Gaps::new(&row.originals, self.keeps_comments),
            layout: Vec::new(),
            printed: Vec::new(),
        };
        let (mut top, mut rest) = (Section::default(), Section::default());
        for at in 0..row.atoms.len() {
            if let Some(start) = &row.pieces[at].start {
                printer.layout = printer.layout(at, start);
            }
            let (gap, has_docs) = printer.gap(at);
            let (upper, lower) = gap.split_at(if at == split { top_of(&gap) } else { 0 });
            top.text.push_str(upper);
            let section = if at < split { &mut top } else { &mut rest };
            section.text.push_str(lower);
            printer.atom(at, has_docs, section);
        }
        if !rest.text.ends_with('\n') {
            rest.text.push('\n');
        }
        let text = [&*top.text, &rest.text].concat();
        let read = lexemes(&text, self.program.edition)?;
        let read = read.into_iter().map(|lexeme| &text[lexeme.range]);
        read.eq(printer.printed).then_some((top, rest))
    }
}

/// How much of the gap before a file's first item is about the file.
fn top_of(gap: &str) -> usize {
    let trivia = Trivia::at_start_of(gap);
    let about_file = &trivia.comments[..trivia.attached()];
    about_file
        .iter()
        .map(|comment| comment.space.len() + comment.text.len())
        .sum()
}

struct Printer<'p, 'a> {
    style: Written<'p, 'a>,
    row: &'p Row<'p, 'a>,
    gaps: Gaps<'p>,
    /// The formatter's whitespace for each piece of the current node, last first.
    layout: Vec<Option<String>>,
    printed: Vec<&'p str>,
}

impl<'p> Printer<'p, '_> {
    /// Empty for a node that is all in the source.
    fn layout(&self, first: usize, start: &Start<'_>) -> Vec<Option<String>> {
        let pieces = &self.row.pieces[first..first + start.length];
        let is_changed = pieces.windows(2).any(|pair| {
            pair[0]
                .spot
                .is_none_or(|spot| Some(spot.next()) != pair[1].spot)
        });
        let Some(node) = start.node.filter(|_| is_changed) else {
            return Vec::new();
        };
        let text = self
            .style
            .pretty
            .item(&node.emptied().tokens(), &INDENT.repeat(start.depth));
        let formatted = lexemes(&text, self.style.program.edition).unwrap_or_default();
        let mut next = 0;
        let mut layout = Vec::new();
        for atom in &self.row.atoms[first..first + start.length] {
            // The formatter adds and drops only punctuation.
            let is_word = matches!(atom.class, Class::Word | Class::Literal);
            let mut ahead =
                formatted
                    .iter()
                    .enumerate()
                    .skip(next)
                    .take(if is_word { 16 } else { 2 });
            let found = ahead.find(|(_, lexeme)| text[lexeme.range.clone()] == atom.text);
            layout.push(found.map(|(index, lexeme)| {
                next = index + 1;
                text[formatted[..index].last().map_or(0, |last| last.range.end)..lexeme.range.start]
                    .to_owned()
            }));
        }
        layout.reverse();
        layout
    }

    /// What comes before the piece `at`, and whether that spells its `docs`.
    fn gap(&mut self, at: usize) -> (String, bool) {
        let formatted = self.layout.pop().flatten();
        let Row {
            atoms,
            pieces,
            originals,
            ..
        } = self.row;
        let (atom, piece) = (&atoms[at], &pieces[at]);
        let Some(previous) = at.checked_sub(1) else {
            return (String::new(), false);
        };
        let is_file_start = |at: usize| pieces[at].spot.is_some_and(|spot| spot.index == 0);
        if is_file_start(at) {
            return ("\n".to_owned(), false);
        }
        let is_file_end = |at: usize| atoms[at].text.is_empty() && !is_file_start(at);
        let after = pieces[previous].spot.filter(|_| !is_file_end(previous));
        let inner = after.is_some_and(|spot| spot.file != 0 || !self.style.is_pasted);

        let (mut has_docs, mut is_as_written) = (false, false);
        let mut gap;
        if let Some(spot) = piece
            .spot
            .filter(|&spot| after.map(Spot::next) == Some(spot))
        {
            let original = &originals[spot.file];
            let are_tokens = original.lexemes[spot.index].follows_docs;
            let is_in_written_call = atom
                .call
                .is_some_and(|call| call.position != 0 && call.context == 0);
            has_docs = are_tokens && is_in_written_call;
            let docs = match are_tokens {
                true => Docs {
                    inner: has_docs,
                    outer: has_docs,
                },
                false => Docs { inner, outer: true },
            };
            gap = self
                .gaps
                .copied(spot, docs, has_docs && !piece.docs.is_empty());
            is_as_written = original.file.edition == self.style.program.edition
                && gap == original.before(spot.index);
        } else {
            gap = self.seam(at, after, formatted, inner);
        }
        if is_file_start(previous) && after.map(Spot::next) != piece.spot {
            gap = gap.trim_start().to_owned();
        }
        if is_file_end(previous) {
            gap = gap.trim_start_matches('\n').to_owned();
        }
        if is_file_end(at) {
            gap = format!("{}\n", gap.trim_end());
        }
        let shows = atom.is_gap_fixed && atom.class != Class::Close;
        if shows && piece.docs.is_empty() && gap.is_empty() != (atom.gap == Gap::None) {
            gap = if atom.gap == Gap::None { "" } else { " " }.to_owned();
        }
        if gap.is_empty() && !is_as_written && needs_space(atoms, at) {
            gap.push(' ');
        }
        (gap, has_docs)
    }

    fn seam(
        &mut self,
        at: usize,
        after: Option<Spot>,
        formatted: Option<String>,
        inner: bool,
    ) -> String {
        let Row {
            atoms,
            pieces,
            originals,
            ..
        } = self.row;
        let (atom, piece, previous) = (&atoms[at], &pieces[at], &atoms[at - 1]);
        let own = piece.spot.map(|spot| {
            (
                spot.at(originals[spot.file].with_lost_attributes(spot.index)),
                spot,
            )
        });
        let is_separator = matches!(&*atom.text, ";" | ",") || atom.class == Class::Close;
        let replaced = after
            .map(Spot::next)
            .filter(|spot| !is_separator && !originals[spot.file].is_kept[spot.index]);
        let opening = after
            .filter(|_| matches!(previous.class, Class::Open { .. }))
            .and_then(|spot| {
                let trivia = originals[spot.file].trivia_before(spot.index + 1);
                trivia.spaces().rfind(|space| space.contains('\n'))
            });
        let space = match (&piece.start, formatted) {
            (Some(start), _) => format!("\n{}", INDENT.repeat(start.depth)),
            // The first entry of a list is gone, and the next takes its line.
            (None, _) if let Some(space) = opening.filter(|_| own.is_some()) => space.to_owned(),
            (None, Some(space)) => space,
            (None, None) => if atom.gap == Gap::None { "" } else { " " }.to_owned(),
        };
        let other = piece.start.as_ref().map_or(replaced, |start| start.written);
        let starts_item = piece
            .start
            .as_ref()
            .is_some_and(|start| start.node.is_some());
        let is_in_place = after.is_some()
            && atom.call.is_none()
            && own.is_some_and(|(first, spot)| {
                first == spot && !originals[spot.file].lexemes[spot.index].follows_docs
            });
        let mut gap = self.gaps.joined(&Seam {
            after,
            before: own.or(other.map(|spot| (spot, spot))),
            follows_source: space.contains('\n') || (after.is_some() && previous.text != "::"),
            space: &space,
            docs: Docs {
                inner,
                outer: starts_item || is_in_place,
            },
        });
        // What was first in its brackets is gone, and the blank line after it goes too.
        let leading = gap.len() - gap.trim_start().len();
        if matches!(previous.class, Class::Open { .. }) && has_blank_line(&gap[..leading]) {
            gap.drain(..gap[..leading].rfind('\n').unwrap_or(0));
        }
        gap
    }

    fn atom(&mut self, at: usize, has_docs: bool, section: &mut Section) {
        let docs = self.row.pieces[at].docs.iter().filter(|_| !has_docs);
        for atom in docs {
            section.push(atom);
            self.printed.push(&atom.text);
        }
        let atom = &self.row.atoms[at];
        section.push(atom);
        self.printed
            .extend(Some(&*atom.text).filter(|text| !text.is_empty()));
    }
}
