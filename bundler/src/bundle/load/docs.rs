//! Decides which documentation stays among the tokens.
//!
//! It is most of a library's text, and only a macro can read it. So it stays in a macro's input, and
//! in an item whose attributes may be procedural macros, until those have run.

use super::{Meta, Program, conditional, is_builtin, meta_name, metas};
use crate::bundle::graph::Role;
use crate::bundle::syntax::outline::{self, attributes_end};
use crate::bundle::syntax::{Delimiter, Look, Token, flatten};

pub fn is_doc(meta: &[Token]) -> bool {
    meta_name(conditional(meta).1) == "doc"
}

/// Whether one of an item's settled attributes may be a procedural macro, or derive with one.
fn may_be_procedural(attributes: &[Meta]) -> bool {
    let mut all = attributes.iter().map(|meta| conditional(meta).1);
    all.any(|meta| !is_builtin(meta) || meta_name(meta) == "derive")
}

impl Program<'_> {
    pub fn may_be_procedural(&self, attributes: &[Meta]) -> bool {
        may_be_procedural(attributes) && self.graph.has_role(Role::ProcMacro)
    }
}

/// `tokens` without `doc` attributes at any depth.
pub fn without_docs(tokens: &[Token]) -> Vec<Token> {
    strip(tokens, &|_, _| None)
}

/// `tokens` without the `doc` attributes that no macro among them gets. Only where `has_procedural`
/// can an attribute be one.
pub fn without_unread_docs(tokens: &[Token], has_procedural: bool) -> Vec<Token> {
    strip(tokens, &|tokens, at| {
        if tokens.is_macro_input(at) {
            return Some(at + 1);
        }
        let attributes = &tokens[at..attributes_end(tokens, at)];
        (has_procedural && may_be_procedural(&metas(attributes).collect::<Vec<_>>()))
            .then(|| outline::item(tokens, at).map_or(tokens.len(), |item| item.end))
    })
}

/// `spared` gives the end of what starts at an index, if that stays as it is.
fn strip(tokens: &[Token], spared: &impl Fn(&[Token], usize) -> Option<usize>) -> Vec<Token> {
    let mut kept = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let brackets = at + 1 + usize::from(tokens.is(at + 1, "!"));
        let meta = (tokens.inside(brackets, Delimiter::Bracket)).filter(|_| token.is("#"));
        if let Some(end) = spared(tokens, at) {
            kept.extend_from_slice(&tokens[at..end]);
            at = end;
        } else if meta.is_some_and(|meta| meta_name(&flatten(meta, true)) == "doc") {
            at = brackets + 1;
        } else {
            kept.push(token.contents().map_or_else(
                || token.clone(),
                |inner| token.with_contents(strip(inner, spared)),
            ));
            at += 1;
        }
    }
    kept
}
