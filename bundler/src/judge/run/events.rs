//! What a process that watches over programs waits for.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use anyhow::{Result, bail};

use super::task::Request;

/// How often a running process is checked against its limits. Its exit is seen at once.
const TICK: Duration = Duration::from_millis(10);

pub enum Event {
    Request(Box<Request>),
    /// The process with this id has ended.
    Exited(u32),
    ClientGone,
}

/// Everything that it waits for.
pub struct Events {
    pub sender: Sender<Event>,
    pub receiver: Receiver<Event>,
}

impl Events {
    pub fn new() -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver }
    }

    /// Waits for at most a tick, and returns the id of a process that has ended.
    pub fn next_exit(&self) -> Result<Option<u32>> {
        match self.receiver.recv_timeout(TICK) {
            Ok(Event::Exited(id)) => Ok(Some(id)),
            Ok(Event::ClientGone | Event::Request(_)) => {
                let _ = self.sender.send(Event::ClientGone);
                bail!("interrupted")
            }
            Err(_) => Ok(None),
        }
    }
}
