//! Telling how a file is handed over.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::ui;
use crate::contest::handover::{Handover, Step};
use crate::problem::{Problem, one_line};
use crate::support::files::shown;
use crate::workspace::Workspace;

pub fn plan(workspace: &Workspace, problem: &Problem, file: &Path) -> Result<Handover> {
    let (binary, url) = (&problem.binary, problem.settings.url.as_deref());
    let (judges, submit) = (
        workspace.judges_for(binary),
        workspace.submit_command(binary),
    );
    Handover::plan(file, url, judges, submit).with_context(|| {
        let settings = shown(&workspace.settings_file(binary));
        format!("the `submit` command cannot take the `url` of {settings}")
    })
}

pub fn perform(handover: Handover, source: &str) -> Result<()> {
    handover.perform(source, tell)
}

pub fn tell(step: Step) -> Result<()> {
    match step {
        Step::File(path) => ui::result(shown(&path))?,
        Step::Running { program } => ui::status("Submitting", format_args!("with {program}")),
        Step::Page(page) => ui::result(one_line(&page))?,
        Step::Copied => ui::status("Copied", "that file to the clipboard"),
        Step::NoClipboard => ui::note("there is no clipboard here; upload that file"),
        Step::NotCopied(error) => ui::warning(format_args!(
            "the clipboard does not hold that file: {error:#}"
        )),
        Step::Opened => ui::status("Opened", "that page in the browser"),
        Step::NoPage => ui::note("the problem has no `url`, so no page was opened"),
        Step::NotWebPage => ui::warning("only an http or https URL is opened"),
    }
    Ok(())
}
