//! Kattis programs that bring their own `build` and `run` scripts.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::judge::harness::Harness;
use crate::judge::run::platform;
use crate::judge::worker::copy_folder;
use crate::support::files;

/// Builds a copy of `folder` under `name`, so that the package stays as it is, and returns the
/// path of its `run`.
pub fn build_by_script(folder: &Path, name: &str, harness: &Harness) -> Result<PathBuf> {
    let copy = harness.scratch().join(name);
    let [build, run] = ["build", "run"].map(|script| copy.join(script));
    let make = || {
        copy_folder(folder, &copy)?;
        // An archive may have lost the right to run them.
        for script in [&build, &run].into_iter().filter(|script| script.is_file()) {
            platform::make_executable(script)?;
        }
        if build.is_file() {
            let built = Command::new(&build)
                .current_dir(&copy)
                .stdin(Stdio::null())
                .output()?;
            let said = String::from_utf8_lossy(&built.stderr);
            ensure!(built.status.success(), "its `build` failed\n{said}");
        }
        ensure!(fs::exists(&run)?, "its `build` made no `run`");
        Ok(())
    };
    make().with_context(|| format!("cannot build {}", files::shown(folder)))?;
    Ok(run)
}
