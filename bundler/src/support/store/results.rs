//! Results that are used again for as long as their fingerprint is unchanged.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, Fingerprint};

/// A cache whose entries count only in the surroundings that they were made in.
#[derive(Clone, Debug, Default)]
pub struct ResultCache {
    pub cache: Cache,
    surroundings: String,
}

impl ResultCache {
    /// `surroundings` stands for all that any result may depend on besides its key and fingerprint.
    pub fn new(target_dir: &Path, surroundings: &str) -> Self {
        Self {
            cache: Cache::new(target_dir),
            surroundings: surroundings.to_owned(),
        }
    }

    pub fn recall<T: DeserializeOwned>(&self, kind: &str, slot: &str, key: &str) -> Option<T> {
        Some(self.recall_with_evidence(kind, slot, key)?.0)
    }

    pub fn recall_with_evidence<T: DeserializeOwned>(
        &self,
        kind: &str,
        slot: &str,
        key: &str,
    ) -> Option<(T, Fingerprint)> {
        let (json, fingerprint) = self.recall_json(kind, slot, key)?;
        Some((serde_json::from_slice(&json).ok()?, fingerprint))
    }

    /// Does nothing if the fingerprint is incomplete.
    pub fn remember(
        &self,
        kind: &str,
        slot: &str,
        key: &str,
        fingerprint: &Fingerprint,
        value: &impl Serialize,
    ) {
        if fingerprint.is_complete()
            && let Ok(json) = serde_json::to_vec(value)
        {
            self.remember_json(kind, slot, key, fingerprint, json);
        }
    }

    fn recall_json(&self, kind: &str, slot: &str, key: &str) -> Option<(Vec<u8>, Fingerprint)> {
        let mut entry = self.cache.get(kind, slot, &self.key(key))?;
        let value = entry.split_off(memchr::memchr(b'\n', &entry)?);
        let fingerprint: Fingerprint = serde_json::from_slice(&entry).ok()?;
        fingerprint.is_unchanged().then_some((value, fingerprint))
    }

    fn remember_json(
        &self,
        kind: &str,
        slot: &str,
        key: &str,
        fingerprint: &Fingerprint,
        json: Vec<u8>,
    ) {
        if let Ok(fingerprint) = serde_json::to_vec(fingerprint) {
            let entry = [fingerprint, json].join(&b'\n');
            self.cache.put(kind, slot, &self.key(key), &entry);
        }
    }

    fn key(&self, key: &str) -> String {
        format!("{}\n{key}", self.surroundings)
    }
}
