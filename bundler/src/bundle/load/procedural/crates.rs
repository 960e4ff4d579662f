//! What a crate of procedural macros offers, and what its source tells about them.

use std::path::Path;

use anyhow::{Context, Result};

use crate::bundle::load::{Program, meta_name};
use crate::bundle::rustc::{ProcMacro, ProcMacroKind};
use crate::bundle::syntax::{CrateId, Delimiter, Look, Symbol, Token, lex, outline};

/// The methods of a span that the macro server cannot answer as rustc does.
const PLACE_METHODS: &[&str] = &["source_text", "line", "column", "file", "local_file"];

impl Program<'_> {
    /// If the server cannot list the macros, the source does. Only a use of one then fails, with the
    /// server's error and its own place, and a solution that uses none needs no server.
    pub(in crate::bundle::load) fn procedural_macros(
        &mut self,
        krate: CrateId,
    ) -> Result<Vec<ProcMacro>> {
        let info = &self.graph[krate];
        let library = info.artifact.as_ref().context("Cargo did not build it")?;
        let listed = self
            .server()
            .and_then(|server| server.list(library))
            .or_else(|error| {
                let declared = declared_macros(&self.plain_tokens(krate, &info.root_file));
                self.runner.failures.insert(krate, format!("{error:#}"));
                declared.ok_or(error)
            })?;
        let describe = |(name, kind)| ProcMacro {
            library: library.clone(),
            name,
            kind,
            edition: info.edition,
        };
        Ok(listed.into_iter().map(describe).collect())
    }

    /// Whether the crate's code may ask a span for its place or its text.
    pub(super) fn reads_spans(&mut self, krate: CrateId) -> bool {
        if let Some(&known) = self.runner.reads_spans.get(&krate) {
            return known;
        }
        let files = self.host.dep_info(&self.graph[krate]).files;
        let reads = files.iter().any(|file| {
            let tokens = self.plain_tokens(krate, file);
            tokens.any_nested(&|token| matches!(token.ident(), Some("span" | "Span")))
                && asks_for_place(&tokens)
        });
        *self.runner.reads_spans.entry(krate).or_insert(reads)
    }

    /// Empty for a file that is no Rust, such as one for `include_str!`.
    fn plain_tokens(&self, krate: CrateId, file: &Path) -> Vec<Token> {
        let text = self.sources.read_text(file).unwrap_or_default();
        lex(
            text.trim_start_matches('\u{feff}'),
            0,
            self.graph[krate].edition,
        )
        .unwrap_or_default()
    }
}

fn asks_for_place(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let has_no_arguments = |at| {
            tokens
                .inside(at, Delimiter::Paren)
                .is_some_and(|list| list.is_empty())
        };
        let before = at.wrapping_sub(1);
        // proc-macro2 has `span.start().line`.
        let is_asked = (tokens.is(before, ".")
            && (has_no_arguments(at + 1) || has_no_arguments(at.wrapping_sub(2))))
            || (tokens.is(before, "::") && tokens.ident(at.wrapping_sub(2)) == Some("Span"));
        (is_asked && PLACE_METHODS.contains(&token.text()))
            || token.contents().is_some_and(|inner| asks_for_place(inner))
    })
}

/// The macros in a crate's root; `None` if a macro call there may declare more.
fn declared_macros(root: &[Token]) -> Option<Vec<(Symbol, ProcMacroKind)>> {
    let mut found = Vec::new();
    let mut at = 0;
    while root.is(at, "#") && root.is(at + 1, "!") {
        at += 3;
    }
    while at < root.len() {
        let item = outline::item(root, at).filter(|item| item.form != outline::Form::MacroCall)?;
        for meta in (at..item.visibility.start).filter_map(|index| root.attribute(index)) {
            found.extend(match meta_name(meta) {
                "proc_macro" => Some((item.name, ProcMacroKind::Bang)),
                "proc_macro_attribute" => Some((item.name, ProcMacroKind::Attr)),
                "proc_macro_derive" => Some((
                    meta.get(1)?.contents()?.ident(0)?,
                    ProcMacroKind::CustomDerive,
                )),
                _ => None,
            });
        }
        at = item.end;
    }
    (!found.is_empty()).then_some(found)
}
