//! The compiles of one binary's bundle. A text that has passed is not compiled again.

use anyhow::{Result, anyhow};

use super::Compiler;
use crate::project::Binary;

const VERIFIED: &str = "verified";
const EXECUTABLES: &str = "executables";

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

    /// The compiler's errors under `flags`, if it has any.
    pub(in crate::bundle) fn errors(&self, flags: &[&str]) -> Result<Option<String>> {
        let (cache, key) = (&self.compiler.cache, self.key());
        let slot = format!("{} {flags:?}", self.slot);
        // An executable is proof enough, except about another target.
        if cache.get(VERIFIED, &slot, &key).is_some()
            || !flags.contains(&"--target") && self.known().is_some()
        {
            return Ok(None);
        }
        let verdict = self.compiler.examine(self.source, flags)?;
        if verdict.is_accepted {
            cache.put(VERIFIED, &slot, &key, &[]);
        }
        Ok((!verdict.is_accepted).then(|| verdict.rendered()))
    }
}
