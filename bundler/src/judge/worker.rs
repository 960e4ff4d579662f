//! What one thread needs to run programs: a supervisor, and a folder of its own.

use std::cell::Cell;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::captured::CapturedFile;
use super::rules::Rules;
use super::run::{Finished, Runner, Task};
use super::text;
use crate::support::files;

pub struct Worker {
    pub runner: Runner,
    folder: PathBuf,
    files_made: Cell<u64>,
}

/// A finished run on one input.
pub struct Ran {
    pub outcome: Finished,
    pub stdout: CapturedFile,
    pub stderr: CapturedFile,
    /// What it wrote under the problem's `output-file`.
    pub output_file: Option<CapturedFile>,
}

impl Worker {
    pub fn new(scratch: &Path, number: u64) -> Result<Self> {
        let worker = Self {
            runner: Runner::start(scratch)?,
            folder: scratch.join(number.to_string()),
            files_made: Cell::new(0),
        };
        fs::create_dir_all(worker.working_folder())?;
        Ok(worker)
    }

    /// A scratch file that is yet to be written. No name is used twice, since a report is read
    /// while the next case runs.
    pub fn file(&self, kind: &str) -> CapturedFile {
        CapturedFile::new(self.fresh_path(kind), None)
    }

    pub fn empty_file(&self, kind: &str) -> io::Result<CapturedFile> {
        let file = self.file(kind);
        fs::File::create(file.path())?;
        Ok(file)
    }

    fn fresh_path(&self, kind: &str) -> PathBuf {
        let number = self.files_made.replace(self.files_made.get() + 1);
        self.folder.join(format!("{number}-{kind}"))
    }

    /// One of the user's files, as a judge would have it.
    pub fn fixture(&self, path: &Path) -> Result<CapturedFile> {
        let clean = text::clean(path, self.fresh_path("clean"))?;
        Ok(CapturedFile::new(clean, Some(path.to_owned())))
    }

    /// What a tool has written, as a judge would have it.
    pub fn cleaned(&self, written: CapturedFile) -> Result<CapturedFile> {
        let clean = text::clean(written.path(), self.fresh_path("clean"))?;
        Ok(match clean == written.path() {
            true => written,
            false => CapturedFile::new(clean, None),
        })
    }

    /// Takes a file away from where a program has left it, if it is there.
    pub fn collect(&self, path: &Path) -> Option<CapturedFile> {
        let file = self.file("collected");
        (path.is_file() && fs::rename(path, file.path()).is_ok()).then_some(file)
    }

    /// Where the solution runs.
    pub fn working_folder(&self) -> PathBuf {
        self.folder.join("cwd")
    }

    /// Where a Kattis validator leaves its messages.
    pub fn feedback_folder(&self) -> PathBuf {
        self.folder.join("feedback")
    }

    /// Leaves nothing in the working folder but what `extras` holds.
    pub fn clear_working_folder(&self, extras: Option<&Path>) -> Result<()> {
        let folder = self.working_folder();
        if fs::read_dir(&folder).map_or(true, |mut entries| entries.next().is_some()) {
            renew_folder(&folder)?;
        }
        extras.map_or(Ok(()), |extras| {
            copy_folder(extras, &folder)
                .with_context(|| format!("cannot copy {}", files::shown(extras)))
        })
    }

    /// Runs `task` from the file `stdin`, or from nothing.
    pub fn run(&mut self, mut task: Task, stdin: Option<&Path>) -> Result<Ran> {
        let (stdout, stderr) = (self.file("output"), self.log(&mut task));
        let output_file = task.output_file.clone();
        Ok(Ran {
            outcome: self.runner.batch(task, stdin, stdout.path())?,
            output_file: output_file.and_then(|path| self.collect(path.as_ref())),
            stdout,
            stderr,
        })
    }

    /// Gives `task` a file for its standard error.
    pub fn log(&self, task: &mut Task) -> CapturedFile {
        let log = self.file("stderr");
        task.log = Some(log.path().into());
        log
    }

    /// Has `task` run in the working folder, with the files that the problem names.
    pub fn lay_out(&self, task: &mut Task, rules: &Rules, input: &Path) -> io::Result<()> {
        let folder = self.working_folder();
        if let Some(name) = &rules.input_file {
            copy_text(input, &folder.join(name))?;
        }
        task.output_file = (rules.output_file.as_ref()).map(|name| folder.join(name).into());
        task.folder = folder.into();
        Ok(())
    }
}

/// Unlike `fs::copy`, this makes a file that can be written even if the first cannot.
pub fn copy_text(from: &Path, to: &Path) -> io::Result<()> {
    io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop)
}

pub fn renew_folder(folder: &Path) -> io::Result<()> {
    let _ = fs::remove_dir_all(folder);
    fs::create_dir(folder)
}

pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        match from.is_dir() {
            true => copy_folder(&from, &to)?,
            false => _ = fs::copy(from, to)?,
        }
    }
    Ok(())
}
