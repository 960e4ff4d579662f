//! The files that a round of work depended on, for `--watch` to follow.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Watched {
    pub paths: BTreeSet<PathBuf>,
    pub case_folders: BTreeSet<PathBuf>,
    pub every_source: bool,
}

impl Watched {
    /// Follows a file, or a folder and all that is in it. It need not exist yet.
    pub fn add(&mut self, path: impl Into<PathBuf>) {
        self.paths.insert(path.into());
    }

    /// Follows a folder of cases, which is also where a problem's tools run and may write.
    pub fn add_cases(&mut self, folder: &Path) {
        self.case_folders.insert(folder.to_owned());
    }

    /// Follows every local source and manifest, for when a failure hides the true inputs.
    pub fn add_every_source(&mut self) {
        self.every_source = true;
    }
}
