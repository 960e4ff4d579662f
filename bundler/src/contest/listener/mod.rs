//! Serving the browser extensions: Competitive Companion gives problems, and cph-submit takes files.

mod http;
mod message;
mod relay;
mod server;

use std::collections::HashMap;
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

pub use message::Message;
pub use relay::Miss;
use server::{Arrival, Server};

/// How long one contest may pause between problems. The extension sends nothing for a problem
/// that it cannot parse.
const CONTEST_PATIENCE: Duration = Duration::from_secs(60);

/// How soon a Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub enum Event {
    Listening {
        port: u16,
    },
    /// The extension has been told that this problem was taken.
    Problem(Box<Message>),
    /// Why a request was turned down, fit for a terminal.
    Refused(String),
    /// The one contest that was awaited has stopped short.
    Incomplete,
    /// A signal ends the process after this many more problems.
    Stopping {
        left: usize,
    },
}

/// Listens until a signal comes or, with `once`, until one problem or one whole contest has.
/// Every problem that was acknowledged reaches `on`; then a signal has its usual effect.
pub fn listen(port: Option<u16>, once: bool, mut on: impl FnMut(Event)) -> Result<()> {
    let stop = Stop::on_signals()?;
    let server = Server::start(port)?;
    on(Event::Listening { port: server.port });

    let mut arrived: HashMap<String, usize> = HashMap::new();
    let mut last_arrival = Instant::now();
    while stop.signal().is_none() {
        match server.arrivals.recv_timeout(POLL_INTERVAL) {
            Ok(Arrival::Problem(message)) => {
                let batch = message.batch.clone();
                on(Event::Problem(message));
                last_arrival = Instant::now();
                if once {
                    let count = arrived.entry(batch.id).or_default();
                    *count += 1;
                    if *count >= batch.size {
                        break;
                    }
                }
            }
            Ok(Arrival::Refused(reason)) => on(Event::Refused(reason)),
            Err(_) if !arrived.is_empty() && last_arrival.elapsed() > CONTEST_PATIENCE => {
                on(Event::Incomplete);
                break;
            }
            Err(_) => {}
        }
    }

    let mut waiting = Vec::new();
    for arrival in server.close() {
        match arrival {
            Arrival::Problem(message) => waiting.push(message),
            Arrival::Refused(reason) => on(Event::Refused(reason)),
        }
    }
    if stop.signal().is_some() && !waiting.is_empty() {
        on(Event::Stopping {
            left: waiting.len(),
        });
    }
    waiting.into_iter().map(Event::Problem).for_each(on);
    if let Some(signal) = stop.signal() {
        low_level::emulate_default_handler(signal)?;
    }
    Ok(())
}

/// Gives `json` to the first poll of cph-submit's that comes to `port` within `patience`.
pub fn offer(port: u16, json: &[u8], patience: Duration) -> Result<(), Miss> {
    // If the port is taken, a `listen` may be the one to have it. A closed server takes no
    // problems, but still relays.
    if let Ok(server) = Server::start(Some(port)) {
        server.close();
    }
    relay::offer(port, json, patience)
}

/// The signal that has asked the process to end, if any has.
struct Stop(Arc<AtomicUsize>);

impl Stop {
    fn on_signals() -> Result<Self> {
        let (last, is_repeat) = (Arc::default(), Arc::new(AtomicBool::new(false)));
        flag::register_conditional_default(SIGINT, Arc::clone(&is_repeat))?;
        flag::register(SIGINT, is_repeat)?;
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            flag::register_usize(signal, Arc::clone(&last), signal as usize)?;
        }
        Ok(Self(last))
    }

    fn signal(&self) -> Option<c_int> {
        Some(self.0.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
    }
}

/// The signal of a terminal that closes, unless `nohup` has said to go on without one.
#[cfg(unix)]
fn hangup() -> Option<c_int> {
    // SAFETY: `action` is plain data, and a null pointer asks to change nothing.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    (handler != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<c_int> {
    None
}
