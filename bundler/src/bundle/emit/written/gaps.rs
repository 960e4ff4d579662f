//! Decides what stands between two tokens.

use rustc_hash::FxHashSet;

use super::original::Original;
use super::pieces::Spot;
use crate::bundle::syntax::{Comment, Trivia, has_blank_line};

/// Which comments may be printed as they are. Any other doc comment becomes a plain one, since the
/// compiler rejects one that describes nothing.
#[derive(Clone, Copy)]
pub struct Docs {
    pub inner: bool,
    pub outer: bool,
}

/// The code on both sides of a gap that the source does not have as it is.
pub struct Seam<'s> {
    /// Where the token before it was written.
    pub after: Option<Spot>,
    /// The first and the last token whose comments belong to the code after it.
    pub before: Option<(Spot, Spot)>,
    /// The whitespace for a seam without comments, where the source's does not apply.
    pub space: &'s str,
    /// The source's line break is wanted even without comments.
    pub follows_source: bool,
    pub docs: Docs,
}

pub struct Gaps<'o> {
    originals: &'o [Original],
    keeps_comments: bool,
    /// The comments that have been printed, by the token after them and their number.
    printed: FxHashSet<(Spot, usize)>,
}

impl<'o> Gaps<'o> {
    pub fn new(originals: &'o [Original], keeps_comments: bool) -> Self {
        Self {
            originals,
            keeps_comments,
            printed: FxHashSet::default(),
        }
    }

    fn trivia(&self, spot: Spot) -> Trivia<'o> {
        self.originals[spot.file].trivia_before(spot.index)
    }

    /// The text before `spot`. With `needs_docs`, a macro reads its doc comments.
    pub fn copied(&mut self, spot: Spot, docs: Docs, needs_docs: bool) -> String {
        let trivia = self.trivia(spot);
        if !self.keeps_comments && !needs_docs && !trivia.comments.is_empty() {
            let lines = if has_blank_line(trivia.comments[0].space) && !has_blank_line(trivia.space)
            {
                "\n"
            } else {
                ""
            };
            return match trivia.spaces().rfind(|space| space.contains('\n')) {
                Some(space) => format!("{lines}{space}"),
                None => trivia.spaces().min().unwrap_or_default().to_owned(),
            };
        }
        let mut text = String::new();
        for (number, comment) in trivia.comments.iter().enumerate() {
            self.printed.insert((spot, number));
            text.push_str(comment.space);
            text.push_str(&spelled(comment, docs));
        }
        text + trivia.space
    }

    /// The text for a place where code was removed, added or replaced.
    pub fn joined(&mut self, seam: &Seam<'_>) -> String {
        let (mut comments, mut has_detached) = (Vec::new(), false);
        let mut trailing = 0;
        if let Some(gap) = seam.after.map(Spot::next) {
            let trivia = self.trivia(gap);
            let attached = self.originals[gap.file].attached(gap.index, &trivia);
            let own = if gap.index == 1 { 0 } else { trivia.trailing() };
            self.take(gap, 0..own, &mut comments);
            trailing = comments.len();
            self.take(gap, own..attached, &mut comments);
            has_detached = comments.len() > trailing
                && trivia.spaces().skip(attached).take(1).any(has_blank_line);
        }
        let detached = comments.len();
        let mut space = seam.space;
        if let Some((first, last)) = seam.before {
            let trivia = self.trivia(first);
            let own = if first.index == 1 {
                0
            } else {
                trivia.trailing()
            };
            self.take(first, own..usize::MAX, &mut comments);
            let has_comments = comments.len() > detached;
            for index in first.index + 1..=last.index {
                self.take(first.at(index), 0..usize::MAX, &mut comments);
            }
            if has_comments || (seam.follows_source && trivia.has_line_break()) {
                space = trivia
                    .spaces()
                    .rfind(|space| has_comments || space.contains('\n'))
                    .unwrap_or(space);
            }
        }
        let mut text = String::new();
        let mut is_line_open = false;
        let last = Comment { space, text: "" };
        for (number, comment) in comments.iter().chain([&last]).enumerate() {
            let starts_line = is_line_open || (number == trailing && seam.space.contains('\n'));
            if number == detached && has_detached && !has_blank_line(comment.space) {
                text.push('\n');
            }
            text.push_str(match comment.space {
                space if space.contains('\n') => space,
                _ if starts_line && seam.space.contains('\n') => seam.space,
                _ if starts_line => "\n",
                "" if !comments.is_empty() => " ",
                space => space,
            });
            if number < comments.len() {
                text.push_str(&spelled(comment, seam.docs));
                is_line_open = comment.is_line();
            }
        }
        text
    }

    /// Adds some of the comments before `spot`, unless they have been printed.
    fn take(&mut self, spot: Spot, numbers: std::ops::Range<usize>, taken: &mut Vec<Comment<'o>>) {
        for (number, comment) in self.trivia(spot).comments.into_iter().enumerate() {
            if self.keeps_comments
                && numbers.contains(&number)
                && self.printed.insert((spot, number))
            {
                taken.push(comment);
            }
        }
    }
}

fn spelled<'t>(comment: &Comment<'t>, docs: Docs) -> std::borrow::Cow<'t, str> {
    let may_stay = if comment.is_inner_doc() {
        docs.inner
    } else {
        docs.outer
    };
    if may_stay {
        comment.text.into()
    } else {
        comment.plain()
    }
}
