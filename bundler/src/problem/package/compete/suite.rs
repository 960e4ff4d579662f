//! cargo-compete's YAML file for one problem.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::extend;
use crate::problem::package::listed::{Listed, Text};
use crate::problem::package::yaml::Document;
use crate::problem::package::{Group, ProblemPackage};
use crate::problem::{Compare, Protocol, Settings, Tolerance, Tool};
use crate::support::{MemorySize, TimeLimit};

/// Where cargo-compete sets no limit, these stop only a run that would never end.
const ANY_TIME: TimeLimit = TimeLimit(Duration::from_secs(60));
const ANY_MEMORY: MemorySize = MemorySize(4 << 30);

/// The rules that a file, one of its cases, or an entry of `extend` may state.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Rules {
    time: Duration,
    matching: Match,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Match {
    Exact,
    SplitWhitespace,
    Lines,
    /// The bits of the absolute and the relative error.
    Float([u64; 2]),
    Checker {
        script: String,
        has_answer: bool,
    },
}

/// Fills in `package` from the file that lists its cases. Many keep that out of Git, so a missing
/// one only lists none.
pub(super) fn read(package: &mut ProblemPackage) -> Result<()> {
    let mut listed = package.listed.take().unwrap_or_default();
    if let Some(yaml) = Document::read(&listed.file)? {
        fill(package, &mut listed, &yaml)?;
    }
    package.settings.memory_limit = Some(ANY_MEMORY);
    package.listed = Some(listed);
    Ok(())
}

fn fill(package: &mut ProblemPackage, listed: &mut Listed, yaml: &Document) -> Result<()> {
    let folder = &package.root.clone();
    let time = yaml.value("timelimit", str::parse)?;
    package.settings.time_limit = time.or(Some(ANY_TIME));
    match &*yaml.required("type")? {
        "Batch" => {}
        "Interactive" => {
            package.settings.interactive = Some(true);
            return Ok(());
        }
        "Unsubmittable" => {
            package.refuse(&listed.file, "the problem is `Unsubmittable`");
            return Ok(());
        }
        other => bail!(
            "{}: `{other}` is not one of Batch, Interactive, Unsubmittable",
            yaml.place_of("type")
        ),
    }
    let matching = Match::of(yaml)?.with_context(|| yaml.lacks("match"))?;
    let usual = Rules {
        time: time.unwrap_or(ANY_TIME).0,
        matching,
    };
    // The first group also holds the cases that the user keeps elsewhere.
    let mut groups = HashMap::from([(usual.clone(), 0)]);
    package.groups.push(usual.group(folder));
    let mut add = |rules: &Rules, name: Option<&str>, input, answer: Option<Text>| {
        let mut rules = rules.clone();
        if let Match::Checker { has_answer, .. } = &mut rules.matching {
            *has_answer = answer.is_some();
        }
        let at = *groups.entry(rules).or_insert_with_key(|rules| {
            package.groups.push(rules.group(folder));
            package.groups.len() - 1
        });
        (package.groups[at].inputs).insert(listed.add(name, input, answer));
    };

    let text = |text: &str| Ok(text.to_owned());
    for case in yaml.items("cases")? {
        let (name, answer) = (case.value("name", text)?, case.value("out", text)?);
        let (input, answer) = (Text::Inline(case.required("in")?), answer.map(Text::Inline));
        add(&usual.under(&case)?, name.as_deref(), input, answer);
    }
    let mut sources: Vec<PathBuf> = Vec::new();
    for entry in yaml.items("extend")? {
        let found = extend::find(&entry, yaml.folder(), package.settings.url.as_deref())?;
        let rules = usual.under(&entry)?;
        for (name, (input, answer)) in found.cases {
            add(
                &rules,
                Some(&name),
                Text::File(input),
                answer.map(Text::File),
            );
        }
        package.unready = package.unready.take().or(found.unready);
        sources.push(found.folder);
    }
    listed.sources.extend(sources);
    Ok(())
}

impl Rules {
    /// These rules, but for those that `yaml` states.
    fn under(&self, yaml: &Document) -> Result<Self> {
        let time = yaml.value("timelimit", str::parse::<TimeLimit>)?;
        Ok(Self {
            time: time.map_or(self.time, |limit| limit.0),
            matching: Match::of(yaml)?.unwrap_or_else(|| self.matching.clone()),
        })
    }

    fn group(&self, folder: &Path) -> Group {
        let mut rules = Settings {
            time_limit: Some(TimeLimit(self.time)),
            ignore_case: Some(false),
            ..Settings::default()
        };
        match &self.matching {
            Match::Exact => rules.compare = Some(Compare::Exact),
            Match::SplitWhitespace => rules.compare = Some(Compare::Tokens),
            Match::Lines => rules.compare = Some(Compare::WholeLines),
            Match::Float(errors) => {
                let [absolute, relative] = errors.map(f64::from_bits);
                rules.compare = Some(Compare::NumbersByLine);
                rules.tolerance = Some(Tolerance { absolute, relative });
            }
            Match::Checker { script, has_answer } => {
                rules.checker = Some(checker(script, *has_answer, folder));
                rules.protocol = Some(Protocol::ExitCode);
            }
        }
        Group {
            rules,
            ..Group::default()
        }
    }
}

impl Match {
    fn of(yaml: &Document) -> Result<Option<Self>> {
        const KINDS: &str = "Exact, SplitWhitespace, Lines, Float or Checker";
        if !yaml.is_map("match") {
            return yaml.value("match", |word| match word {
                "Exact" => Ok(Self::Exact),
                "SplitWhitespace" => Ok(Self::SplitWhitespace),
                "Lines" => Ok(Self::Lines),
                _ => bail!("`{word}` is not supported; it takes {KINDS}, the last two with keys"),
            });
        }
        if yaml.is_map("match.Float") {
            let error = |key| {
                let error = yaml.value(&format!("match.Float.{key}"), |text| {
                    let error = text
                        .parse()
                        .ok()
                        .filter(|error| (0.0..f64::INFINITY).contains(error));
                    error.with_context(|| format!("`{text}` is not an error such as 1e-6"))
                });
                error.map(|error| f64::to_bits(error.unwrap_or(0.0)))
            };
            return Ok(Some(Self::Float([
                error("absolute_error")?,
                error("relative_error")?,
            ])));
        }
        ensure!(
            yaml.is_map("match.Checker"),
            "{}: it takes {KINDS}",
            yaml.place_of("match")
        );
        yaml.value("match.Checker.shell", |shell| {
            ensure!(shell == "Bash", "the shell `{shell}` is not supported");
            Ok(())
        })?;
        Ok(Some(Self::Checker {
            script: yaml.required("match.Checker.cmd")?,
            has_answer: true,
        }))
    }
}

/// Our checkers get three paths as arguments, and cargo-compete's get them in variables.
fn checker(script: &str, has_answer: bool, folder: &Path) -> Tool {
    let answer = match has_answer {
        true => "export EXPECTED_OUTPUT=$3",
        false => "unset EXPECTED_OUTPUT",
    };
    let script = format!(r#"export INPUT="$1" ACTUAL_OUTPUT="$2"; {answer}; set --; {script}"#);
    Tool {
        program: "bash".into(),
        arguments: vec!["-c".into(), script, "bash".into()],
        folder: Some(folder.to_owned()),
        ..Tool::default()
    }
}
