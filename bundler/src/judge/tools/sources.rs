//! Tools that come as source files. Each is compiled once, and again when a file of it changes.

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};

use super::search;
use crate::judge::program::{Executable, Profile};
use crate::problem::Tool;
use crate::support::files;
use crate::workspace::{Binary, Workspace};

/// The cache's entries for a tool: the files that went into it, and the executable.
const INPUTS: &str = "tool-inputs";
const IMAGE: &str = "tools";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Cpp,
    C,
    Rust,
    Python,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "py" => Some(Self::Python),
            _ => None,
        }
    }
}

/// The source of one program.
pub struct Sources {
    pub(super) language: Language,
    /// What the compiler is given; never empty.
    files: Vec<PathBuf>,
    flags: Vec<String>,
}

impl Sources {
    pub(super) fn file(path: &Path, tool: &Tool, problem: &Binary) -> Result<Self> {
        Self::among(vec![path.to_owned()], tool, problem)
    }

    /// C and C++ take all their files. The other languages take the only one, or `main`.
    pub(super) fn among(mut files: Vec<PathBuf>, tool: &Tool, problem: &Binary) -> Result<Self> {
        let has = |language: &Language| {
            files
                .iter()
                .any(|file| Language::of(file) == Some(*language))
        };
        let languages = [Language::Cpp, Language::C, Language::Rust, Language::Python];
        let language = languages.into_iter().find(has);
        let language = language.context("it has no file in C, C++, Rust or Python")?;
        files.retain(|file| Language::of(file) == Some(language));
        if matches!(language, Language::Rust | Language::Python) && files.len() > 1 {
            files.retain(|file| {
                file.file_stem()
                    .is_some_and(|stem| stem == "main" || stem == "__main__")
            });
        }
        let Some(first) = files.first() else {
            bail!("it has several source files, and none is called `main`");
        };
        let folders = first
            .parent()
            .into_iter()
            .chain(tool.include.iter().map(PathBuf::as_path));
        let include = folders.map(|folder| format!("-I{}", folder.display()));
        let flags = match language {
            // `2a` is C++20 to old and new compilers alike.
            Language::Cpp => include
                .chain(["-O2".into(), "-std=gnu++2a".into()])
                .collect(),
            Language::C => include.chain(["-O2".into(), "-lm".into()]).collect(),
            _ => vec![
                "-O".into(),
                "--crate-name=tool".into(),
                format!("--edition={}", problem.edition),
            ],
        };
        Ok(Self {
            language,
            files,
            flags,
        })
    }

    pub fn main(&self) -> &Path {
        &self.files[0]
    }

    /// The executable and the files that went into it. Calls `before_compiling` unless those
    /// are as they were the last time.
    pub fn build(
        &self,
        workspace: &Workspace,
        before_compiling: impl FnOnce(),
    ) -> Result<(Executable, Vec<PathBuf>)> {
        let (cache, slot) = (&workspace.results.cache, self.main().to_string_lossy());
        let compiler = self.compiler()?;
        let recipe = format!("{compiler:?} {:?} {:?}\n", self.files, self.flags);
        let key = |inputs: &[PathBuf]| {
            let texts = inputs.iter().map(|path| fs::read(path).unwrap_or_default());
            texts.fold(recipe.clone(), |key, text| {
                key + &String::from_utf8_lossy(&text) + "\0"
            })
        };
        let kept = || {
            let inputs: Vec<_> =
                serde_json::from_slice(&cache.get(INPUTS, &slot, &recipe)?).ok()?;
            Some((cache.get(IMAGE, &slot, &key(&inputs))?, inputs))
        };
        let (image, inputs) = match kept() {
            Some(kept) => kept,
            None => {
                before_compiling();
                let before = key(&self.files);
                let (image, inputs) = self.compile(&compiler, workspace)?;
                // A file that was saved meanwhile is not the one that was compiled.
                if key(&self.files) == before {
                    cache.put(INPUTS, &slot, &recipe, &serde_json::to_vec(&inputs)?);
                    cache.put(IMAGE, &slot, &key(&inputs), &image);
                }
                (image, inputs)
            }
        };
        let profile = Profile::Release;
        Ok((Executable { image, profile }, inputs))
    }

    /// The words that start the compiler: those of the usual variable, or a usual name.
    fn compiler(&self) -> Result<Vec<String>> {
        let (variable, names): (_, &[_]) = match self.language {
            Language::Cpp => ("CXX", &["g++", "clang++", "c++"]),
            Language::C => ("CC", &["gcc", "clang", "cc"]),
            _ => ("RUSTC", &["rustc"]),
        };
        let set = env::var(variable)
            .ok()
            .filter(|line| !line.trim().is_empty());
        let set = set.map(|line| match Path::new(&line).is_file() {
            true => vec![line],
            false => line.split_whitespace().map(String::from).collect(),
        });
        let is_there = |name: &&&str| search::in_path(Path::new(""), name).is_some();
        let found = || Some(vec![names.iter().find(is_there)?.to_string()]);
        set.or_else(found).with_context(|| {
            let (file, names) = (files::shown(self.main()), names.join("`, `"));
            format!("{file} needs a compiler, and PATH has none of `{names}`; install one, or set {variable}")
        })
    }

    fn compile(
        &self,
        compiler: &[String],
        workspace: &Workspace,
    ) -> Result<(Vec<u8>, Vec<PathBuf>)> {
        let run = |more: &[&Path]| {
            let mut command = Command::new(&compiler[0]);
            command
                .args(&compiler[1..])
                .args(&self.files)
                .args(&self.flags)
                .args(more);
            let ran = command.stdin(Stdio::null()).output();
            let ran = ran.with_context(|| format!("cannot run the compiler `{}`", compiler[0]))?;
            if !ran.status.success() {
                let said = anyhow!("\n{}", String::from_utf8_lossy(&ran.stderr));
                return Err(said.context(format!("cannot compile {}", files::shown(self.main()))));
            }
            Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
        };
        let folder = workspace.results.cache.scratch()?;
        let executable = folder.path().join(format!("tool{EXE_SUFFIX}"));
        let rules = match self.language {
            Language::Rust => {
                run(&[
                    "--emit=link,dep-info".as_ref(),
                    "--out-dir".as_ref(),
                    folder.path(),
                ])?;
                fs::read_to_string(folder.path().join("tool.d"))?
            }
            _ => run(&["-o".as_ref(), &executable]).and_then(|_| run(&["-MM".as_ref()]))?,
        };
        let image = fs::read(&executable).context("cannot read the compiled tool")?;
        let mut inputs = [prerequisites(&rules), self.files.clone()].concat();
        inputs.sort();
        inputs.dedup();
        Ok((image, inputs))
    }
}

/// The files after the colons of Makefile rules, in which compilers list what they have read.
fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let rules = rules.replace("\\\r\n", " ").replace("\\\n", " ");
    let rules = rules
        .replace("\\ ", "\0")
        .replace("\\#", "#")
        .replace("$$", "$");
    let lists = rules
        .lines()
        .filter_map(|rule| Some(rule.split_once(": ")?.1));
    let names = lists.flat_map(str::split_whitespace);
    names.map(|name| name.replace('\0', " ").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compilers_list_of_files_may_wrap_and_escape() {
        let rules = "a.o: /p/a.cpp \\\n /my\\ p/testlib.h\nb.o: C:\\p\\b.cpp\n\n/p/a.cpp:\n";
        let files = ["/p/a.cpp", "/my p/testlib.h", "C:\\p\\b.cpp"];
        assert_eq!(prerequisites(rules), files.map(PathBuf::from));
    }
}
