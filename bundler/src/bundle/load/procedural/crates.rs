//! What a crate of procedural macros offers, and what its source tells about them.

use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use crate::bundle::load::{Cfg, Program, condition_of, inner_attributes_end, meta_name, metas};
use crate::bundle::rustc::{ProcMacro, ProcMacroKind};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Delimiter, Look, Symbol, Token, lex, outline};

/// The methods of a span that the macro server cannot answer as rustc does.
const PLACE_METHODS: &[&str] = &["source_text", "line", "column", "file", "local_file"];

/// Stands for code that can run without being named, such as a trait's method.
const UNNAMED: Symbol = "";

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

    /// Whether the code of the macro `name` may ask a span for its place or its text.
    pub(super) fn reads_spans(&mut self, krate: CrateId, name: Symbol) -> bool {
        if !self.runner.reading_spans.contains_key(&krate) {
            let files = self.host.dep_info(&self.graph[krate]).files;
            let files = files.iter().map(|file| self.plain_tokens(krate, file));
            let readers = span_readers(&files.collect::<Vec<_>>());
            self.runner.reading_spans.insert(krate, readers);
        }
        let readers = &self.runner.reading_spans[&krate];
        readers.contains(name) || readers.contains(UNNAMED)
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

/// The names of the items that ask for a span's place, or name an item that does.
fn span_readers(files: &[Vec<Token>]) -> FxHashSet<Symbol> {
    let is_span = |token: &Token| matches!(token.ident(), Some("span" | "Span"));
    let (mut items, mut readers) = (Vec::new(), FxHashSet::default());
    for file in files {
        let known = items.len();
        add_items(file, &mut items);
        let asking = items[known..]
            .iter()
            .filter(|(_, code)| asks_for_place(code));
        if file.any_nested(&is_span) {
            readers.extend(asking.map(|&(name, _)| name));
        }
    }
    while let Some(&(name, _)) = items.iter().find(|(name, code)| {
        let is_reader = |token: &Token| token.ident().is_some_and(|word| readers.contains(word));
        !readers.contains(name) && code.any_nested(&is_reader)
    }) {
        readers.insert(name);
    }
    readers
}

/// Adds each item but the tests, under the name that it is used by.
fn add_items<'t>(tokens: &'t [Token], items: &mut Vec<(Symbol, &'t [Token])>) {
    let mut at = inner_attributes_end(tokens);
    while at < tokens.len() {
        let Some(item) = outline::item(tokens, at) else {
            return items.push((UNNAMED, &tokens[at..]));
        };
        let code = &tokens[at..item.end];
        let attributes: Vec<_> = metas(&tokens[at..item.visibility.start]).collect();
        let derived = (attributes.iter())
            .filter(|meta| meta_name(meta) == "proc_macro_derive")
            .find_map(|meta| meta.get(1)?.contents()?.ident(0));
        let members = code.last().and_then(Token::contents);
        let is_inherent = || outline::header_of(code).trait_path.is_none();
        let renames = || code.any_nested(&|token| token.is("as"));
        match item.form {
            _ if condition_of(&attributes) == Cfg::Option("test", None) => {}
            Form::Use if !renames() => {}
            Form::Mod => members
                .into_iter()
                .for_each(|inner| add_items(inner, items)),
            Form::Impl if is_inherent() => members
                .into_iter()
                .for_each(|inner| add_items(inner, items)),
            Form::Trait | Form::MacroCall => items.push((UNNAMED, code)),
            _ => items.push((derived.unwrap_or(item.name), code)),
        }
        at = item.end;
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
        let item = outline::item(root, at).filter(|item| item.form != Form::MacroCall)?;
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
