//! Telling how a file is handed over.

use anyhow::Result;

use crate::cli::ui;
use crate::contest::handover::Step;
use crate::problem::one_line;
use crate::support::files::shown;

pub fn show(step: &Step) -> Result<()> {
    match step {
        Step::File(path) => ui::result(shown(path))?,
        Step::Offering => ui::status("Offering", "that file to the browser extension"),
        Step::Taken => ui::status("Submitting", "with cph-submit; the browser has the verdict"),
        Step::NotTaken(refusal) => ui::warning(refusal),
        Step::UnknownToExtension => {
            ui::note("cph-submit knows only Codeforces (not its groups) and the CSES problem set")
        }
        Step::Running { program } => ui::status("Submitting", format_args!("with {program}")),
        Step::Page(page) => ui::result(one_line(page))?,
        Step::Copied => ui::status("Copied", "that file to the clipboard"),
        Step::NoClipboard => ui::note("there is no clipboard here; upload that file"),
        Step::Opened => ui::status("Opened", "that page in the browser"),
        Step::NoPage => ui::note("the problem has no `url`, so no page was opened"),
        Step::NotWebPage => ui::warning("only an http or https URL is opened"),
    }
    Ok(())
}
