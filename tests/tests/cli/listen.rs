//! `cargo solo listen`, on a free loopback port that it chooses itself.

use std::io::{Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};

use serde_json::{Value, json};
use tests::{Background, Project};

use crate::hello;

struct Listener {
    process: Background,
    address: IpAddr,
    port: u16,
}

impl Listener {
    fn start(project: &Project, flags: &str) -> Self {
        let mut process = Background::start(project.command(&format!("listen --port 0 {flags}")));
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

    fn connect(&self) -> TcpStream {
        TcpStream::connect((self.address, self.port)).unwrap()
    }

    /// Sends the bytes of a request, and returns the answer's status code.
    fn send(&self, request: &str) -> String {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer.split(' ').nth(1).unwrap().to_owned()
    }

    /// Posts as the extension does.
    fn post(&self, problem: &Value) {
        let headers = format!(
            "Host: localhost:{}\r\nOrigin: chrome-extension://abc",
            self.port
        );
        assert_eq!(self.send(&post(&headers, &problem.to_string())), "200");
    }
}

fn post(headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "POST / HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

fn problem(title: &str, letter: &str, batch_size: usize) -> Value {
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

#[test]
fn a_contest_is_received_solved_tested_and_bundled() {
    let project = Project::new(
        "//- /src/lib.rs\npub fn splits(weight: u32) -> bool { weight > 2 && weight % 2 == 0 }",
    );
    let listener = Listener::start(&project, "--once");
    let mut interactive = problem("C. 猜数字", "C", 3);
    interactive["interactive"] = true.into();
    for message in [
        problem("A. Watermelon", "A", 3),
        problem("B. Арбуз", "B", 3),
        interactive,
    ] {
        listener.post(&message);
    }
    listener.process.exits(0);

    let settings = project.read("tests/fixtures/b_arbuz/problem.toml");
    for line in [
        "judge = \"codeforces\"",
        "time-limit = \"20.5s\"",
        "memory-limit = \"256MiB\"",
    ] {
        assert!(settings.contains(line), "{settings}");
    }
    assert!(
        project
            .read("tests/fixtures/c_cai_shu_zi/problem.toml")
            .contains("interactive = true")
    );
    assert_eq!(
        project.read("tests/fixtures/a_watermelon/sample-2.out"),
        "NO\n"
    );

    project.write("src/bin/b_arbuz.rs", "fn main( {");
    project.write(
        "src/bin/a_watermelon.rs",
        r#"fn main() {
            let weight = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
            println!("{}", if app::splits(weight) { "YES" } else { "NO" });
        }"#,
    );
    project
        .solo("test a_watermelon")
        .exits(0)
        .prints("sample-2");
    project
        .solo("bundle a_watermelon")
        .exits(0)
        .says("codeforces limit");
    assert!(
        project
            .read("submissions/a_watermelon/main.rs")
            .contains("fn splits")
    );
}

#[test]
fn sending_again_keeps_the_users_work_and_namesakes_stay_apart() {
    let project = hello("");
    let mut listener = Listener::start(&project, "");
    let mut message = problem("Sum", "A", 1);
    listener.post(&message);
    listener.process.wait_for("Created");

    let edits = [
        ("src/bin/sum.rs", "solved".to_owned()),
        ("tests/fixtures/sum/sample-1.out", "corrected".to_owned()),
        (
            "tests/fixtures/sum/problem.toml",
            project
                .read("tests/fixtures/sum/problem.toml")
                .replace("20.5s", "9s"),
        ),
    ];
    edits
        .iter()
        .for_each(|(path, text)| project.write(path, text));
    message["tests"][1]["input"] = "4\n".into();
    listener.post(&message);
    listener.process.wait_for("1 new sample in");
    edits
        .iter()
        .for_each(|(path, text)| assert_eq!(project.read(path), *text));
    assert_eq!(project.read("tests/fixtures/sum/sample-3.in"), "4\n");

    for (title, letter, source) in [
        ("Sum", "B", "sum_2.rs"),
        ("SUM!", "A", "sum_3.rs"),
        ("Build", "C", "build_2.rs"),
    ] {
        listener.post(&problem(title, letter, 1));
        listener.process.wait_for(source);
    }
}

#[test]
fn text_from_a_page_stays_text() {
    let project = hello("");
    let listener = Listener::start(&project, "--once");
    let mut message = problem(
        "../x\"\nchecker = 'y'\r\u{202E}*/ compile_error!();\u{1b}[2J",
        "A",
        1,
    );
    message["url"] = "https://example.org/'''\"\ncompile_error!();\nchecker = 'y'".into();
    message["timeLimit"] = 0.into();
    listener.post(&message);
    listener.process.exits(0);

    let name = "x_checker_y_compile_error_2j";
    let source = project.read(&format!("src/bin/{name}.rs"));
    let heading: Vec<_> = source.lines().take(3).collect();
    assert_eq!(
        heading,
        [
            "// ../x\" checker = 'y' */ compile_error!(); [2J",
            "// https://example.org/'''\" compile_error!(); checker = 'y'",
            ""
        ]
    );
    let settings: toml::Table = project
        .read(&format!("tests/fixtures/{name}/problem.toml"))
        .parse()
        .unwrap();
    assert_eq!(
        settings.keys().collect::<Vec<_>>(),
        ["memory-limit", "title", "url"]
    );
    assert_eq!(settings["url"].as_str(), message["url"].as_str());
}

#[test]
fn bad_requests_are_refused_and_serving_goes_on() {
    let project = hello("");
    let listener = Listener::start(&project, "--once");
    let _idle = listener.connect();
    let body = problem("Refused", "A", 1).to_string();
    let local = "Host: localhost";
    let refusals = [
        (
            post("Host: localhost\r\nOrigin: https://example.org", &body),
            "403",
        ),
        (
            post("Host: localhost\r\norigin: HTTP://localhost", &body),
            "403",
        ),
        (post("Host: localhost\r\nOrigin: null", &body), "403"),
        (post("Host: localhost.example.org:80", &body), "403"),
        (post("Accept: */*", &body), "403"),
        (post(local, "{\"name\": 1}"), "400"),
        (post(local, &"[".repeat(100_000)), "400"),
        (
            post(
                &format!("{local}\r\nPadding: {}", "x".repeat(100_000)),
                &body,
            ),
            "431",
        ),
        (
            format!("POST / HTTP/1.1\r\n{local}\r\nContent-Length: 999999999\r\n\r\n"),
            "413",
        ),
        (format!("POST / HTTP/1.1\r\n{local}\r\n\r\n"), "411"),
        (format!("GET / HTTP/1.1\r\n{local}\r\n\r\n"), "405"),
        ("\0\r\n\r\n".to_owned(), "400"),
    ];
    for (request, status) in refusals {
        assert_eq!(listener.send(&request), status, "{request:.200}");
    }
    listener.post(&problem("Taken", "B", 1));
    listener.process.exits(0);
    assert!(project.exists("src/bin/taken.rs") && !project.exists("src/bin/refused.rs"));
}

#[test]
fn both_loopback_addresses_are_served_and_a_busy_port_is_reported() {
    let project = hello("");
    let mut listener = Listener::start(&project, "--once");
    project
        .solo(&format!("listen --port {}", listener.port))
        .exits(2)
        .says("cannot listen on port");
    if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok() {
        listener.address = Ipv6Addr::LOCALHOST.into();
    }
    listener.post(&problem("Six", "A", 1));
    listener.process.exits(0);
    assert!(project.exists("src/bin/six.rs"));
}
