//! What a kept run must meet today to be handed over.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::history::{History, KeptRun, ScoredCase};
use crate::judge::Rules;
use crate::support::ByteSize;
use crate::support::words::counted;

/// The problem as it is now.
pub struct Standard {
    pub rules: Rules,
    pub max_bytes: Option<u64>,
    /// The name and the input's digest of each case.
    pub cases: HashSet<(String, String)>,
    /// `None` if nothing names one, as when it is always given by a flag.
    pub scorer: Option<String>,
}

impl Default for Standard {
    fn default() -> Self {
        Self {
            rules: Rules::new(&Default::default(), None),
            max_bytes: None,
            cases: HashSet::new(),
            scorer: None,
        }
    }
}

/// Why the scores of a run do not show what the judge would make of its bundle.
#[derive(Debug, PartialEq, Eq)]
pub enum Objection {
    Oversized {
        bytes: u64,
        limit: u64,
    },
    Failed(usize),
    Partial,
    Slow(Duration),
    Memory(u64),
    Stack,
    OtherScorer,
    /// Those of the run, if it had any.
    Variables(String),
}

/// Completes a sentence that starts with the run.
impl fmt::Display for Objection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Oversized { bytes, limit } => {
                write!(out, "has {bytes} bytes, over the limit of {limit}")
            }
            Self::Failed(count) => write!(out, "failed {}", counted(count, "case")),
            Self::Partial => write!(out, "left out some of the problem's cases"),
            Self::Slow(limit) => write!(out, "went over the time limit of {limit:?}"),
            Self::Memory(limit) => write!(out, "went over the memory limit of {}", ByteSize(limit)),
            Self::Stack => write!(out, "had a larger stack than the problem's"),
            Self::OtherScorer => write!(out, "was scored by another scorer than today's"),
            Self::Variables(ref own) if own.is_empty() => {
                write!(out, "lacked the variables of `env`")
            }
            Self::Variables(ref own) => write!(out, "had {own}, which the judge does not set"),
        }
    }
}

impl Standard {
    /// As a run keeps it.
    pub fn env(rules: &Rules) -> BTreeMap<String, String> {
        let variables = rules.own_variables.iter().cloned();
        variables.map(|own| (own.name, own.value)).collect()
    }
}

impl History {
    pub fn scorer(&self) -> Option<&String> {
        self.standard.scorer.as_ref()
    }

    /// Whether today's scorer gave its scores. A run that does not say had the first that is known.
    pub(super) fn is_comparable(&self, kept: &KeptRun) -> bool {
        let known = || self.runs.iter().filter_map(|kept| kept.run.scorer.as_ref());
        let todays = self.scorer().or_else(|| known().next_back());
        (kept.run.scorer.as_ref().or_else(|| known().next())).is_none_or(|own| Some(own) == todays)
    }

    /// Whether `cases` are some of the problem's, but not all. If they are none of them, they are
    /// another set, such as `--fixtures` names.
    pub fn leaves_out(&self, cases: &[ScoredCase]) -> bool {
        let own = &self.standard.cases;
        let shared = cases.iter().filter(|case| own.contains(&case.identity()));
        (1..own.len()).contains(&shared.count())
    }

    /// The weightiest one, if there is any.
    pub fn objection(&self, kept: &KeptRun) -> Option<Objection> {
        let (
            Standard {
                rules, max_bytes, ..
            },
            run,
        ) = (&self.standard, &kept.run);
        let bytes = kept.bundle.metadata().map_or(0, |file| file.len());
        let any = |is_so: &dyn Fn(&ScoredCase) -> bool| run.cases.iter().any(is_so);
        let failed = run.cases.iter().filter(|case| case.score.is_none()).count();
        Some(match max_bytes.filter(|limit| bytes > *limit) {
            Some(limit) => Objection::Oversized { bytes, limit },
            _ if failed > 0 => Objection::Failed(failed),
            _ if run.is_partial || self.leaves_out(&run.cases) => Objection::Partial,
            _ if any(&|case| Duration::from_millis(case.cpu_ms) > rules.time) => {
                Objection::Slow(rules.time)
            }
            _ if any(&|case| case.memory_kib > Some(rules.memory >> 10)) => {
                Objection::Memory(rules.memory)
            }
            _ if run.stack > Some(rules.stack) => Objection::Stack,
            _ if !self.is_comparable(kept) => Objection::OtherScorer,
            _ if run.env != Standard::env(rules) => Objection::Variables(run.variables()),
            _ => return None,
        })
    }
}

/// Refuses a label by which no run could be found.
pub fn ensure_free_label(label: &str) -> Result<()> {
    ensure!(
        !["best", "last"].contains(&label) && label.parse::<u64>().is_err(),
        "`best`, `last` and whole numbers name runs already, so {label:?} cannot be a label"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::problem::Goal;

    fn case(name: &str, score: impl Into<Value>) -> Value {
        json!({"name": name, "input": "", "verdict": "", "score": score.into(), "cpu_ms": 5})
    }

    /// A modest run that is sound, and then one with far better scores and these `changes`.
    fn history(changes: Value, bundle: &str) -> (History, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let read = || {
            let standard = Standard {
                max_bytes: Some(5),
                cases: ["1", "2"].map(|name| (name.into(), String::new())).into(),
                scorer: Some("new".into()),
                ..Standard::default()
            };
            History::read(folder.path().into(), standard)
        };
        let run = |score: u64| {
            let cases = [case("1", score), case("2", score)];
            json!({"time": "", "goal": "max", "scorer": "new", "cases": cases})
        };
        let mut better = run(100);
        for (key, value) in changes.as_object().unwrap() {
            match key.as_str() {
                "cpu_ms" | "memory_kib" | "score" => better["cases"][1][key] = value.clone(),
                _ => better[key] = value.clone(),
            }
        }
        for (run, bundle) in [(run(1), ""), (better, bundle)] {
            read()
                .keep(serde_json::from_value(run).unwrap(), bundle)
                .unwrap();
        }
        (read(), folder)
    }

    #[test]
    fn only_a_run_without_an_objection_is_the_best() {
        for (changes, bundle, objection) in [
            (json!({}), "small", None),
            (
                json!({"cases": [case("x", 9), case("y", 9), case("z", 9)]}),
                "",
                None,
            ),
            (json!({}), "too large", Some("over the limit of 5")),
            (json!({"score": null}), "", Some("failed 1 case")),
            (json!({"cases": [case("1", 100)]}), "", Some("left out")),
            (json!({"is_partial": true}), "", Some("left out")),
            (json!({"cpu_ms": 2001}), "", Some("time limit of 2s")),
            (json!({"memory_kib": 300 << 10}), "", Some("memory limit")),
            (json!({"stack": 1 << 30}), "", Some("stack")),
            (json!({"scorer": "old"}), "", Some("another scorer")),
            (json!({"env": {"T": "1"}}), "", Some("had T=1")),
        ] {
            let (history, _folder) = history(changes, bundle);
            let found = history
                .objection(&history.runs[1])
                .map(|found| found.to_string());
            assert_eq!(found.is_some(), objection.is_some(), "{found:?}");
            assert!(
                found
                    .unwrap_or_default()
                    .contains(objection.unwrap_or_default())
            );
            let best = history.find("best", Goal::Max).unwrap().number;
            assert_eq!(best, objection.map_or(2, |_| 1), "{objection:?}");
        }
    }

    #[test]
    fn a_label_hides_neither_the_best_nor_a_number() {
        for (label, number) in [("best", 1), ("1", 1), ("100", 2), ("greedy", 2)] {
            let (history, _folder) = history(json!({"label": label, "score": null}), "");
            assert_eq!(history.find(label, Goal::Max).unwrap().number, number);
            assert_eq!(ensure_free_label(label).is_ok(), label == "greedy");
        }
    }
}
