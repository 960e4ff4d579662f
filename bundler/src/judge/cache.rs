//! Compiled bundles, kept so that an unchanged one is not compiled again.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use anyhow::{Context, Result};

use super::bench::scratch_folder;
use super::program::{Executable, Profile};
use crate::bundle::{self, Bundle};
use crate::project::{Binary, Workspace};

const KIND: &str = "executables";

/// The entry for one bundle.
pub struct Cache<'a> {
    workspace: &'a Workspace,
    bundle: &'a Bundle,
    store: bundle::Cache,
    slot: String,
    key: String,
}

impl<'a> Cache<'a> {
    pub fn new(workspace: &'a Workspace, binary: &Binary, bundle: &'a Bundle) -> Self {
        Self {
            workspace,
            bundle,
            store: bundle::Cache::new(&workspace.target_dir),
            slot: format!("{}/{}", binary.package, binary.name),
            key: format!("{}\n{}", bundle.compiler.fingerprint(), bundle.source),
        }
    }

    pub fn get(&self) -> Option<Executable> {
        Some(Executable {
            image: self.store.get(KIND, &self.slot, &self.key)?,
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
        self.store.put(KIND, &self.slot, &self.key, &image);
        Ok(Executable {
            image,
            profile: Profile::Release,
        })
    }
}
