//! A command that keeps running, such as `listen` or `--watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(180);

/// A process whose standard error is read line by line. It is killed when dropped.
#[derive(Debug)]
pub struct Background {
    child: Child,
    lines: Receiver<String>,
    seen: String,
}

impl Background {
    pub fn start(mut command: Command) -> Self {
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stderr
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self {
            child,
            lines,
            seen: String::new(),
        }
    }

    /// Reads on to the next line that holds `text`, and returns it.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        loop {
            match self.next_line() {
                Some(line) if line.contains(text) => return line,
                Some(_) => {}
                None => panic!("it ended without saying {text:?}:\n{}", self.seen),
            }
        }
    }

    /// Signals a process that leads a group of its own, as a terminal does: `INT` is Ctrl-C.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let group = format!("kill -s {name} -- -{}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &group])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits for the process to end by itself, and asserts its exit code.
    #[track_caller]
    pub fn exits(self, code: i32) {
        self.ends_with(Some(code));
    }

    /// Like [`Self::exits`]; `None` stands for a signal.
    #[track_caller]
    pub fn ends_with(mut self, code: Option<i32>) {
        while self.next_line().is_some() {}
        assert_eq!(self.child.wait().unwrap().code(), code, "{}", self.seen);
    }

    #[track_caller]
    fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                self.seen += &format!("{line}\n");
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("it fell silent after:\n{}", self.seen),
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // Both fail only if the process has been waited for already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
