//! `cargo solo listen`, on a free loopback port that it chooses itself.

use std::net::{Ipv6Addr, TcpListener};

use serde_json::json;
use tests::Project;

use crate::companion::{Listener, post, problem};
use crate::hello;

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

#[test]
fn a_correction_is_shown_with_the_way_to_take_it() {
    let project = hello("");
    let mut listener = Listener::start(&project, "");
    let mut message = problem("A. Sum", "A", 1);
    listener.post(&message);
    listener.process.wait_for("Created");

    message["timeLimit"] = 3000.into();
    message["tests"] =
        json!([{"input": "8\n", "output": "NO\n"}, {"input": "3\n", "output": "NO\n"}]);
    listener.post(&message);
    for text in [
        "keeps its time-limit, 20.5s, but the page says 3s",
        "write `time-limit = \"3s\"` in tests/fixtures/a_sum/problem.toml",
        "sample-1.out differs from the page's sample",
        "-YES",
        "+NO",
        "delete that file and send the problem again",
        "sample-2.in differs",
        "+3",
        "The page's is now tests/fixtures/a_sum/sample-3.in",
    ] {
        listener.process.wait_for(text);
    }
    let answer = "tests/fixtures/a_sum/sample-1.out";
    assert_eq!(project.read(answer), "YES\n");
    assert_eq!(project.read("tests/fixtures/a_sum/sample-2.in"), "2\n");

    std::fs::remove_file(project.path(answer)).unwrap();
    listener.post(&message);
    listener.process.wait_for("1 new sample");
    assert_eq!(project.read(answer), "NO\n");
}

#[test]
fn one_problem_by_two_urls_is_one_even_with_broken_settings() {
    let project = hello("");
    let mut listener = Listener::start(&project, "");
    let mut message = problem("A. Sum", "A", 1);
    message["url"] = "https://codeforc.es/contest/1/problem/A".into();
    listener.post(&message);
    listener.process.wait_for("Created");
    let settings = "tests/fixtures/a_sum/problem.toml";
    assert!(project.read(settings).contains("judge = \"codeforces\""));

    message["url"] = "https://codeforces.com/problemset/problem/1/A?locale=ru".into();
    listener.post(&message);
    listener.process.wait_for("Kept src/bin/a_sum.rs");
    project.append(settings, "tolerance = \n");
    let broken = project.read(settings);
    listener.post(&message);
    listener.process.wait_for("Kept src/bin/a_sum.rs");
    listener
        .process
        .wait_for("problem.toml: TOML parse error at line 7");
    assert_eq!(project.read(settings), broken);
    assert!(!project.exists("src/bin/a_sum_2.rs"));
}

#[test]
fn files_dialogues_and_unknown_hosts_are_told_of() {
    let project = hello("");
    let mut listener = Listener::start(&project, "--once");
    let mut messages = ["Milk", "Escape", "Cup", "Guess"].map(|title| problem(title, title, 4));
    messages[0]["url"] = "https://usaco.example/milk".into();
    messages[0]["input"] = json!({"type": "file", "fileName": "milk.in"});
    messages[0]["output"] = json!({"type": "file", "fileName": "milk.out"});
    messages[1]["output"] = json!({"type": "file", "fileName": "../../Cargo.toml"});
    messages[2]["input"] = json!({"type": "regex", "pattern": "cup_.*input[.]txt"});
    messages[2]["output"] = json!({"type": "file", "fileName": "cup_output.txt"});
    messages[3]["interactive"] = true.into();
    messages.iter().for_each(|message| listener.post(message));
    for text in [
        "must read the file milk.in and write the file milk.out; with the library that `init` writes, start `main` with `engine::use_files(\"milk.in\", \"milk.out\");`",
        "the host `usaco.example` picks no judge",
        "is not a bare file name",
        "run cup --input FILE --output FILE",
        "it is interactive",
    ] {
        listener.process.wait_for(text);
    }
    listener.process.exits(0);
    let settings = |name| project.read(&format!("tests/fixtures/{name}/problem.toml"));
    assert!(settings("milk").contains("input-file = \"milk.in\"\noutput-file = \"milk.out\""));
    assert!(!settings("escape").contains("-file") && !settings("cup").contains("-file"));
    assert!(!project.exists("tests/fixtures/guess/sample-1.in"));
}

#[cfg(unix)]
#[test]
fn every_acknowledged_problem_is_written_despite_ctrl_c_or_a_closed_terminal() {
    ["INT", "HUP"].into_iter().for_each(ends_with_all_written);
}

#[cfg(unix)]
#[test]
fn under_nohup_a_closed_terminal_changes_nothing() {
    use std::os::unix::process::CommandExt;

    let project = hello("");
    let solo = tests::cargo_solo().display();
    let mut command = project.program("nohup", &format!("'{solo}' listen --port 0 --once"));
    command.process_group(0);
    let mut listener = Listener::of(command);
    listener.process.signal("HUP");
    for name in ["first", "second"] {
        listener.post(&problem(name, name, 2));
        listener.process.wait_for(name);
    }
    listener.process.exits(0);
}

#[cfg(unix)]
fn ends_with_all_written(signal: &str) {
    use std::os::unix::process::CommandExt;

    // Cargo is held back until the signal has come, so that all problems are still waiting then.
    let project = hello("");
    let cargo = env!("CARGO");
    project.write_script(
        "cargo",
        &format!("while [ -e hold ]; do sleep 0.05; done\nexec '{cargo}' \"$@\""),
    );
    let mut command = project.command("listen --port 0");
    command.env("CARGO", project.path("cargo")).process_group(0);
    let listener = Listener::of(command);
    project.write("hold", "");
    let names: Vec<_> = (0..6).map(|number| format!("p{number}")).collect();
    names
        .iter()
        .for_each(|name| listener.post(&problem(name, name, 1)));
    listener.process.signal(signal);
    std::fs::remove_file(project.path("hold")).unwrap();
    listener.process.ends_with(None);
    for name in names {
        assert!(project.exists(&format!("src/bin/{name}.rs")), "{name}");
    }
}
