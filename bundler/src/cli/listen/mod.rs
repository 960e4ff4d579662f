//! `cargo solo listen`: takes problems from the Competitive Companion browser extension.

mod http;
mod message;
mod server;

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Outcome, new, ui};
use crate::project::{CargoOptions, Workspace};
use message::Message;
use server::Server;

/// How long `--once` waits for the next problem of a contest. The extension sends nothing for
/// a problem that it cannot parse.
const CONTEST_PATIENCE: Duration = Duration::from_secs(60);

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

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Outcome> {
    // A project that cannot take problems should say so before the contest starts.
    Workspace::load(cargo)?.home_for("a")?;
    let server = Server::start(args.port)?;
    ui::status(
        "Listening",
        format_args!("on localhost:{} for Competitive Companion", server.port),
    );

    let mut outcome = Outcome::Yes;
    let mut arrived: HashMap<String, usize> = HashMap::new();
    loop {
        let patience = if arrived.is_empty() {
            Duration::MAX
        } else {
            CONTEST_PATIENCE
        };
        let message = server.messages.recv_timeout(patience);
        let message = message.context("the rest of the contest did not arrive")?;
        let batch = message.batch.clone();
        outcome = outcome.max(ui::settle(import(message, cargo))?);
        if args.once {
            let count = arrived.entry(batch.id).or_default();
            *count += 1;
            if *count >= batch.size {
                return Ok(outcome);
            }
        }
    }
}

fn import(message: Message, cargo: &CargoOptions) -> Result<Outcome> {
    let title = message.title();
    if message.uses_files() {
        ui::warning(format_args!(
            "\"{title}\" reads or writes named files, but `test` uses the standard streams"
        ));
    }
    let page = message.into_page();
    // The project may have changed since the last problem came.
    let added = Workspace::load(cargo).and_then(|workspace| workspace.import_problem(&page));
    new::report(&added.with_context(|| format!("cannot add \"{title}\""))?);
    if page.interactive {
        ui::note(format_args!(
            "\"{title}\" is interactive; `test` needs an `interactor` for it"
        ));
    }
    Ok(Outcome::Yes)
}
