//! The options that a flag, a `problem.toml` or a manifest can set.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use serde_json::Value;
use toml::Spanned;

use super::layout::PROJECT_KEYS;
use super::values::{
    Comments, Compare, Exports, FileName, Goal, Licenses, MemoryCounts, Protocol, Tolerance, Tool,
    Variables,
};
use crate::support::{
    ByteSize, Edition, MemorySize, SearchTime, Stack, TimeLimit, TimeSpan, files, keys,
};

/// Declares each setting once, for the struct, its keys, reading and layering.
macro_rules! settings {
    ($($(#[$doc:meta])* $key:literal => $field:ident: $type:ty,)*) => {
        /// One layer of options, or several merged. `None` means "not set here".
        #[derive(Clone, Debug, Default)]
        pub struct Settings {
            $($(#[$doc])* pub $field: Option<$type>,)*
            pub from_package: PackageRules,
        }

        impl Settings {
            pub const KEYS: &[&str] = &[$($key),*];

            /// These settings, with the gaps filled from `lower`.
            pub fn over(mut self, lower: &Self) -> Self {
                if let (Some(own), Some(lower)) = (&mut self.env, &lower.env) {
                    own.0.splice(..0, lower.0.clone());
                }
                Self {
                    $($field: self.$field.or_else(|| lower.$field.clone()),)*
                    from_package: self.from_package.over(&lower.from_package),
                }
            }

            pub fn set(&mut self, key: &str, value: &Value) -> Result<()> {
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
    /// The root of a problem package, which gives cases, limits and tools.
    "package" => package: PathBuf,
    "comments" => comments: Comments,
    "export" => export: Exports,
    "jobs" => jobs: NonZeroUsize,
    "time-limit" => time_limit: TimeLimit,
    "memory-limit" => memory_limit: MemorySize,
    "memory-counts" => memory_counts: MemoryCounts,
    "output-limit" => output_limit: ByteSize,
    "stack" => stack: Stack,
    /// All that the solution finds in its environment.
    "env" => env: Variables,
    "input-file" => input_file: FileName,
    "output-file" => output_file: FileName,
    "compare" => compare: Compare,
    "tolerance" => tolerance: Tolerance,
    "ignore-case" => ignore_case: bool,
    "checker" => checker: Tool,
    /// The problem's page says that it is interactive, so it cannot be judged without an interactor.
    "interactive" => interactive: bool,
    "interactor" => interactor: Tool,
    "protocol" => protocol: Protocol,
    /// How many times a validator may have the solution run on one case.
    "passes" => passes: NonZeroUsize,
    "scorer" => scorer: Tool,
    "score" => score: Goal,
    /// `false` is for a solution that overflows on purpose.
    "checked" => checked: bool,
    /// How long `submit` looks for a failing input.
    "search" => search: SearchTime,
    "generator" => generator: Tool,
    "reference" => reference: Tool,
    "seed" => seed: u64,
    "count" => count: u64,
    "duration" => duration: TimeSpan,
    "max-size" => max_size: u64,
}

/// The rules of a problem package for which there is no setting.
#[derive(Clone, Debug, Default)]
pub struct PackageRules {
    /// What a case scores if it is accepted and no tool gives it another score.
    pub points: Option<f64>,
    /// The passes, counted from 1, in which the interactor takes part, if not all.
    pub dialogues: Option<Vec<usize>>,
    /// Tokens are compared as Kattis's default validator compares them.
    pub compares_as_kattis: bool,
    /// The package leaves its time limit open, so no default can be the judge's.
    pub lacks_time_limit: bool,
}

impl PackageRules {
    fn over(self, lower: &Self) -> Self {
        Self {
            points: self.points.or(lower.points),
            dialogues: self.dialogues.or_else(|| lower.dialogues.clone()),
            compares_as_kattis: self.compares_as_kattis || lower.compares_as_kattis,
            lacks_time_limit: self.lacks_time_limit || lower.lacks_time_limit,
        }
    }
}

impl Settings {
    /// Reads a `problem.toml`; a missing file sets nothing. Bad entries are passed over and
    /// returned beside the good ones.
    pub fn read(path: &Path) -> (Self, Vec<Error>) {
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
                // The file may have been downloaded, and `bundle` would run what `rustc` names.
                key if key == "rustc" || PROJECT_KEYS.contains(&key) => Err(anyhow!(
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
    pub fn anchor(&mut self, folder: &Path) {
        // A bare name is looked up in `PATH`.
        if let Some(rustc) = self.rustc.as_mut().filter(|path| path.iter().count() > 1) {
            *rustc = folder.join(&rustc);
        }
        self.package = self.package.as_ref().map(|path| folder.join(path));
        for tool in self.tools_mut() {
            tool.folder = Some(folder.to_owned());
        }
    }

    pub fn tools_mut(&mut self) -> impl Iterator<Item = &mut Tool> {
        let tools = [
            &mut self.checker,
            &mut self.interactor,
            &mut self.scorer,
            &mut self.generator,
            &mut self.reference,
        ];
        tools.into_iter().flatten()
    }
}
