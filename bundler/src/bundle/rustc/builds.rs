//! The compiles of one binary's bundle. A text that has passed is not compiled again.

use std::fs::{self, File};

use anyhow::{Result, anyhow};

use super::Compiler;
use crate::workspace::Binary;

const VERIFIED: &str = "verified";
const EXECUTABLES: &str = "executables";
const LAST_VERIFIED: &str = "last-verified";
const INCREMENTAL: &str = "incremental";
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

    /// The executable, if it has been made.
    pub fn known(&self) -> Option<Vec<u8>> {
        (self.compiler.cache).get(EXECUTABLES, &self.slot, &self.key())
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
        let built = self.compiler.build(self.source)?;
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
        // An executable is proof enough, except about another target.
        if cache.get(VERIFIED, &slot, &key).is_some()
            || !flags.contains(&"--target") && self.known().is_some()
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

    /// Lets rustc reuse its work on the libraries, if this binary was also the last to be verified.
    /// rustc takes code that has moved for new, so blank lines keep the libraries where they were.
    fn passes_incrementally(&self, flags: &[&str], solution_end: usize) -> Result<bool> {
        let cache = &self.compiler.cache;
        let slot = format!("{} {flags:?}", self.compiler.fingerprint());
        // Keeping the work costs more than it gains unless there is another edit.
        if cache.get(LAST_VERIFIED, &slot, &self.slot).is_none() {
            cache.put(LAST_VERIFIED, &slot, &self.slot, &[]);
            return Ok(false);
        }
        // rustc also starts afresh in another folder, so runs take turns in one.
        let folder = cache.path(INCREMENTAL, &slot);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        if !lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
            return Ok(false);
        }
        let (solution, libraries) = self.source.split_at(solution_end);
        let padding = "\n".repeat(PAGE_LINES - solution.matches('\n').count() % PAGE_LINES);
        let flags = [flags, &["-Cincremental=work", "-Ccodegen-units=16"]].concat();
        let padded = [solution, &padding, libraries].concat();
        let verdict = self.compiler.examine_in(&folder, &padded, &flags);
        // rustc gives its object files new names each time.
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with("main") {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(verdict?.is_accepted)
    }
}
