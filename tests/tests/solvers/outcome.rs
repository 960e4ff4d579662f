//! Runs one program on one fixture.

use std::fmt;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::build::engine;

/// These two only stop a broken solver from stalling the suite.
pub const PATIENCE: Duration = Duration::from_secs(120);
const MOST_BYTES: u64 = 1 << 28;

/// One of the engine's examples, as a problem's interactor.
pub struct Interactor {
    program: &'static Path,
    is_kattis: bool,
}

impl Interactor {
    pub fn from_settings(settings: &toml::Table) -> Option<Self> {
        let text = |key| settings.get(key)?.as_str();
        Some(Self {
            program: engine().examples.get(text("interactor")?)?,
            is_kattis: text("protocol") == Some("kattis"),
        })
    }

    fn start(&self, input: &Path, scratch: &Path) -> Child {
        let mut command = Command::new(self.program);
        let answer = input.with_extension("out");
        match self.is_kattis {
            true => command.args([input, &answer, &scratch.join("")]),
            false => command.args([input, &scratch.join("tout"), &answer]),
        };
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        piped.spawn().unwrap()
    }
}

/// All that a program did.
#[derive(PartialEq)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The interactor's verdict, if there was one.
    accepted: Option<bool>,
}

impl Outcome {
    pub fn of(mut command: Command, input: &Path, interactor: Option<&Interactor>) -> Self {
        let scratch = TempDir::new().unwrap();
        let errors = scratch.path().join("stderr");
        let mut partner = interactor.map(|interactor| interactor.start(input, scratch.path()));
        match &mut partner {
            Some(partner) => command.stdin(partner.stdout.take().unwrap()),
            None => command.stdin(File::open(input).unwrap()),
        };
        command.stdout(Stdio::piped());
        let mut child = (command.stderr(File::create(&errors).unwrap()).spawn()).unwrap();
        drop(command);
        let listener = partner.as_mut().and_then(|partner| partner.stdin.take());
        let stdout = child.stdout.take().unwrap();
        let recorder = thread::spawn(|| record(stdout, listener));
        let code = wait(child);
        let accepts = |(partner, interactor): (Child, &Interactor)| {
            wait(partner) == Some(if interactor.is_kattis { 42 } else { 0 })
        };
        Self {
            code,
            accepted: partner.zip(interactor).map(accepts),
            stdout: String::from_utf8_lossy(&recorder.join().unwrap()).into_owned(),
            stderr: String::from_utf8_lossy(&fs::read(errors).unwrap()).into_owned(),
        }
    }

    pub fn succeeded(&self) -> bool {
        self.code == Some(0) && self.accepted != Some(false)
    }
}

/// Collects a program's output, and passes each line on to `listener`.
fn record(stdout: ChildStdout, mut listener: Option<ChildStdin>) -> Vec<u8> {
    let mut stdout = BufReader::new(stdout.take(MOST_BYTES));
    let mut bytes = Vec::new();
    while let length @ 1.. = stdout.read_until(b'\n', &mut bytes).unwrap() {
        // An interactor that has left shows in its verdict.
        listener.take_if(|pipe| pipe.write_all(&bytes[bytes.len() - length..]).is_err());
    }
    bytes
}

fn wait(mut child: Child) -> Option<i32> {
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if start.elapsed() > PATIENCE {
            child.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.wait().unwrap().code()
}

/// The snapshot's text. Of a long output it shows the start and the size.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const LINES: usize = 40;
        const COLUMNS: usize = 200;
        match self.code {
            Some(code) => writeln!(f, "exit: {code}")?,
            None => writeln!(f, "killed")?,
        }
        if let Some(accepted) = self.accepted {
            writeln!(f, "accepted by the interactor: {accepted}")?;
        }
        for (stream, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            let (lines, bytes) = (text.lines().count(), text.len());
            writeln!(f, "--- {stream} (lines: {lines}, bytes: {bytes})")?;
            for line in text.lines().take(LINES) {
                writeln!(f, "{line:.COLUMNS$}")?;
            }
        }
        Ok(())
    }
}
