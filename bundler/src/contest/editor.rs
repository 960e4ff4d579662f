//! The `open` setting: showing a new problem in the user's editor.

use std::collections::HashSet;
use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};

use super::command;
use crate::problem::{Catalog, Page};
use crate::support::files::shown;
use crate::workspace::Binary;

/// Opens the first new problem of each click on the browser extension.
#[derive(Default)]
pub struct Batches(HashSet<String>);

impl Batches {
    /// Returns at once, since more problems may be waiting.
    pub fn open(&mut self, id: &str, catalog: &Catalog, new: &Binary, page: &Page) -> Result<()> {
        match id.is_empty() || self.0.insert(id.to_owned()) {
            true => start(catalog, new, page, false),
            false => Ok(()),
        }
    }
}

/// The editor gets the terminal, if there is one, until it ends.
pub fn open(catalog: &Catalog, binary: &Binary, page: &Page) -> Result<()> {
    start(catalog, binary, page, io::stdin().is_terminal())
}

fn start(catalog: &Catalog, binary: &Binary, page: &Page, is_attached: bool) -> Result<()> {
    let Some(tool) = &catalog.layout_of(binary).open else {
        return Ok(());
    };
    let mut editor = command::filled(tool, &binary.source, page.url.as_deref())
        .context("the `open` command cannot take the problem's `url`")?;
    if !tool.arguments.iter().any(|word| word.contains("{file}")) {
        editor.arg(&binary.source);
    }
    let status = match is_attached {
        true => editor.status().map(Some),
        false => command::launch(&mut editor),
    };
    let program = shown(tool.program.as_ref());
    let status = status.with_context(|| format!("cannot run the `open` command `{program}`"))?;
    if let Some(status) = status {
        ensure!(status.success(), "the `open` command failed ({status})");
    }
    Ok(())
}
