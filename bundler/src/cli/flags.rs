//! Flags that several subcommands share.

use std::path::PathBuf;

use clap::{ArgAction, Args, ColorChoice, ValueEnum};

use super::ui::{self, Verbosity};
use crate::problem::{Exports, Settings};
use crate::support::{ByteSize, Edition};
use crate::workspace::CargoOptions;

/// Cargo's own flags.
#[derive(Debug, Args)]
#[command(next_help_heading = "Cargo options", about = None)]
pub struct CargoFlags {
    /// Path to Cargo.toml
    #[arg(long, global = true, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// Take problems from this package only
    #[arg(short, long = "package", global = true, value_name = "SPEC")]
    packages: Vec<String>,
    /// Features to turn on, separated by commas or spaces
    #[arg(short = 'F', long, global = true)]
    features: Vec<String>,
    /// Leave the `default` feature off
    #[arg(long, global = true)]
    no_default_features: bool,
    /// Do not use the network
    #[arg(long, global = true)]
    offline: bool,
    /// Fail rather than change Cargo.lock
    #[arg(long, global = true)]
    locked: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN")]
    color: Option<ColorChoice>,
    /// Print no progress lines
    #[arg(short, long, global = true, conflicts_with = "verbose")]
    quiet: bool,
    /// Say more
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
}

impl CargoFlags {
    /// Sets up the terminal as the flags ask, and returns the rest.
    pub fn apply(&self) -> CargoOptions {
        ui::set_verbosity(match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (false, 0) => Verbosity::Normal,
            (false, _) => Verbosity::Verbose,
        });
        let inherited =
            || ColorChoice::from_str(&std::env::var("CARGO_TERM_COLOR").ok()?, true).ok();
        match self.color.or_else(inherited).unwrap_or_default() {
            ColorChoice::Auto => {}
            ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        CargoOptions {
            manifest_path: self.manifest_path.clone(),
            packages: self.packages.clone(),
            features: self.features.clone(),
            no_default_features: self.no_default_features,
            offline: self.offline,
            locked: self.locked,
            color: anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never,
            waiting: Some(|locked| {
                let holder = "another Cargo, such as your editor's,";
                ui::status("Waiting", format!("until {holder} unlocks the {locked}"));
            }),
        }
    }
}

/// The flags that shape a bundle.
#[derive(Debug, Args)]
#[command(next_help_heading = "Bundling options", about = None)]
pub struct BundleFlags {
    /// Fit the bundle to this judge; `cargo solo judges` lists them
    #[arg(long, value_name = "ID")]
    judge: Option<String>,
    /// The bundle's edition [default: the package's, or the judge's nearest]
    #[arg(long, value_name = "YEAR")]
    edition: Option<Edition>,
    /// The source limit [default: the judge's]
    #[arg(long, value_name = "N")]
    max_bytes: Option<ByteSize>,
    /// The compiler that stands for the judge's
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
    /// Leave `main` out, and keep ITEM with its methods for the judge to call
    #[arg(long, value_name = "ITEM")]
    export: Option<Exports>,
    /// Keep code that `main` cannot reach
    #[arg(long)]
    no_shake: bool,
    /// Ask the compiler what else can go [default: only to meet the limit]
    #[arg(long, overrides_with = "no_squeeze")]
    squeeze: bool,
    /// Never squeeze
    #[arg(long)]
    no_squeeze: bool,
    /// Strip library code of whitespace [default: only to meet the limit]
    #[arg(long, overrides_with = "no_minify")]
    minify: bool,
    /// Never minify
    #[arg(long)]
    no_minify: bool,
}

impl BundleFlags {
    /// The flags as the top layer of settings.
    pub fn settings(&self) -> Settings {
        let switch = |on: bool, off: bool| (on || off).then_some(on);
        Settings {
            judge: self.judge.clone(),
            edition: self.edition,
            max_bytes: self.max_bytes,
            // A path must still hold when the compiler runs in another folder.
            rustc: self.rustc.as_ref().map(|rustc| match rustc.iter().count() {
                1 => rustc.clone(),
                _ => std::path::absolute(rustc).unwrap_or_else(|_| rustc.clone()),
            }),
            export: self.export.clone(),
            no_shake: self.no_shake.then_some(true),
            squeeze: switch(self.squeeze, self.no_squeeze),
            minify: switch(self.minify, self.no_minify),
            ..Settings::default()
        }
    }
}
