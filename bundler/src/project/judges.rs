//! What is known about each online judge.

use super::Edition;

/// One judge's compiler and limits. `None` or an empty list means "not known".
#[derive(Clone, Debug, Default)]
pub struct Judge {
    pub id: String,
    /// The compiler's version, such as `1.89.0` or `1.85`.
    pub rustc: Option<String>,
    pub editions: Vec<Edition>,
    /// Compiler flags that mean the same on every machine, such as `-Copt-level=3`.
    pub flags: Vec<String>,
    /// Names passed with `--cfg`.
    pub cfgs: Vec<String>,
    /// The target triple.
    pub target: Option<String>,
    pub max_bytes: Option<u64>,
    pub crates: Vec<Preinstalled>,
}

/// A crates.io package that the judge links to every submission.
#[derive(Clone, Debug)]
pub struct Preinstalled {
    pub name: String,
    pub version: cargo_metadata::semver::Version,
    /// Features that are on besides the default ones.
    pub features: Vec<String>,
}
