//! The flags of a Kattis validator, which each group and each case may set for itself.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::yaml::Document;
use super::{Group, ProblemPackage};
use crate::problem::{Compare, Settings, Tolerance};
use crate::support::files::{entries, shown};

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const FLAG_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];

/// What reads the flags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Validator {
    Own,
    Default,
    /// It takes the last of several tolerances, where the newer one takes them for an error.
    LegacyDefault,
}

/// Sorts the cases into groups by their flags, which follow those of `problem.yaml`.
pub(super) fn read(
    package: &mut ProblemPackage,
    yaml: &Document,
    validator: Validator,
) -> Result<()> {
    let common = Flags::of(yaml, &["validator_flags"])?.unwrap_or_default();
    let inherited = Flags::of(yaml, &FLAG_KEYS)?.unwrap_or_default();
    let (mut survey, data) = (Survey::default(), package.root.join("data"));
    survey.walk(&data, &inherited, 0)?;
    if survey.has_arguments {
        package.refuse(&data, "`args` for the solution are not supported");
    }
    let secret = data.join("secret");
    let mut inputs = survey.cases.values().flat_map(|(_, inputs)| inputs);
    let lacks_an_answer = |input: &&PathBuf| !input.with_extension("ans").exists();
    let lack = match inputs.clone().find(lacks_an_answer) {
        // Some validators read no answer, and their packages come without any.
        Some(input) if validator != Validator::Own => {
            Some(format!("{} has no answer", shown(input)))
        }
        _ if let Some(answer) = survey
            .stray
            .as_ref()
            .filter(|path| path.starts_with(&secret)) =>
        {
            Some(format!("{} has no input", shown(answer)))
        }
        _ if inputs.any(|input| input.starts_with(&secret)) => None,
        _ => Some(format!("{} has no cases", shown(&secret))),
    };
    package.unready = lack
        .map(|lack| format!("{lack}; generate the package's cases, or download the full package"));
    if survey.cases.is_empty() {
        survey
            .cases
            .insert(inherited.words, (inherited.place, BTreeSet::new()));
    }
    for (words, (place, inputs)) in survey.cases {
        let place = if words.is_empty() {
            common.place.clone()
        } else {
            place
        };
        let flags = [common.words.clone(), words].concat();
        let rules = match validator {
            Validator::Own => Settings::default(),
            // It is refused for its constants, but can still be bundled.
            _ if yaml.has("constants") && flags.concat().contains("{{") => Settings::default(),
            _ => default_comparison(&flags, validator).context(place)?,
        };
        package.groups.push(Group {
            inputs,
            flags,
            rules,
        });
    }
    Ok(())
}

/// A validator's flags, and the key that sets them.
#[derive(Clone, Default)]
struct Flags {
    words: Vec<String>,
    place: String,
}

impl Flags {
    fn of(yaml: &Document, keys: &[&str]) -> Result<Option<Self>> {
        for key in keys {
            // A legacy map has the validator's `name` beside its `flags`.
            let key = match yaml.is_map(key) {
                true => format!("{key}.flags"),
                false => key.to_string(),
            };
            if let Some(words) = yaml.words(&key)? {
                let place = yaml.place_of(&key);
                return Ok(Some(Self { words, place }));
            }
        }
        Ok(None)
    }
}

/// What the YAML files below `data/` say.
#[derive(Default)]
struct Survey {
    /// The inputs that have each list of flags, and a key that sets it.
    cases: BTreeMap<Vec<String>, (String, BTreeSet<PathBuf>)>,
    has_arguments: bool,
    /// An answer without an input.
    stray: Option<PathBuf>,
}

impl Survey {
    /// Links to folders may lead in a circle.
    const DEEPEST: usize = 8;

    fn walk(&mut self, folder: &Path, inherited: &Flags, depth: usize) -> Result<()> {
        let mut group = inherited.clone();
        for name in GROUP_FILES {
            group = self.flags_in(&folder.join(name))?.unwrap_or(group);
        }
        for path in entries(folder) {
            let has_cases = depth > 0 || path.ends_with("sample") || path.ends_with("secret");
            match path.extension().and_then(|end| end.to_str()) {
                Some("in") if depth > 0 => {
                    let flags = self.flags_in(&path.with_extension("yaml"))?;
                    let flags = flags.unwrap_or_else(|| group.clone());
                    let entry = self
                        .cases
                        .entry(flags.words)
                        .or_insert((flags.place, BTreeSet::new()));
                    entry.1.insert(path);
                }
                Some("ans") if depth > 0 && !path.with_extension("in").exists() => {
                    self.stray = Some(path)
                }
                Some("files") => {}
                _ if has_cases && depth < Self::DEEPEST && path.is_dir() => {
                    self.walk(&path, &group, depth + 1)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn flags_in(&mut self, file: &Path) -> Result<Option<Flags>> {
        let Some(yaml) = Document::read(file)? else {
            return Ok(None);
        };
        self.has_arguments |= yaml.has("args");
        Flags::of(&yaml, &FLAG_KEYS)
    }
}

/// The comparison that the default validator makes under `flags`.
fn default_comparison(flags: &[String], validator: Validator) -> Result<Settings> {
    let mut settings = Settings {
        ignore_case: Some(true),
        ..Settings::default()
    };
    settings.from_package.compares_as_kattis = true;
    let (mut absolute, mut relative) = (None, None);
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        let errors = match flag.as_str() {
            "case_sensitive" => {
                settings.ignore_case = Some(false);
                continue;
            }
            "space_change_sensitive" => {
                settings.compare = Some(Compare::Exact);
                continue;
            }
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            "float_tolerance" => vec![&mut absolute, &mut relative],
            _ => bail!("the default validator has no flag {flag:?}"),
        };
        let number = words.next().and_then(|word| word.parse::<f64>().ok());
        let number = number.filter(|number| number.is_finite() && *number >= 0.0);
        let number = number.with_context(|| format!("`{flag}` needs a number, such as 1e-6"))?;
        for error in errors {
            ensure!(
                error.replace(number).is_none() || validator == Validator::LegacyDefault,
                "`{flag}` sets a tolerance a second time"
            );
        }
    }
    settings.tolerance = absolute.or(relative).map(|_| Tolerance {
        absolute: absolute.unwrap_or(0.0),
        relative: relative.unwrap_or(0.0),
    });
    Ok(settings)
}
