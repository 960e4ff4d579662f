//! Undoes what reading has done to the tokens that a procedural macro gets.

use crate::bundle::load::Program;
use crate::bundle::syntax::{Delimiter, Fragment, Gap, Kind, Token};

impl Program<'_> {
    /// `tokens` with each `::name` spelled out again. In an `item`, the types that a `macro_rules!`
    /// has matched get their invisible brackets back too.
    pub(super) fn as_rustc_passes(&self, tokens: &[Token], is_item: bool) -> Vec<Token> {
        let mut output = Vec::new();
        let mut rest = tokens;
        while let Some(first) = rest.first() {
            let last = (self.runner.matched_types.get(&first.span)).filter(|_| is_item);
            let end = last.and_then(|&last| rest.iter().position(|token| token.span == last));
            let (taken, after) = rest.split_at(end.unwrap_or(0) + 1);
            let spelled = taken.iter().flat_map(|token| match &token.kind {
                Kind::Root(_, name) if !matches!(*name, "crate" | "$crate") => vec![
                    token.with_kind(Kind::Punct("::")),
                    token.with_kind(Kind::Ident(name)).after(Gap::None),
                ],
                Kind::Group(delimiter, inner) => {
                    let is_open = is_item && !matches!(delimiter, Delimiter::Fragment(_));
                    vec![token.with_contents(self.as_rustc_passes(inner, is_open))]
                }
                _ => vec![token.clone()],
            });
            match end {
                Some(_) => {
                    let brackets = Delimiter::Fragment(Fragment::Ty);
                    output.push(first.with_kind(Kind::Group(brackets, spelled.collect())));
                }
                None => output.extend(spelled),
            }
            rest = after;
        }
        output
    }
}
