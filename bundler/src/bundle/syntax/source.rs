//! The text of every loaded file, so that a token's position leads back to a file and a line.

use std::path::PathBuf;
use std::rc::Rc;

use super::{CrateId, Span};
use crate::support::Edition;

#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub krate: CrateId,
    pub edition: Edition,
    pub text: String,
    /// The position of the first byte.
    pub start: u32,
}

impl SourceFile {
    /// The line, counted from 1, of a byte offset.
    pub fn line_of(&self, offset: usize) -> usize {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        1 + memchr::memchr_iter(b'\n', before).count()
    }
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<Rc<SourceFile>>,
}

impl SourceMap {
    /// Adds a file; `None` if positions have run out.
    pub fn add(
        &mut self,
        path: PathBuf,
        krate: CrateId,
        edition: Edition,
        text: String,
    ) -> Option<Rc<SourceFile>> {
        let start = self
            .files
            .last()
            .map_or(1, |last| last.start + last.text.len() as u32 + 1);
        start.checked_add(u32::try_from(text.len() + 1).ok()?)?;
        let file = Rc::new(SourceFile {
            path,
            krate,
            edition,
            text,
            start,
        });
        self.files.push(file.clone());
        Some(file)
    }

    pub fn files(&self) -> &[Rc<SourceFile>] {
        &self.files
    }

    /// The file that a token was written in; `None` for one that the bundler made.
    pub fn file(&self, span: Span) -> Option<&Rc<SourceFile>> {
        let after = self
            .files
            .partition_point(|file| file.start <= span.position);
        self.files.get(after.checked_sub(1)?)
    }

    pub fn edition(&self, span: Span) -> Option<Edition> {
        (span.made.map(|made| made.edition)).or_else(|| Some(self.file(span)?.edition))
    }
}
