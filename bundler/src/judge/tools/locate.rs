//! From the words of a CMD to what they name.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::search;
use super::sources::{Language, Sources};
use crate::judge::run::platform;
use crate::problem::Tool;
use crate::support::files;
use crate::workspace::{Binary, Workspace};

/// The extensions of scripts. Their interpreters report a missing one as if it had rejected.
const SCRIPTS: &[&str] = &["py", "sh", "rb", "js", "pl"];
/// Windows has a `python3` that only opens its shop.
const PYTHONS: &[&str] = match cfg!(windows) {
    true => &["py", "python"],
    false => &["python3", "python"],
};

/// What the first word of a CMD names.
pub enum Located<'a> {
    Binary(&'a Binary),
    File(PathBuf),
    Sources(Sources),
    /// The folder of a Kattis program that has the scripts `build` and `run`.
    Scripts(PathBuf),
}

/// A CMD whose program has been found, but not yet built.
pub struct Command<'a> {
    pub program: Located<'a>,
    pub arguments: Vec<String>,
    /// How many of the `arguments` are an interpreter's, and not the tool's own.
    pub launching: usize,
    /// Where it runs, and where its paths start.
    pub folder: PathBuf,
    /// The files and folders that its words name.
    pub paths: Vec<PathBuf>,
}

impl<'a> Command<'a> {
    /// Looks among the project's binaries and examples, then for a source file or a folder of
    /// them, then in `PATH`, then for any file.
    pub fn locate(tool: &Tool, workspace: &'a Workspace, problem: &Binary) -> Result<Self> {
        let folder = folder_for(tool, workspace)?;
        let words = tool.arguments.iter().chain([&tool.program]);
        let paths = words.map(|word| folder.join(word));
        let mut command = Self {
            program: Located::File(PathBuf::new()),
            arguments: tool.arguments.clone(),
            launching: 0,
            paths: paths.filter(|path| path.is_file()).collect(),
            folder,
        };
        let (word, folder) = (&tool.program, &command.folder);
        let (path, is_bare) = (folder.join(word), Path::new(word).iter().count() == 1);
        let in_path = search::in_path(folder, word).filter(|_| is_bare);
        if let Some(binary) = workspace.tool(word, problem)? {
            command.program = Located::Binary(binary);
        } else if path.is_file() && Language::of(&path).is_some() && !starts_by_itself(&path) {
            command.take_sources(Sources::file(&path, tool, problem)?, workspace)?;
        } else if let Some(file) = in_path.or_else(|| search::in_folder(folder, word)) {
            command.launching = launching(&file, tool, folder)?;
            command.program = Located::File(file);
        } else if path.is_dir() {
            command.take_folder(path, tool, workspace, problem)?;
        } else if is_bare && Language::of(&path).is_none() {
            bail!("`{word}` is neither a binary or example of the project nor a command");
        } else {
            bail!("there is no file {}", files::shown(&path));
        }
        Ok(command)
    }

    fn take_folder(
        &mut self,
        folder: PathBuf,
        tool: &Tool,
        workspace: &'a Workspace,
        problem: &Binary,
    ) -> Result<()> {
        let failed = || format!("cannot read the folder {}", files::shown(&folder));
        let entries = fs::read_dir(&folder).with_context(failed)?.flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| !files::is_litter(path) && !path.ends_with("__pycache__"));
        paths.sort();
        if let [inner] = &paths[..]
            && inner.is_dir()
        {
            return self.take_folder(inner.clone(), tool, workspace, problem);
        }
        self.paths.extend(paths.iter().cloned());
        if folder.join("build").is_file() || folder.join("run").is_file() {
            self.program = Located::Scripts(folder);
            return Ok(());
        }
        let sources = Sources::among(paths, tool, problem)
            .with_context(|| format!("cannot make a program of {}", files::shown(&folder)))?;
        self.take_sources(sources, workspace)
    }

    fn take_sources(&mut self, sources: Sources, workspace: &'a Workspace) -> Result<()> {
        let main = sources.main();
        let real = |path| dunce::canonicalize(path).ok();
        let packages = workspace.packages.iter();
        let mut targets =
            packages.flat_map(|package| package.binaries.iter().chain(&package.examples));
        self.program = match sources.language {
            Language::Python => {
                let python = (PYTHONS.iter()).find_map(|name| search::in_path(&self.folder, name));
                let python = python.with_context(|| {
                    format!(
                        "{} needs `{}`, which is not in PATH",
                        files::shown(main),
                        PYTHONS[0]
                    )
                })?;
                self.arguments
                    .insert(0, main.to_string_lossy().into_owned());
                self.launching = 1;
                Located::File(python)
            }
            // Only Cargo knows the dependencies of one of the project's own.
            Language::Rust
                if let Some(binary) =
                    targets.find(|target| real(&*target.source) == real(main)) =>
            {
                Located::Binary(binary)
            }
            _ => Located::Sources(sources),
        };
        Ok(())
    }
}

/// The folder that the paths in `tool` start from: the current one for a flag. For a setting it
/// is that of its file, unless they lead somewhere only from the workspace's root.
fn folder_for(tool: &Tool, workspace: &Workspace) -> Result<PathBuf> {
    let Some(folder) = &tool.folder else {
        return env::current_dir().context("cannot find the current folder");
    };
    let has_a_file = |folder: &&PathBuf| {
        let mut words = tool.arguments.iter().chain([&tool.program]);
        words.any(|word| Path::new(word).is_relative() && folder.join(word).is_file())
    };
    let found = [folder, &workspace.root].into_iter().find(has_a_file);
    Ok(found.unwrap_or(folder).clone())
}

/// Whether a script names its own interpreter, in a way that the system can follow.
fn starts_by_itself(script: &Path) -> bool {
    let has_a_sound_line = |text: Vec<u8>| text.starts_with(b"#!/") && !text.contains(&b'\r');
    platform::is_executable(script) && fs::read(script).is_ok_and(has_a_sound_line)
}

/// How many arguments go to starting the tool. A command of the system's, such as `python3` or
/// `cargo`, takes all up to its script, or all if there is none.
fn launching(program: &Path, tool: &Tool, folder: &Path) -> Result<usize> {
    let words = &tool.arguments;
    let has_extension = |word: &String, known: &[&str]| {
        (Path::new(word).extension()).is_some_and(|own| known.iter().any(|known| own == *known))
    };
    let operand = words.iter().position(|word| !word.starts_with('-'));
    // After `-c` comes a whole command line, whatever it ends in.
    let script = operand
        .filter(|&at| has_extension(&words[at], SCRIPTS) && !words.iter().any(|word| word == "-c"));
    if let Some(path) = script
        .map(|at| folder.join(&words[at]))
        .filter(|path| !path.exists())
    {
        bail!("there is no file {}", files::shown(&path));
    }
    let archive = words
        .iter()
        .position(|word| word == "-jar")
        .map(|at| at + 1);
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    Ok(match script.or(archive) {
        Some(at) => words.len().min(at + 1),
        None if search::in_path(folder, &name).is_some() => words.len(),
        None => 0,
    })
}
