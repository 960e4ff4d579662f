//! What is asked of the bundler, and what it gives back.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::bundle::emit::Origins;
use crate::bundle::rustc::{Builds, Compiler};
use crate::problem::{Comments, JudgeProfile};
use crate::support::Edition;
use crate::workspace::Binary;

/// How to bundle one binary.
#[derive(Clone, Debug)]
pub struct Options {
    pub judge: Option<JudgeProfile>,
    pub edition: Option<Edition>,
    /// Overrides the judge's source limit.
    pub max_bytes: Option<u64>,
    pub rustc: Option<PathBuf>,
    pub shake: bool,
    /// `None` squeezes only to meet the limit.
    pub squeeze: Option<bool>,
    /// `None` minifies only to meet the limit.
    pub minify: Option<bool>,
    pub verify: bool,
    /// The bundle is about to be run, so the compile that makes its executable is the one to verify it.
    pub will_run: bool,
    /// For that run, an executable that rustc has made incrementally is to be tried first.
    pub rehearses: bool,
    /// It will be held against the judge's std, which can then be done beside the compile.
    pub will_submit: bool,
    /// Somebody watches it run, so no library is told that it may hold output back.
    pub unbuffered: bool,
    /// Credits third-party crates with their whole licence texts rather than a line each.
    pub full_licenses: bool,
    pub comments: Comments,
    /// The items that take the place of `main`, if any do.
    pub exports: Vec<String>,
}

/// One binary to bundle.
#[derive(Clone, Debug)]
pub struct Request {
    pub binary: Binary,
    pub options: Options,
    pub progress: Progress,
}

/// Is told of each slow step in fitting a binary, before it starts.
#[derive(Clone, Copy)]
pub struct Progress(pub fn(&Binary, Step));

/// A request's text is a key to its bundle, so it must not hold an address.
impl fmt::Debug for Progress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Progress")
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// The compiler is asked what can run.
    Survey,
    /// It is given the bundle without the rest, for the first time or again.
    Trial(usize),
}

/// A finished submission. It may exceed `limit`: the caller decides what that means.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bundle {
    pub source: String,
    pub edition: Edition,
    pub limit: Option<u64>,
    /// What was done to meet the limit, such as "squeezed".
    pub fitting: Vec<String>,
    pub warnings: Vec<String>,
    /// Facts worth a status line, such as which compiler stood in for the judge's.
    pub notes: Vec<String>,
    /// Every file that went into the bundle, manifests included.
    pub inputs: Vec<PathBuf>,
    pub items: Vec<KeptItem>,
    /// For a bundle without `main` that is about to be run, the same code with it.
    pub with_main: Option<String>,
    /// Of the text that is run.
    pub origins: Origins,
    #[serde(skip)]
    pub compiler: Compiler,
    /// Whether its executable was made while it was being verified.
    #[serde(skip)]
    pub is_newly_built: bool,
}

impl Bundle {
    /// The text that `test` compiles.
    pub fn runnable(&self) -> &str {
        self.with_main.as_ref().unwrap_or(&self.source)
    }

    /// Its executable, as that of `binary`.
    pub fn builds(&self, binary: &Binary) -> Builds<'_> {
        Builds::new(&self.compiler, binary, self.runnable())
    }
}

/// An item in the bundle, and what keeps it there.
#[derive(Debug, Serialize, Deserialize)]
pub struct KeptItem {
    /// The crate's name, then the modules around the item.
    pub module: Vec<String>,
    /// Such as `gcd`, `Dsu::merge` or `<Dsu as Clone>::clone`.
    pub name: String,
    /// `FILE:LINE` in the original source.
    pub place: String,
    /// Its own share of the source; the shares of all items add up to about the whole.
    pub bytes: u64,
    /// The index of the item that first needed it; `None` for `main` and other roots.
    pub kept_by: Option<usize>,
}
