//! Results that are used again for as long as their evidence is unchanged.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, Evidence};

/// A cache whose entries count only in the surroundings that they were made in.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub cache: Cache,
    surroundings: String,
}

impl Memory {
    /// `surroundings` stands for all that any result may depend on besides its key and evidence.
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
    ) -> Option<(T, Evidence)> {
        let (json, evidence) = self.recall_json(kind, slot, key)?;
        Some((serde_json::from_slice(&json).ok()?, evidence))
    }

    /// Does nothing if the evidence is incomplete.
    pub fn remember(
        &self,
        kind: &str,
        slot: &str,
        key: &str,
        evidence: &Evidence,
        value: &impl Serialize,
    ) {
        if evidence.is_complete()
            && let Ok(json) = serde_json::to_vec(value)
        {
            self.remember_json(kind, slot, key, evidence, json);
        }
    }

    fn recall_json(&self, kind: &str, slot: &str, key: &str) -> Option<(Vec<u8>, Evidence)> {
        let mut entry = self.cache.get(kind, slot, &self.key(key))?;
        let value = entry.split_off(memchr::memchr(b'\n', &entry)?);
        let evidence: Evidence = serde_json::from_slice(&entry).ok()?;
        evidence.is_unchanged().then_some((value, evidence))
    }

    fn remember_json(&self, kind: &str, slot: &str, key: &str, evidence: &Evidence, json: Vec<u8>) {
        if let Ok(evidence) = serde_json::to_vec(evidence) {
            let entry = [evidence, json].join(&b'\n');
            self.cache.put(kind, slot, &self.key(key), &entry);
        }
    }

    fn key(&self, key: &str) -> String {
        format!("{}\n{key}", self.surroundings)
    }
}
