//! The compiles of one binary's bundle. A text that has passed is not compiled again.

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Result, anyhow};

use super::{Compiler, TooNew};
use crate::workspace::Binary;

const VERIFIED: &str = "verified";
const EXECUTABLES: &str = "executables";
const INCREMENTAL_EXECUTABLES: &str = "incremental-executables";
const LAST_VERIFIED: &str = "last-verified";
const INCREMENTAL: &str = "incremental";
const TOO_NEW: &str = "too-new";
const REUSE: &str = "-Cincremental=work";
/// An edit moves the libraries only when the solution's lines pass a multiple of this.
const PAGE_LINES: usize = 500;

pub struct Builds<'a> {
    compiler: &'a Compiler,
    source: &'a str,
    slot: String,
}

impl<'a> Builds<'a> {
    pub fn new(compiler: &'a Compiler, binary: &Binary, source: &'a str) -> Self {
        let Binary {
            manifest_path,
            name,
            is_example,
            ..
        } = binary;
        Self {
            compiler,
            source,
            slot: format!("{manifest_path:?} {name} {is_example}"),
        }
    }

    fn key(&self) -> String {
        format!("{}\n{}", self.compiler.fingerprint(), self.source)
    }

    fn key_for(&self, version: &str) -> String {
        format!("{version} {}", self.key())
    }

    /// The executable, if it has been made.
    pub fn known(&self) -> Option<Vec<u8>> {
        (self.compiler.cache).get(EXECUTABLES, &self.slot, &self.key())
    }

    /// The executable that rustc has made incrementally, if it has. Its code is optimised as the
    /// judge's is, but in other pieces, and the libraries' line numbers are higher.
    pub fn known_incremental(&self) -> Option<Vec<u8>> {
        (self.compiler.cache).get(INCREMENTAL_EXECUTABLES, &self.slot, &self.key())
    }

    /// Returns whether [`Self::known_incremental`] has an executable now.
    pub(in crate::bundle) fn compile_incrementally(&self, solution_end: usize) -> Result<bool> {
        let slot = self.compiler.fingerprint();
        let built = self.incrementally(&slot, solution_end, |folder, text| {
            self.compiler.build_in(folder, text, &[REUSE])
        })?;
        let Some(Ok(image)) = built else {
            return Ok(false);
        };
        (self.compiler.cache).put(INCREMENTAL_EXECUTABLES, &self.slot, &self.key(), &image);
        Ok(true)
    }

    /// The executable, made now if need be.
    pub fn executable(&self) -> Result<Vec<u8>> {
        let image = self
            .known()
            .map_or_else(|| self.compile(), |it| Ok(Ok(it)))?;
        image.map_err(|errors| anyhow!("the submission does not compile\n{errors}"))
    }

    /// Compiles as the judge does. Returns the executable, or else the compiler's errors.
    pub(in crate::bundle) fn compile(&self) -> Result<Result<Vec<u8>, String>> {
        let scratch = self.compiler.cache.scratch()?;
        let built = self.compiler.build_in(scratch.path(), self.source, &[])?;
        if let Ok(image) = &built {
            (self.compiler.cache).put(EXECUTABLES, &self.slot, &self.key(), image);
        }
        Ok(built)
    }

    /// The compiler's errors under `flags`, if it has any. Libraries follow `solution_end`.
    pub(in crate::bundle) fn errors(
        &self,
        flags: &[&str],
        solution_end: usize,
    ) -> Result<Option<String>> {
        let (cache, key) = (&self.compiler.cache, self.key());
        let slot = format!("{} {flags:?}", self.slot);
        // An executable is proof enough, except about another target or cfg.
        let is_elsewhere = flags
            .iter()
            .any(|flag| matches!(*flag, "--target" | "--cfg"));
        if cache.get(VERIFIED, &slot, &key).is_some()
            || !is_elsewhere && (self.known().or_else(|| self.known_incremental())).is_some()
        {
            return Ok(None);
        }
        if !self.passes_incrementally(flags, solution_end)? {
            let verdict = self.compiler.examine(self.source, flags)?;
            if !verdict.is_accepted {
                return Ok(Some(verdict.rendered()));
            }
        }
        cache.put(VERIFIED, &slot, &key, &[]);
        Ok(None)
    }

    /// What the text uses that rustc `version` lacks; `None` if there is no Clippy to ask.
    pub fn too_new(&self, version: &str) -> Result<Option<Vec<TooNew>>> {
        let (cache, key) = (&self.compiler.cache, self.key_for(version));
        let known = cache.get(TOO_NEW, &self.slot, &key);
        if let Some(uses) = known.and_then(|json| serde_json::from_slice(&json).ok()) {
            return Ok(Some(uses));
        }
        let uses = (self.compiler).too_new(cache.scratch()?.path(), self.source, version, &[])?;
        if let Some(uses) = &uses {
            cache.put(TOO_NEW, &self.slot, &key, &serde_json::to_vec(uses)?);
        }
        Ok(uses)
    }

    /// Spares [`Self::too_new`] its work if there is nothing to find, and so no place to get wrong.
    pub(in crate::bundle) fn clear_incrementally(
        &self,
        version: &str,
        solution_end: usize,
    ) -> Result<()> {
        if (self
            .compiler
            .cache
            .get(TOO_NEW, &self.slot, &self.key_for(version)))
        .is_some()
        {
            return Ok(());
        }
        let slot = format!("{} {version}", self.compiler.fingerprint());
        let uses = self.incrementally(&slot, solution_end, |folder, text| {
            self.compiler.too_new(folder, text, version, &[REUSE])
        })?;
        if let Some(none) = uses.flatten().filter(Vec::is_empty) {
            let json = serde_json::to_vec(&none)?;
            (self.compiler.cache).put(TOO_NEW, &self.slot, &self.key_for(version), &json);
        }
        Ok(())
    }

    /// Lets rustc reuse its work on the libraries, if this binary was also the last to be verified.
    fn passes_incrementally(&self, flags: &[&str], solution_end: usize) -> Result<bool> {
        let cache = &self.compiler.cache;
        let slot = format!("{} {flags:?}", self.compiler.fingerprint());
        // Keeping the work costs more than it gains unless there is another edit.
        if cache.get(LAST_VERIFIED, &slot, &self.slot).is_none() {
            cache.put(LAST_VERIFIED, &slot, &self.slot, &[]);
            return Ok(false);
        }
        let flags = [flags, &[REUSE, "-Ccodegen-units=16"]].concat();
        let verdict = self.incrementally(&slot, solution_end, |folder, text| {
            self.compiler.examine_in(folder, text, &flags)
        })?;
        Ok(verdict.is_some_and(|verdict| verdict.is_accepted))
    }

    /// Has `compile` work in the folder of `slot`, unless another run does: rustc would start afresh
    /// in any other. It also takes code that has moved for new, so blank lines keep the libraries
    /// where they were.
    fn incrementally<T>(
        &self,
        slot: &str,
        solution_end: usize,
        compile: impl FnOnce(&Path, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        let folder = self.compiler.cache.path(INCREMENTAL, slot);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        if !lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
            return Ok(None);
        }
        let (solution, libraries) = self.source.split_at(solution_end);
        let padding = "\n".repeat(PAGE_LINES - solution.matches('\n').count() % PAGE_LINES);
        let padded = [solution, &padding, libraries].concat();
        let compiled = compile(&folder, &padded);
        // rustc gives its object files new names each time.
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().contains("main") {
                let _ = fs::remove_file(entry.path());
            }
        }
        compiled.map(Some)
    }
}
