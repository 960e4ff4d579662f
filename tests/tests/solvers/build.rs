//! Builds the engine with Cargo, and submissions with bare rustc.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;

use tempfile::TempDir;
use tests::{Run, workspace_root};

/// The engine's executables, by name.
#[derive(Default)]
pub struct Engine {
    pub binaries: BTreeMap<String, PathBuf>,
    pub examples: BTreeMap<String, PathBuf>,
}

pub fn engine() -> &'static Engine {
    static ENGINE: OnceLock<Engine> = OnceLock::new();
    ENGINE.get_or_init(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--package=engine", "--bins", "--examples"]);
        cargo.arg("--message-format=json-render-diagnostics");
        let built = Run::of(cargo.current_dir(workspace_root())).exits(0);
        let mut engine = Engine::default();
        for line in built.stdout.lines() {
            let message: serde_json::Value = serde_json::from_str(line).unwrap();
            let (target, executable) = (&message["target"], message["executable"].as_str());
            if let (Some(name), Some(path)) = (target["name"].as_str(), executable) {
                let group = match target["kind"][0] == "example" {
                    true => &mut engine.examples,
                    false => &mut engine.binaries,
                };
                group.insert(name.to_owned(), path.into());
            }
        }
        engine
    })
}

/// `submissions/NAME/main.rs`, compiled.
pub struct Submission {
    executable: PathBuf,
    _folder: TempDir,
}

impl Submission {
    pub fn source(name: &str) -> PathBuf {
        let source = workspace_root().join(format!("submissions/{name}/main.rs"));
        assert!(source.exists(), "{name} has no submission: run `make`");
        source
    }

    pub fn build(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        // Windows needs the extension, and other systems do not mind it.
        let executable = folder.path().join("main.exe");
        let line = env::var("SUBMISSION_RUSTC").unwrap_or("rustc".to_owned());
        let words = shlex::split(&line).expect("quotes are closed");
        let mut rustc = Command::new(&words[0]);
        rustc.args(&words[1..]).args(["-O", "--edition=2021"]);
        Run::of(rustc.arg(Self::source(name)).arg("-o").arg(&executable)).exits(0);
        Self {
            executable,
            _folder: folder,
        }
    }

    pub fn command(&self) -> Command {
        let Some(runner) = env::var_os("SUBMISSION_RUNNER") else {
            return Command::new(&self.executable);
        };
        let mut command = Command::new(runner);
        command.arg(&self.executable);
        command
    }
}
