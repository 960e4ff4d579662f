//! The items of std that a bundle uses and the judge's older compiler lacks. Only Clippy can tell.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Compiler;
use super::diagnostics::code;
use super::toolchain::tool;
use crate::bundle::syntax::lexemes;
use crate::support::Edition;

const LINT: &str = "clippy::incompatible_msrv";

/// One use of such an item.
#[derive(Debug, Deserialize, PartialEq, Eq, Serialize)]
pub struct TooNew {
    /// `main.rs:LINE:COLUMN`.
    pub place: String,
    pub item: String,
    /// The release that brought it.
    pub since: String,
}

impl Compiler {
    /// Whether it is of a later release than `version`, and so may accept more.
    pub fn is_newer_than(&self, version: &str) -> bool {
        let minor = |version: &str| version.split('.').nth(1)?.parse::<u32>().ok();
        minor(self.release()) > minor(version)
    }

    /// Works in `folder`, with `extra` flags.
    pub(super) fn too_new(
        &self,
        folder: &Path,
        source: &str,
        version: &str,
        extra: &[&str],
    ) -> Result<Option<Vec<TooNew>>> {
        if !self.is_newer_than(version) {
            return Ok(Some(Vec::new()));
        }
        let Some(clippy) = tool(&self.toolchain.sysroot, "clippy-driver") else {
            return Ok(None);
        };
        let mut compiler = self.clone();
        compiler.toolchain.rustc = clippy;

        fs::write(folder.join("clippy.toml"), format!("msrv = {version:?}"))?;
        let flags = ["--emit=metadata", "-Aclippy::all", "--force-warn", LINT];
        let verdict = compiler.examine_in(folder, source, &[&flags, extra].concat())?;
        let uses = verdict.diagnostics.iter().filter(|said| code(said) == LINT);
        let mut found: Vec<_> = uses
            .filter_map(|said| {
                let span = said.spans.iter().find(|span| span.is_primary)?;
                let text = source.get(span.byte_start as usize..span.byte_end as usize)?;
                Some(TooNew {
                    place: format!("main.rs:{}:{}", span.line_start, span.column_start),
                    item: item_in(text).to_owned(),
                    since: said.message.rsplit('`').nth(1)?.to_owned(),
                })
            })
            .collect();
        found.dedup();
        // The older compiler would take the bundle's own method of that name.
        found.retain(|used| !defines(source, &used.item));
        Ok(verdict.is_accepted.then_some(found))
    }
}

/// The last name of a path, or a method's name.
fn item_in(code: &str) -> &str {
    let path = code.split(['(', '<']).next().unwrap_or(code);
    path.trim_end_matches(':').trim()
}

fn defines(source: &str, method: &str) -> bool {
    let tokens = lexemes(source, Edition::E2021).unwrap_or_default();
    let words: Vec<_> = tokens
        .into_iter()
        .map(|token| &source[token.range])
        .collect();
    words.windows(2).any(|pair| pair == ["fn", method])
}
