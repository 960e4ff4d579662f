//! The kinds of value that a setting takes, other than quantities.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::support::words::escaped;
use crate::workspace::names;

/// A CMD: the name of one of the project's binaries or examples, or else a command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tool {
    /// The first word, split off as a shell would.
    pub program: String,
    pub arguments: Vec<String>,
    /// The folder of the settings file that names it; `None` for a flag.
    pub folder: Option<PathBuf>,
    /// Where a compiler looks for the headers of a tool that is given as source.
    pub include: Vec<PathBuf>,
    /// A package's flags for its validator, which follow the protocol's own arguments.
    pub flags: Vec<String>,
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
            ..Self::default()
        })
    }
}

/// The name of a file in a program's own folder. It cannot lead anywhere else, on any system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileName(String);

impl FromStr for FileName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        const LONGEST: usize = 255;
        let is_barred = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
        let stem = name.split('.').next().unwrap_or(name);
        let is_device = cfg!(windows) && names::is_device(stem);
        ensure!(
            (1..=LONGEST).contains(&name.len())
                && !name.contains(is_barred)
                && !name.ends_with(['.', ' '])
                && !is_device,
            "{name:?} is not a bare file name, such as input.txt"
        );
        Ok(Self(name.to_owned()))
    }
}

impl Display for FileName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl AsRef<Path> for FileName {
    fn as_ref(&self) -> &Path {
        self.0.as_ref()
    }
}

/// The absolute or relative error allowed in a number: from 0 to below 1. With more, as from
/// `1e6` for `1e-6`, nearly any output would pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// A part of the answer. Whichever of the two allows more counts.
    pub relative: f64,
}

impl FromStr for Tolerance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let error = text.parse().ok().filter(|error| (0.0..1.0).contains(error));
        let both = |error| Self {
            absolute: error,
            relative: error,
        };
        (error.map(both))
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
    /// cargo-compete's `Lines`: only the kind of line end, and the last one, do not count.
    #[value(skip)]
    WholeLines,
    /// cargo-compete's `Float`: the same tokens on each line, with an error relative to the output.
    #[value(skip)]
    NumbersByLine,
    /// CPH's: whitespace counts neither at the ends of a line nor at those of the text.
    #[value(skip)]
    TrimmedLines,
}

/// How a checker or an interactor is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    ExitCode,
    Atcoder,
    /// CPH's: as `ExitCode`, but the checker gets only the input and the output.
    #[value(skip)]
    WithoutAnswer,
}

/// Which of two scores is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Max,
    Min,
}

/// Which memory counts against the limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum MemoryCounts {
    /// What the program has touched.
    #[default]
    Resident,
    /// All that it has asked for, as Windows commits it. A thread's stack is only reserved.
    Allocated,
}

impl Display for MemoryCounts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Resident => "resident",
            Self::Allocated => "allocated",
        })
    }
}

/// One variable of a solution's environment, from `NAME=VALUE` or from `NAME` for our own value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

impl Display for Variable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.name, self.value)
    }
}

impl FromStr for Variable {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = match text.split_once('=') {
            Some((name, value)) => (name, value.to_owned()),
            None => {
                let value = std::env::var(text);
                let unset = |_| anyhow!("`{text}` is not set here; write {text}=VALUE");
                (text, value.map_err(unset)?)
            }
        };
        ensure!(
            !name.is_empty() && !name.contains(char::is_whitespace) && !text.contains('\0'),
            "expected NAME=VALUE or NAME, found {text:?}"
        );
        let name = name.to_owned();
        Ok(Self { name, value })
    }
}

/// Variables, as words of the form `NAME=VALUE`. Of two with one name the later counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variables(pub Vec<Variable>);

impl Variables {
    pub fn of_flags(variables: &[Variable]) -> Option<Self> {
        (!variables.is_empty()).then(|| Self(variables.to_vec()))
    }
}

impl Display for Variables {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.0.iter().map(Variable::to_string).collect();
        out.write_str(&escaped(words.join(" ").as_bytes()))
    }
}

impl FromStr for Variables {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let words =
            shlex::split(line).with_context(|| format!("`{line}` has an unclosed quote"))?;
        // A file may have been downloaded, so it cannot ask for what the user's shell holds, nor
        // have the system's loader put code into the solution.
        let variable = |word: &String| {
            ensure!(word.contains('='), "expected NAME=VALUE, found {word:?}");
            ensure!(
                !word.starts_with("LD_") && !word.starts_with("DYLD_"),
                "only `--env` can set {word:?}, since that could load a program"
            );
            word.parse()
        };
        words.iter().map(variable).collect::<Result<_>>().map(Self)
    }
}

/// How third-party crates are credited in a bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Licenses {
    Short,
    Full,
}

/// Whose comments a bundle keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Comments {
    None,
    #[default]
    Solution,
    All,
}

/// The paths of items, such as `Solution` or `algo::gcd`, parted by commas.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exports(pub Vec<String>);

impl FromStr for Exports {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let is_name =
            |word: &str| !word.is_empty() && word.chars().all(unicode_ident::is_xid_continue);
        let path = |text: &str| {
            let path = text.trim().trim_start_matches("crate::");
            ensure!(
                path.split("::").all(is_name),
                "expected the name of an item, such as `Solution`, found {text:?}"
            );
            Ok(path.to_owned())
        };
        list.split(',').map(path).collect::<Result<_>>().map(Self)
    }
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

parse_by_variant_name!(Compare, Protocol, Goal, Licenses, Comments, MemoryCounts);

fn variant<T: ValueEnum>(word: &str) -> Result<T> {
    T::from_str(word, false).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        anyhow!("`{word}` is not one of {}", names.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flag_takes_a_value_from_the_shell() {
        let variable: Variable = "CARGO_PKG_NAME".parse().unwrap();
        assert_eq!(variable.value, env!("CARGO_PKG_NAME"));
        let Variables(listed) = "A=1=2 'B=x y' C=".parse().unwrap();
        assert!(listed.iter().map(|own| &own.value).eq(["1=2", "x y", ""]));
        for line in ["CARGO_PKG_NAME", "A=1 LD_PRELOAD=./x.so"] {
            assert!(line.parse::<Variables>().is_err(), "{line}");
        }
        for text in ["", "=1", "A B=1", "NOT_SET_ANYWHERE"] {
            assert!(text.parse::<Variable>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_file_name_is_bare() {
        for name in ["input.txt", "milk2.in", "ввод", ".in"] {
            assert_eq!(name.parse::<FileName>().unwrap().to_string(), name);
        }
        for name in [
            "", ".", "..", "../x", "/x", "a/b", "a\\b", "C:x", "a\0", "a\n",
        ] {
            assert!(name.parse::<FileName>().is_err(), "{name:?}");
        }
    }
}
