//! The files and the compiler, as loading sees them. Tests put both in memory.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

use super::linked::{Linking, linked_by};
use super::migrate::{Migration, Migrator};
use crate::bundle::graph::{Crate, DepInfo, Graph};
use crate::bundle::rustc::{ProcMacroServer, Speculation, Toolchain};
use crate::bundle::syntax::CrateId;
use crate::support::Edition;
use crate::support::store::{Cache, Fingerprint};

/// No judge takes a file near this size, and it keeps a wrong path from exhausting memory.
const FILE_LIMIT_MIB: u64 = 64;

pub trait Host {
    fn read(&self, path: &Path) -> Result<Vec<u8>>;
    /// The one name of the file that `path` leads to; `None` if there is no such file.
    fn real_file(&self, path: &Path) -> Option<PathBuf>;
    /// What rustc read while Cargo checked `krate`.
    fn dep_info(&self, krate: &Crate) -> DepInfo;
    /// rustc's fixes that carry a crate forward to `edition`.
    fn migration(&self, graph: &Graph, krate: CrateId, edition: Edition) -> Result<Arc<Migration>>;
    /// The dependencies that rustc links for `krate`.
    fn linked_by(&self, graph: &Graph, krate: CrateId, linking: Linking) -> Result<Vec<CrateId>>;
    fn macro_server(&self) -> Result<ProcMacroServer>;

    fn is_file(&self, path: &Path) -> bool {
        self.real_file(path).is_some()
    }

    /// A procedural macro may read anything when it runs. Listing a crate's macros runs none.
    fn note_macro_run(&self) {}

    /// Whether the result of the work is no longer wanted.
    fn is_abandoned(&self) -> bool {
        false
    }
}

/// The real files, and the project's own compiler.
pub struct Machine<'a> {
    toolchain: &'a Toolchain,
    cache: Cache,
    pub migrator: Migrator,
    fingerprint: Mutex<Fingerprint>,
    speculation: Speculation,
}

impl<'a> Machine<'a> {
    pub fn new(
        toolchain: &'a Toolchain,
        cache: Cache,
        fingerprint: Fingerprint,
        speculation: Speculation,
    ) -> Self {
        Self {
            toolchain,
            migrator: Migrator::new(cache.clone()),
            cache,
            fingerprint: Mutex::new(fingerprint),
            speculation,
        }
    }

    /// Every file that has been read or looked for.
    pub fn fingerprint(&self) -> MutexGuard<'_, Fingerprint> {
        self.fingerprint
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Host for Machine<'_> {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.fingerprint().file(path);
        let read = || {
            let file = std::fs::File::open(path)?;
            let limit = FILE_LIMIT_MIB << 20;
            let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
            file.take(limit + 1).read_to_end(&mut bytes)?;
            ensure!(
                bytes.len() as u64 <= limit,
                "it is larger than {FILE_LIMIT_MIB} MiB"
            );
            Ok(bytes)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn real_file(&self, path: &Path) -> Option<PathBuf> {
        self.fingerprint().file(path);
        path.canonicalize().ok().filter(|real| real.is_file())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.fingerprint().file(path);
        path.is_file()
    }

    fn is_abandoned(&self) -> bool {
        self.speculation.is_lost()
    }

    fn dep_info(&self, krate: &Crate) -> DepInfo {
        DepInfo::of(krate)
    }

    fn migration(&self, graph: &Graph, krate: CrateId, edition: Edition) -> Result<Arc<Migration>> {
        self.migrator
            .migration(graph, krate, edition, self.toolchain)
    }

    fn linked_by(&self, graph: &Graph, krate: CrateId, linking: Linking) -> Result<Vec<CrateId>> {
        // Until Cargo's check has ended, the dependencies may be half built.
        ensure!(self.speculation.is_won(), "the crates have changed");
        linked_by(graph, krate, linking, self.toolchain, &self.cache)
    }

    fn macro_server(&self) -> Result<ProcMacroServer> {
        ProcMacroServer::start(&self.toolchain.sysroot)
    }

    fn note_macro_run(&self) {
        self.fingerprint().leave_incomplete();
    }
}
