//! Bundles a case in each of its modes, and holds the result to the case's expectations.

use std::collections::HashSet;
use std::fs;

use libtest_mimic::Failed;
use tests::{Project, Run, compile_and_run};

use crate::case::{Case, Message, Mode};

macro_rules! ensure {
    ($holds:expr, $($complaint:tt)+) => {
        if !$holds {
            return Err(format!($($complaint)+));
        }
    };
}

pub fn check(case: &Case) -> Result<(), Failed> {
    let project = Project::of_packages(case.files);
    let mut judge = Judge::new(case, &project)?;
    for mode in &case.modes {
        let more = mode
            .arguments
            .split_whitespace()
            .filter(|word| !case.flags.contains(word));
        let flags: Vec<_> = case.flags.iter().copied().chain(more).collect();
        let arguments = format!("bundle app --stdout {}", flags.join(" "));
        let run = project.solo(&arguments);
        let verdict = match &case.error {
            Some(error) => check_refusal(error, &run),
            None => check_warnings(&case.warnings, &run)
                .and_then(|()| judge.check(&run))
                .and_then(|()| check_text(case, mode, &run.stdout)),
        };
        verdict.map_err(|why| format!("`{arguments}`: {why}\n--- stderr\n{}", run.stderr))?;
    }
    Ok(())
}

fn check_refusal(error: &Message, run: &Run) -> Result<(), String> {
    ensure!(run.code == Some(2), "exits with {:?}, not 2", run.code);
    ensure!(run.stdout.is_empty(), "prints a bundle");
    ensure!(error.is_in(&run.stderr), "expected the error `{error}`");
    Ok(())
}

fn check_warnings(expected: &[Message], run: &Run) -> Result<(), String> {
    ensure!(run.code == Some(0), "exits with {:?}", run.code);
    ensure!(!run.stderr.contains("falling back"), "falls back");
    let lines = run.stderr.lines();
    let mut warnings = lines.filter(|line| line.starts_with("warning"));
    for message in expected {
        let is_next = warnings.next().is_some_and(|line| message.is_in(line));
        ensure!(is_next, "expected the warning `{message}`");
    }
    ensure!(warnings.next().is_none(), "gives an unexpected warning");
    Ok(())
}

fn check_text(case: &Case, mode: &Mode, source: &str) -> Result<(), String> {
    let words: HashSet<_> = source
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    if !mode.flags.contains("--no-shake") {
        let kept = Vec::from_iter(case.absent.iter().filter(|&word| words.contains(word)));
        ensure!(kept.is_empty(), "keeps {kept:?}");
    }
    let lost = Vec::from_iter(case.present.iter().filter(|&word| !words.contains(word)));
    ensure!(lost.is_empty(), "loses {lost:?}");
    if let Some(most) = mode.max_bytes {
        ensure!(source.len() <= most, "{} bytes, over {most}", source.len());
    }
    Ok(())
}

/// Compiles and runs the bundles of one case.
struct Judge {
    edition: String,
    input: Vec<u8>,
    expected: String,
    /// Editions and sources that have passed, since modes often agree.
    accepted: HashSet<(String, String)>,
}

impl Judge {
    fn new(case: &Case, project: &Project) -> Result<Self, Failed> {
        let expected = if project.exists("expected.txt") {
            project.read("expected.txt")
        } else if case.error.is_none() {
            let mut cargo = project.program(env!("CARGO"), "run --quiet --release --bin app");
            if project.exists("input.txt") {
                cargo.stdin(fs::File::open(project.path("input.txt"))?);
            }
            cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
            Run::of(&mut cargo).exits(0).stdout
        } else {
            String::new()
        };
        let manifest: toml::Value = toml::from_str(&project.read("Cargo.toml"))?;
        let edition = (manifest["package"]["edition"].as_str())
            .or_else(|| manifest["workspace"]["package"]["edition"].as_str());
        Ok(Self {
            edition: edition.ok_or("`app` has no edition")?.to_owned(),
            input: fs::read(project.path("input.txt")).unwrap_or_default(),
            expected,
            accepted: HashSet::new(),
        })
    }

    fn check(&mut self, bundled: &Run) -> Result<(), String> {
        // The closing line names the edition where it is not the package's.
        let summary = bundled.stderr.lines().last().unwrap_or_default();
        let edition = (summary.split_once(", edition "))
            .map_or(self.edition.as_str(), |(_, rest)| &rest[..4]);
        if !(self.accepted).insert((edition.to_owned(), bundled.stdout.clone())) {
            return Ok(());
        }
        let run = compile_and_run(&bundled.stdout, edition, &self.input);
        ensure!(run.code == Some(0), "the program fails\n{}", run.stderr);
        let (printed, expected) = (&run.stdout, &self.expected);
        ensure!(
            printed == expected,
            "the program prints\n{printed}--- instead of\n{expected}"
        );
        Ok(())
    }
}
