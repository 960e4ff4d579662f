//! What only happens at a terminal, which `script` supplies, or beside an editor.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use tests::{Background, Project, cargo_solo};

use crate::hello;

const END_OF_FILE: &str = "\x04";
const CTRL_C: &str = "\x03";

struct Terminal {
    child: Child,
    screen: BufReader<ChildStdout>,
}

impl Terminal {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut script = project.program("script", "--quiet --return /dev/null --command");
        script.arg(format!("exec '{}' {arguments}", cargo_solo().display()));
        script.env("TERM", "xterm").stdin(Stdio::piped());
        let mut child = script.stdout(Stdio::piped()).spawn().unwrap();
        let screen = BufReader::new(child.stdout.take().unwrap());
        Self { child, screen }
    }

    /// All that is shown up to the end of the next line with `text`.
    fn wait_for(&mut self, text: &str) -> String {
        let mut shown = String::new();
        while !shown.contains(text) {
            assert_ne!(self.screen.read_line(&mut shown).unwrap(), 0, "{shown}");
        }
        shown
    }

    fn press(&mut self, keys: &str) {
        write!(self.child.stdin.as_ref().unwrap(), "{keys}").unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn case_takes_a_typed_answer_after_a_typed_input() {
    let project = hello("");
    for (input, answer, last) in [
        ("1\n", "2\n", "the answer to"),
        ("3\n", "", "it has no answer"),
    ] {
        let mut terminal = Terminal::start(&project, "case");
        terminal.wait_for("the input;");
        terminal.press(&format!("{input}{END_OF_FILE}"));
        terminal.wait_for("the answer,");
        terminal.press(&format!("{answer}{END_OF_FILE}"));
        terminal.wait_for(last);
    }
    let read = |name| project.read(&format!("tests/fixtures/app/{name}"));
    assert_eq!(
        ["case-1.in", "case-1.out", "case-2.in"].map(read),
        ["1\n", "2\n", "3\n"]
    );
    assert!(!project.exists("tests/fixtures/app/case-2.out"));
}

#[test]
fn watch_clears_the_last_report() {
    const CLEAR: &str = "\x1b[2J";
    let project = hello("");
    // A file that is saved just as the first round starts gets a second one.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let mut terminal = Terminal::start(&project, "bundle --no-verify --watch");
    assert!(!terminal.wait_for("Watching").contains(CLEAR));
    project.append("src/main.rs", "\n");
    assert!(terminal.wait_for("Changed").contains(CLEAR));
    terminal.press(CTRL_C);
}

#[test]
fn a_wait_for_cargos_lock_is_explained() {
    let project = hello("");
    project.write("target/debug/.cargo-lock", "");
    let lock = File::open(project.path("target/debug/.cargo-lock")).unwrap();
    lock.lock().unwrap();
    let mut process = Background::start(project.command("run --debug"));
    process.wait_for("such as your editor's, unlocks the");
    drop(lock);
    process.exits(0);
}
