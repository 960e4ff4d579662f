//! `--changed`: remembering what each problem last passed with.
//!
//! Files count by their contents and by their paths inside the workspace, so a fresh or a moved
//! checkout changes nothing. They are read only when their stamps differ from those of the record.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::Session;
use super::suite::Tally;
use super::tool_files::{self, ToolFiles, files_in};
use super::watched::Watched;
use crate::bundle::Bundle;
use crate::judge::fixtures::Case;
use crate::judge::{Reads, SEES_READS};
use crate::problem::{Problem, Settings};
use crate::support::files;
use crate::support::store::{Cache, Stamp, digest};
use crate::workspace::find::qualified;
use crate::workspace::{Binary, Workspace};

/// A file this young could be saved again without a new time on it.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// The cache's entries, one [`Record`] a problem.
const KIND: &str = "passed";
/// What the system makes up for each process, and is no file that anyone edits.
const PSEUDO_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];

/// All that the verdicts of one problem are known to depend on before they are found.
pub struct Inputs {
    cache: Cache,
    slot: String,
    root: PathBuf,
    /// Our own files, which a tool is handed and which stand for the cases.
    scratch: PathBuf,
    /// Of the bundle, the compiler, the judge, the rules, and the tools that Cargo builds.
    program: String,
    files: Vec<PathBuf>,
    /// Whether a pass counts only together with what the tools have read.
    needs_reads: bool,
    /// That of `files` before the run.
    state: Option<State>,
    started: SystemTime,
}

#[derive(Deserialize, Serialize)]
struct Record {
    program: String,
    state: State,
    /// What the tools read besides, with the paths inside the workspace relative.
    reads: Reads,
    state_of_reads: State,
    tally: Tally,
}

/// Digests of some files.
#[derive(Clone, Deserialize, Serialize)]
struct State {
    /// Of their sizes and times; `None` while one is too young to tell by.
    stamps: Option<String>,
    contents: String,
}

/// The bundles of the project's own tools, made together.
#[derive(Default)]
pub struct Tools(Vec<(Binary, Option<String>)>);

impl Tools {
    pub fn of(session: &mut Session<'_>, problems: &[Problem]) -> Self {
        let mut binaries = Vec::new();
        for tools in problems
            .iter()
            .filter_map(|problem| ToolFiles::of(session, problem))
        {
            for binary in tools.binaries {
                binaries.extend((!binaries.contains(&binary)).then_some(binary));
            }
        }
        let bundles = (problems.first()).map(|any| tool_files::bundled(session, any, &binaries));
        Self(
            binaries
                .into_iter()
                .cloned()
                .zip(bundles.unwrap_or_default())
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
        let (own, workspace) = (ToolFiles::of(session, problem)?, session.workspace());
        let has_tools = own.may_read_more || !own.files.is_empty();
        let bundle_of = |binary| tools.0.iter().find(|(tool, _)| tool == binary)?.1.as_ref();
        let tools: Vec<_> = own
            .binaries
            .into_iter()
            .map(bundle_of)
            .collect::<Option<_>>()?;
        let mut files = Vec::from_iter(own.files);
        files.extend(
            cases
                .iter()
                .filter_map(Case::extras)
                .flat_map(|folder| files_in(&folder)),
        );
        let shape = |case: &Case| (case.name.clone(), case.answer.is_some());
        let layout = format!("{files:?} {:?}", Vec::from_iter(cases.iter().map(shape)));
        for case in cases {
            files.extend([&case.input].into_iter().chain(&case.answer).cloned());
        }
        let settings = Settings {
            title: None,
            url: None,
            jobs: None,
            ..problem.settings.clone()
        };
        let compiler = bundle.compiler.identity();
        let mut rules = format!(
            "{settings:?} {:?} {:?} {compiler:?} {layout}",
            problem.exceptions, problem.judge
        );
        // A package's checkout may lie outside the workspace, and move along with it.
        let checkout = problem
            .package
            .iter()
            .flat_map(|package| package.root.ancestors());
        let mut homes: Vec<_> = checkout.chain([&*workspace.root]).collect();
        homes.retain(|home| home.parent().is_some());
        homes.sort_by_key(|home| std::cmp::Reverse(home.as_os_str().len()));
        for home in homes {
            let quoted = format!("{home:?}");
            rules = rules.replace(&quoted[..quoted.len() - 1], "\"");
        }
        Some(Self {
            cache: workspace.results.cache.clone(),
            slot: qualified(&problem.binary),
            root: workspace.root.clone(),
            scratch: workspace.target_dir.join("solo"),
            program: digest((bundle.runnable(), rules, tools)),
            files,
            needs_reads: own.may_read_more || has_tools && SEES_READS,
            state: None,
            started: SystemTime::now(),
        })
    }

    /// How the problem fared, if it last passed with these very inputs. It also follows what the
    /// problem depends on, since that will not run.
    pub fn passed_before(&mut self, watched: &mut Watched) -> Option<Tally> {
        let text = self.cache.get(KIND, &self.slot, "");
        let record: Option<Record> = text.and_then(|text| serde_json::from_slice(&text).ok());
        self.state = State::of(
            &self.files,
            &[],
            record.as_ref().map(|record| &record.state),
        )
        .ok();
        let (record, state) = (record?, self.state.clone()?);
        if record.program != self.program || record.state.contents != state.contents {
            return None;
        }
        let [read, listed] = self.places(&record.reads);
        let state_of_reads = State::of(&read, &listed, Some(&record.state_of_reads)).ok()?;
        if state_of_reads.contents != record.state_of_reads.contents {
            return None;
        }
        let read_here = read
            .iter()
            .filter(|path| path.starts_with(&self.root) && path.is_file());
        self.files
            .iter()
            .chain(read_here)
            .for_each(|file| watched.add(file));
        watched.add_every_source();
        let record = Record {
            state,
            state_of_reads,
            ..record
        };
        self.store(&record);
        Some(record.tally)
    }

    /// Records a pass with what [`Self::passed_before`] has read, and with what the tools have, if
    /// that was logged. Returns `None` if too little is known.
    pub fn remember(&self, tally: &Tally, logged: Option<&Reads>) -> Option<()> {
        let reads = match logged.filter(|_| self.needs_reads) {
            Some(reads) if !reads.has_gaps => self.portable(reads),
            None if !self.needs_reads => Reads::default(),
            _ => return None,
        };
        let [read, listed] = self.places(&reads);
        let is_new = |path: &PathBuf| {
            let file = path.metadata().ok().filter(|file| file.is_file());
            file.and_then(|file| file.modified().ok())
                .is_some_and(|time| time >= self.started)
        };
        // Which text of such a file a tool has seen is not known.
        if read.iter().any(is_new) {
            return None;
        }
        self.store(&Record {
            program: self.program.clone(),
            state: self.state.clone()?,
            state_of_reads: State::of(&read, &listed, None).ok()?,
            reads,
            tally: tally.clone(),
        });
        Some(())
    }

    fn store(&self, record: &Record) {
        if let Ok(text) = serde_json::to_vec(record) {
            self.cache.put(KIND, &self.slot, "", &text);
        }
    }

    fn portable(&self, reads: &Reads) -> Reads {
        let known: std::collections::HashSet<_> = self.files.iter().collect();
        let counts = |path: &&PathBuf| {
            !(PSEUDO_FOLDERS.iter().any(|folder| path.starts_with(folder))
                && !path.starts_with(&self.root)
                || path.starts_with(&self.scratch)
                || path.iter().any(|part| part == "__pycache__")
                || known.contains(path))
        };
        let relative = |path: &PathBuf| path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        // A folder that was only passed through says nothing.
        let paths = reads
            .paths
            .iter()
            .filter(counts)
            .filter(|path| !path.is_dir());
        Reads {
            paths: paths.map(relative).collect(),
            listed: reads.listed.iter().filter(counts).map(relative).collect(),
            has_gaps: false,
        }
    }

    /// The files and the listed folders of a record, in this checkout.
    fn places(&self, reads: &Reads) -> [Vec<PathBuf>; 2] {
        [&reads.paths, &reads.listed]
            .map(|paths| paths.iter().map(|path| self.root.join(path)).collect())
    }
}

impl State {
    /// That of `files`, which may be missing, and of the names in the `listed` folders.
    fn of(files: &[PathBuf], listed: &[PathBuf], earlier: Option<&Self>) -> io::Result<Self> {
        let names = |folder: &PathBuf| {
            let entries = files::entries(folder).into_iter();
            let entries = entries.filter(|entry| !entry.ends_with("__pycache__"));
            Vec::from_iter(entries.filter_map(|entry| Some(entry.file_name()?.to_owned())))
        };
        let listings: Vec<_> = listed.iter().map(names).collect();
        let stamps: Option<Vec<_>> = files
            .iter()
            .map(|file| Some((file, settled_stamp(file)?)))
            .collect();
        let stamps = stamps.map(|stamps| digest((stamps, &listings)));
        if let Some(earlier) =
            earlier.filter(|earlier| stamps.is_some() && earlier.stamps == stamps)
        {
            return Ok(earlier.clone());
        }
        let mut hasher = DefaultHasher::new();
        listings.hash(&mut hasher);
        for path in files {
            let length = path.metadata().ok().map(|file| file.len());
            length.hash(&mut hasher);
            if length.is_some() {
                hash_contents(path, &mut hasher)?;
            }
        }
        let contents = digest(hasher.finish());
        Ok(Self { stamps, contents })
    }
}

fn hash_contents(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    // Opening a named pipe would wait for a writer.
    if !path.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let chunk @ [_, ..] = file.fill_buf()? {
        let length = chunk.len();
        hasher.write(chunk);
        file.consume(length);
    }
    Ok(())
}

/// `None` for a file that is too young to tell by; the inner one for a missing file.
fn settled_stamp(file: &Path) -> Option<Option<Stamp>> {
    let Ok(metadata) = file.metadata() else {
        return Some(None);
    };
    let age = metadata.modified().ok()?.elapsed().ok()?;
    (age > SETTLING_TIME).then(|| Some(Stamp::from(&metadata)))
}

/// Makes `--changed` run a problem that has just failed, whatever it did before.
pub fn forget(workspace: &Workspace, problem: &Problem) {
    (workspace.results.cache).remove(KIND, &qualified(&problem.binary));
}
