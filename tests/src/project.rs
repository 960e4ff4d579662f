//! A user's project in a temporary folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Run, cargo_solo};

const MANIFEST: &str = "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

/// A project that is deleted when dropped, unless it was given its folder.
#[derive(Debug)]
pub struct Project {
    folder: PathBuf,
    _temporary: Option<TempDir>,
}

/// The files of `text`, each of which follows a line `//- /path`, less that line's indentation.
pub(crate) fn split_files(text: &str) -> Vec<(&str, String)> {
    let mut files: Vec<(&str, String)> = Vec::new();
    let mut indent = "";
    for line in text.trim_end_matches(' ').lines() {
        match (line.split_once("//- /"), files.last_mut()) {
            (Some((before, path)), _) if before.trim().is_empty() => {
                indent = before;
                files.push((path.trim(), String::new()));
            }
            (_, Some((_, contents))) => {
                contents.push_str(line.strip_prefix(indent).unwrap_or(line));
                contents.push('\n');
            }
            (_, None) => assert!(line.trim().is_empty(), "text before the first file: {line}"),
        }
    }
    files
}

impl Project {
    /// Writes the files of `text`, each of which follows a line `//- /path`. Without a
    /// `/Cargo.toml` the project is a 2021 package named `app`.
    pub fn new(text: &str) -> Self {
        let temporary = tempfile::Builder::new().prefix("solo").tempdir().unwrap();
        let project = Self {
            folder: temporary.path().to_owned(),
            _temporary: Some(temporary),
        };
        project.write("Cargo.toml", MANIFEST);
        for (path, contents) in split_files(text) {
            project.write(path, contents);
        }
        project
    }

    /// Whatever is in `folder`, which need not exist yet.
    pub fn at(folder: PathBuf) -> Self {
        Self {
            folder,
            _temporary: None,
        }
    }

    pub fn root(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn exists(&self, relative: &str) -> bool {
        self.path(relative).exists()
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        match fs::read_to_string(self.path(relative)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {relative}: {error}"),
        }
    }

    /// Creates or replaces a file, and any missing folders.
    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn append(&self, relative: &str, text: &str) {
        self.write(relative, self.read(relative) + text);
    }

    /// Writes an executable `sh` script.
    #[cfg(unix)]
    pub fn write_script(&self, relative: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;

        self.write(relative, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.path(relative), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// `cargo-solo` in the project's root, unaffected by this repository's own build settings.
    /// `arguments` is split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        self.program(cargo_solo(), arguments)
    }

    /// Like [`Self::command`], for any program.
    pub fn program(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).expect("quotes are closed"));
        command.current_dir(self.root());
        for name in [
            "CARGO_TARGET_DIR",
            "CARGO_TERM_COLOR",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "RUSTFLAGS",
        ] {
            command.env_remove(name);
        }
        #[cfg(unix)]
        heed_signals(&mut command);
        command
    }

    /// Runs `cargo-solo` to its end, as in `project.solo("bundle a --stdout")`.
    pub fn solo(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Like [`Self::solo`], from a folder of the project.
    pub fn solo_in(&self, folder: &str, arguments: &str) -> Run {
        Run::of(self.command(arguments).current_dir(self.path(folder)))
    }
}

/// The tests may run under `nohup` or in the background, and a child inherits what they ignore.
#[cfg(unix)]
fn heed_signals(command: &mut Command) {
    let reset = || {
        for signal in [libc::SIGHUP, libc::SIGINT] {
            // SAFETY: no handler is installed.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, reset) };
}
