//! `submit-through = "cph-submit"`, against a stand-in for that browser extension.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};
use tests::{Background, Project};

use crate::companion::{Listener, problem};
use crate::contest::{add_stand_ins, solo_at_a_desk};
use crate::hello;

pub const PORT_VARIABLE: &str = "SOLO_CPH_SUBMIT_PORT";
const HEADERS: &str = "Host: localhost\r\ncph-submit: true";

pub fn free_port() -> u16 {
    let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    socket.local_addr().unwrap().port()
}

/// The whole answer, or `None` if nothing serves the port.
fn request(port: u16, method: &str, headers: &str) -> Option<String> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok()?;
    write!(stream, "{method} /getSubmit HTTP/1.1\r\n{headers}\r\n\r\n").ok()?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer).ok()?;
    Some(answer)
}

/// Asks once, as the extension does.
fn poll(port: u16) -> Option<Value> {
    let answer = request(port, "GET", HEADERS)?;
    serde_json::from_str(answer.split_once("\r\n\r\n")?.1).ok()
}

/// Asks until there is a file.
pub fn take(port: u16) -> Value {
    for _ in 0..1000 {
        match poll(port) {
            Some(answer) if answer["empty"] == false => return answer,
            _ => thread::sleep(Duration::from_millis(10)),
        }
    }
    panic!("no file was offered");
}

fn project(url: &str) -> Project {
    let project = hello("submit-through = 'cph-submit'");
    add_stand_ins(&project);
    project.write("tests/fixtures/app/1.in", "");
    project.write("tests/fixtures/app/1.out", "hello\n");
    project.write("tests/fixtures/app/problem.toml", format!("url = '{url}'"));
    project
}

fn submit(project: &Project, port: u16, flags: &str) -> Background {
    let mut command = solo_at_a_desk(project, "".as_ref(), &format!("submit {flags}"));
    command.env(PORT_VARIABLE, port.to_string());
    Background::start(command)
}

#[test]
fn the_file_goes_to_the_extension_and_to_no_page() {
    let project = project("https://codeforces.com/contest/4/problem/a?locale=ru");
    let port = free_port();
    let mut process = submit(&project, port, "--edition 2024");
    process.wait_for("Offering");
    while request(port, "GET", "").is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    for (method, headers) in [
        ("GET", "Host: localhost"),
        (
            "GET",
            "Host: localhost\r\ncph-submit: true\r\nOrigin: https://example.org",
        ),
        ("GET", "Host: example.org\r\ncph-submit: true"),
        (
            "OPTIONS",
            "Host: localhost\r\nAccess-Control-Request-Headers: cph-submit",
        ),
    ] {
        let answer = request(port, method, headers).unwrap();
        assert!(answer.starts_with("HTTP/1.1 4"), "{answer}");
        assert!(answer.ends_with("\r\n\r\n") && !answer.contains("Access-Control"));
    }
    let expected = json!({
        "empty": false,
        "problemName": "4A",
        "url": "https://codeforces.com/contest/4/problem/A",
        "sourceCode": project.read("submissions/app/main.rs"),
        "languageId": 98,
    });
    assert_eq!(take(port), expected);
    process.wait_for("cph-submit");
    process.exits(0);
    assert!(!project.exists("clipboard") && !project.exists("opened"));
}

#[test]
fn listen_passes_a_file_on_once_and_only_while_submit_waits() {
    let project = project("https://cses.fi/problemset/task/1068");
    let listener = Listener::start(&project, "--once");
    let (port, nothing) = (listener.port, Some(json!({"empty": true})));
    assert_eq!(poll(port), nothing);

    let mut process = submit(&project, port, "");
    process.wait_for("Offering");
    let taken = take(port);
    assert_eq!(
        (&taken["problemName"], &taken["languageId"]),
        (&json!("1068"), &json!(75))
    );
    assert_eq!(poll(port), nothing);
    process.exits(0);

    let mut process = submit(&project, port, "");
    process.wait_for("did not ask for the file");
    process.exits(0);
    assert_eq!(poll(port), nothing);
    assert_eq!(
        project.read("clipboard"),
        project.read("submissions/app/main.rs")
    );

    listener.post(&problem("Later", "B", 1));
    listener.process.exits(0);
    assert!(project.exists("src/bin/later.rs"));
}

#[test]
fn the_clipboard_serves_for_a_held_port_or_another_judge() {
    let project = project("https://codeforces.com/contest/4/problem/A");
    let editor = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = editor.local_addr().unwrap().port();
    let mut process = submit(&project, port, "");
    process.wait_for("Offering");
    let (mut stream, mut received) = (editor.accept().unwrap().0, Vec::new());
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\n{{\"empty\":true}}"
    )
    .unwrap();
    // The connection may end in a reset.
    let _ = stream.read_to_end(&mut received);
    assert!(!String::from_utf8_lossy(&received).contains("hello"));
    process.wait_for(&format!("holds port {port}"));
    process.wait_for("Copied");
    process.exits(0);

    let url = "url = 'https://atcoder.jp/contests/abc1/tasks/abc1_a'";
    project.write("tests/fixtures/app/problem.toml", url);
    let mut process = submit(&project, port, "");
    process.wait_for("cph-submit knows only");
    process.wait_for("Copied");
    process.exits(0);
}
