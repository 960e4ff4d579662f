//! Reads source files as rustc does.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::Program;
use crate::bundle::graph::CrateId;
use crate::bundle::tokens::{Token, lex};

/// No judge takes a file near this size, and it keeps a wrong path from exhausting memory.
const FILE_LIMIT_MIB: u64 = 64;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let limit = FILE_LIMIT_MIB << 20;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= limit,
            "it is larger than {FILE_LIMIT_MIB} MiB"
        );
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read_bytes(path)?).map_err(|_| anyhow!("{} is not UTF-8", path.display()))
}

/// A file of Rust code, without a byte order mark or carriage returns at line ends.
pub fn read_source(path: &Path) -> Result<String> {
    read_text(path).map(normalize)
}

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

impl Program<'_> {
    /// The tokens of one of a crate's files, carried over to the bundle's edition.
    pub fn read_tokens(&mut self, krate: CrateId, path: &Path) -> Result<Vec<Token>> {
        let migration = self
            .migrator
            .migration(self.graph, krate, self.edition, self.toolchain)?;
        let (text, hazards) = migration.apply(path, read_text(path)?)?;
        let edition = self.graph[krate].edition;
        let file = self
            .sources
            .add(path.to_owned(), krate, edition, normalize(text))
            .context("the sources are larger than 4 GiB")?;
        for (line, message) in hazards {
            let start: usize = file
                .text
                .split_inclusive('\n')
                .take(line - 1)
                .map(str::len)
                .sum();
            let length = file.text[start..]
                .find('\n')
                .unwrap_or(file.text.len() - start);
            self.hazards.push((
                file.start + start as u32..file.start + (start + length) as u32,
                message,
            ));
        }
        lex(&file.text, file.start, edition).map_err(|error| {
            anyhow!(
                "{}:{}: {}",
                self.graph[krate].display(path),
                file.line_of(error.offset),
                error.message
            )
        })
    }
}
