//! `cargo solo listen`: takes problems from the Competitive Companion browser extension.

mod http;
mod message;
mod server;

use std::collections::HashMap;
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::{Exit, added, ui};
use crate::workspace::{CargoOptions, Workspace};
use message::Message;
use server::Server;

/// How long `--once` waits for the next problem of a contest. The extension sends nothing for
/// a problem that it cannot parse.
const CONTEST_PATIENCE: Duration = Duration::from_secs(60);

/// How soon a Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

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

pub fn run(args: &Args, cargo: &CargoOptions) -> Result<Exit> {
    // A project that cannot take problems should say so before the contest starts.
    Workspace::load(cargo)?
        .check_intake()?
        .inspect(|warning| ui::warning(warning));
    let stop = Stop::on_signals()?;
    let server = Server::start(args.port)?;
    ui::status(
        "Listening",
        format_args!("on localhost:{} for Competitive Companion", server.port),
    );

    let mut outcome = Exit::Yes;
    let mut arrived: HashMap<String, usize> = HashMap::new();
    let mut last_arrival = Instant::now();
    while stop.signal().is_none() {
        let Ok(message) = server.messages.recv_timeout(POLL_INTERVAL) else {
            if !arrived.is_empty() && last_arrival.elapsed() > CONTEST_PATIENCE {
                outcome = ui::settle(Err(anyhow!("the rest of the contest did not arrive")))?;
                break;
            }
            continue;
        };
        let batch = message.batch.clone();
        outcome = outcome.max(ui::settle(import(message, cargo))?);
        last_arrival = Instant::now();
        if args.once {
            let count = arrived.entry(batch.id).or_default();
            *count += 1;
            if *count >= batch.size {
                break;
            }
        }
    }

    let waiting = server.close();
    if stop.signal().is_some() && !waiting.is_empty() {
        let count = ui::counted(waiting.len(), "more problem");
        ui::status(
            "Stopping",
            format_args!("after {count}; another Ctrl-C drops them"),
        );
    }
    for message in waiting {
        outcome = outcome.max(ui::settle(import(message, cargo))?);
    }
    if let Some(signal) = stop.signal() {
        low_level::emulate_default_handler(signal)?;
    }
    Ok(outcome)
}

/// The signal that has asked the process to end, if any has.
struct Stop(Arc<AtomicUsize>);

impl Stop {
    fn on_signals() -> Result<Self> {
        let (last, is_repeat) = (Arc::default(), Arc::new(AtomicBool::new(false)));
        flag::register_conditional_default(SIGINT, Arc::clone(&is_repeat))?;
        flag::register(SIGINT, is_repeat)?;
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&last), signal as usize)?;
        }
        Ok(Self(last))
    }

    fn signal(&self) -> Option<c_int> {
        Some(self.0.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }
}

fn import(message: Message, cargo: &CargoOptions) -> Result<Exit> {
    let title = message.title();
    for refusal in message.files().into_iter().filter_map(|file| file?.err()) {
        ui::warning(format_args!(
            "\"{title}\" names a file that is refused: {refusal}"
        ));
    }
    let is_run_at_home = message.is_run_at_home();
    let page = message.into_page();
    let failed = || format!("cannot add \"{title}\"");
    // The project may have changed since the last problem came. A Ctrl-C ends Cargo too, which
    // is why it is asked twice.
    let workspace = Workspace::load(cargo).or_else(|_| Workspace::load(cargo));
    let workspace = workspace.with_context(failed)?;
    let added = workspace.import_problem(&page).with_context(failed)?;
    added::report(&workspace, &added, &page);
    if is_run_at_home {
        ui::note(format_args!(
            "for the real input, use `cargo solo run {} --input FILE --output FILE`",
            workspace.label(&added.binary)
        ));
    }
    let fault = added
        .fault
        .map(|fault| fault.context(format!("cannot update the settings of \"{title}\"")));
    fault.map_or(Ok(Exit::Yes), Err)
}
