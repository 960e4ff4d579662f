//! Handing a file over: to a browser extension, to the user's `submit` command, or to the clipboard and the browser.

mod browser;
pub mod clipboard;
mod extension;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::command::{self, is_web_page};
use crate::problem::layout::{Layout, SubmitThrough};
use crate::support::Edition;
use crate::support::files::shown;
use extension::{Refusal, Target};

/// What will be done with a submission.
#[derive(Debug)]
pub struct Handover {
    file: PathBuf,
    /// Where a person submits it.
    page: Option<String>,
    route: Route,
}

/// Who gets the file.
#[derive(Debug)]
enum Route {
    Extension(Target),
    Command(Command),
    /// `is_second_best` if the extension was asked for, and does not know the problem.
    Person {
        is_second_best: bool,
    },
}

/// One thing that happens while a file is handed over.
#[derive(Debug)]
pub enum Step {
    /// This file is the one.
    File(PathBuf),
    /// The wait for the cph-submit extension begins.
    Offering,
    Taken,
    NotTaken(Refusal),
    /// The extension cannot submit to the problem's page.
    UnknownToExtension,
    /// The `submit` command starts, and shares the terminal.
    Running {
        program: String,
    },
    /// A person submits the file on this page.
    Page(String),
    Copied,
    NoClipboard,
    Opened,
    /// The problem has no `url`.
    NoPage,
    /// The page is no http or https URL, and so was not opened.
    NotWebPage,
}

impl Handover {
    /// Fails now, before any testing, if the `submit` setting cannot take the problem's `url`.
    pub fn plan(file: &Path, url: Option<&str>, layout: &Layout) -> Result<Self> {
        let (url, judges) = (url.map(str::trim), &layout.judges);
        let submit_page = url.and_then(|url| judges.read(url)?.1.submit_page);
        let wants_extension = layout.submit_through == SubmitThrough::CphSubmit;
        let target = (url.filter(|_| wants_extension)).and_then(|url| Target::at(url, judges));
        let route = match (target, &layout.submit) {
            (Some(target), _) => Route::Extension(target),
            (None, Some(tool)) => Route::Command(command::filled(tool, file, url)?),
            (None, None) => Route::Person {
                is_second_best: wants_extension,
            },
        };
        Ok(Self {
            file: file.to_owned(),
            page: submit_page.or(url.map(String::from)),
            route,
        })
    }

    /// `source` is what the file holds, in `edition` if that is known. An error from `on` ends the
    /// handing over.
    pub fn perform(
        self,
        source: &str,
        edition: Option<Edition>,
        mut on: impl FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        on(Step::File(self.file))?;
        match self.route {
            Route::Extension(target) => match target.message(source, edition) {
                Ok(message) => {
                    on(Step::Offering)?;
                    match extension::offer(&message) {
                        Ok(()) => return on(Step::Taken),
                        Err(refusal) => on(Step::NotTaken(refusal))?,
                    }
                }
                Err(refusal) => on(Step::NotTaken(refusal))?,
            },
            Route::Command(mut command) => {
                let program = shown(command.get_program().as_ref());
                let failure = format!("cannot run the `submit` command `{program}`");
                on(Step::Running { program })?;
                let status = command.status().context(failure)?;
                ensure!(status.success(), "the `submit` command failed ({status})");
                return Ok(());
            }
            Route::Person {
                is_second_best: true,
            } => on(Step::UnknownToExtension)?,
            Route::Person { .. } => {}
        }
        if let Some(page) = &self.page {
            on(Step::Page(page.clone()))?;
        }
        on(match clipboard::copy(source) {
            Ok(()) => Step::Copied,
            Err(_) if !clipboard::exists() => Step::NoClipboard,
            // On an open page, the user would paste what the clipboard held before.
            Err(error) => {
                return Err(error.context("the clipboard does not hold that file, so upload it"));
            }
        })?;
        match &self.page {
            None => on(Step::NoPage),
            Some(page) if !is_web_page(page) => on(Step::NotWebPage),
            Some(page) if browser::open(page) => on(Step::Opened),
            Some(_) => Ok(()),
        }
    }
}
