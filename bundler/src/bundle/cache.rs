//! Remembers what the compiler has said, under Cargo's target folder.
//!
//! An entry holds the whole of what it depends on and a checksum, so a stale, foreign or damaged
//! one is a miss. Entries are replaced by renaming, so concurrent runs see whole ones.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use crate::project::files;

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
}

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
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

    pub fn get(&self, kind: &str, slot: &str, key: &str) -> Option<String> {
        let entry = std::fs::read_to_string(self.path(kind, slot)).ok()?;
        let (checksum, rest) = entry.split_once('\n')?;
        let value = rest.strip_prefix(key)?;
        (checksum == checksum_of(key, value)).then(|| value.to_owned())
    }

    /// A failure to store only costs time later, so it is not reported.
    pub fn put(&self, kind: &str, slot: &str, key: &str, value: &str) {
        let entry = format!("{}\n{key}{value}", checksum_of(key, value));
        let _ = files::write_atomically(&self.path(kind, slot), entry.as_bytes());
    }
}

fn checksum_of(key: &str, value: &str) -> String {
    digest((env!("CARGO_PKG_VERSION"), key, value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serves_only_an_intact_entry_with_the_same_key() {
        let target = tempfile::tempdir().unwrap();
        let cache = Cache::new(target.path());
        cache.put("kind", "slot", "key", "value");
        assert_eq!(cache.get("kind", "slot", "key").as_deref(), Some("value"));
        assert_eq!(cache.get("kind", "slot", "ke"), None);
        assert_eq!(cache.get("kind", "slot", "other"), None);

        let entry = std::fs::read(cache.path("kind", "slot")).unwrap();
        for length in 0..entry.len() {
            std::fs::write(cache.path("kind", "slot"), &entry[..length]).unwrap();
            assert_eq!(cache.get("kind", "slot", "key"), None);
        }
    }
}
