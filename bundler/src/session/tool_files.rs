//! What the tools that judge a problem are made of.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Event, Session, bundles};
use crate::bundle;
use crate::judge::scores::Digest;
use crate::judge::tools::{Command, Located};
use crate::problem::{Problem, Settings, Tool};
use crate::support::files;
use crate::workspace::Binary;

/// Links to folders may lead in a circle.
const DEEPEST_FOLDER: usize = 8;

#[derive(Default)]
pub struct ToolFiles<'a> {
    /// Those that Cargo builds.
    pub binaries: Vec<&'a Binary>,
    /// The sources of the others, and whatever their command lines name.
    pub files: BTreeSet<PathBuf>,
    /// Whether one of them may read more than that and its case. A judge compiles a package's tool
    /// and runs it apart from its folder, so such a one does not.
    pub may_read_more: bool,
}

fn judging_tools(problem: &Problem) -> impl Iterator<Item = &Tool> {
    let settings = &problem.settings;
    [&settings.checker, &settings.interactor, &settings.scorer]
        .into_iter()
        .flatten()
}

impl<'a> ToolFiles<'a> {
    /// `None` if one of them is missing or does not compile.
    pub fn of(session: &mut Session<'a>, problem: &Problem) -> Option<Self> {
        let (workspace, mut found) = (session.workspace(), Self::default());
        for tool in judging_tools(problem) {
            let command = Command::locate(tool, workspace, &problem.binary).ok()?;
            let is_packaged =
                (problem.package.iter()).any(|own| tool.folder.as_ref() == Some(&own.root));
            found.may_read_more |= !(is_packaged && matches!(command.program, Located::Sources(_)));
            let mut paths = command.paths;
            match command.program {
                Located::Binary(binary) => found.binaries.push(binary),
                Located::Sources(sources) => {
                    let announce = || session.tell(Event::CompilingTool(sources.main()));
                    paths.extend(sources.build(workspace, announce).ok()?.1);
                }
                Located::Scripts(folder) => paths.push(folder),
                Located::File(_) => paths = with_imports(paths),
            }
            found
                .files
                .extend(paths.iter().flat_map(|path| files_in(path)));
        }
        Some(found)
    }
}

/// The bundle of each of `binaries`. Like a solution, such a tool changes only with its bundle.
pub fn bundled(
    session: &Session<'_>,
    problem: &Problem,
    binaries: &[&Binary],
) -> Vec<Option<String>> {
    let request = |binary: &&Binary| {
        let tool = Problem {
            binary: (*binary).clone(),
            settings: Settings {
                no_verify: Some(true),
                ..Settings::default()
            },
            judge: None,
            ..problem.clone()
        };
        bundles::request(&tool, bundles::Purpose::Text, session.observer.fitting())
    };
    let requests: Vec<_> = binaries.iter().map(request).collect();
    let bundles = bundle::bundle_all(session.workspace(), &requests).into_iter();
    bundles.map(|bundle| Some(bundle.ok()?.source)).collect()
}

/// A digest of the code that scores `problem`, the same on any machine. `None` if no tool does.
pub fn scorer_digest(session: &mut Session<'_>, problem: &Problem) -> Option<String> {
    judging_tools(problem).next()?;
    let (tools, mut digest) = (ToolFiles::of(session, problem)?, Digest::default());
    let bundles = bundled(session, problem, &tools.binaries);
    let mut texts: Vec<_> = (tools.binaries.iter().zip(bundles))
        .map(|(binary, bundle)| {
            bundle.map_or_else(|| fs::read(&binary.source), |text| Ok(text.into()))
        })
        .chain(tools.files.iter().map(fs::read))
        .map(Result::unwrap_or_default)
        .collect();
    for tool in judging_tools(problem) {
        // One file has many spellings, and counts by what it holds.
        let is_file = |word: &&String| {
            tools
                .files
                .iter()
                .any(|file| file.file_name() == Path::new(word).file_name())
        };
        let words = tool.arguments.iter().chain(&tool.flags);
        texts.extend(
            words
                .filter(|word| !is_file(word))
                .map(|word| word.clone().into_bytes()),
        );
    }
    // Git may check a script out with CRLF.
    texts
        .iter_mut()
        .for_each(|text| text.retain(|&byte| byte != b'\r'));
    texts.sort();
    texts.iter().for_each(|text| digest.add(text));
    Some(Digest::spelled(digest.finish()))
}

/// `scripts`, and those of their kind in or below their folders that they mention by name.
fn with_imports(mut scripts: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut done = 0;
    while let Some(script) = scripts.get(done).cloned() {
        done += 1;
        let text = fs::read_to_string(&script).unwrap_or_default();
        let words: BTreeSet<_> = text
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .collect();
        let is_mentioned = |path: &PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            stem == "__init__" || words.contains(&*stem)
        };
        let mut open = vec![(script.with_file_name(""), 0)];
        while let Some((folder, depth)) = open.pop() {
            for path in files::entries(&folder).into_iter().filter(is_mentioned) {
                if path.is_dir() && depth < DEEPEST_FOLDER {
                    open.push((path, depth + 1));
                } else if path.extension() == script.extension() && !scripts.contains(&path) {
                    scripts.push(path);
                }
            }
        }
    }
    scripts
}

/// A file, or all that a folder holds.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    let (mut found, mut open) = (Vec::new(), vec![(path.to_owned(), 0)]);
    while let Some((path, depth)) = open.pop() {
        if path.is_file() {
            found.push(path);
        } else if depth < DEEPEST_FOLDER && !path.ends_with("__pycache__") {
            open.extend(
                files::entries(&path)
                    .into_iter()
                    .map(|entry| (entry, depth + 1)),
            );
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_takes_along_the_modules_that_it_names() {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("score.py", "from lib.rule import cost; open('vis.html')"),
            ("lib/rule.py", "import util"),
            ("lib/util.py", ""),
            ("generate.py", ""),
            ("vis.html", ""),
        ];
        let paths = files.map(|(name, _)| folder.path().join(name));
        for (path, (_, text)) in paths.iter().zip(files) {
            files::create_new(path, text.as_bytes()).unwrap();
        }
        assert_eq!(with_imports(paths[..1].to_vec()), paths[..3]);
    }
}
