//! Temporary folders that a later run removes if their own run was killed.
//!
//! Each holds a file that its owner keeps locked, and the system ends a lock with its process.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::support::files;

const LOCK: &str = ".lock";

/// A folder that is removed when this is dropped.
#[derive(Debug)]
pub struct Scratch {
    // Declared first, so that the file is closed before its folder goes.
    _lock: File,
    folder: TempDir,
}

impl Scratch {
    pub(super) fn new(parent: &Path) -> Result<Self> {
        let make = || -> io::Result<Self> {
            fs::create_dir_all(parent)?;
            // Nobody may sweep between the making of a folder and the locking of its file.
            let _turn = locked(&parent.with_extension("lock"))?;
            sweep(parent);
            let folder = tempfile::Builder::new().prefix("").tempdir_in(parent)?;
            Ok(Self {
                _lock: locked(&folder.path().join(LOCK))?,
                folder,
            })
        };
        make().with_context(|| format!("cannot make a folder in {}", files::shown(parent)))
    }

    /// Removes the folders in `parent` that no process owns.
    pub(super) fn sweep(parent: &Path) {
        let has_any = fs::read_dir(parent).is_ok_and(|mut entries| entries.next().is_some());
        if has_any && let Ok(_turn) = locked(&parent.with_extension("lock")) {
            sweep(parent);
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

fn locked(path: &Path) -> io::Result<File> {
    let file = File::create(path)?;
    // Where the file system has no locks, `sweep` gets none either, and leaves the folder alone.
    let _ = file.lock();
    Ok(file)
}

fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_abandoned = match File::open(entry.path().join(LOCK)) {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(error) => error.kind() == ErrorKind::NotFound,
        };
        if is_abandoned {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_removes_the_abandoned_ones_and_no_other() {
        let target = tempfile::tempdir().unwrap();
        let parent = target.path().join("scratch");
        let in_use = Scratch::new(&parent).unwrap();
        files::write_atomically(&parent.join("killed").join(LOCK), b"").unwrap();
        files::write_atomically(&parent.join("unlocked/main.rs"), b"").unwrap();

        let new = Scratch::new(&parent).unwrap();
        assert!(in_use.path().exists() && new.path().exists());
        assert_eq!(fs::read_dir(&parent).unwrap().count(), 2);
        drop((in_use, new));
        assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);
    }
}
