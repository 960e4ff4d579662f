//! A stand-in for the browser extension, which posts to `listen` on a free loopback port.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, TcpStream};
use std::process::Command;

use serde_json::{Value, json};
use tests::{Background, Project};

pub struct Listener {
    pub process: Background,
    pub address: IpAddr,
    pub port: u16,
}

impl Listener {
    pub fn start(project: &Project, flags: &str) -> Self {
        Self::of(project.command(&format!("listen --port 0 {flags}")))
    }

    pub fn of(command: Command) -> Self {
        let mut process = Background::start(command);
        let line = process.wait_for("Listening");
        let port = line
            .split([':', ' '])
            .find_map(|word| word.parse().ok())
            .unwrap();
        Self {
            process,
            address: Ipv4Addr::LOCALHOST.into(),
            port,
        }
    }

    pub fn connect(&self) -> TcpStream {
        TcpStream::connect((self.address, self.port)).unwrap()
    }

    /// Sends the bytes of a request, and returns the answer's status code.
    pub fn send(&self, request: &str) -> String {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer.split(' ').nth(1).unwrap().to_owned()
    }

    /// Posts as the extension does.
    pub fn post(&self, problem: &Value) {
        let headers = format!(
            "Host: localhost:{}\r\nOrigin: chrome-extension://abc",
            self.port
        );
        assert_eq!(self.send(&post(&headers, &problem.to_string())), "200");
    }
}

pub fn post(headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "POST / HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

pub fn problem(title: &str, letter: &str, batch_size: usize) -> Value {
    json!({
        "name": title,
        "group": "Codeforces - Round 1",
        "url": format!("https://codeforces.com/contest/1/problem/{letter}"),
        "interactive": false,
        "memoryLimit": 256,
        "timeLimit": 20500,
        "tests": [{"input": "8\n", "output": "YES\n"}, {"input": "2\n", "output": "NO\n"}],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}},
        "batch": {"id": "6ec0bd7f-11c0-43da-975e-2a8ad9ebae0b", "size": batch_size},
    })
}
