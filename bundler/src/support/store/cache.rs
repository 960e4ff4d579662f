//! Remembers what the compiler has said and made, under Cargo's target folder.
//!
//! An entry holds the whole of what it depends on and a checksum, so a stale, foreign or damaged
//! one is a miss. Entries are replaced by renaming, so concurrent runs see whole ones.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Scratch;
use crate::support::files;

const DIGEST_LENGTH: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Cache {
    folder: PathBuf,
}

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:0DIGEST_LENGTH$x}", hasher.finish())
}

impl Cache {
    pub fn new(target_dir: &Path) -> Self {
        Self {
            folder: target_dir.join("solo"),
        }
    }

    /// Where the entry for `slot` is kept. A slot holds one entry, which bounds the cache's size.
    pub fn path(&self, kind: &str, slot: &str) -> PathBuf {
        self.folder.join(kind).join(digest(slot))
    }

    /// An empty folder. The system's own place for those may be in memory, or not executable.
    pub fn scratch(&self) -> Result<Scratch> {
        Scratch::new(&self.folder.join("scratch"))
    }

    /// Removes the scratch folders of runs that were killed.
    pub fn sweep(&self) {
        Scratch::sweep(&self.folder.join("scratch"));
    }

    pub fn get(&self, kind: &str, slot: &str, key: &str) -> Option<Vec<u8>> {
        let entry = std::fs::read(self.path(kind, slot)).ok()?;
        let (checksum, rest) = entry.split_at_checked(DIGEST_LENGTH)?;
        let value = rest.strip_prefix(key.as_bytes())?;
        (checksum == checksum_of(key, value).as_bytes()).then(|| value.to_vec())
    }

    /// A failure to store only costs time later, so it is not reported.
    pub fn put(&self, kind: &str, slot: &str, key: &str, value: &[u8]) {
        let entry = [checksum_of(key, value).as_bytes(), key.as_bytes(), value].concat();
        let path = self.path(kind, slot);
        // Replacing a file takes far longer than reading it.
        if !std::fs::read(&path).is_ok_and(|old| old == entry) {
            let _ = files::write_atomically(&path, &entry);
        }
    }

    pub fn remove(&self, kind: &str, slot: &str) {
        let _ = std::fs::remove_file(self.path(kind, slot));
    }
}

fn checksum_of(key: &str, value: &[u8]) -> String {
    digest((env!("CARGO_PKG_VERSION"), key, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serves_only_an_intact_entry_with_the_same_key() {
        let target = tempfile::tempdir().unwrap();
        let cache = Cache::new(target.path());
        cache.put("kind", "slot", "key", b"value");
        assert_eq!(cache.get("kind", "slot", "key"), Some(b"value".to_vec()));
        assert_eq!(cache.get("kind", "slot", "ke"), None);
        assert_eq!(cache.get("kind", "slot", "other"), None);

        let entry = std::fs::read(cache.path("kind", "slot")).unwrap();
        for length in 0..entry.len() {
            std::fs::write(cache.path("kind", "slot"), &entry[..length]).unwrap();
            assert_eq!(cache.get("kind", "slot", "key"), None);
        }
    }
}
