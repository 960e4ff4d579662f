//! Builds the engine with Cargo, and submissions with bare rustc.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use tempfile::TempDir;
use tests::{Project, Run, workspace_root};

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

/// A project that depends on the engine, and on what the manifest's lines `others` name.
pub fn with_engine(others: &str) -> Project {
    let project = Project::new("");
    let engine = toml::Value::from(workspace_root().join("engine").to_str().unwrap());
    let dependencies = format!("[dependencies]\nengine.path = {engine}\n{others}\n");
    project.append("Cargo.toml", &dependencies);
    project
}

/// A bundle, compiled.
pub struct Submission {
    executable: PathBuf,
    _folder: TempDir,
}

impl Submission {
    pub fn source(name: &str) -> String {
        let source = workspace_root().join(format!("submissions/{name}/main.rs"));
        fs::read_to_string(source)
            .unwrap_or_else(|_| panic!("{name} has no submission: run `make`"))
    }

    pub fn build(name: &str) -> Self {
        if env::var_os("SUBMISSION_RUSTC").is_none() {
            return Self::of_text(&Self::source(name));
        }
        // That compiler may be older than the edition of the problem's judge.
        let bundled = crate::solo(&["bundle", name, "--stdout", "--edition=2021"]);
        Self::of_text(&bundled.exits(0).stdout)
    }

    pub fn of_text(source: &str) -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        fs::write(folder.path().join("main.rs"), source).unwrap();
        // Windows needs the extension, and other systems do not mind it.
        let executable = folder.path().join("main.exe");
        let line = env::var("SUBMISSION_RUSTC").unwrap_or("rustc".to_owned());
        let words = shlex::split(&line).expect("quotes are closed");
        let mut rustc = Command::new(&words[0]);
        rustc.args(&words[1..]).args(["-O", "--edition=2021"]);
        rustc.arg(folder.path().join("main.rs"));
        Run::of(rustc.arg("-o").arg(&executable)).exits(0);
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
