//! Compiled bundles, kept so that an unchanged one is not compiled again.
//!
//! Each binary has one entry: a single file, replaced atomically, that holds the compiler's
//! fingerprint, the whole source, the executable and a checksum of that. So concurrent runs need
//! no lock, and an entry that is stale or damaged is simply a miss.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::bench::scratch_folder;
use super::program::{Executable, Profile};
use crate::bundle::Bundle;
use crate::project::{Binary, Workspace, files};

/// The entry for one bundle.
pub struct Cache<'a> {
    workspace: &'a Workspace,
    bundle: &'a Bundle,
    path: PathBuf,
    /// What the entry starts with if it is this bundle's.
    key: String,
}

impl<'a> Cache<'a> {
    pub fn new(workspace: &'a Workspace, binary: &Binary, bundle: &'a Bundle) -> Self {
        let folder = workspace.target_dir.join("solo").join("compiled");
        let (fingerprint, source) = (bundle.compiler.fingerprint(), &bundle.source);
        Self {
            workspace,
            bundle,
            path: folder.join(&binary.package).join(&binary.name),
            key: format!(
                "{} {}\n{fingerprint}\n{source}",
                fingerprint.len(),
                source.len()
            ),
        }
    }

    pub fn get(&self) -> Option<Executable> {
        let entry = fs::read(&self.path).ok()?;
        let (image, sum) = entry
            .strip_prefix(self.key.as_bytes())?
            .split_last_chunk()?;
        (checksum(image) == *sum).then(|| Executable {
            image: image.to_vec(),
            profile: Profile::Release,
        })
    }

    /// Compiles the bundle as the judge does, and keeps the result.
    pub fn compile(&self) -> Result<Executable> {
        let folder = scratch_folder(self.workspace)?;
        let source = folder.path().join("main.rs");
        let executable = folder.path().join(format!("main{EXE_SUFFIX}"));
        fs::write(&source, &self.bundle.source).context("cannot write the bundle")?;
        self.bundle.compiler.build(&source, &executable)?;
        let image = fs::read(&executable).context("cannot read the compiled bundle")?;
        let entry = [self.key.as_bytes(), &image, &checksum(&image)].concat();
        // Failing to keep it only costs the next run a compilation.
        let _ = files::write_atomically(&self.path, &entry);
        Ok(Executable {
            image,
            profile: Profile::Release,
        })
    }
}

fn checksum(image: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(image);
    hasher.finish().to_le_bytes()
}
