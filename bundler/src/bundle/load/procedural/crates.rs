//! What a crate of procedural macros offers, and what its source tells about them.

use std::path::Path;

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::phrases::{has_any, sought_phrases};
use crate::bundle::graph::Origin;
use crate::bundle::load::{Cfg, Program, condition_of, inner_attributes_end, meta_name, metas};
use crate::bundle::rustc::{ProcMacro, ProcMacroKind};
use crate::bundle::syntax::outline::Form;
use crate::bundle::syntax::{CrateId, Delimiter, Look, Symbol, Token, lex, outline};

/// The methods of a span that the macro server cannot answer as rustc does.
const PLACE_METHODS: &[&str] = &["source_text", "line", "column", "file", "local_file"];

const READS_SPANS: &str = "asks a span for its line, file or text, which only rustc can tell it; have it expand to `line!`, `file!` or `stringify!` instead";
const KEEPS_STATE: &str = "keeps a static or a variable between its calls, which are not made in rustc's order; pass it what it needs instead";

const SEARCHES_TEXT: &str = "looks for several tokens at once in the text of its input, whose spaces only rustc can give it; have it walk the tokens instead";

const MIXES_SPANS: &str = "gives a span the place of one and the hygiene of another, which only rustc can do; use one of the two as it is";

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

    /// What the code of the macro `name` may do that only rustc's own run gets right, and the remedy.
    pub(super) fn bad_habit(
        &mut self,
        krate: CrateId,
        name: Symbol,
        input: &[Token],
    ) -> Option<&'static str> {
        if !self.runner.habits.contains_key(&krate) {
            let mut files = self.host.dep_info(&self.graph[krate]).files;
            files.extend(self.graph[krate].sources_of_helpers());
            let files: Vec<_> = files
                .iter()
                .map(|file| self.plain_tokens(krate, file))
                .collect();
            let is_span = |token: &Token| matches!(token.ident(), Some("span" | "Span"));
            let readers = leading_to(&files, |file| file.any_nested(&is_span), asks_for_place);
            // A published macro cannot count on an order, so its state is only for making up names.
            let is_own = self.graph[krate].origin != Origin::Registry;
            let may_change = is_own && files.iter().any(|file| can_change_statics(file));
            let keepers = leading_to(&files, |_| may_change, declares_static);
            let mixers = leading_to(&files, |_| is_own, mixes_spans);
            let habits = [
                (readers, READS_SPANS),
                (keepers, KEEPS_STATE),
                (mixers, MIXES_SPANS),
            ];
            self.runner.habits.insert(krate, habits);
            let own = files.iter().filter(|_| is_own);
            self.runner
                .phrases
                .insert(krate, own.flat_map(|file| sought_phrases(file)).collect());
        }
        let mut habits = self.runner.habits[&krate].iter();
        habits
            .find(|(names, _)| names.contains(name) || names.contains(UNNAMED))
            .map(|&(_, habit)| habit)
            .or_else(|| has_any(input, &self.runner.phrases[&krate]).then_some(SEARCHES_TEXT))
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

/// The names of the items that pass `test` in a file that `may_have` one, or name an item that does.
fn leading_to(
    files: &[Vec<Token>],
    may_have: impl Fn(&[Token]) -> bool,
    test: fn(&[Token]) -> bool,
) -> FxHashSet<Symbol> {
    let (mut items, mut readers) = (Vec::new(), FxHashSet::default());
    for file in files {
        let known = items.len();
        add_items(file, &mut items);
        if may_have(file) {
            readers.extend(
                items[known..]
                    .iter()
                    .filter(|(_, code)| test(code))
                    .map(|&(name, _)| name),
            );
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

/// The environment outlasts a call as a static does.
fn sets_variable(token: &Token) -> bool {
    matches!(token.ident(), Some("set_var" | "remove_var"))
}

/// Whether there is a static, other than in code that is only quoted.
fn declares_static(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let is_quoted = (tokens.macro_call(at.wrapping_sub(2)))
            .is_some_and(|(name, _)| !matches!(name, "thread_local" | "lazy_static"));
        token.is("static")
            || sets_variable(token)
            || token
                .contents()
                .is_some_and(|inner| !is_quoted && declares_static(inner))
    })
}

/// Whether there is a word without which no static can change.
fn can_change_statics(tokens: &[Token]) -> bool {
    const SHARED: &[&str] = &["Atomic", "Cell", "Lock", "Mutex", "Once"];
    tokens.any_nested(&|token| {
        token.is("unsafe")
            || sets_variable(token)
            || token
                .ident()
                .is_some_and(|word| SHARED.iter().any(|it| word.contains(it)))
    })
}

fn mixes_spans(tokens: &[Token]) -> bool {
    tokens.any_nested(&|token| matches!(token.ident(), Some("located_at" | "resolved_at")))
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
