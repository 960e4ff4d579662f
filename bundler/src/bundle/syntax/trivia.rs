//! What stands between tokens: whitespace and comments.

use std::borrow::Cow;

/// A run of comments, and the whitespace after the last.
#[derive(Debug, Default)]
pub struct Trivia<'t> {
    pub comments: Vec<Comment<'t>>,
    pub space: &'t str,
}

#[derive(Clone, Copy, Debug)]
pub struct Comment<'t> {
    /// The whitespace before it.
    pub space: &'t str,
    pub text: &'t str,
}

impl<'t> Trivia<'t> {
    /// What comes before the first token of `text`.
    pub fn at_start_of(mut text: &'t str) -> Self {
        let is_space = |letter: char| letter.is_whitespace() || "\u{200e}\u{200f}".contains(letter);
        let mut comments = Vec::new();
        loop {
            let (space, rest) = text.split_at(text.len() - text.trim_start_matches(is_space).len());
            let Some(length) = comment_length(rest) else {
                return Self { comments, space };
            };
            comments.push(Comment {
                space,
                text: &rest[..length],
            });
            text = &rest[length..];
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let comments = self.comments.iter();
        self.space.len()
            + comments
                .map(|comment| comment.space.len() + comment.text.len())
                .sum::<usize>()
    }

    /// The whitespace before each comment, and that at the end.
    pub fn spaces(&self) -> impl DoubleEndedIterator<Item = &'t str> {
        self.comments
            .iter()
            .map(|comment| comment.space)
            .chain([self.space])
    }

    pub fn has_line_break(&self) -> bool {
        self.spaces().any(|space| space.contains('\n'))
    }

    /// How many of the comments end the line of the token before them.
    pub fn trailing(&self) -> usize {
        let is_trailing =
            |comment: &&Comment<'_>| !comment.space.contains('\n') && !comment.is_outer_doc();
        let count = self.comments.iter().take_while(is_trailing).count();
        if self.has_line_break() { count } else { 0 }
    }

    /// The first of the comments that describe the next token: no blank line comes between.
    pub fn attached(&self) -> usize {
        let spaces: Vec<_> = self.spaces().collect();
        let after_blank = spaces.into_iter().rposition(has_blank_line).unwrap_or(0);
        let after_inner = self.comments.iter().rposition(Comment::is_inner_doc);
        let first_outer = self.comments.iter().position(Comment::is_outer_doc);
        after_blank
            .max(after_inner.map_or(0, |last| last + 1))
            .min(first_outer.unwrap_or(usize::MAX))
    }
}

pub fn has_blank_line(space: &str) -> bool {
    space.matches('\n').nth(1).is_some()
}

impl<'t> Comment<'t> {
    pub fn is_line(&self) -> bool {
        self.text.starts_with("//")
    }

    pub fn is_inner_doc(&self) -> bool {
        self.text[2..].starts_with('!')
    }

    pub fn is_outer_doc(&self) -> bool {
        match self.text.as_bytes() {
            [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => false,
            [_, second, third, ..] => second == third,
            _ => false,
        }
    }

    /// The same words in a comment that the compiler does not read.
    pub fn plain(&self) -> Cow<'t, str> {
        if !self.is_inner_doc() && !self.is_outer_doc() {
            return self.text.into();
        }
        let (opening, words) = (&self.text[..2], &self.text[3..]);
        let space = if words.is_empty() || words.starts_with(' ') {
            ""
        } else {
            " "
        };
        format!("{opening}{space}{words}").into()
    }
}

/// The length of the comment that `text` starts with; `None` if there is none, or it has no end.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let (mut end, mut depth) = (2, text.starts_with("/*").then_some(1)?);
    while depth > 0 {
        match text.as_bytes().get(end..end + 2)? {
            b"/*" => (end, depth) = (end + 2, depth + 1),
            b"*/" => (end, depth) = (end + 2, depth - 1),
            _ => end += 1,
        }
    }
    Some(end)
}
