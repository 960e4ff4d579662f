//! Finding the real `cargo-solo`, and asserting on what a process did.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

/// The root of this repository.
pub fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The binary under test: the one that `CARGO_SOLO` names, or else a fresh debug build.
pub fn cargo_solo() -> &'static Path {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    BINARY.get_or_init(|| match std::env::var_os("CARGO_SOLO") {
        Some(path) => workspace_root().join(path),
        None => build(),
    })
}

fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--package=cargo-solo",
        "--message-format=json-render-diagnostics",
    ]);
    // Build scripts that watch these would see a change from a plain `cargo build`, and rerun.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    let built = Run::of(cargo.current_dir(workspace_root())).exits(0);
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        Some(PathBuf::from(message["executable"].as_str()?))
    };
    built
        .stdout
        .lines()
        .rev()
        .find_map(executable)
        .expect("cargo names the executable")
}

/// Builds `source` alone in an empty folder, as a judge does, and runs it on `input`.
#[track_caller]
pub fn compile_and_run(source: &str, edition: &str, input: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("main.rs"), source).unwrap();
    fs::write(path("input"), input).unwrap();
    let mut rustc = Command::new("rustc");
    // A program can observe this much of `-O`, and it builds several times as fast.
    rustc.args(["main.rs", "-Cdebug-assertions=off", "--edition", edition]);
    rustc.args(["-Ccodegen-units=1", "-Cstrip=symbols"]);
    Run::of(rustc.current_dir(&folder)).exits(0);
    let input = fs::File::open(path("input")).unwrap();
    Run::of(Command::new(path("main")).current_dir(&folder).stdin(input))
}

/// A finished process. The assertions chain, and show both streams when they fail.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output();
        output
            .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"))
            .into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        self.check(self.code == Some(code), &format!("exit code {code}"));
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        self.check(
            self.stdout.contains(text),
            &format!("{text:?} on standard output"),
        );
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        self.check(
            self.stderr.contains(text),
            &format!("{text:?} on standard error"),
        );
        self
    }

    /// Asserts that neither stream holds `text`.
    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        self.check(!found, &format!("no {text:?}"));
        self
    }

    #[track_caller]
    fn check(&self, holds: bool, expectation: &str) {
        let Self {
            code,
            stdout,
            stderr,
        } = self;
        assert!(
            holds,
            "expected {expectation}\n--- exit: {code:?}\n--- stdout\n{stdout}\n--- stderr\n{stderr}"
        );
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}
