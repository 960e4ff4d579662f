//! Puts documentation back into the input of a procedural macro, which may make code from it.
//!
//! It is most of a library's text and nothing else reads it, so it is dropped on loading and
//! looked up here, in the few files that need it.

use rustc_hash::FxHashMap;

use super::meta_name;
use crate::bundle::syntax::{Look, SourceMap, Token, flatten, lex_with_docs, starts_statement};

/// The `doc` attributes of one file, by the position of the token that they describe.
type FileDocs = FxHashMap<u32, Vec<Token>>;

#[derive(Default)]
pub struct Docs {
    /// By the position at which the file starts.
    files: FxHashMap<u32, FileDocs>,
}

impl Docs {
    /// `tokens` with the documentation that their items, fields and variants were written with.
    pub fn restore(&mut self, sources: &SourceMap, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::with_capacity(tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            if lacks_docs(tokens, at) {
                output.extend(self.of(sources, token).into_iter().flatten().cloned());
            }
            output.push(match token.contents() {
                Some(inner) if !tokens.is_macro_input(at) => {
                    token.with_contents(self.restore(sources, inner))
                }
                _ => token.clone(),
            });
        }
        output
    }

    fn of(&mut self, sources: &SourceMap, token: &Token) -> Option<&Vec<Token>> {
        let file = sources.file(token.span)?;
        let docs = self.files.entry(file.start).or_insert_with(|| {
            let mut docs = FileDocs::default();
            let tokens = lex_with_docs(&file.text, file.start, file.edition);
            collect(&tokens.unwrap_or_default(), &mut docs);
            docs
        });
        docs.get(&token.span.position)
    }
}

/// `tokens` without `doc` attributes at any depth.
pub fn without_docs(tokens: &[Token]) -> Vec<Token> {
    let mut kept = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if is_doc(&tokens[at..]) {
            at += 2;
        } else {
            kept.push(token.contents().map_or_else(
                || token.clone(),
                |inner| token.with_contents(without_docs(inner)),
            ));
            at += 1;
        }
    }
    kept
}

fn is_doc(attribute: &[Token]) -> bool {
    let meta = attribute.attribute(0);
    meta.is_some_and(|meta| meta_name(&flatten(meta, true)) == "doc")
}

/// Whether attributes may stand before the token at `at`, and no `doc` does.
fn lacks_docs(tokens: &[Token], at: usize) -> bool {
    let attributes = || {
        let pairs = tokens[..at].rchunks(2);
        pairs.take_while(|pair| pair.attribute(0).is_some())
    };
    let start = at - 2 * attributes().count();
    (starts_statement(tokens, start) || tokens.is(start - 1, ",")) && !attributes().any(is_doc)
}

fn collect(tokens: &[Token], docs: &mut FileDocs) {
    let mut pending = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(meta) = tokens.attribute(at) {
            // One with a macro's variable in it means nothing outside that macro.
            if is_doc(&tokens[at..]) && !meta.any_nested(&|token| token.is("$")) {
                pending.extend_from_slice(&tokens[at..at + 2]);
            }
            at += 2;
            continue;
        }
        if !pending.is_empty() {
            docs.insert(token.span.position, std::mem::take(&mut pending));
        }
        if let Some(inner) = token.contents() {
            collect(inner, docs);
        }
        at += 1;
    }
}
