//! Accepting connections on the loopback addresses.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::http::{Connection, Refusal, Request};
use super::message::Message;
use super::relay::Relay;
use crate::problem::one_line;

/// The extension posts every problem to each of these. Those of popular editors come last.
const EXTENSION_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// A port that is free for IPv4 may be taken for IPv6.
const TRIES_FOR_ANY_PORT: usize = 8;
/// Connections served at once on each address; more wait their turn.
const WORKERS: usize = 32;
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(50);

pub enum Arrival {
    Problem(Box<Message>),
    /// Why a request was turned down.
    Refused(String),
}

/// Answers requests in the background, and tells of each.
pub struct Server {
    pub port: u16,
    pub arrivals: Receiver<Arrival>,
    inbox: Inbox,
}

/// Where problems go, until the server is closed.
type Inbox = Arc<Mutex<Option<Sender<Arrival>>>>;

impl Server {
    pub fn start(port: Option<u16>) -> Result<Self> {
        let candidates = match port {
            None => EXTENSION_PORTS.to_vec(),
            Some(0) => vec![0; TRIES_FOR_ANY_PORT],
            Some(port) => vec![port],
        };
        let mut bound = bind(candidates[0]);
        for &port in &candidates[1..] {
            bound = bound.or_else(|_| bind(port));
        }
        let (port, listeners) = bound.with_context(|| match port {
            Some(port) => format!("cannot listen on port {port}"),
            None => {
                "cannot listen on any of the extension's ports; choose one with `--port`".into()
            }
        })?;

        let (sender, arrivals) = mpsc::channel();
        let inbox = Arc::new(Mutex::new(Some(sender)));
        let relay = Arc::new(Relay::default());
        for listener in listeners.into_iter().map(Arc::new) {
            for _ in 0..WORKERS {
                let (listener, inbox) = (Arc::clone(&listener), Arc::clone(&inbox));
                let relay = Arc::clone(&relay);
                thread::Builder::new().spawn(move || {
                    loop {
                        match listener.accept() {
                            Ok((stream, _)) => serve(stream, &inbox, &relay),
                            Err(_) => thread::sleep(PAUSE_AFTER_FAILED_ACCEPT),
                        }
                    }
                })?;
            }
        }
        Ok(Self {
            port,
            arrivals,
            inbox,
        })
    }

    /// Refuses all further problems, and returns what has arrived but was not yet taken.
    pub fn close(self) -> Vec<Arrival> {
        *self.inbox.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.arrivals.try_iter().collect()
    }
}

/// `localhost` may mean either address, so both must be ours, unless the machine has no IPv6.
fn bind(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = v4.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(v6) => Ok((port, vec![v4, v6])),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        Err(_) => Ok((port, vec![v4])),
    }
}

/// Answers before any work is done: the extension gives up after half a second.
fn serve(stream: TcpStream, inbox: &Inbox, relay: &Relay) {
    let mut connection = Connection::new(stream);
    let body = match connection.read() {
        Ok(Request::Poll) => return relay.answer(connection),
        Ok(Request::Offer) => return relay.queue(connection),
        Ok(Request::Problem(body)) => Ok(body),
        Err(refusal) => Err(refusal),
    };
    let message = body.and_then(|body| {
        let parsed = serde_json::from_slice(&body);
        parsed.map_err(|error| Refusal::malformed(format!("it is not a problem: {error}")))
    });
    let tell = |arrival| {
        let inbox = inbox.lock().unwrap_or_else(PoisonError::into_inner);
        let sent = inbox.as_ref().and_then(|sender| sender.send(arrival).ok());
        sent.map(|()| inbox).ok_or_else(Refusal::closing)
    };
    match message.and_then(|message| tell(Arrival::Problem(message))) {
        // While the inbox is held the server cannot close, so every problem taken is answered.
        Ok(_inbox) => connection.accept(),
        Err(refusal) => {
            if !connection.is_silent() {
                let reason = one_line(&refusal.reason).chars().take(200).collect();
                drop(tell(Arrival::Refused(reason)));
            }
            connection.refuse(&refusal);
        }
    }
}
