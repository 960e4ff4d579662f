//! Handing a file over: to the user's `submit` command, or to the clipboard and the browser.

mod browser;
pub mod clipboard;
mod command;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Error, Result, ensure};

use crate::problem::{Judges, Tool};
use crate::support::files::shown;

/// What will be done with a submission.
#[derive(Debug)]
pub struct Handover {
    file: PathBuf,
    /// Where a person submits it.
    page: Option<String>,
    command: Option<Command>,
}

/// One thing that happens while a file is handed over.
#[derive(Debug)]
pub enum Step {
    /// This file is the one.
    File(PathBuf),
    /// The `submit` command starts, and shares the terminal.
    Running {
        program: String,
    },
    /// A person submits the file on this page.
    Page(String),
    Copied,
    NoClipboard,
    NotCopied(Error),
    Opened,
    /// The problem has no `url`.
    NoPage,
    /// The page is no http or https URL, and so was not opened.
    NotWebPage,
}

impl Handover {
    /// Fails now, before any testing, if the `submit` setting cannot take the problem's `url`.
    pub fn plan(
        file: &Path,
        url: Option<&str>,
        judges: &Judges,
        submit: Option<&Tool>,
    ) -> Result<Self> {
        let url = url.map(str::trim);
        let submit_page = url.and_then(|url| judges.read(url)?.1.submit_page);
        let command = submit.map(|tool| command::filled(tool, file, url));
        Ok(Self {
            file: file.to_owned(),
            page: submit_page.or(url.map(String::from)),
            command: command.transpose()?,
        })
    }

    /// `source` is what the file holds. An error from `on` ends the handing over.
    pub fn perform(self, source: &str, mut on: impl FnMut(Step) -> Result<()>) -> Result<()> {
        on(Step::File(self.file))?;
        if let Some(mut command) = self.command {
            let program = shown(command.get_program().as_ref());
            let failure = format!("cannot run the `submit` command `{program}`");
            on(Step::Running { program })?;
            let status = command.status().context(failure)?;
            ensure!(status.success(), "the `submit` command failed ({status})");
            return Ok(());
        }
        if let Some(page) = &self.page {
            on(Step::Page(page.clone()))?;
        }
        on(match clipboard::copy(source) {
            Ok(()) => Step::Copied,
            Err(_) if !clipboard::exists() => Step::NoClipboard,
            Err(error) => Step::NotCopied(error),
        })?;
        match &self.page {
            None => on(Step::NoPage),
            Some(page) if !browser::is_web_page(page) => on(Step::NotWebPage),
            Some(page) if browser::open(page) => on(Step::Opened),
            Some(_) => Ok(()),
        }
    }
}
