//! `cargo solo listen`: takes problems from the Competitive Companion browser extension.

use anyhow::{Context, Result, anyhow};

use super::{added, ui};
use crate::contest::editor::Batches;
use crate::contest::listener::{self, Event, Message};
use crate::contest::scaffold;
use crate::problem::Catalog;
use crate::session::Status;
use crate::workspace::CargoOptions;

const EXAMPLES: &str = "\
Examples:
  cargo solo listen                 then click the extension's button on a problem or a contest
  cargo solo listen --once -p abc   put one problem or contest in package `abc`, and exit";

/// Take problems and contests from the Competitive Companion browser extension
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The loopback port; 0 takes any [default: a free one that the extension posts to]
    #[arg(long)]
    port: Option<u16>,
    /// Exit after one problem or one whole contest
    #[arg(long)]
    once: bool,
}

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Status> {
    // A project that cannot take problems should say so before the contest starts.
    scaffold::check_intake(&Catalog::load(cargo)?)?.inspect(|warning| ui::warning(warning));
    let (mut exit, mut batches) = (Status::Yes, Batches::default());
    listener::listen(args.port, args.once, |event| {
        if let Err(error) = handle(event, cargo, &mut batches) {
            ui::error(&error);
            exit = Status::Failed;
        }
    })?;
    Ok(exit)
}

fn handle(event: Event, cargo: &CargoOptions, batches: &mut Batches) -> Result<()> {
    match event {
        Event::Listening { port } => ui::status(
            "Listening",
            format_args!("on localhost:{port} for Competitive Companion"),
        ),
        Event::Problem(message) => import(*message, cargo, batches)?,
        Event::Refused(reason) => ui::warning(format_args!("refused a request: {reason}")),
        Event::Incomplete => return Err(anyhow!("the rest of the contest did not arrive")),
        Event::Stopping { left } => ui::status(
            "Stopping",
            format_args!(
                "after {}; another Ctrl-C drops them",
                ui::counted(left, "more problem")
            ),
        ),
    }
    Ok(())
}

fn import(message: Message, cargo: &CargoOptions, batches: &mut Batches) -> Result<()> {
    let title = message.title();
    for refusal in message.files().into_iter().filter_map(|file| file?.err()) {
        ui::warning(format_args!(
            "\"{title}\" names a file that is refused: {refusal}"
        ));
    }
    let (is_run_at_home, batch) = (message.is_run_at_home(), message.batch.id.clone());
    let page = message.into_page();
    let failed = || format!("cannot add \"{title}\"");
    // The project may have changed since the last problem came. A Ctrl-C ends Cargo too, which
    // is why it is asked twice.
    let catalog = Catalog::load(cargo).or_else(|_| Catalog::load(cargo));
    let catalog = catalog.with_context(failed)?;
    let added = scaffold::import_problem(&catalog, &page).with_context(failed)?;
    added::report(&catalog, &added, &page);
    if is_run_at_home {
        ui::note(format_args!(
            "for the real input, use `cargo solo run {} --input FILE --output FILE`",
            catalog.label(&added.binary)
        ));
    }
    if added.is_new
        && let Err(error) = batches.open(&batch, &catalog, &added.binary, &page)
    {
        ui::warning(format_args!("{error:#}"));
    }
    let fault = added
        .fault
        .map(|fault| fault.context(format!("cannot update the settings of \"{title}\"")));
    fault.map_or(Ok(()), Err)
}
