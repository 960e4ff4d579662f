//! As much of HTTP as the extensions need: one request a connection, bounded in size and time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::ops::Range;
use std::time::{Duration, Instant};

const MOST_HEAD_BYTES: usize = 16 << 10;
const MOST_HEADERS: usize = 64;
const MOST_BODY_BYTES: usize = 16 << 20;
/// For the whole request, however slowly it trickles in.
const TIME_ALLOWED: Duration = Duration::from_secs(10);

const POLL_PATH: &str = "/getSubmit";
pub const OFFER_PATH: &str = "/offerSubmit";

/// A request that no web page could have sent.
pub enum Request {
    /// The body of Competitive Companion's `POST`.
    Problem(Vec<u8>),
    /// cph-submit asks whether there is a file to send.
    Poll,
    /// Our own `submit` has a file for it.
    Offer,
}

/// Why a request was turned down.
#[derive(Debug)]
pub struct Refusal {
    status: &'static str,
    pub reason: String,
}

impl Refusal {
    fn new(status: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            reason: reason.into(),
        }
    }

    pub fn closing() -> Self {
        Self::new("503 Service Unavailable", "`listen` is stopping")
    }

    pub fn malformed(reason: impl Into<String>) -> Self {
        Self::new("400 Bad Request", reason)
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self {
            stream,
            deadline: Instant::now() + TIME_ALLOWED,
            received: Vec::new(),
        }
    }

    /// Whether nothing was sent, as when a browser opens a connection in advance.
    pub fn is_silent(&self) -> bool {
        self.received.is_empty()
    }

    pub fn read(&mut self) -> Result<Request, Refusal> {
        let head = loop {
            self.receive()?;
            match Head::parse(&self.received[..self.received.len().min(MOST_HEAD_BYTES)])? {
                Some(head) => break head,
                None if self.received.len() < MOST_HEAD_BYTES => {}
                None => {
                    return Err(Refusal::new(
                        "431 Request Header Fields Too Large",
                        "its headers are too long",
                    ));
                }
            }
        };
        let (body, awaits_go_ahead) = match head {
            Head::Whole(request) => return Ok(request),
            Head::Post {
                body,
                awaits_go_ahead,
            } => (body, awaits_go_ahead),
        };
        if awaits_go_ahead {
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        while self.received.len() < body.end {
            self.receive()?;
        }
        Ok(Request::Problem(self.received[body].to_vec()))
    }

    pub fn into_stream(self) -> TcpStream {
        self.stream
    }

    pub fn send_json(mut self, json: &[u8]) -> io::Result<()> {
        let head = format!(
            "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nCache-Control: no-store\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n",
            json.len()
        );
        self.stream.set_write_timeout(Some(TIME_ALLOWED))?;
        self.stream.write_all(&[head.as_bytes(), json].concat())
    }

    pub fn accept(mut self) {
        self.answer("200 OK");
    }

    pub fn refuse(mut self, refusal: &Refusal) {
        self.answer(refusal.status);
        // Closing with bytes unread would reset the connection and lose the answer.
        while self.receive().is_ok() {
            self.received.clear();
        }
    }

    /// A client that has left needs no answer, so failures are passed over.
    fn answer(&mut self, status: &str) {
        let response =
            format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        let _ = self.stream.write_all(response.as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }

    fn receive(&mut self) -> Result<(), Refusal> {
        let mut chunk = [0; 16 << 10];
        // No time left is refused as a timeout, which ends the request just the same.
        let left = self.deadline.saturating_duration_since(Instant::now());
        let read = self
            .stream
            .set_read_timeout(Some(left))
            .and_then(|()| self.stream.read(&mut chunk));
        match read {
            Ok(0) => return Err(Refusal::malformed("it ends early")),
            Ok(count) => self.received.extend(&chunk[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(_) => {
                return Err(Refusal::new(
                    "408 Request Timeout",
                    "it did not arrive in time",
                ));
            }
        }
        Ok(())
    }
}

/// The request line and headers of an acceptable request.
enum Head {
    Whole(Request),
    Post {
        body: Range<usize>,
        awaits_go_ahead: bool,
    },
}

impl Head {
    /// `None` until `bytes` hold the whole head.
    fn parse(bytes: &[u8]) -> Result<Option<Self>, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        let length = match request.parse(bytes) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) => return Ok(None),
            Err(error) => return Err(Refusal::malformed(format!("it is not HTTP: {error}"))),
        };
        let values = |name: &str| -> Vec<String> {
            let named = request
                .headers
                .iter()
                .filter(|header| header.name.eq_ignore_ascii_case(name));
            named
                .map(|header| String::from_utf8_lossy(header.value).trim().to_lowercase())
                .collect()
        };

        let forbidden = |reason| Err(Refusal::new("403 Forbidden", reason));
        if let Some(origin) = values("origin").iter().find(|origin| !is_extension(origin)) {
            return forbidden(format!("it comes from a web page ({origin})"));
        }
        // A page can point its own domain at this machine, but cannot hide that domain.
        match &values("host")[..] {
            [host] if is_loopback(host) => {}
            hosts => {
                return forbidden(format!(
                    "its host is not this machine ({})",
                    hosts.join(", ")
                ));
            }
        }
        // A page may add such a header only if a first request allows it, and none is allowed.
        let is_get = |path, header| {
            (request.method, request.path) == (Some("GET"), Some(path))
                && values(header) == ["true"]
        };
        if is_get(POLL_PATH, "cph-submit") {
            return Ok(Some(Self::Whole(Request::Poll)));
        }
        if is_get(OFFER_PATH, "cargo-solo") {
            return Ok(Some(Self::Whole(Request::Offer)));
        }
        if request.method != Some("POST") {
            return Err(Refusal::new("405 Method Not Allowed", "it is not a POST"));
        }
        let body_length: usize = match (
            &values("content-length")[..],
            values("transfer-encoding").is_empty(),
        ) {
            ([length], true) => length
                .parse()
                .map_err(|_| Refusal::malformed("its length is not a number"))?,
            _ => {
                return Err(Refusal::new(
                    "411 Length Required",
                    "it does not state its length",
                ));
            }
        };
        if body_length > MOST_BODY_BYTES {
            let reason = format!("it is larger than {} MiB", MOST_BODY_BYTES >> 20);
            return Err(Refusal::new("413 Content Too Large", reason));
        }
        Ok(Some(Self::Post {
            body: length..length + body_length,
            awaits_go_ahead: values("expect") == ["100-continue"],
        }))
    }
}

/// Such as `chrome-extension://ID` or `moz-extension://ID`. A sandboxed page sends `null`.
fn is_extension(origin: &str) -> bool {
    origin
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
}

fn is_loopback(host: &str) -> bool {
    let without_port = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = without_port.map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"].contains(&name)
}
