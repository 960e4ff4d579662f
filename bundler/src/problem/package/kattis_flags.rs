//! The flags of a Kattis validator, which each group and each case may set for itself.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::yaml::Document;
use super::{Group, ProblemPackage};
use crate::problem::{Compare, Settings, Tolerance};
use crate::support::files::entries;

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const FLAG_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];

/// Sorts the cases into groups by their flags, which follow those of `problem.yaml`.
pub(super) fn read(
    package: &mut ProblemPackage,
    yaml: &Document,
    has_own_validator: bool,
) -> Result<()> {
    let common = Flags::of(yaml, &["validator_flags"])?.unwrap_or_default();
    let inherited = Flags::of(yaml, &FLAG_KEYS)?.unwrap_or_default();
    let (mut survey, data) = (Survey::default(), package.root.join("data"));
    survey.walk(&data, &inherited, 0)?;
    if survey.has_arguments {
        package.warn(&data, "the `args` of cases are not passed to the solution");
    }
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
        let comparison = match has_own_validator {
            true => Settings::default(),
            false => default_comparison(&flags).context(place)?,
        };
        package.groups.push(Group {
            inputs,
            flags,
            comparison,
        });
    }
    package
        .groups
        .sort_by_key(|group| Reverse(group.inputs.len()));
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
            if let Some(words) = yaml.words(key)? {
                let place = yaml.place_of(key);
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
                Some("in") => {
                    let flags = self.flags_in(&path.with_extension("yaml"))?;
                    let flags = flags.unwrap_or_else(|| group.clone());
                    let entry = self
                        .cases
                        .entry(flags.words)
                        .or_insert((flags.place, BTreeSet::new()));
                    entry.1.insert(path);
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
fn default_comparison(flags: &[String]) -> Result<Settings> {
    let mut settings = Settings {
        ignore_case: Some(true),
        ..Settings::default()
    };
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
                error.replace(number).is_none(),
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
