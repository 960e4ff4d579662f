//! Telling a full disk from a program's own failure. Programs write straight to their files, and
//! few say so when that fails.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::support::files::shown;

/// More than a file system keeps beside a file's name.
const PROBE: [u8; 16 << 10] = [1; _];

/// Fails if no more can be written where `file` is, whether for space or for a quota.
pub fn ensure_room_beside(file: &Path) -> Result<()> {
    let probe = file.with_extension("probe");
    let written: io::Result<()> = File::create(&probe).and_then(|mut file| file.write_all(&PROBE));
    let _ = fs::remove_file(&probe);
    written.with_context(|| {
        let folder = shown(file.parent().unwrap_or(file));
        format!("there is no verdict, since a program's output cannot be written to {folder}")
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_full_disk_is_an_error_and_the_probe_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let output = folder.path().join("output");
        std::os::unix::fs::symlink("/dev/full", output.with_extension("probe")).unwrap();
        let error = format!("{:#}", ensure_room_beside(&output).unwrap_err());
        assert!(
            error.contains("no verdict") && error.contains("No space"),
            "{error}"
        );
        ensure_room_beside(&output).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
