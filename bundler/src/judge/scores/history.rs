//! The kept runs of one problem: a numbered folder for each, with `run.json` and the bundle.
//!
//! A run is written under a hidden name and then renamed to the first free number. No file is
//! ever changed, so an interrupted or a concurrent run needs no lock and damages nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Error, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::score::Score;
use super::standard::Standard;
use crate::problem::Goal;
use crate::support::files;
use crate::support::words::escaped;
use crate::workspace::{Binary, Workspace};

/// The format of `run.json`. New fields may be added without a change to it.
const VERSION: u32 = 1;
const RECORD: &str = "run.json";
const BUNDLE: &str = "main.rs";

/// The scores of one `test`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub label: Option<String>,
    /// In RFC 3339's form, in UTC.
    pub time: String,
    /// For when the settings do not say.
    pub goal: Goal,
    /// A digest of the tools that gave the scores.
    pub scorer: Option<String>,
    /// Whether some of the cases at hand were left out.
    #[serde(default)]
    pub is_partial: bool,
    /// In bytes.
    pub stack: Option<u64>,
    /// The solution's environment.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub cases: Vec<ScoredCase>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScoredCase {
    pub name: String,
    /// A digest of the input: a case that is generated anew is another case.
    pub input: String,
    pub verdict: String,
    /// Only an accepted case has one.
    pub score: Option<Score>,
    pub cpu_ms: u64,
    pub memory_kib: Option<u64>,
}

impl ScoredCase {
    pub(super) fn identity(&self) -> (String, String) {
        (self.name.clone(), self.input.clone())
    }

    /// A broken tool says nothing of the solution.
    pub(super) fn counts(&self) -> bool {
        self.verdict != "FAIL"
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Debug)]
pub struct KeptRun {
    /// Counted from 1.
    pub number: u64,
    pub run: Run,
    /// The file that holds the bundle which was judged.
    pub bundle: PathBuf,
}

impl Run {
    /// Such as `T=10 U=2`, fit for a terminal.
    pub fn variables(&self) -> String {
        let words = self
            .env
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        escaped(words.collect::<Vec<_>>().join(" ").as_bytes())
    }
}

/// Such as `run 3 (greedy)` or `run 4 (anneal, T=10)`.
impl fmt::Display for KeptRun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = escaped(self.run.label.as_deref().unwrap_or_default().as_bytes());
        let mut facts = vec![label, self.run.variables()];
        facts.retain(|fact| !fact.is_empty());
        match facts.is_empty() {
            true => write!(out, "run {}", self.number),
            false => write!(out, "run {} ({})", self.number, facts.join(", ")),
        }
    }
}

pub struct History {
    folder: PathBuf,
    /// The oldest first.
    pub runs: Vec<KeptRun>,
    /// Why other runs could not be read.
    pub faults: Vec<Error>,
    pub(super) standard: Standard,
}

impl History {
    /// Hidden, so that neither Cargo nor `--watch` takes the bundles for sources.
    pub const FOLDER: &str = ".scores";

    pub fn of(workspace: &Workspace, binary: &Binary, standard: Standard) -> Self {
        let all = workspace.root.join(Self::FOLDER);
        Self::read(all.join(&binary.package).join(&binary.name), standard)
    }

    pub(super) fn read(folder: PathBuf, standard: Standard) -> Self {
        let (mut runs, mut faults) = (Vec::new(), Vec::new());
        for number in numbers_in(&folder) {
            let place = folder.join(number.to_string());
            let (record, bundle) = (place.join(RECORD), place.join(BUNDLE));
            match read_run(&record).with_context(|| files::shown(&record)) {
                Ok(run) => runs.push(KeptRun {
                    number,
                    run,
                    bundle,
                }),
                Err(fault) => faults.push(fault),
            }
        }
        Self {
            folder,
            runs,
            faults,
            standard,
        }
    }

    /// Keeps `run` with the text of its `bundle`.
    pub fn keep(&self, run: Run, bundle: &str) -> Result<KeptRun> {
        let keep = || {
            let record = serde_json::to_string_pretty(&Versioned {
                version: VERSION,
                content: &run,
            })?;
            fs::create_dir_all(&self.folder)?;
            let draft = tempfile::tempdir_in(&self.folder)?;
            // Inside the draft, a folder gets the permissions of any other.
            let inner = draft.path().join("run");
            fs::create_dir(&inner)?;
            fs::write(inner.join(RECORD), record + "\n")?;
            fs::write(inner.join(BUNDLE), bundle)?;
            loop {
                let number = numbers_in(&self.folder).last().map_or(1, |last| last + 1);
                let place = self.folder.join(number.to_string());
                match fs::rename(&inner, &place) {
                    Ok(()) => return anyhow::Ok((number, place.join(BUNDLE))),
                    // Another run has just taken that number.
                    Err(_) if place.exists() => {}
                    Err(error) => bail!(error),
                }
            }
        };
        let failed = || format!("cannot keep the run in {}", files::shown(&self.folder));
        let (number, bundle) = keep().with_context(failed)?;
        Ok(KeptRun {
            number,
            run,
            bundle,
        })
    }
}

/// In ascending order.
fn numbers_in(folder: &Path) -> Vec<u64> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let number = |entry: fs::DirEntry| entry.file_name().to_str()?.parse::<u32>().ok();
    let mut numbers: Vec<_> = entries.filter_map(number).map(u64::from).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

fn read_run(path: &Path) -> Result<Run> {
    let text = files::read_text(path)?.context("the file is missing")?;
    let Versioned { version, content } = serde_json::from_str(&text)?;
    ensure!(
        version == VERSION,
        "its format is version {version}, and this cargo-solo reads version {VERSION}"
    );
    Ok(serde_json::from_value(content)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_FORMAT: &str = r#"{
        "version": 1, "label": "greedy", "time": "2026-01-02T03:04:05Z", "goal": "min",
        "cases": [
            {"name": "0", "input": "af63dc4c8601ec8c", "verdict": "AC", "score": 7, "cpu_ms": 1},
            {"name": "1", "input": "af63df4c8601f1a5", "verdict": "WA", "score": null, "cpu_ms": 2}
        ]
    }"#;

    #[test]
    fn a_run_of_the_first_format_opens_whole_and_can_be_the_best() {
        let folder = tempfile::tempdir().unwrap();
        let valid = FIRST_FORMAT.replace(r#""WA", "score": null"#, r#""AC", "score": 2.5"#);
        for (name, text) in [("1", &*valid), ("2", FIRST_FORMAT)] {
            files::create_new(&folder.path().join(name).join(RECORD), text.as_bytes()).unwrap();
        }
        let history = History::read(folder.path().into(), Standard::default());
        assert_eq!(history.best(Goal::Min).unwrap().number, 1);
        let old: serde_json::Value = serde_json::from_str(FIRST_FORMAT).unwrap();
        let read = serde_json::to_value(&history.runs[1].run).unwrap();
        for key in ["label", "time", "goal"] {
            assert_eq!(read[key], old[key]);
        }
        for (at, case) in old["cases"].as_array().unwrap().iter().enumerate() {
            let mut fields = case.as_object().unwrap().iter();
            assert!(fields.all(|(key, value)| read["cases"][at][key] == *value));
        }
    }

    #[test]
    fn a_damaged_or_newer_run_hides_no_other_and_keeps_its_number() {
        let folder = tempfile::tempdir().unwrap();
        let newer = FIRST_FORMAT.replace("\"version\": 1", "\"version\": 2");
        for (name, text) in [
            ("1", FIRST_FORMAT),
            ("2", &FIRST_FORMAT[..90]),
            ("3", &newer),
            (".interrupted", ""),
        ] {
            files::create_new(&folder.path().join(name).join(RECORD), text.as_bytes()).unwrap();
        }
        let history = History::read(folder.path().into(), Standard::default());
        let [kept] = &history.runs[..] else { panic!() };
        assert!(matches!(kept.run.cases[0].score, Some(Score::Whole(7))));
        assert_eq!(history.faults.len(), 2);
        assert!(format!("{:#}", history.faults[1]).contains("version 2"));
        assert_eq!(history.keep(kept.run.clone(), "").unwrap().number, 4);
    }

    #[test]
    fn concurrent_runs_each_get_a_number() {
        let folder = tempfile::tempdir().unwrap();
        let history = &History::read(folder.path().into(), Standard::default());
        std::thread::scope(|scope| {
            for label in (0..16).map(|number| number.to_string()) {
                let mut run: Run = serde_json::from_str(FIRST_FORMAT).unwrap();
                run.label = Some(label.clone());
                scope.spawn(move || history.keep(run, &label).unwrap());
            }
        });
        let runs = History::read(folder.path().into(), Standard::default()).runs;
        assert!(runs.iter().map(|kept| kept.number).eq(1..=16));
        for kept in runs {
            assert_eq!(fs::read_to_string(kept.bundle).ok(), kept.run.label);
        }
    }
}
