//! Looking for a command as a shell would.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};

/// The file that `name` is in `folder`, with or without the system's ending for programs.
pub fn in_folder(folder: &Path, name: &str) -> Option<PathBuf> {
    let spellings = [format!("{name}{EXE_SUFFIX}"), name.to_owned()];
    let paths = spellings.map(|name| folder.join(name));
    paths.into_iter().find(|path| path.is_file())
}

/// The command `name`, for a process whose current folder is `folder`.
pub fn in_path(folder: &Path, name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).find_map(|place| in_folder(&folder.join(place), name))
}
