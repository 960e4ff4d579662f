//! The 64-bit FNV-1a hash. Kept runs hold it, so it must never change.

pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
        Self(OFFSET_BASIS)
    }
}

impl Digest {
    pub fn add(&mut self, bytes: &[u8]) {
        const PRIME: u64 = 0x100_0000_01b3;
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
        self.0 = bytes.iter().fold(self.0, mix);
    }

    pub fn finish(self) -> u64 {
        self.0
    }

    /// As a kept run spells it.
    pub fn spelled(digest: u64) -> String {
        format!("{digest:016x}")
    }
}
