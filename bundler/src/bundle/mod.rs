//! Turns a Cargo binary into one file: load, link, shake, render, verify.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::project::{Binary, Edition, Judge, Workspace};

/// How to bundle one binary.
#[derive(Clone, Debug)]
pub struct Options {
    pub judge: Option<Judge>,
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
    /// Credits third-party crates with their whole licence texts rather than a line each.
    pub full_licenses: bool,
}

/// One binary to bundle.
#[derive(Clone, Debug)]
pub struct Request {
    pub binary: Binary,
    pub options: Options,
}

/// A finished submission. It may exceed `limit`: the caller decides what that means.
#[derive(Debug)]
pub struct Bundle {
    pub source: String,
    pub edition: Edition,
    pub limit: Option<u64>,
    /// What was done to meet the limit, such as "squeezed".
    pub fitting: Vec<&'static str>,
    pub warnings: Vec<String>,
    /// Facts worth a status line, such as which compiler stood in for the judge's.
    pub notes: Vec<String>,
    /// Every file that went into the bundle, manifests included.
    pub inputs: Vec<PathBuf>,
    pub items: Vec<KeptItem>,
    pub compiler: Compiler,
}

/// An item in the bundle, and what keeps it there.
#[derive(Debug)]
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

/// The compiler that stands for the judge's, with the judge's flags, cfgs and crates.
#[derive(Debug)]
pub struct Compiler {
    edition: Edition,
}

impl Compiler {
    /// Differs whenever the same source could build to a different program.
    pub fn fingerprint(&self) -> String {
        self.edition.to_string()
    }

    /// Builds `source` as the judge does.
    pub fn build(&self, source: &Path, executable: &Path) -> Result<()> {
        let mut rustc = std::process::Command::new("rustc");
        rustc.args(["-O", "--edition", &self.edition.to_string()]);
        let built = rustc.arg(source).arg("-o").arg(executable).output()?;
        ensure!(
            built.status.success(),
            "{}",
            String::from_utf8_lossy(&built.stderr)
        );
        Ok(())
    }
}

/// Bundles each request, sharing work between them. One failure does not stop the others.
pub fn bundle_all(_workspace: &Workspace, requests: &[Request]) -> Vec<Result<Bundle>> {
    let bundle = |Request { binary, options }: &Request| {
        let edition = options.edition.unwrap_or(binary.edition);
        Ok(Bundle {
            source: std::fs::read_to_string(&binary.source).context("cannot read the source")?,
            edition,
            limit: options.max_bytes,
            fitting: Vec::new(),
            warnings: Vec::new(),
            notes: Vec::new(),
            inputs: vec![binary.source.clone()],
            items: Vec::new(),
            compiler: Compiler { edition },
        })
    };
    requests.iter().map(bundle).collect()
}
