//! `--watch`: does a command's work again whenever one of its inputs changes.
//!
//! Paths are polled rather than subscribed to. That costs little for the files of a contest,
//! and works alike for editors that save by renaming, on network drives and in containers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::event::{self, Event, Observer};
use super::watched::Watched;
use super::{Options, Session, Status};
use crate::judge::fixtures;
use crate::problem::{Catalog, loose};
use crate::support::files;
use crate::workspace::{CargoOptions, Workspace};

const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// In a large project, the pause is at least this many times as long as a look at the files.
const REST_FACTOR: u32 = 10;
/// File times come from a coarser clock than `SystemTime::now`.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// Loads the workspace and does `work`: once, or with `watch` until the process is interrupted.
pub fn run(
    cargo: &CargoOptions,
    options: &Options,
    watch: bool,
    observer: &mut dyn Observer,
    mut work: impl FnMut(&mut Session<'_>) -> Result<Status>,
) -> Result<Status> {
    let cargo = &loose::adopt(cargo)?;
    let manifest = match cargo.nearest_manifest() {
        Some(manifest) if watch && manifest.is_file() => std::path::absolute(manifest)?,
        _ => return work(&mut Session::new(&Catalog::load(cargo)?, options, observer)),
    };
    let mut scope = Scope {
        manifests: BTreeSet::from([manifest]),
        ..Scope::default()
    };
    let (mut before, mut echoes) = (Snapshot::new(), Echoes::default());
    loop {
        let started = SystemTime::now();
        let mut watched = Watched::default();
        let result = Catalog::load(cargo).and_then(|catalog| {
            scope.learn(&catalog.workspace);
            let mut session = Session::new(&catalog, options, observer);
            let result = work(&mut session);
            watched = session.watched;
            result
        });
        scope.follow(watched, event::settle(observer, result)? == Status::Failed);

        let after = scope.snapshot();
        let meanwhile = changed_during_work(&before, &after, started);
        let changed;
        (changed, before) = match echoes.first_edit(meanwhile, &scope.watched) {
            Some(path) => (path, after),
            None => {
                observer.on(Event::Watching(after.len()));
                scope.wait_for_change(&after)
            }
        };
        observer.on(Event::Changed(&changed));
    }
}

/// The time and length of each file.
type Snapshot = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Where to look for changes.
#[derive(Debug, Default)]
struct Scope {
    watched: Watched,
    manifests: BTreeSet<PathBuf>,
    /// The folders of local packages; known only while every source is followed.
    source_folders: BTreeSet<PathBuf>,
    target_dir: PathBuf,
}

impl Scope {
    fn learn(&mut self, workspace: &Workspace) {
        self.manifests.insert(workspace.root.join("Cargo.toml"));
        let members = workspace
            .packages
            .iter()
            .map(|package| package.manifest_path.clone());
        self.manifests.extend(members);
        self.target_dir.clone_from(&workspace.target_dir);
    }

    fn follow(&mut self, mut watched: Watched, failed: bool) {
        self.source_folders.clear();
        if failed || watched.every_source {
            watched.paths.append(&mut self.watched.paths);
            watched.case_folders.append(&mut self.watched.case_folders);
            for folder in self
                .manifests
                .iter()
                .filter_map(|manifest| manifest.parent())
            {
                add_package(folder, &mut self.source_folders);
            }
        }
        self.watched = watched;
    }

    fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new();
        for path in
            (self.watched.paths.iter().chain(&self.watched.case_folders)).chain(&self.manifests)
        {
            self.record(path, &|_| true, &mut snapshot);
        }
        for folder in &self.source_folders {
            if !folder
                .ancestors()
                .skip(1)
                .any(|outer| self.source_folders.contains(outer))
            {
                self.record(folder, &is_source, &mut snapshot);
            }
        }
        snapshot
    }

    fn record(&self, path: &Path, wanted: &dyn Fn(&Path) -> bool, snapshot: &mut Snapshot) {
        let Ok(metadata) = fs::metadata(path) else {
            return;
        };
        if !metadata.is_dir() {
            if wanted(path) {
                snapshot.insert(path.to_owned(), (metadata.modified().ok(), metadata.len()));
            }
            return;
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let path = entry.path();
            let may_loop = path.is_symlink() && path.is_dir();
            if !(files::is_litter(&path) || path == self.target_dir || may_loop) {
                self.record(&path, wanted, snapshot);
            }
        }
    }

    /// Returns a changed path once the files have come to rest, and their state then.
    fn wait_for_change(&self, known: &Snapshot) -> (PathBuf, Snapshot) {
        let mut previous = known.clone();
        loop {
            let looking = Instant::now();
            let current = self.snapshot();
            let differs = |path: &&PathBuf| known.get(*path) != current.get(*path);
            if current == previous
                && let Some(path) = current.keys().chain(known.keys()).find(differs)
            {
                return (path.clone(), current);
            }
            previous = current;
            std::thread::sleep(POLL_INTERVAL.max(looking.elapsed() * REST_FACTOR));
        }
    }
}

/// Tells the user's edits during a round from what the round's own tools have written.
#[derive(Default)]
struct Echoes {
    /// For how many rounds on end each file has changed during the work.
    streaks: BTreeMap<PathBuf, u32>,
}

impl Echoes {
    /// Nobody saves one file during this many rounds on end.
    const TOO_REGULAR: u32 = 3;

    /// The first of the `changed` files that calls for another round. In a folder of cases that
    /// is only a case, or a file that is followed for its own sake.
    fn first_edit(&mut self, changed: Vec<PathBuf>, watched: &Watched) -> Option<PathBuf> {
        let streak = |path: PathBuf| {
            let rounds = self.streaks.get(&path).map_or(1, |rounds| rounds + 1);
            (path, rounds)
        };
        self.streaks = changed.into_iter().map(streak).collect();
        let is_edit = |&(path, &rounds): &(&PathBuf, &u32)| {
            let mut folders = watched.case_folders.iter();
            let Some(folder) = folders.find(|folder| path.starts_with(folder)) else {
                return true;
            };
            let is_a_case = || {
                fixtures::find(folder).is_ok_and(|found| {
                    let mut cases = found.cases.iter();
                    cases.any(|case| case.input == *path || case.answer.as_ref() == Some(path))
                })
            };
            is_source(path)
                || rounds < Self::TOO_REGULAR && (watched.paths.contains(path) || is_a_case())
        };
        self.streaks
            .iter()
            .find(is_edit)
            .map(|(path, _)| path.clone())
    }
}

/// The files that were saved while the work ran, which may therefore have read the old text.
fn changed_during_work(before: &Snapshot, after: &Snapshot, started: SystemTime) -> Vec<PathBuf> {
    let during = started - CLOCK_SLACK..=SystemTime::now();
    let changed = after
        .iter()
        .filter(|(path, state)| match before.get(*path) {
            Some(earlier) => earlier != *state,
            None => state.0.is_some_and(|modified| during.contains(&modified)),
        });
    changed.map(|(path, _)| path.clone()).collect()
}

fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end == "rs" || end == "toml")
}

/// Adds a package's folder, and those of its path dependencies at any depth.
fn add_package(folder: &Path, folders: &mut BTreeSet<PathBuf>) {
    let Ok(folder) = dunce::canonicalize(folder) else {
        return;
    };
    let Ok(text) = fs::read_to_string(folder.join("Cargo.toml")) else {
        return;
    };
    if !folders.insert(folder.clone()) {
        return;
    }
    let mut tables: Vec<toml::Table> = text.parse().into_iter().collect();
    while let Some(table) = tables.pop() {
        for (key, value) in table {
            match value {
                toml::Value::String(path) if key == "path" => {
                    add_package(&folder.join(path), folders)
                }
                toml::Value::Table(inner) => tables.push(inner),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn among_the_cases_only_an_edit_of_a_case_calls_for_another_round() {
        let folder = tempfile::tempdir().unwrap();
        let mut watched = Watched::default();
        watched.add_cases(folder.path());
        for (name, rounds) in [
            ("log.txt", [false; 4]),
            // A checker may write a file that looks like a case, but it does so every time.
            ("last_input.txt", [true, true, false, false]),
            ("problem.toml", [true; 4]),
        ] {
            let (path, mut echoes) = (folder.path().join(name), Echoes::default());
            fs::write(&path, "").unwrap();
            let calls = [(); 4].map(|()| echoes.first_edit(vec![path.clone()], &watched).is_some());
            assert_eq!(calls, rounds, "{name}");
        }
    }
}
