//! Passing a submission to the cph-submit browser extension, which polls one fixed port.
//!
//! Whichever of our processes serves that port is the relay, and `submit` waits on a connection
//! to it. The relay keeps no file: it asks for one when a poll comes. So a file goes out once,
//! only while its `submit` runs, and never to another program that holds the port.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpStream};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::http::{Connection, OFFER_PATH};

/// What the relay tells a waiting `submit`, in this order. Each is one answer of HTTP's.
const WAITING: &[u8] = b"HTTP/1.1 102 Waiting for cph-submit\r\n\r\n";
const ASKED: &[u8] = b"HTTP/1.1 100 Continue\r\n\r\n";
const PASSED_ON: &[u8] = b"HTTP/1.1 204 No Content\r\n\r\n";

const NOTHING: &[u8] = br#"{"empty":true}"#;
/// How long either side may take over its turn.
const TURN: Duration = Duration::from_secs(2);
const MOST_WAITING: usize = 16;
const MOST_BYTES: u64 = 16 << 20;

/// The connections of those who offer a file, the first to come first.
#[derive(Default)]
pub struct Relay(Mutex<VecDeque<TcpStream>>);

impl Relay {
    pub fn queue(&self, offer: Connection) {
        let (mut stream, mut waiting) = (offer.into_stream(), self.waiting());
        if stream.write_all(WAITING).is_ok() {
            if waiting.len() == MOST_WAITING {
                waiting.pop_front();
            }
            waiting.push_back(stream);
        }
    }

    pub fn answer(&self, poll: Connection) {
        let next = || self.waiting().pop_front();
        let mut offers = std::iter::from_fn(next);
        match offers.find_map(|mut stream| Some((ask(&mut stream).ok()?, stream))) {
            Some((json, mut stream)) => {
                if poll.send_json(&json).is_ok() {
                    // One who has left by now needs no receipt.
                    let _ = stream.write_all(PASSED_ON);
                }
            }
            None => _ = poll.send_json(NOTHING),
        }
    }

    fn waiting(&self) -> MutexGuard<'_, VecDeque<TcpStream>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Fails unless the `submit` behind `stream` is still there, and gives its whole message.
fn ask(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    stream.set_read_timeout(Some(TURN))?;
    stream.write_all(ASKED)?;
    let mut json = Vec::new();
    stream.take(MOST_BYTES).read_to_end(&mut json)?;
    serde_json::from_slice::<serde::de::IgnoredAny>(&json)?;
    Ok(json)
}

/// Why an offer came to nothing.
#[derive(Debug, PartialEq, Eq)]
pub enum Miss {
    /// What serves the port is none of ours.
    PortHeld,
    NoPoll,
    /// The connection broke after the extension had asked, so it may have the file.
    Unconfirmed,
}

/// Has the relay on `port` give `json` to the first poll that comes within `patience`.
pub fn offer(port: u16, json: &[u8], patience: Duration) -> Result<(), Miss> {
    let join = || {
        let mut stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), TURN)?;
        let request =
            format!("GET {OFFER_PATH} HTTP/1.1\r\nHost: localhost\r\ncargo-solo: true\r\n\r\n");
        stream.write_all(request.as_bytes())?;
        expect(&mut stream, WAITING, TURN).map(|()| stream)
    };
    let mut stream = join().map_err(|_| Miss::PortHeld)?;
    expect(&mut stream, ASKED, patience).map_err(|_| Miss::NoPoll)?;
    (stream.set_write_timeout(Some(TURN)))
        .and_then(|()| stream.write_all(json))
        .and_then(|()| stream.shutdown(Shutdown::Write))
        .and_then(|()| expect(&mut stream, PASSED_ON, 2 * TURN))
        .map_err(|_| Miss::Unconfirmed)
}

fn expect(stream: &mut TcpStream, answer: &[u8], patience: Duration) -> io::Result<()> {
    let mut said = vec![0; answer.len()];
    stream.set_read_timeout(Some(patience))?;
    stream.read_exact(&mut said)?;
    (said == answer)
        .then_some(())
        .ok_or(io::ErrorKind::InvalidData.into())
}
