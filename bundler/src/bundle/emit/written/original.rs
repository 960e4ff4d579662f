//! A source file as a row of tokens with text between them.

use std::rc::Rc;

use crate::bundle::syntax::{Class, Lexeme, SourceFile, Span, Trivia, lexemes, shebang_length};

/// The first and the last lexeme are empty. They stand for the file's ends, as brackets would.
pub struct Original {
    pub file: Rc<SourceFile>,
    pub lexemes: Vec<Lexeme>,
    /// For a bracket, the other one of its pair.
    pub partners: Vec<usize>,
    /// Whether each lexeme is in the bundle.
    pub is_kept: Vec<bool>,
}

pub const OPEN: Class = Class::Open { has_lines: true };

/// For each bracket the index of its partner, and for any other token its own.
pub fn partners(classes: impl Iterator<Item = Class>) -> Vec<usize> {
    let (mut partners, mut open) = (Vec::new(), Vec::new());
    for (at, class) in classes.enumerate() {
        partners.push(at);
        match class {
            Class::Open { .. } => open.push(at),
            Class::Close => partners.swap(at, open.pop().unwrap_or(at)),
            _ => {}
        }
    }
    partners
}

impl Original {
    pub fn new(file: &Rc<SourceFile>) -> Option<Self> {
        let end = |offset, class| Lexeme {
            range: offset..offset,
            class,
            follows_docs: false,
        };
        let mut all = vec![end(shebang_length(&file.text), OPEN)];
        all.extend(lexemes(&file.text, file.edition)?);
        all.push(end(file.text.len(), Class::Close));
        Some(Self {
            file: file.clone(),
            partners: partners(all.iter().map(|lexeme| lexeme.class)),
            is_kept: vec![false; all.len()],
            lexemes: all,
        })
    }

    /// Empty outside the file.
    pub fn text(&self, index: usize) -> &str {
        let lexeme = self.lexemes.get(index);
        lexeme.map_or("", |lexeme| &self.file.text[lexeme.range.clone()])
    }

    pub fn before(&self, index: usize) -> &str {
        &self.file.text[self.lexemes[index - 1].range.end..self.lexemes[index].range.start]
    }

    pub fn trivia_before(&self, index: usize) -> Trivia<'_> {
        Trivia::at_start_of(self.before(index))
    }

    /// The lexeme that starts at `span`.
    pub fn find(&self, span: Span) -> Option<usize> {
        let offset = (span.position - self.file.start) as usize;
        let inside = &self.lexemes[1..self.lexemes.len() - 1];
        let found = inside.binary_search_by_key(&offset, |lexeme| lexeme.range.start);
        Some(1 + found.ok()?)
    }

    /// The first of the attributes before `index` that the bundle leaves out; else `index`.
    pub fn with_lost_attributes(&self, mut index: usize) -> usize {
        while self.text(index - 1) == "]"
            && let hash = self.partners[index - 1] - 1
            && self.text(hash) == "#"
            && !self.is_kept[hash]
        {
            index = hash;
        }
        index
    }

    /// The start of the item whose keyword or name is at `index`, attributes included.
    pub fn item_start(&self, mut index: usize) -> usize {
        loop {
            let previous = self.partners[index - 1].min(index - 1);
            let is_inner_attribute = self.text(previous) == "[" && self.text(previous - 1) == "!";
            if is_inner_attribute || matches!(self.text(index - 1), "" | ";" | "{" | "}") {
                return index;
            }
            index = previous;
        }
    }

    /// The first comment before `index` that would go if the code there did. Those at the top of a
    /// file are about the file, unless they stand right on an item that can have a description.
    pub fn attached(&self, index: usize, trivia: &Trivia<'_>) -> usize {
        let names_page = trivia
            .comments
            .iter()
            .any(|comment| comment.text.contains("://"));
        let is_preamble = matches!(self.text(1), "use" | "mod" | "extern") || self.text(2) == "!";
        if index == 1 && (names_page || is_preamble) {
            let first_doc = trivia
                .comments
                .iter()
                .position(|comment| comment.is_outer_doc());
            return first_doc.unwrap_or(trivia.comments.len());
        }
        trivia.attached()
    }
}
