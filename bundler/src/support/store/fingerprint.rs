//! The state of the files that some work depended on, to tell later whether its result still holds.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::digest;
use crate::support::files;

/// The step of the coarsest clock that a file system has. Two writes this close together can
/// leave a file with the same times.
const CLOCK_STEP: Duration = Duration::from_secs(2);
/// Larger files are programs, which are replaced and not edited, and slow to read.
const LARGEST_READ: u64 = 1 << 20;

/// What changes when a file is written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    /// `None` if there is nothing at `path`.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::from)
    }
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

        #[cfg(unix)]
        let identity = std::os::unix::fs::MetadataExt::ino(file);
        #[cfg(not(unix))]
        let identity = file.created().ok();
        let facts = (identity, file.len(), file.modified().ok(), changed(file));
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(facts))
    }
}

/// When a file last changed, since 1970. Unix has a time for that which no program can set back.
fn changed(file: &Metadata) -> Option<Duration> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;

        let (seconds, nanoseconds) = (file.ctime().try_into(), file.ctime_nsec().try_into());
        Some(Duration::new(seconds.ok()?, nanoseconds.ok()?))
    }
    #[cfg(not(unix))]
    (file.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH)).ok()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum State {
    Missing,
    Present,
    Stamped(Stamp),
    /// A file whose stamp might not show another write, with the digest of its contents.
    Read(Stamp, String),
    /// A folder's stamp, if it is old enough to go by, and the digest of the names in it.
    Listed(Option<Stamp>, String),
}

/// Begin it before the work, and add each file that the work reads or looks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    states: FxHashMap<PathBuf, State>,
    /// Each variable of the environment that was read, with the digest of its value.
    variables: Vec<(String, String)>,
    /// When the work began, since 1970.
    #[serde(skip)]
    start: Duration,
    /// Whether the states are known to be all that the work saw.
    is_complete: bool,
}

impl Fingerprint {
    pub fn begin() -> Self {
        Self {
            states: FxHashMap::default(),
            variables: Vec::new(),
            start: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            is_complete: true,
        }
    }

    /// Adds a file, which need not exist.
    pub fn file(&mut self, path: &Path) {
        if (self.states.get(path)).is_some_and(|known| !matches!(known, State::Present)) {
            return;
        }
        let state = fs::metadata(path).map_or(State::Missing, |file| {
            let stamp = Stamp::from(&file);
            let is_reliable = self.is_settled(&file) && cfg!(unix);
            match is_reliable || !file.is_file() || file.len() > LARGEST_READ {
                true => State::Stamped(stamp),
                false => State::Read(stamp, contents(path)),
            }
        });
        self.states.insert(path.to_owned(), state);
    }

    /// Adds only whether there is a file.
    pub fn presence(&mut self, path: &Path) {
        let state = fs::metadata(path).map_or(State::Missing, |file| {
            self.is_settled(&file);
            State::Present
        });
        self.states.entry(path.to_owned()).or_insert(state);
    }

    /// Adds a file that the work itself may have made.
    pub fn product(&mut self, path: &Path) {
        let state = Stamp::of(path).map_or(State::Missing, State::Stamped);
        self.states.insert(path.to_owned(), state);
    }

    /// Adds the names in a folder, so that saving one of its files by renaming is no change.
    pub fn folder(&mut self, path: &Path) {
        let state = fs::metadata(path).map_or(State::Missing, |folder| {
            let stamp = self.is_settled(&folder).then(|| Stamp::from(&folder));
            State::Listed(stamp, names(path))
        });
        self.states.insert(path.to_owned(), state);
    }

    pub fn variable(&mut self, name: &str) {
        self.variables.push((name.to_owned(), value(name)));
    }

    /// Says that the work depended on something that cannot be added.
    pub fn leave_incomplete(&mut self) {
        self.is_complete = false;
    }

    pub fn extend(&mut self, other: &Self) {
        for (path, state) in &other.states {
            if matches!(self.states.get(path), None | Some(State::Present)) {
                self.states.insert(path.clone(), state.clone());
            }
        }
        self.variables.extend_from_slice(&other.variables);
        self.is_complete &= other.is_complete;
    }

    pub fn remove(&mut self, path: &Path) {
        self.states.remove(path);
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether everything that was added is as it was then.
    pub fn is_unchanged(&self) -> bool {
        let is_same = |(name, digest): &(String, String)| value(name) == *digest;
        self.variables.iter().all(is_same)
            && self.states.iter().all(|(path, state)| {
                let now = Stamp::of(path);
                match state {
                    State::Missing => now.is_none(),
                    State::Present => now.is_some(),
                    State::Stamped(stamp) => now == Some(*stamp),
                    State::Read(stamp, digest) => now == Some(*stamp) && contents(path) == *digest,
                    State::Listed(stamp, digest) => {
                        now.is_some() && (now == *stamp || names(path) == *digest)
                    }
                }
            })
    }

    /// Whether a later change is sure to alter the stamp. If `file` may have changed since the
    /// work began, nobody knows which state the work saw.
    fn is_settled(&mut self, file: &Metadata) -> bool {
        let changed = changed(file).unwrap_or(self.start);
        let is_settled = changed + CLOCK_STEP < self.start;
        // A clock that shows only hundredths of a second, or less, cannot order recent events.
        let is_precise = !changed.subsec_nanos().is_multiple_of(10_000_000);
        self.is_complete &= is_settled || (is_precise && changed < self.start);
        is_settled
    }
}

fn value(variable: &str) -> String {
    digest(std::env::var_os(variable))
}

fn contents(file: &Path) -> String {
    digest(fs::read(file).ok())
}

fn names(folder: &Path) -> String {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.retain(|name| !files::is_litter(&folder.join(name)));
    names.sort();
    digest(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_file(path: &Path) -> Fingerprint {
        let mut fingerprint = Fingerprint::begin();
        fingerprint.file(path);
        assert!(fingerprint.is_unchanged());
        fingerprint
    }

    #[test]
    fn a_file_that_comes_changes_or_goes_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.rs");
        let missing = of_file(&path);
        fs::write(&path, "1").unwrap();
        assert!(!missing.is_unchanged());

        let (first, modified) = (of_file(&path), fs::metadata(&path).unwrap().modified());
        fs::write(&path, "2").unwrap();
        let file = fs::File::options().write(true).open(&path).unwrap();
        file.set_modified(modified.unwrap()).unwrap();
        assert!(!first.is_unchanged());

        let second = of_file(&path);
        drop(file);
        fs::remove_file(&path).unwrap();
        assert!(!second.is_unchanged());
    }

    #[test]
    fn a_folder_changes_only_with_its_names() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name| files::write_atomically(&folder.path().join(name), b"").unwrap();
        write("a.rs");
        let mut fingerprint = Fingerprint::begin();
        fingerprint.folder(folder.path());
        write("a.rs");
        write(".a.rs.swp");
        assert!(fingerprint.is_unchanged());
        write("b.rs");
        assert!(!fingerprint.is_unchanged());
    }

    #[test]
    fn a_file_that_changed_during_the_work_proves_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for (seconds_ahead, is_complete) in [(0, false), (120, true)] {
            let mut fingerprint = Fingerprint::begin();
            fingerprint.start += Duration::from_secs(seconds_ahead);
            fingerprint.start -= Duration::from_secs(60);
            fingerprint.file(file.path());
            assert_eq!(fingerprint.is_complete(), is_complete);
        }
    }
}
