//! `--changed`: remembering what each problem last passed with.
//!
//! Files count by their contents, so a fresh checkout changes nothing. They are read only when
//! their stamps differ from those of the record.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::suite::Tally;
use super::watched::Watched;
use super::{Event, Session, bundles};
use crate::bundle::{self, Bundle, Request};

use crate::judge::fixtures::Case;
use crate::judge::tools::{Command, Located};
use crate::problem::{Problem, Settings};
use crate::support::files;
use crate::support::store::{Cache, Stamp, digest};
use crate::workspace::find::qualified;
use crate::workspace::{Binary, Workspace};

/// A file this young could be saved again without a new time on it.
const SETTLING_TIME: Duration = Duration::from_secs(2);
const DEEPEST_FOLDER: usize = 8;
/// The cache's entries, one [`Record`] a problem.
const KIND: &str = "passed";

/// All that the verdicts of one problem depend on, as it is before they are found.
pub struct Inputs {
    cache: Cache,
    slot: String,
    /// Of the bundle, the compiler, the rules, and the tools that Cargo builds.
    program: String,
    files: BTreeSet<PathBuf>,
    /// Of the files' sizes and times; `None` while one is too young to tell by.
    stamps: Option<String>,
    contents: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Record {
    program: String,
    stamps: Option<String>,
    contents: String,
    tally: Tally,
}

/// The bundles of the project's own tools. Like a solution, a tool changes only with its bundle.
#[derive(Default)]
pub struct Tools(Vec<(Binary, Option<String>)>);

impl Tools {
    pub fn of(session: &mut Session<'_>, problems: &[Problem]) -> Self {
        let mut requests: Vec<Request> = Vec::new();
        for problem in problems {
            for binary in parts(session, problem)
                .into_iter()
                .flat_map(|parts| parts.binaries)
            {
                if requests.iter().all(|request| request.binary != *binary) {
                    requests.push(bundles::request(
                        &Problem {
                            binary: binary.clone(),
                            settings: Settings::default(),
                            judge: None,
                            ..problem.clone()
                        },
                        false,
                        session.observer.fitting(),
                    ));
                }
            }
        }
        let sources = bundle::bundle_all(session.workspace(), &requests)
            .into_iter()
            .map(|bundle| Some(bundle.ok()?.source));
        Self(
            requests
                .into_iter()
                .map(|request| request.binary)
                .zip(sources)
                .collect(),
        )
    }
}

impl Inputs {
    /// `None` if something cannot be told, so that the problem has to run.
    pub fn of(
        session: &mut Session<'_>,
        problem: &Problem,
        bundle: &Bundle,
        cases: &[Case],
        tools: &Tools,
    ) -> Option<Self> {
        let Parts {
            binaries,
            mut files,
        } = parts(session, problem)?;
        let bundle_of = |binary| tools.0.iter().find(|(tool, _)| tool == binary)?.1.as_ref();
        let tools: Vec<_> = binaries.into_iter().map(bundle_of).collect::<Option<_>>()?;
        for case in cases {
            files.extend(case.answer.iter().chain([&case.input]).cloned());
            case.extras()
                .inspect(|folder| add_folder(folder, DEEPEST_FOLDER, &mut files));
        }
        let rules = Settings {
            title: None,
            url: None,
            jobs: None,
            ..problem.settings.clone()
        };
        let (version, compiler) = (env!("CARGO_PKG_VERSION"), bundle.compiler.fingerprint());
        let stamps: Option<Vec<_>> = files
            .iter()
            .map(|file| Some((file, settled_stamp(file)?)))
            .collect();
        Some(Self {
            cache: session.workspace().results.cache.clone(),
            slot: qualified(&problem.binary),
            program: digest((
                version,
                bundle.runnable(),
                compiler,
                format!("{rules:?} {:?}", problem.exceptions),
                tools,
            )),
            stamps: stamps.map(digest),
            contents: None,
            files,
        })
    }

    /// How the problem fared, if it last passed with these very inputs.
    pub fn passed_before(&mut self) -> Option<Tally> {
        let record: Option<Record> = self
            .cache
            .get(KIND, &self.slot, "")
            .and_then(|text| serde_json::from_slice(&text).ok());
        let is_stamped = |record: &&Record| self.stamps.is_some() && record.stamps == self.stamps;
        let known = record
            .as_ref()
            .filter(is_stamped)
            .map(|record| record.contents.clone());
        self.contents = known.or_else(|| self.read_contents().ok());
        let record = record.filter(|record| {
            record.program == self.program && Some(&record.contents) == self.contents.as_ref()
        })?;
        if record.stamps != self.stamps {
            self.remember(&record.tally);
        }
        Some(record.tally)
    }

    /// Follows what a problem depends on although it has not run.
    pub fn watch(&self, watched: &mut Watched) {
        self.files.iter().for_each(|file| watched.add(file));
        watched.add_every_source();
    }

    /// Records a pass with what [`Self::passed_before`] has read.
    pub fn remember(&self, tally: &Tally) {
        let record = self.contents.clone().map(|contents| Record {
            program: self.program.clone(),
            stamps: self.stamps.clone(),
            contents,
            tally: tally.clone(),
        });
        if let Some(Ok(text)) = record.as_ref().map(serde_json::to_vec) {
            self.cache.put(KIND, &self.slot, "", &text);
        }
    }

    fn read_contents(&self) -> io::Result<String> {
        let mut hasher = DefaultHasher::new();
        for path in &self.files {
            // Opening a named pipe would wait for a writer.
            if !path.is_file() {
                return Err(io::ErrorKind::InvalidInput.into());
            }
            let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
            (path, file.get_ref().metadata()?.len()).hash(&mut hasher);
            while let chunk @ [_, ..] = file.fill_buf()? {
                let length = chunk.len();
                hasher.write(chunk);
                file.consume(length);
            }
        }
        Ok(digest(hasher.finish()))
    }
}

/// Makes `--changed` run a problem that has just failed, whatever it did before.
pub fn forget(workspace: &Workspace, problem: &Problem) {
    (workspace.results.cache).remove(KIND, &qualified(&problem.binary));
}

/// What the tools that judge a problem are made of.
#[derive(Default)]
struct Parts<'a> {
    binaries: Vec<&'a Binary>,
    files: BTreeSet<PathBuf>,
}

fn parts<'a>(session: &mut Session<'a>, problem: &Problem) -> Option<Parts<'a>> {
    let workspace = session.workspace();
    let (settings, mut parts) = (&problem.settings, Parts::default());
    for tool in [&settings.checker, &settings.interactor, &settings.scorer]
        .into_iter()
        .flatten()
    {
        let command = Command::locate(tool, workspace, &problem.binary).ok()?;
        let mut paths = command.paths;
        match command.program {
            Located::Binary(binary) => parts.binaries.push(binary),
            Located::Sources(sources) => {
                let announce = || session.tell(Event::CompilingTool(sources.main()));
                paths.extend(sources.build(workspace, announce).ok()?.1);
            }
            Located::Scripts(folder) => paths.push(folder),
            Located::File(program) => {
                // A script may import those of its kind beside it.
                for script in paths
                    .clone()
                    .iter()
                    .filter(|path| path.extension().is_some())
                {
                    let siblings = files::entries(script.parent()?).into_iter();
                    paths.extend(
                        siblings.filter(|sibling| sibling.extension() == script.extension()),
                    );
                }
                paths.push(program);
            }
        }
        for path in paths {
            add_folder(&path, DEEPEST_FOLDER, &mut parts.files);
        }
    }
    Some(parts)
}

/// Adds a file, or all that a folder holds.
fn add_folder(path: &Path, depth: usize, files: &mut BTreeSet<PathBuf>) {
    if path.is_file() {
        files.insert(path.to_owned());
    } else if depth > 0 && !path.ends_with("__pycache__") {
        for entry in files::entries(path) {
            add_folder(&entry, depth - 1, files);
        }
    }
}

fn settled_stamp(file: &Path) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    let age = metadata.modified().ok()?.elapsed().ok()?;
    (age > SETTLING_TIME).then(|| Stamp::from(&metadata))
}
