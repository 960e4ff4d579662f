//! Undoes what reading has done to the tokens that a procedural macro gets.

use crate::bundle::load::{Mode, Program, metas};
use crate::bundle::syntax::outline::{self, attributes_end};
use crate::bundle::syntax::{
    CrateId, Delimiter, Fragment, Gap, Kind, Look, Token, flatten, has_fragments,
};

impl Program<'_> {
    /// Remembers the attributes, and the items that may have procedural ones, as a `macro_rules!`
    /// has written them. Every other pass reads them without the invisible brackets of fragments.
    pub(in crate::bundle::load) fn note_matched(&mut self, written: &[Token]) {
        for (at, token) in written.iter().enumerate() {
            if let Some(meta) = written.attribute(at.wrapping_sub(1)) {
                self.note(meta);
            } else if let Some(inner) = token.contents().filter(|_| !written.is_macro_input(at)) {
                self.note_matched(inner);
            } else if written.attribute(at).is_some()
                && written.attribute(at.wrapping_sub(2)).is_none()
            {
                let start = attributes_end(written, at);
                let is_whole = written
                    .inside(start, Delimiter::Fragment(Fragment::Item))
                    .is_some();
                if !is_whole
                    && self.may_be_procedural(&metas(&written[at..start]).collect::<Vec<_>>())
                    && let Some(end) = outline::item_end(written, at)
                {
                    self.note(&written[start..end]);
                }
            }
        }
    }

    fn note(&mut self, tokens: &[Token]) {
        if has_fragments(tokens)
            && let Some(first) = flatten(tokens, false).first()
        {
            self.runner.matched.insert(first.span, tokens.into());
        }
    }

    /// An item or an attribute with the invisible brackets that it was written with, unless another
    /// macro has changed it since.
    pub(super) fn as_matched(&self, krate: CrateId, tokens: &[Token]) -> Vec<Token> {
        let settled = |tokens: &[Token]| self.settler(krate).settle(tokens, Mode::Arguments);
        let known = tokens
            .first()
            .and_then(|first| self.runner.matched.get(&first.span));
        match known.filter(|known| settled(&flatten(known, false)) == settled(tokens)) {
            Some(known) => settled(known),
            None => tokens.to_vec(),
        }
    }

    /// `tokens` with their attributes as matched, and each `::name` spelled out again.
    pub(super) fn as_rustc_passes(&self, krate: CrateId, tokens: &[Token]) -> Vec<Token> {
        let spelled =
            |(at, token): (usize, &Token)| match &token.kind {
                Kind::Root(_, name) if !matches!(*name, "crate" | "$crate") => vec![
                    token.with_kind(Kind::Punct("::")),
                    token.with_kind(Kind::Ident(name)).after(Gap::None),
                ],
                Kind::Group(_, inner) => {
                    let meta = tokens
                        .attribute(at.wrapping_sub(1))
                        .map(|meta| self.as_matched(krate, meta));
                    vec![token.with_contents(
                        self.as_rustc_passes(krate, meta.as_deref().unwrap_or(inner)),
                    )]
                }
                _ => vec![token.clone()],
            };
        tokens.iter().enumerate().flat_map(spelled).collect()
    }
}
