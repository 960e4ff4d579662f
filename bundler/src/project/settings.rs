//! The options that a flag, a `problem.toml` or a manifest can set.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde_json::Value;
use toml::Spanned;

use super::layout::PROJECT_KEYS;
use super::{ByteSize, Edition, MemorySize, Stack, TimeLimit, TimeSpan, files, keys};

/// Declares each setting once, for the struct, its keys, reading and layering.
macro_rules! settings {
    ($($(#[$doc:meta])* $key:literal => $field:ident: $type:ty,)*) => {
        /// One layer of options, or several merged. `None` means "not set here".
        #[derive(Clone, Debug, Default)]
        pub struct Settings {
            $($(#[$doc])* pub $field: Option<$type>,)*
        }

        impl Settings {
            pub(super) const KEYS: &[&str] = &[$($key),*];

            /// These settings, with the gaps filled from `lower`.
            pub fn over(self, lower: &Self) -> Self {
                Self { $($field: self.$field.or_else(|| lower.$field.clone()),)* }
            }

            pub(super) fn set(&mut self, key: &str, value: &Value) -> Result<()> {
                match key {
                    $($key => self.$field = Some(keys::scalar(key, value)?),)*
                    _ => return Err(keys::unknown(key, Self::KEYS)),
                }
                Ok(())
            }
        }
    };
}

settings! {
    "title" => title: String,
    "url" => url: String,
    "judge" => judge: String,
    "edition" => edition: Edition,
    "max-bytes" => max_bytes: ByteSize,
    "rustc" => rustc: PathBuf,
    "no-shake" => no_shake: bool,
    "squeeze" => squeeze: bool,
    "minify" => minify: bool,
    "no-verify" => no_verify: bool,
    "licenses" => licenses: Licenses,
    "jobs" => jobs: NonZeroUsize,
    "time-limit" => time_limit: TimeLimit,
    "memory-limit" => memory_limit: MemorySize,
    "output-limit" => output_limit: ByteSize,
    "stack" => stack: Stack,
    "compare" => compare: Compare,
    "tolerance" => tolerance: Tolerance,
    "ignore-case" => ignore_case: bool,
    "checker" => checker: Tool,
    /// The problem's page says that it is interactive, so it cannot be judged without an interactor.
    "interactive" => interactive: bool,
    "interactor" => interactor: Tool,
    "protocol" => protocol: Protocol,
    "generator" => generator: Tool,
    "reference" => reference: Tool,
    "seed" => seed: u64,
    "count" => count: u64,
    "duration" => duration: TimeSpan,
    "max-size" => max_size: u64,
}

impl Settings {
    /// Reads a `problem.toml`; a missing file sets nothing. Bad entries are passed over and
    /// returned beside the good ones.
    pub(super) fn read(path: &Path) -> (Self, Vec<Error>) {
        let place = files::shown(path);
        let mut settings = Self::default();
        let text = match files::read_text(path) {
            Ok(text) => text.unwrap_or_default(),
            Err(error) => return (settings, vec![error]),
        };
        let table: BTreeMap<Spanned<String>, Value> = match toml::from_str(&text) {
            Ok(table) => table,
            Err(error) => return (settings, vec![Error::new(error).context(place)]),
        };
        let mut faults = Vec::new();
        for (key, value) in &table {
            let line = text[..key.span().start].matches('\n').count() + 1;
            let set = match key.get_ref().as_str() {
                key if PROJECT_KEYS.contains(&key) => Err(anyhow!(
                    "`{key}` belongs in Cargo.toml, under [package.metadata.solo] or the workspace's"
                )),
                key => settings.set(key, value),
            };
            faults.extend(set.with_context(|| format!("{place}:{line}")).err());
        }
        settings.anchor(path.parent().unwrap_or(path));
        (settings, faults)
    }

    /// Makes relative paths start at `folder`, that of the file which holds them.
    pub(super) fn anchor(&mut self, folder: &Path) {
        // A bare name is looked up in `PATH`.
        if let Some(rustc) = self.rustc.as_mut().filter(|path| path.iter().count() > 1) {
            *rustc = folder.join(&rustc);
        }
        for tool in self.tools_mut() {
            tool.folder = Some(folder.to_owned());
        }
    }

    pub(super) fn tools_mut(&mut self) -> impl Iterator<Item = &mut Tool> {
        let tools = [
            &mut self.checker,
            &mut self.interactor,
            &mut self.generator,
            &mut self.reference,
        ];
        tools.into_iter().flatten()
    }
}

/// A CMD: the name of one of the project's binaries or examples, or else a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    /// The first word, split off as a shell would.
    pub program: String,
    pub arguments: Vec<String>,
    /// The folder of the settings file that names it; `None` for a flag.
    pub folder: Option<PathBuf>,
}

impl FromStr for Tool {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        // On Windows a backslash separates folders and escapes nothing.
        let escaped = if cfg!(windows) {
            &line.replace('\\', r"\\")
        } else {
            line
        };
        let words = shlex::split(escaped);
        let mut words = words.with_context(|| format!("`{line}` has an unclosed quote"))?;
        ensure!(!words.is_empty(), "the command is empty");
        let is_operator = |word: &&str| {
            ["|", "<", ">", "&&", "||"].contains(word) && words.iter().any(|own| own == word)
        };
        if let Some(operator) = line.split_whitespace().find(is_operator) {
            bail!("`{operator}` needs a shell, and a command runs without one; put it in a script");
        }
        Ok(Self {
            program: words.remove(0),
            arguments: words,
            folder: None,
        })
    }
}

/// The absolute or relative error allowed in a number: from 0 to below 1. With more, as from
/// `1e6` for `1e-6`, nearly any output would pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance(pub f64);

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let error = text.parse().ok().filter(|error| (0.0..1.0).contains(error));
        (error.map(Self))
            .with_context(|| format!("`{text}` is not a tolerance below 1, such as 1e-6"))
    }
}

/// How an output is held against the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Compare {
    #[default]
    Tokens,
    Lines,
    Exact,
}

/// How a checker or an interactor is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// How third-party crates are credited in a bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Licenses {
    Short,
    Full,
}

macro_rules! parse_by_variant_name {
    ($($type:ty),*) => {$(
        impl FromStr for $type {
            type Err = Error;

            fn from_str(word: &str) -> Result<Self> {
                variant(word)
            }
        }
    )*};
}

parse_by_variant_name!(Compare, Protocol, Licenses);

fn variant<T: ValueEnum>(word: &str) -> Result<T> {
    T::from_str(word, false).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        anyhow!("`{word}` is not one of {}", names.join(", "))
    })
}
