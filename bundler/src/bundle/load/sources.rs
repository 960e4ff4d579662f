//! Reads files as rustc does, and remembers which.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use rustc_hash::FxHashMap;

use super::Host;
use super::migrate::Migrated;
use crate::bundle::graph::{Graph, Origin};
use crate::bundle::syntax::{
    CrateId, Look, SourceFile, SourceMap, Span, Token, lex, lex_with_docs,
};
use crate::support::Edition;

/// A line that may run differently in the bundle's edition, and the name of the lint that says so.
type Hazard = (Range<u32>, String);

pub struct Sources<'a> {
    graph: &'a Graph,
    host: &'a dyn Host,
    /// The edition of the bundle.
    edition: Edition,
    map: SourceMap,
    /// Data files that `include_str!` and `include_bytes!` read.
    pub data_files: Vec<(CrateId, PathBuf)>,
    pub hazards: Vec<Hazard>,
    /// The positions of tokens that a bundle must not hold, each with the reason.
    pub refusals: FxHashMap<u32, String>,
    /// Each line that a fix for the bundle's edition has changed, with the columns that the fix wrote.
    fixes: Vec<(Range<u32>, Range<u32>)>,
    in_bodies: FxHashMap<(CrateId, PathBuf), Vec<Token>>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(graph: &'a Graph, host: &'a dyn Host, edition: Edition) -> Self {
        Self {
            graph,
            host,
            edition,
            map: SourceMap::default(),
            data_files: Vec::new(),
            hazards: Vec::new(),
            refusals: FxHashMap::default(),
            fixes: Vec::new(),
            in_bodies: FxHashMap::default(),
        }
    }

    pub fn map(&self) -> &SourceMap {
        &self.map
    }

    pub fn files(&self) -> &[Rc<SourceFile>] {
        self.map.files()
    }

    pub fn file(&self, span: Span) -> Option<&Rc<SourceFile>> {
        self.map.file(span)
    }

    /// The start of the file that was read last.
    pub(super) fn latest(&self) -> Option<Span> {
        Some(Span::at(self.files().last()?.start))
    }

    pub fn edition(&self, span: Span) -> Option<Edition> {
        self.map.edition(span)
    }

    /// Whether a fix for the bundle's edition may have written this token.
    pub fn is_fixed(&self, token: &Token) -> bool {
        let mut fixes = self.fixes.iter();
        fixes.any(|(line, columns)| {
            (token.span.position.checked_sub(line.start))
                .is_some_and(|column| columns.contains(&column))
        })
    }

    /// A rule that uses up a token which an edition's fix has written may have been chosen for it.
    pub(super) fn refuse_matched_fixes(&mut self, arguments: &[Token], expansion: &[Token]) {
        let has_fixes = !self.fixes.is_empty();
        for token in arguments.iter().filter(|_| has_fixes) {
            let is_passed_on =
                || expansion.any_nested(&|own| own.span.position == token.span.position);
            match token.contents() {
                Some(inner) => self.refuse_matched_fixes(inner, expansion),
                None if self.is_fixed(token)
                    && !is_passed_on()
                    && self
                        .file(token.span)
                        .is_some_and(|file| self.graph[file.krate].origin != Origin::Registry) =>
                {
                    let message = "a macro matches this code, which is rewritten for the bundle's edition; carry its crate forward with `cargo fix --edition`";
                    self.refusals
                        .insert(token.span.position, message.to_owned());
                }
                None => {}
            }
        }
    }

    pub(super) fn is_on_fixed_line(&self, span: Span) -> bool {
        (self.fixes.iter()).any(|(line, _)| line.contains(&span.position))
    }

    /// Whether a procedural macro or a build script has written this word or literal.
    pub fn is_generated(&self, token: &Token) -> bool {
        self.file(token.span).is_some_and(|file| {
            let out = self.graph[file.krate].env.get("OUT_DIR");
            let rest = file.text.get((token.span.position - file.start) as usize..);
            out.is_some_and(|folder| file.path.starts_with(folder))
                || token.span.made.is_some()
                || !rest.is_some_and(|rest| rest.starts_with(token.text()))
        })
    }

    /// `FILE:LINE`.
    pub fn place(&self, span: Span) -> String {
        self.map.file(span).map_or_else(
            || "generated code".to_owned(),
            |file| {
                let line = file.line_of((span.position - file.start) as usize);
                format!("{}:{line}", self.graph[file.krate].display(&file.path))
            },
        )
    }

    pub(super) fn read_text(&self, path: &Path) -> Result<String> {
        String::from_utf8(self.host.read(path)?)
            .map_err(|_| anyhow!("{} is not UTF-8", path.display()))
    }

    /// [`Self::read_tokens`] for a file that a body names. A body is read many times, and its tokens
    /// have to keep their positions.
    pub fn tokens_for_body(&mut self, krate: CrateId, path: &Path) -> Result<Vec<Token>> {
        let key = (krate, path.to_owned());
        if !self.in_bodies.contains_key(&key) {
            let tokens = self.read_tokens(krate, path)?;
            self.in_bodies.insert(key.clone(), tokens);
        }
        Ok(self.in_bodies[&key].clone())
    }

    /// The tokens of one of a crate's files, carried over to the bundle's edition.
    pub(super) fn read_tokens(&mut self, krate: CrateId, path: &Path) -> Result<Vec<Token>> {
        let migration = self.host.migration(self.graph, krate, self.edition)?;
        let Migrated {
            text,
            hazards,
            fixes,
        } = migration.apply(path, self.read_text(path)?)?;
        let edition = self.graph[krate].edition;
        let file = self
            .map
            .add(path.to_owned(), krate, edition, normalize(text))
            .context("the sources are larger than 4 GiB")?;
        let on_line = |line: usize| {
            let mut lines = file
                .text
                .split_inclusive('\n')
                .map(|text| text.len() as u32);
            let start = file.start + lines.by_ref().take(line - 1).sum::<u32>();
            start..start + lines.next().unwrap_or(0)
        };
        self.hazards.extend(
            hazards
                .into_iter()
                .map(|(line, lint)| (on_line(line), lint)),
        );
        self.fixes.extend(
            fixes
                .into_iter()
                .map(|(line, columns)| (on_line(line), columns)),
        );
        let split = if self.graph.may_call_procedural(krate) {
            lex_with_docs
        } else {
            lex
        };
        split(&file.text, file.start, edition).map_err(|error| {
            anyhow!(
                "{}:{}: {}",
                self.graph[krate].display(path),
                file.line_of(error.offset),
                error.message
            )
        })
    }
}

/// Rust code without a byte order mark or carriage returns at line ends.
fn normalize(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if text.contains('\r') {
        text.replace("\r\n", "\n")
    } else {
        text
    }
}
